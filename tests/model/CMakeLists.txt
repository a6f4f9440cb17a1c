tenure_test(model_test SOURCES hidden_order_test.cpp lazy_unlock_test.cpp model_test.cpp
            parallel_test.cpp recordings_test.cpp tlab_test.cpp LIBRARIES tenure::properties)

tenure_test(proof_test SOURCES proof_test.cpp LIBRARIES tenure::proof)

# A copy of the whole model with planted faults. The linker then leaves the real one out.
get_target_property(originals tenure_model SOURCES)
string(REPLACE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/faulty copies "${originals}")
add_custom_command(
  OUTPUT ${copies} DEPENDS ${originals} faults.patch VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/model faulty/model
  COMMAND patch --silent --force --fuzz=0 --strip=1 --no-backup-if-mismatch --directory=faulty
          --input=${CMAKE_CURRENT_SOURCE_DIR}/faults.patch)
add_library(faulty_model OBJECT ${copies})
target_link_libraries(faulty_model PRIVATE tenure::model)
target_compile_options(faulty_model PRIVATE -O1)
set_target_properties(faulty_model PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
tenure_test(proof_faults_test SOURCES proof_faults_test.cpp LIBRARIES faulty_model tenure::proof)
