# The C interface alone, for adapters.
add_library(tenure_subject INTERFACE)
add_library(tenure::subject ALIAS tenure_subject)
set_target_properties(tenure_subject PROPERTIES EXPORT_NAME subject)
tenure_expose(tenure_subject INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/subject.h subject.h)
