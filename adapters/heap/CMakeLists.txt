tenure_built_in_subject(heap heap_subject.cpp)
target_link_libraries(tenure_subject_heap PRIVATE tenure::impl)
