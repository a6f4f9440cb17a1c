# Each function named test_… in these scripts is one test of the command, as a user runs it.
file(GLOB scripts CONFIGURE_DEPENDS *_test.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM suite)
  if(suite MATCHES "^(campaign|fuzzer)_test$" AND NOT TARGET tenure-fuzzer)
    continue()
  endif()
  file(STRINGS ${script} functions REGEX "^test_[a-z0-9_]+\\(\\)")
  list(TRANSFORM functions REPLACE "^test_([a-z0-9_]+).*" "\\1")
  foreach(name IN LISTS functions)
    add_test(NAME Cli.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} ${script} test_${name})
    set_tests_properties(Cli.${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

# A subject whose process misbehaves, built as a user's would be.
tenure_add_subject(unruly SOURCES unruly.c LIBRARIES pthread OPTIONS -Wno-unused-parameter CASES 100)

add_executable(without_personality without_personality.c)
set_target_properties(without_personality PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(fickle MODULE fickle.c)
target_link_libraries(fickle PRIVATE tenure::subject)
target_compile_options(fickle PRIVATE -g -gdwarf-4 -Wno-unused-parameter)

# A runtime with signal handlers and threads of its own.
add_library(signalling MODULE signalling.cpp)
target_link_libraries(signalling PRIVATE tenure::subject pthread ${CMAKE_DL_LIBS})
target_compile_options(signalling PRIVATE -O0 -g -gdwarf-4)
target_compile_definitions(signalling PRIVATE UNRULY_LIBRARY="$<TARGET_FILE:unruly>")
