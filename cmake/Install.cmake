# What `cmake --install` and the .deb hold. The folder is always lib/, since the programs find each
# other at ../lib/tenure.
set(libraries scenario model impl java properties report fuzz)
foreach(library IN LISTS libraries)
  install(DIRECTORY ${library} DESTINATION include/tenure FILES_MATCHING PATTERN *.hpp
          PATTERN readers EXCLUDE)
endforeach()
install(FILES properties/subject/subject.h DESTINATION include/tenure)
# A fuzzing fleet compiles the harness for itself.
install(DIRECTORY ${libraries} cmake DESTINATION share/tenure/source PATTERN readers EXCLUDE
        PATTERN tenure-config.cmake EXCLUDE)
install(DIRECTORY corpus/seeds DESTINATION share/tenure/source/corpus)
install(FILES CMakeLists.txt DESTINATION share/tenure/source)
list(APPEND libraries profile checker proof generator shrinker worker search)
list(TRANSFORM libraries PREPEND tenure_)
install(TARGETS tenure ${libraries} tenure_fuzz_entry tenure_subject EXPORT tenure-targets
        RUNTIME DESTINATION bin ARCHIVE DESTINATION lib INCLUDES DESTINATION include)

if(TARGET tenure-properties)
  install(TARGETS tenure-properties EXPORT tenure-targets DESTINATION bin)
endif()
install(TARGETS tenure-worker DESTINATION lib/tenure)
if(TARGET tenure-fuzzer)
  install(TARGETS tenure-fuzzer tenure-explorer DESTINATION lib/tenure)
endif()
get_target_property(subjects tenure_subjects MANUALLY_ADDED_DEPENDENCIES)
install(TARGETS ${subjects} DESTINATION lib/tenure/subjects)
install(TARGETS tenure-driver-host DESTINATION lib/tenure)
install(DIRECTORY drivers DESTINATION lib/tenure PATTERN .* EXCLUDE)
install(DIRECTORY corpus/seeds DESTINATION lib/tenure OPTIONAL)
install(DIRECTORY examples DESTINATION share/tenure USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)
install(DIRECTORY corpus/examples corpus/textbook DESTINATION share/tenure/corpus)
install(DIRECTORY docs DESTINATION share/doc/tenure)
install(FILES README.md DESTINATION share/doc/tenure OPTIONAL)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(tenure-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tenure-targets NAMESPACE tenure:: DESTINATION lib/cmake/tenure)
install(FILES cmake/tenure-config.cmake ${PROJECT_BINARY_DIR}/tenure-config-version.cmake
              cmake/AddSubject.cmake cmake/Sanitizers.cmake cmake/swap-compiler.sh
              cmake/discover-properties.cmake
        DESTINATION lib/cmake/tenure)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tenure project")
set(CPACK_PACKAGE_DESCRIPTION "Checks a garbage collector against invariants and a reference model,
on generated and fuzzed programs, and shrinks each failure to a few statements.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# addr2line names the function that crashed, and find_package(tenure) needs the other two.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, libfmt-dev, librapidcheck-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.22), make | ninja-build, clang, libclang-rt-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jdk-headless, nlohmann-json3-dev")
include(CPack)
