# The C interface alone, for adapters.
add_library(tenure_subject INTERFACE)
add_library(tenure::subject ALIAS tenure_subject)
set_target_properties(tenure_subject PROPERTIES EXPORT_NAME subject)
tenure_expose(tenure_subject INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/subject/subject.h subject.h)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/worker_main\\.cpp$|/suites/claims")
if(TENURE_FLEET)
  list(FILTER sources EXCLUDE REGEX "/rapidcheck\\.cpp$")
endif()
tenure_library(properties ${sources})
tenure_inline_eagerly(tenure_properties)
find_package(Threads REQUIRED)
target_link_libraries(tenure_properties PUBLIC tenure::java tenure::subject ${TENURE_RAPIDCHECK}
                      PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_executable(tenure-worker search/worker_main.cpp)
target_link_libraries(tenure-worker PRIVATE tenure::properties)
set_target_properties(tenure-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TENURE_LIBEXEC})
