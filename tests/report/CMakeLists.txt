tenure_test(report_test SOURCES report_test.cpp vocabulary_test.cpp LIBRARIES tenure::report)

add_test(NAME page_works_in_a_browser WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.sh $<TARGET_FILE:tenure>)
set_tests_properties(page_works_in_a_browser PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 180)
