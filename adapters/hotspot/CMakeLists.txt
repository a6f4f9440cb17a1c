# Only a JDK's headers are needed here. The JVM itself is picked and loaded at run time.
find_program(TENURE_JAVAC javac HINTS ENV JAVA_HOME PATH_SUFFIXES bin)
file(REAL_PATH "${TENURE_JAVAC}" javac)
cmake_path(GET javac PARENT_PATH jdk_bin)
tenure_find_optional(hotspot PACKAGE default-jdk-headless HEADERS jni.h jni_md.h jvmti.h
                     SEARCH PATHS ${jdk_bin}/../include PATH_SUFFIXES linux NO_DEFAULT_PATH)
if(NOT TARGET optional::hotspot)
  return()
endif()

add_library(tenure_jvm STATIC class_file.cpp exact_subject.cpp headers.cpp jdk.cpp jvm.cpp launch.cpp
            objects.cpp spaces.cpp vm_structs.cpp warm_up.cpp)
find_package(Threads REQUIRED)
target_link_libraries(tenure_jvm PUBLIC
                      optional::hotspot tenure::subject fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
tenure_expose(tenure_jvm PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} hotspot)
tenure_batch(tenure_jvm)

tenure_built_in_subject(hotspot serial_subject.cpp)
tenure_built_in_subject(hotspot-parallel parallel_subject.cpp)
tenure_built_in_subject(hotspot-g1 g1_regions.cpp g1_subject.cpp)
foreach(name hotspot hotspot-parallel hotspot-g1)
  target_link_libraries(tenure_subject_${name} PRIVATE tenure_jvm)
  tenure_batch(tenure_subject_${name})
endforeach()
