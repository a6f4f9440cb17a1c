add_subdirectory(heap)
add_subdirectory(hotspot)
add_subdirectory(lua)
add_subdirectory(boehm)
