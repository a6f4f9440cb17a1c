find_path(TENURE_LUA_INCLUDE lua.hpp PATH_SUFFIXES lua5.4)
find_library(TENURE_LUA_LIBRARY lua5.4)
if(NOT TENURE_LUA_INCLUDE OR NOT TENURE_LUA_LIBRARY)
  message(STATUS "No liblua5.4-dev: the subject lua is left out")
  return()
endif()

add_library(tenure_subject_lua MODULE lua_subject.cpp)
target_include_directories(tenure_subject_lua SYSTEM PRIVATE ${TENURE_LUA_INCLUDE})
target_link_libraries(tenure_subject_lua PRIVATE tenure::subject ${TENURE_LUA_LIBRARY})
set_target_properties(tenure_subject_lua PROPERTIES
                      PREFIX "" OUTPUT_NAME lua LIBRARY_OUTPUT_DIRECTORY ${TENURE_LIBEXEC}/subjects
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
