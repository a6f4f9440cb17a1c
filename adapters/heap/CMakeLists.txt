add_library(tenure_subject_heap MODULE heap_subject.cpp)
target_link_libraries(tenure_subject_heap PRIVATE tenure::impl tenure::subject)
set_target_properties(tenure_subject_heap PROPERTIES
                      PREFIX "" OUTPUT_NAME heap LIBRARY_OUTPUT_DIRECTORY ${TENURE_LIBEXEC}/subjects
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_options(tenure_subject_heap PRIVATE LINKER:--exclude-libs,ALL)
