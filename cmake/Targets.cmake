# tenure_library(NAME [HEADERS PATH] SOURCES…) makes the library tenure::NAME. Its headers are those
# of the current folder, or of PATH in the project, and only targets that link it can include them.
function(tenure_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" HEADERS "")
  if(NOT DEFINED arg_HEADERS)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME arg_HEADERS)
  endif()
  add_library(tenure_${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  add_library(tenure::${name} ALIAS tenure_${name})
  set_target_properties(tenure_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(tenure_${name} PUBLIC cxx_std_20)
  tenure_batch(tenure_${name})
  tenure_expose(tenure_${name} PUBLIC ${PROJECT_SOURCE_DIR}/${arg_HEADERS} ${arg_HEADERS})
endfunction()

# Compiles TARGET's files in batches. Most of a file's time goes on the standard headers, and the
# checker's small functions then inline across files. A file with options of its own stays apart.
function(tenure_batch target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TENURE_UNITY} UNITY_BUILD_BATCH_SIZE 13)
endfunction()

# The checker's time is spread over hundreds of small functions, so it pays to inline far more than
# Clang does by itself.
function(tenure_inline_eagerly target)
  set(wanted $<AND:$<CXX_COMPILER_ID:Clang>,$<NOT:$<CONFIG:Debug>>>)
  target_compile_options(${target} PRIVATE "$<${wanted}:SHELL:-mllvm -inline-threshold=1000>")
endfunction()

# Lets TARGET's users include PATH, a file or a folder, as <tenure/NAME>.
function(tenure_expose target scope path name)
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  # An earlier layout may have left a link here, through which the new one would be written.
  cmake_path(GET name PARENT_PATH parent)
  if(IS_SYMLINK ${root}/tenure/${parent})
    file(REMOVE ${root}/tenure/${parent})
  endif()
  file(MAKE_DIRECTORY ${root}/tenure/${parent})
  file(CREATE_LINK ${path} ${root}/tenure/${name} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

# tenure_built_in_subject(NAME SOURCES…) makes tenure_subject_NAME, which `--subject NAME` loads.
function(tenure_built_in_subject name)
  add_library(tenure_subject_${name} MODULE ${ARGN})
  target_link_libraries(tenure_subject_${name} PRIVATE tenure::subject)
  target_link_options(tenure_subject_${name} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(tenure_subject_${name} PROPERTIES
                        PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${TENURE_LIBEXEC}/subjects
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  add_dependencies(tenure_subjects tenure_subject_${name})
endfunction()

# tenure_test(NAME SOURCES … LIBRARIES …) makes a GoogleTest program that CTest runs case by case.
function(tenure_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  tenure_batch(${name})
  target_compile_options(${name} PRIVATE -O0) # optimizing test bodies only slows the build
  gtest_discover_tests(${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                       PROPERTIES ENVIRONMENT TENURE_CHECK_STRUCTURES=1)
endfunction()
