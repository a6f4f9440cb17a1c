add_subdirectory(heap)
add_subdirectory(hotspot)
