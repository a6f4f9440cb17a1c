add_executable(plain-bytes-fuzzer EXCLUDE_FROM_ALL plain_bytes_fuzzer.cpp)
target_link_libraries(plain-bytes-fuzzer PRIVATE tenure::fuzz)
target_link_options(plain-bytes-fuzzer PRIVATE ${TENURE_FUZZER_LINK_OPTIONS})
set_target_properties(plain-bytes-fuzzer PROPERTIES ENABLE_EXPORTS ON
                      RUNTIME_OUTPUT_DIRECTORY ${TENURE_LIBEXEC})

add_executable(tenure-bench-faults EXCLUDE_FROM_ALL main.cpp engines.cpp results.cpp stock_state.cpp)
set_target_properties(tenure-bench-faults PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(tenure-bench-faults PRIVATE
                      tenure::fuzz CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(main.cpp results.cpp PROPERTIES COMPILE_OPTIONS -O0) # they time nothing
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS
                            "FAULTS_DIR=\"${PROJECT_SOURCE_DIR}/tests/faults\"")
add_dependencies(tenure-bench-faults
                 faults faults-sanitized plain-bytes-fuzzer tenure-fuzzer tenure-worker)
