tenure_test(model_test SOURCES hidden_order_test.cpp lazy_unlock_test.cpp model_test.cpp
            recordings_test.cpp LIBRARIES tenure::properties)

tenure_test(proof_test SOURCES proof_test.cpp LIBRARIES tenure::proof)

# The whole model once more, with faults in its rules. The linker then leaves the real one out.
set(rules model/serial/rules.cpp)
add_custom_command(OUTPUT faulty_rules.cpp DEPENDS ${PROJECT_SOURCE_DIR}/${rules} five-faults.patch VERBATIM
                   COMMAND patch --silent --force --fuzz=0 --output=faulty_rules.cpp
                           ${PROJECT_SOURCE_DIR}/${rules} ${CMAKE_CURRENT_SOURCE_DIR}/five-faults.patch)
get_target_property(model_sources tenure_model SOURCES)
list(REMOVE_ITEM model_sources ${PROJECT_SOURCE_DIR}/${rules})
add_library(faulty_model OBJECT ${model_sources} faulty_rules.cpp)
target_link_libraries(faulty_model PRIVATE tenure::model)
target_compile_options(faulty_model PRIVATE -O1)
set_target_properties(faulty_model PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
tenure_test(proof_faults_test SOURCES proof_faults_test.cpp LIBRARIES faulty_model tenure::proof)
