add_subdirectory(heap)
add_subdirectory(hotspot)
add_subdirectory(lua)
add_subdirectory(boehm)

# All those that this machine has the packages for.
add_custom_target(tenure_subjects)
foreach(name IN ITEMS heap hotspot hotspot-g1 lua boehm)
  if(TARGET tenure_subject_${name})
    add_dependencies(tenure_subjects tenure_subject_${name})
  endif()
endforeach()
