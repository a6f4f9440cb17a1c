include(${PROJECT_SOURCE_DIR}/cmake/Optional.cmake)

add_custom_target(tenure_subjects) # all those that this machine has the packages for
add_subdirectory(heap)
add_subdirectory(driver)
add_subdirectory(hotspot)
add_subdirectory(lua)
add_subdirectory(boehm)
add_subdirectory(mruby)
