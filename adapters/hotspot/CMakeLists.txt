# Only a JDK's headers are needed here. The JVM itself is picked and loaded at run time.
find_program(TENURE_JAVAC javac HINTS ENV JAVA_HOME PATH_SUFFIXES bin)
file(REAL_PATH "${TENURE_JAVAC}" javac)
cmake_path(GET javac PARENT_PATH jdk_bin)
find_path(TENURE_JNI_INCLUDE jni.h PATHS ${jdk_bin}/../include NO_DEFAULT_PATH)
if(NOT TENURE_JNI_INCLUDE)
  message(STATUS "No JDK: the subjects hotspot and hotspot-g1 are left out")
  return()
endif()

add_library(tenure_jvm STATIC class_file.cpp jdk.cpp jvm.cpp launch.cpp objects.cpp vm_structs.cpp)
target_include_directories(tenure_jvm SYSTEM PUBLIC ${TENURE_JNI_INCLUDE} ${TENURE_JNI_INCLUDE}/linux)
find_package(Threads REQUIRED)
target_link_libraries(tenure_jvm PUBLIC tenure::subject fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
tenure_expose(tenure_jvm PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} hotspot)
tenure_batch(tenure_jvm)

add_library(tenure_subject_hotspot MODULE serial_spaces.cpp serial_subject.cpp warm_up.cpp)
add_library(tenure_subject_hotspot-g1 MODULE g1_subject.cpp)
foreach(name hotspot hotspot-g1)
  target_link_libraries(tenure_subject_${name} PRIVATE tenure_jvm)
  tenure_batch(tenure_subject_${name})
  set_target_properties(tenure_subject_${name} PROPERTIES
                        PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${TENURE_LIBEXEC}/subjects
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_link_options(tenure_subject_${name} PRIVATE LINKER:--exclude-libs,ALL)
endforeach()
