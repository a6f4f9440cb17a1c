find_path(TENURE_BOEHM_INCLUDE gc/gc.h)
find_library(TENURE_BOEHM_LIBRARY gc)
if(NOT TENURE_BOEHM_INCLUDE OR NOT TENURE_BOEHM_LIBRARY)
  message(STATUS "No libgc-dev: the subject boehm is left out")
  return()
endif()

add_library(tenure_subject_boehm MODULE boehm_subject.cpp)
target_include_directories(tenure_subject_boehm SYSTEM PRIVATE ${TENURE_BOEHM_INCLUDE})
target_link_libraries(tenure_subject_boehm PRIVATE tenure::subject ${TENURE_BOEHM_LIBRARY})
set_target_properties(tenure_subject_boehm PROPERTIES
                      PREFIX "" OUTPUT_NAME boehm LIBRARY_OUTPUT_DIRECTORY ${TENURE_LIBEXEC}/subjects
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
