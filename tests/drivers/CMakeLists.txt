# Each driver in drivers/ gets the tests of driver_test.sh. Its faults are the sed scripts in the
# folder of its name, each named for the rule that it breaks.
function(driver_test name script function driver)
  add_test(NAME Drivers.${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/cli/run.sh ${PROJECT_BINARY_DIR}
                                        ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${function})
  set_tests_properties(Drivers.${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
                       ENVIRONMENT "driver=${driver};fault=${ARGN}")
endfunction()

file(GLOB drivers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/drivers/[a-z]*.*)
foreach(driver IN LISTS drivers)
  cmake_path(GET driver STEM name)
  driver_test(${name}_passes driver_test.sh passes ${driver})
  driver_test(${name}_runs_and_exports_all_that_it_declares driver_test.sh exports_all ${driver})
  if(EXISTS ${PROJECT_SOURCE_DIR}/corpus/bugs/${name})
    driver_test(${name}_has_a_bug_only_if_its_program_says_so driver_test.sh agrees_with_programs
                ${driver})
  endif()
  file(GLOB faults CONFIGURE_DEPENDS ${name}/*.sed)
  foreach(fault IN LISTS faults)
    cmake_path(GET fault STEM rule)
    driver_test(${name}_can_break_${rule} driver_test.sh finds_the_fault ${driver} ${fault})
  endforeach()
endforeach()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS host_test.sh)
file(STRINGS host_test.sh functions REGEX "^test_[a-z0-9_]+\\(\\)")
list(TRANSFORM functions REPLACE "^test_([a-z0-9_]+).*" "\\1")
foreach(name IN LISTS functions)
  driver_test(${name} host_test.sh test_${name} ${PROJECT_SOURCE_DIR}/drivers/python.py)
endforeach()
