tenure_test(hotspot_test SOURCES differences_test.cpp export_test.cpp g1_test.cpp live_test.cpp
            shell.cpp
            LIBRARIES tenure::properties tenure::report)
add_dependencies(hotspot_test tenure)
target_compile_definitions(hotspot_test PRIVATE TENURE_PROGRAM="$<TARGET_FILE:tenure>"
                           TEST_LIBRARIES="${CMAKE_CURRENT_BINARY_DIR}")

add_library(mock_g1 MODULE mock_g1.cpp)
target_link_libraries(mock_g1 PRIVATE tenure::subject)
add_dependencies(hotspot_test mock_g1)

if(TARGET tenure_subject_hotspot)
  add_library(dropped_root MODULE dropped_root.cpp)
  target_link_libraries(dropped_root PRIVATE tenure::subject ${CMAKE_DL_LIBS})
  target_compile_definitions(dropped_root PRIVATE
                             G1_SUBJECT="$<TARGET_FILE:tenure_subject_hotspot-g1>")
  add_library(fake_jvm MODULE fake_jvm.cpp)
  set_target_properties(fake_jvm PROPERTIES
                        OUTPUT_NAME jvm LIBRARY_OUTPUT_DIRECTORY fake_jdk/lib/server)
  add_dependencies(hotspot_test dropped_root fake_jvm tenure_subject_hotspot
                   tenure_subject_hotspot-parallel tenure_subject_hotspot-g1)
endif()
