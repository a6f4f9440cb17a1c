# Starting a driver and reading its declarations, which `tenure export` does too.
tenure_library(driver HEADERS adapters/driver channel.cpp declarations.cpp)
target_link_libraries(tenure_driver PUBLIC fmt::fmt)

file(GLOB sources CONFIGURE_DEPENDS export/*.cpp)
tenure_library(driver_export HEADERS adapters/driver ${sources})
target_link_libraries(tenure_driver_export PUBLIC tenure::driver tenure::worker)

add_library(tenure-driver-host MODULE description.cpp driver_subject.cpp heap.cpp heap_calls.cpp
                                      heap_looks.cpp picture.cpp requests.cpp)
target_link_libraries(tenure-driver-host PRIVATE tenure::driver tenure::subject)
target_link_options(tenure-driver-host PRIVATE LINKER:--exclude-libs,ALL)
tenure_batch(tenure-driver-host)
set_target_properties(tenure-driver-host PROPERTIES
                      PREFIX "" OUTPUT_NAME driver-host LIBRARY_OUTPUT_DIRECTORY ${TENURE_LIBEXEC}
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

file(MAKE_DIRECTORY ${TENURE_LIBEXEC})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/drivers ${TENURE_LIBEXEC}/drivers SYMBOLIC)
