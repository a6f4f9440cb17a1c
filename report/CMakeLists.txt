file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
tenure_library(report ${sources})
target_link_libraries(tenure_report PUBLIC tenure::search tenure::proof)

# The page's HTML, with its style and script inside, becomes a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             page/page.html page/page.css page/page.js)
file(READ page/page.css style)
file(READ page/page.js script)
file(READ page/page.html html)
string(CONFIGURE "${html}" html @ONLY)
file(CONFIGURE OUTPUT embedded/page.inc CONTENT "R\"page(@html@)page\"" @ONLY)
target_include_directories(tenure_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_link_libraries(tenure_report PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
