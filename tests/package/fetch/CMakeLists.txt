# The tutorial's project, with Tenure from the git URL in TENURE_URL.
cmake_minimum_required(VERSION 3.22)
project(mine C)

include(FetchContent)
FetchContent_Declare(tenure GIT_REPOSITORY ${TENURE_URL} GIT_TAG ${TENURE_COMMIT})
FetchContent_MakeAvailable(tenure)
tenure_add_subject(mine SOURCES gc.c adapter.c CASES 200)

get_directory_property(options COMPILE_OPTIONS)
if(options OR CMAKE_RUNTIME_OUTPUT_DIRECTORY OR CMAKE_CXX_STANDARD OR TARGET impl_test)
  message(FATAL_ERROR "Tenure changed the project that embeds it")
endif()
