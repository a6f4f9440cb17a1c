file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
tenure_library(model ${sources})
tenure_inline_eagerly(tenure_model)
target_link_libraries(tenure_model PUBLIC tenure::scenario)
