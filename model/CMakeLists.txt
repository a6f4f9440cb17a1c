file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
tenure_library(model ${sources})
target_link_libraries(tenure_model PUBLIC fmt::fmt
                      PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
