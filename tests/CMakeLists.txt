add_subdirectory(model)
add_subdirectory(text)
add_subdirectory(impl)
add_subdirectory(faults)
