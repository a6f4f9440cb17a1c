file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/entry\\.cpp$")
tenure_library(fuzz ${sources})
target_link_libraries(tenure_fuzz PUBLIC tenure::search
                      PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${CMAKE_DL_LIBS})

# libFuzzer's entry points. Linked with a subject and with libFuzzer, it is a fuzzer.
add_library(tenure_fuzz_entry STATIC entry.cpp)
add_library(tenure::fuzz_entry ALIAS tenure_fuzz_entry)
set_target_properties(tenure_fuzz_entry PROPERTIES EXPORT_NAME fuzz_entry)
target_link_libraries(tenure_fuzz_entry PUBLIC tenure::subject PRIVATE tenure::fuzz) # C links it too

if(TENURE_FLEET)
  return()
endif()

file(MAKE_DIRECTORY ${TENURE_LIBEXEC})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus/seeds ${TENURE_LIBEXEC}/seeds SYMBOLIC)

# The fuzzer of the built-in heap. It also loads other subjects, and is the sanitized worker. The
# explorer is the same without sanitizers.
# Only the subject has sanitizers and coverage: the checker reports its own, in features.cpp.
# The tests have sanitized subjects of their own, so with them the whole build needs Clang.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" OR (TENURE_CLANG AND NOT TENURE_TESTS))
  file(GLOB subject CONFIGURE_DEPENDS ../impl/*.cpp ../adapters/heap/*.cpp)
  foreach(program IN ITEMS tenure-fuzzer tenure-explorer)
    add_executable(${program} ${subject})
    target_include_directories(${program} PRIVATE
                               $<TARGET_PROPERTY:tenure_impl,INTERFACE_INCLUDE_DIRECTORIES>)
    target_link_libraries(${program} PRIVATE tenure::fuzz_entry)
    set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON EXPORT_COMPILE_COMMANDS OFF
                          UNITY_BUILD ${TENURE_UNITY} UNITY_BUILD_BATCH_SIZE 0
                          RUNTIME_OUTPUT_DIRECTORY ${TENURE_LIBEXEC})
  endforeach()
  tenure_make_fuzzer(tenure-fuzzer)
  tenure_add_coverage(tenure-explorer)
  target_link_options(tenure-explorer PRIVATE -fsanitize=fuzzer)
else()
  message(STATUS "No Clang: tenure-fuzzer is left out, and `tenure fuzz` will not run")
endif()
