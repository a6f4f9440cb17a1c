# Subjects that only tests use. They go by path, so `tenure subjects` does not list them.
foreach(name IN ITEMS crooked opaque)
  add_library(subject_${name} MODULE ${name}_subject.cpp)
  target_link_libraries(subject_${name} PRIVATE tenure::subject ${CMAKE_DL_LIBS})
  set_target_properties(subject_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()
target_compile_definitions(subject_crooked PRIVATE HEAP_LIBRARY="$<TARGET_FILE:tenure_subject_heap>")

tenure_test(harness_test SOURCES checker_test.cpp encoding_test.cpp shrinker_test.cpp
            LIBRARIES tenure::fuzz)
target_compile_definitions(harness_test PRIVATE TEST_SUBJECTS="${PROJECT_BINARY_DIR}/tests/")
add_dependencies(harness_test subject_crooked subject_opaque tenure-worker tenure_subject_heap)

tenure_test(property_suites SOURCES ${PROJECT_SOURCE_DIR}/properties/suites/claims.cpp
            LIBRARIES tenure::properties)
add_dependencies(property_suites tenure-worker tenure_subject_heap)
