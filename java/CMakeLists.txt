file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
tenure_library(java ${sources})
target_link_libraries(tenure_java PUBLIC tenure::checker)
