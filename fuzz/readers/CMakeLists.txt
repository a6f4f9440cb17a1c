# libFuzzer targets for the readers. `cmake --build build --target reader-fuzzers` builds them.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  return()
endif()

add_library(fuzzed_readers OBJECT EXCLUDE_FROM_ALL)
foreach(folder scenario model java)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  target_sources(fuzzed_readers PRIVATE ${sources})
  tenure_expose(fuzzed_readers PUBLIC ${PROJECT_SOURCE_DIR}/${folder} ${folder})
endforeach()
set_target_properties(fuzzed_readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # linted at home
tenure_batch(fuzzed_readers)
target_link_libraries(fuzzed_readers PUBLIC fmt::fmt tenure::checker
                                     PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(fuzzed_readers PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(fuzzed_readers PUBLIC -O1 -gline-tables-only -fno-sanitize-recover=all
                       -fsanitize=fuzzer-no-link,address,undefined)
target_link_options(fuzzed_readers PUBLIC -fsanitize=fuzzer,address,undefined)

add_custom_target(reader-fuzzers)
foreach(reader scenario flags log)
  add_executable(fuzz-${reader}-reader EXCLUDE_FROM_ALL ${reader}_reader.cpp)
  target_link_libraries(fuzz-${reader}-reader PRIVATE fuzzed_readers)
  set_target_properties(fuzz-${reader}-reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                        ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(reader-fuzzers fuzz-${reader}-reader)
endforeach()
