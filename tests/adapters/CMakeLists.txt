foreach(name listed forgetful)
  add_library(${name} MODULE ${name}.c)
  target_link_libraries(${name} PRIVATE tenure::subject ${CMAKE_DL_LIBS})
  target_compile_options(${name} PRIVATE -Wno-unused-parameter)
endforeach()
set(expect ${CMAKE_CURRENT_SOURCE_DIR}/expect)

function(expect_check name subject status pattern)
  add_test(NAME Subjects.${name} COMMAND ${expect} ${status} ${pattern}
           $<TARGET_FILE:tenure> check --subject ${subject} --seed 1 --cases 300 ${ARGN})
endfunction()

foreach(name lua mruby boehm)
  if(NOT TARGET tenure_subject_${name})
    continue()
  endif()
  set(bugs ${PROJECT_SOURCE_DIR}/corpus/bugs/${name})
  set(check ${CMAKE_CURRENT_SOURCE_DIR}/past-known-bugs $<TARGET_FILE:tenure> ${name} ${bugs})
  add_test(NAME Subjects.${name}_passes_and_collects_by_itself
           COMMAND ${expect} 0 "^PASSED .*\\([1-9][0-9,]+ started by the subject"
                   ${check} --seed 1 --cases 200)
  add_test(NAME Subjects.${name}_takes_each_of_its_names
           COMMAND tenure check ${CMAKE_CURRENT_SOURCE_DIR}/${name}.gc --subject ${name})
  add_test(NAME Subjects.${name}_repeats COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/repeats
           $<TARGET_FILE:tenure> check --subject ${name} --seed 2 --cases 40)

  # The installed library may have any of these bugs, or none.
  file(GLOB scenarios CONFIGURE_DEPENDS ${bugs}/*.gc)
  foreach(scenario IN LISTS scenarios)
    cmake_path(GET scenario STEM bug)
    if(NOT TARGET ${name}-${bug})
      add_executable(${name}-${bug} ${bugs}/${bug}.c)
      target_link_libraries(${name}-${bug} PRIVATE optional::${name})
    endif()
    cmake_path(GET scenario STEM LAST_ONLY face)
    set(test Subjects.${name}_has_${face}_if_its_program_says_so)
    add_test(NAME ${test} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/agrees $<TARGET_FILE:${name}-${bug}>
                                  $<TARGET_FILE:tenure> check ${scenario} --subject ${name})
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()

  expect_check(${name}_with_a_dropped_root_is_caught
               $<TARGET_FILE:forgetful>:$<TARGET_FILE:tenure_subject_${name}> 1
               "^rule +(no-live-object-lost|finalized-when-dead)")
  if(TARGET tenure-fuzzer)
    # No mutations: they go by the clock, and sooner or later meet a bug of the library.
    add_test(NAME Subjects.${name}_runs_in_the_fuzzer
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/measures $<TARGET_FILE:tenure> ${name}
                     ${CMAKE_CURRENT_SOURCE_DIR}/${name}.gc ${PROJECT_SOURCE_DIR}/corpus/examples)
  endif()
endforeach()

if(TARGET tenure_subject_boehm)
  add_test(NAME Subjects.boehm_ignores_the_environment
           COMMAND ${expect} 0 "^PASSED .*\\([1-9][0-9,]* started by the subject"
                   env GC_DONT_GC=1 GC_INITIAL_HEAP_SIZE=256M
                   $<TARGET_FILE:tenure> check ${CMAKE_CURRENT_SOURCE_DIR}/garbage.gc --subject boehm)
endif()
if(TARGET tenure_subject_lua)
  add_test(NAME Subjects.lua_may_refuse_a_stack_without_collecting
           COMMAND tenure check ${CMAKE_CURRENT_SOURCE_DIR}/coroutines.gc --subject lua)
endif()

function(expect_listed words status pattern)
  expect_check(${words} $<TARGET_FILE:listed>:${words} ${status} ${pattern})
endfunction()

foreach(correct sweeping counting handles nursery nursery+silent small cramped cramped+secret
                patient patient+hoarding)
  expect_listed(${correct} 0 "^PASSED")
endforeach()

expect_listed(sweeping+rootless 1 "^rule +(payload-intact|no-live-object-lost|crash)")
expect_listed(counting+keeps-cycles 1 "^rule +no-garbage-after-full")
# It frees an object twice, which also spoils its count of bytes.
expect_listed(counting+drops-first 1 "^rule +(payload-intact|no-live-object-lost|bounded-heap)")
expect_listed(nursery+early 1 "^rule +eden-first")
expect_listed(leaky 1 "^rule +bounded-heap")
expect_check(leaky+patient $<TARGET_FILE:listed>:leaky+patient 1 "^rule +bounded-heap"
             --shrink-time 1ms)
expect_listed(leaky+patient+modest 0 "^not checked: bounded memory in .*footprint_bytes")
expect_listed(leaky+patient+mute 2 "impossible answer: .* leaves footprint_bytes at 0")

expect_listed(next-version 2 "and this Tenure takes versions up to")
expect_listed(no-load 2 "lacks the function load\\(\\), which every subject needs")
expect_listed(no-usage 2 "lacks the function usage\\(\\), which TENURE_RECLAIMS needs")
expect_listed(counts-down 2 "impossible answer: a count of collections in usage\\(\\) went down")
expect_listed(nursery+no-such-space 2 "impossible answer: .* in space 7")
expect_listed(nursery+no-eden 2 "impossible answer: .* gives Eden no capacity")
expect_listed(sweeping+refuses 2 "impossible answer: allocate\\(\\) returned 0 for all")

find_program(TENURE_RUSTC rustc)
if(TENURE_RUSTC)
  set(source ${PROJECT_SOURCE_DIR}/examples/rust/semispace.rs)
  add_custom_command(OUTPUT libsemispace.so DEPENDS ${source} VERBATIM
                     COMMAND ${TENURE_RUSTC} --edition 2021 -O --crate-type cdylib -C panic=abort
                             ${source})
  add_custom_target(semispace ALL DEPENDS libsemispace.so)
  expect_check(rust_example_passes ./libsemispace.so 0 "^PASSED")
endif()
