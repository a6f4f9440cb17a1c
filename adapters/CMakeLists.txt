add_subdirectory(heap)
