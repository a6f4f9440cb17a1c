# Tenure within a project that ClusterFuzzLite or OSS-Fuzz builds. The fleet brings its own compiler
# flags and C++ library, so the harness is compiled from source and links no library of the system's.
foreach(variable IN ITEMS SANITIZER OUT)
  if("$ENV{${variable}}" STREQUAL "")
    message(FATAL_ERROR "LIB_FUZZING_ENGINE is set, as on a fuzzing fleet, but ${variable} is not")
  endif()
endforeach()

set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
set(TENURE_FMT fmt::fmt-header-only)
add_compile_definitions(TENURE_FUZZER_ONLY)
add_compile_definitions(_LIBCPP_ENABLE_EXPERIMENTAL) # for std::jthread, before libc++ 20

# As at home, only the subject has coverage and sanitizers. MSan has to see every write.
add_compile_options(-fno-profile-instr-generate -fno-coverage-mapping)
if("$ENV{SANITIZER}" STREQUAL memory)
  add_compile_options(-fno-sanitize=fuzzer-no-link)
else()
  add_compile_options(-fno-sanitize=all)
endif()

# Makes the executable TARGET the fuzzer NAME in $OUT, with its options and its seeds beside it.
function(tenure_make_fleet_fuzzer target name)
  separate_arguments(engine UNIX_COMMAND "$ENV{LIB_FUZZING_ENGINE}")
  target_compile_options(${target} PRIVATE -UNDEBUG)
  # honggfuzz's archive has a weak harness of its own, so ours is asked for, and comes first.
  target_link_options(${target} PRIVATE LINKER:--undefined=LLVMFuzzerTestOneInput)
  target_link_libraries(${target} PRIVATE tenure::fuzz_entry ${engine})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "$ENV{OUT}")
  set(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/..)
  add_custom_command(
    TARGET ${target} POST_BUILD VERBATIM WORKING_DIRECTORY ${source}/corpus
    COMMAND ${CMAKE_COMMAND} -E copy ${source}/fuzz/fleet.options $<TARGET_FILE:${target}>.options
    COMMAND ${CMAKE_COMMAND} -E tar cf $<TARGET_FILE:${target}>_seed_corpus.zip --format=zip seeds)
endfunction()
