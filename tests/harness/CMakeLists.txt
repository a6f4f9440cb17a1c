# Subjects that only tests use. They go by path, so `tenure subjects` does not list them.
foreach(name IN ITEMS counting crooked opaque wayward)
  add_library(subject_${name} MODULE ${name}_subject.cpp)
  target_link_libraries(subject_${name} PRIVATE tenure::subject ${CMAKE_DL_LIBS})
  set_target_properties(subject_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()
target_compile_definitions(subject_crooked PRIVATE HEAP_LIBRARY="$<TARGET_FILE:tenure_subject_heap>")

tenure_test(harness_test SOURCES checker_test.cpp encoding_test.cpp enumerator_test.cpp fuzzer_test.cpp
            generator_test.cpp messages_test.cpp
            runtime_test.cpp passes_test.cpp pipeline_test.cpp verdicts_test.cpp
            LIBRARIES tenure::fuzz)
target_compile_definitions(harness_test PRIVATE TEST_SUBJECTS="${PROJECT_BINARY_DIR}/tests/")
add_dependencies(harness_test listed subject_counting subject_crooked subject_opaque subject_wayward
                 tenure-worker tenure_subject_heap)

tenure_add_properties(heap heap "seed=1 max_success=500")

add_library(subject_ailing MODULE ailing_subject.cpp)
target_compile_definitions(subject_ailing PRIVATE HEAP_LIBRARY="$<TARGET_FILE:tenure_subject_heap>")

# tutorial_collector(NAME SED_SCRIPT) makes the object library NAME: that collector, edited.
set(tutorial ${PROJECT_SOURCE_DIR}/examples/tutorial)
function(tutorial_collector name edit)
  add_custom_command(OUTPUT ${name}.c DEPENDS ${tutorial}/gc.c VERBATIM
                     COMMAND sed -n -e "${edit}" -e "w ${name}.c" ${tutorial}/gc.c)
  add_library(${name} OBJECT ${name}.c ${tutorial}/adapter.c)
  target_include_directories(${name} PRIVATE ${tutorial})
  target_link_libraries(${name} PRIVATE tenure::subject)
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF POSITION_INDEPENDENT_CODE ON)
endfunction()
tutorial_collector(tutorial_sound "#")
tutorial_collector(tutorial_unbarriered "/the write barrier \\*\\//d")
tutorial_collector(tutorial_hasty "s/object->age < heap/object->age + 1 < heap/")
add_library(subject_unbarriered MODULE $<TARGET_OBJECTS:tutorial_unbarriered>)

foreach(name IN ITEMS ailing unbarriered)
  target_link_libraries(subject_${name} PRIVATE tenure::subject ${CMAKE_DL_LIBS})
  set_target_properties(subject_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()

tenure_test(rapidcheck_test SOURCES rapidcheck_test.cpp LIBRARIES tenure::properties)
target_compile_definitions(rapidcheck_test PRIVATE TEST_SUBJECTS="${PROJECT_BINARY_DIR}/tests/")
add_dependencies(rapidcheck_test subject_unbarriered tenure-worker)

# The manual's property, on a collector that keeps it and on one that promotes too soon.
add_library(promotion_property OBJECT ${tutorial}/promotion_test.cpp)
target_link_libraries(promotion_property PUBLIC tenure::properties GTest::gtest_main)
target_compile_options(promotion_property PRIVATE -O0)
foreach(name IN ITEMS sound hasty)
  add_executable(promotion_${name})
  target_link_libraries(promotion_${name} PRIVATE promotion_property tutorial_${name})
  set_target_properties(promotion_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()
