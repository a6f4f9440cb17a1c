cmake_minimum_required(VERSION 3.22)
project(tenure VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Verification and fuzzing harness for garbage-collector policies")

option(TENURE_TESTS "Build the tests, planted faults and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TENURE_UNITY "Compile each folder in a few large batches" ON)
option(TENURE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Workers and subjects, at the same place beside bin/ in the build tree and when installed.
set(TENURE_LIBEXEC ${PROJECT_BINARY_DIR}/lib/tenure)

# HotSpot's average is rounded after every operation, so nothing may fuse two of them.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -Werror=switch-enum
                    $<$<BOOL:${TENURE_WERROR}>:-Werror>)
# A project that embeds Tenure and has no build type still gets a fast checker.
add_compile_options($<$<CONFIG:>:-O2>)

include(cmake/Targets.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/AddSubject.cmake)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
set(TENURE_FMT fmt::fmt)
if(PROJECT_IS_TOP_LEVEL OR "$ENV{LIB_FUZZING_ENGINE}" STREQUAL "")
  set(TENURE_FLEET OFF CACHE INTERNAL "")
  find_package(rapidcheck REQUIRED)
else()
  set(TENURE_FLEET ON CACHE INTERNAL "")
  include(cmake/Fleet.cmake)
endif()

add_subdirectory(scenario)
add_subdirectory(model)
add_subdirectory(impl)
add_subdirectory(java)
add_subdirectory(properties)
add_subdirectory(report)
add_subdirectory(fuzz)
if(TENURE_FLEET)
  return()
endif()
add_subdirectory(adapters)
add_subdirectory(cli)

if(TENURE_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(fuzz/readers)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()
