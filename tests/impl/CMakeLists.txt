tenure_test(impl_test SOURCES heap_test.cpp parts_test.cpp LIBRARIES tenure::impl)
