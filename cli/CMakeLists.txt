file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
find_package(CLI11 REQUIRED)
add_executable(tenure ${sources})
target_link_libraries(tenure PRIVATE tenure::properties CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(tenure PRIVATE TENURE_VERSION="${PROJECT_VERSION}")
tenure_expose(tenure PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} cli)
add_dependencies(tenure tenure-worker tenure_subject_heap)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0) # CLI11 is slow to optimize
