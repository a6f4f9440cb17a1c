file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
tenure_library(report ${sources})
target_link_libraries(tenure_report PUBLIC tenure::properties)
