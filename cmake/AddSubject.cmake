# tenure_add_subject(NAME SOURCES … [LIBRARIES …] [INCLUDE_DIRECTORIES …] [DEFINITIONS …]
#                    [OPTIONS …] [SCENARIOS …] [KNOWN DIR] [CASES N] [SEED N] [NO_FUZZER])
# makes libNAME.so, libNAME.fuzzer, libNAME.coverage.so and the tests NAME.*, or on a fuzzing fleet
# $OUT/NAME_fuzzer. See docs/subjects.md.
macro(tenure_add_subject)
  enable_testing() # which has no effect from inside a function
  if(TENURE_FLEET)
    enable_language(CXX) # so that the fuzzer is linked with $CXX and $CXXFLAGS
  endif()
  tenure_add_subject_targets(${ARGV})
endmacro()

function(tenure_add_subject_targets name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_FUZZER" "CASES;SEED;KNOWN"
                        "SOURCES;LIBRARIES;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS;SCENARIOS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "tenure_add_subject(${name}): unknown argument ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_SOURCES)
    message(FATAL_ERROR "tenure_add_subject(${name}) needs SOURCES")
  endif()

  add_library(${name} MODULE)
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  tenure_build_subject_into(${name})

  if(NOT arg_NO_FUZZER AND NOT TENURE_CLANG AND NOT TENURE_FLEET)
    message(STATUS "No Clang: the subject ${name} gets no fuzzer")
  elseif(NOT arg_NO_FUZZER)
    add_executable(${name}-fuzzer)
    if(TENURE_FLEET)
      tenure_make_fleet_fuzzer(${name}-fuzzer ${name}_fuzzer)
    else()
      tenure_make_fuzzer_beside(${name}-fuzzer ${name})
      tenure_add_coverage_build(${name})
      # A campaign on the adapter runs these builds, and would pass a fault that they lack.
      add_dependencies(${name} ${name}-fuzzer)
    endif()
    tenure_build_subject_into(${name}-fuzzer)
  endif()

  if(NOT TENURE_FLEET)
    tenure_add_subject_tests(${name})
  endif()
endfunction()

# The functions below see the arguments of tenure_add_subject.

function(tenure_build_subject_into target)
  target_sources(${target} PRIVATE ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE tenure::subject ${arg_LIBRARIES})
  target_include_directories(${target} PRIVATE ${arg_INCLUDE_DIRECTORIES})
  target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
  # For the files and lines of a stack. Older binutils cannot read the DWARF 5 that Clang writes.
  target_compile_options(${target} PRIVATE -g -gdwarf-4 ${arg_OPTIONS})
endfunction()

# `tenure` looks for the fuzzer beside the adapter.
function(tenure_make_fuzzer_beside fuzzer adapter)
  tenure_make_fuzzer(${fuzzer})
  target_compile_options(${fuzzer} PRIVATE -O1 -UNDEBUG)
  target_link_libraries(${fuzzer} PRIVATE tenure::fuzz_entry)
  set_target_properties(${fuzzer} PROPERTIES PREFIX lib SUFFIX .fuzzer
                        OUTPUT_NAME $<TARGET_FILE_BASE_NAME:${adapter}>
                        RUNTIME_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:${adapter}>)
endfunction()

# The explorer loads it. It is built with the fuzzer, so that the two never differ.
function(tenure_add_coverage_build name)
  add_library(${name}-coverage MODULE)
  tenure_add_coverage(${name}-coverage)
  target_compile_options(${name}-coverage PRIVATE -O2 -UNDEBUG)
  set_target_properties(${name}-coverage PROPERTIES SUFFIX .coverage.so
                        OUTPUT_NAME $<TARGET_FILE_BASE_NAME:${name}>
                        LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:${name}>)
  tenure_build_subject_into(${name}-coverage)
  add_dependencies(${name}-fuzzer ${name}-coverage)
endfunction()

function(tenure_add_subject_tests name)
  if(NOT DEFINED arg_CASES)
    set(arg_CASES 2000)
  endif()
  if(NOT DEFINED arg_SEED)
    set(arg_SEED 1)
  endif()
  add_dependencies(${name} tenure::tenure)
  set(subject $<TARGET_FILE:${name}>)
  if(DEFINED arg_KNOWN)
    cmake_path(ABSOLUTE_PATH arg_KNOWN)
    list(APPEND subject --known ${arg_KNOWN})
  endif()
  set(check tenure::tenure check --subject ${subject})
  add_test(NAME ${name}.properties COMMAND ${check} --seed ${arg_SEED} --cases ${arg_CASES})
  if(arg_SCENARIOS)
    list(TRANSFORM arg_SCENARIOS PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
    add_test(NAME ${name}.scenarios COMMAND ${check} ${arg_SCENARIOS})
  endif()
  math(EXPR fewer "(${arg_CASES} + 9) / 10")
  if(TARGET tenure::tenure-properties)
    tenure_add_properties(${name} "${subject}" "seed=${arg_SEED} max_success=${fewer}")
    add_dependencies(${name} tenure::tenure-properties)
  endif()
  if(TARGET ${name}-fuzzer)
    add_test(NAME ${name}.sanitized COMMAND ${check} --sanitized --seed ${arg_SEED} --cases ${fewer})
  endif()
endfunction()

# The tests NAME.SUITE.PROPERTY: one for each rule that applies to the subject.
# `subject` is a list: the adapter, then any options.
function(tenure_add_properties name subject parameters)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${name}-properties)
  file(GENERATE OUTPUT ${file}-$<CONFIG>.cmake CONTENT
       "include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/discover-properties.cmake]])
        tenure_discover_properties(${name} [[$<TARGET_FILE:tenure::tenure-properties>]]
                                   [[${subject}]] [[${parameters}]])")
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(config ${CMAKE_BUILD_TYPE})
  if(is_multi_config)
    set(config "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  file(WRITE ${file}.cmake "include(\"${file}-${config}.cmake\")")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${file}.cmake)
endfunction()
