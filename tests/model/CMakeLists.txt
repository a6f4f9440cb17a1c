tenure_test(model_test SOURCES model_test.cpp recordings_test.cpp LIBRARIES tenure::properties)
