#!/usr/bin/env bash
# shellcheck disable=SC2154 # run.sh sets build and unruly

printf 'a = new Object[2]\na[1] = a\n' >store.gc
signalling=$build/tests/cli/libsignalling.so
visitor='runtime::Visitor<\(runtime::Phase\)0>::operator\(\)'

skip_unless() { "$@" >/dev/null || { echo "skipped, since this fails: $*" && exit 77; }; }

test_a_cpp_name_is_whole_and_its_signature_is_not() {
  exits 0 tenure shrink store.gc --subject "$signalling"
  says out "^# actual +Segmentation fault in $visitor$"
  says out '^# signature crash: Segmentation fault in runtime::Visitor<$'
}

test_a_crash_has_its_stack_whatever_handles_the_signal_and_in_any_thread() {
  local way
  for way in handles handles+{aborts,vanishes,reraises,thread} thread thread+{blocks,overflows}; do
    exits 1 tenure check store.gc --subject "$signalling:$way"
    says out "(in|by) $visitor \(signalling.cpp:[0-9]+\)"
  done
}

test_a_runtime_that_handles_faults_and_carries_on_passes() {
  exits 0 tenure check --subject "$signalling:handles+barrier" --seed 1 --cases 50 --heaps tiny
}

test_the_lines_shown_of_a_crash_are_those_that_name_it() {
  local way
  for way in handles handles+floods; do
    exits 1 tenure check store.gc --subject "$signalling:$way"
    says out 'it printed: \[BUG\] a fault'
  done
}

test_a_small_leak_is_found_under_sanitizers_and_shrinks() {
  skip_unless test -e "${unruly%.so}.fuzzer"
  exits 1 tenure check --subject "$unruly:drips" --sanitized --seed 1 --heaps tiny --jobs 1
  says out 'statements to 2:'
  says out '^actual +a leak in lose_a_block$'
  says out 'called by store \(unruly.c:[0-9]+\)'
  says out 'close\(\) leaks 24 bytes'
  exits 1 tenure check counterexamples --subject "$unruly:drips" --sanitized
}

test_a_known_bug_stays_known_where_a_sanitizer_makes_it_a_crash() {
  skip_unless test -e "${unruly%.so}.fuzzer"
  local subject=(--subject "$unruly:forgets+overruns")
  mkdir known
  exits 0 tenure shrink store.gc -o known/store.gc "${subject[@]}"
  says known/store.gc '^# signature no-live-object-lost'
  exits 1 tenure check known "${subject[@]}" --sanitized
  says out '^rule +crash'
  exits 0 tenure check --known known "${subject[@]}" --sanitized --seed 1 --cases 30 --heaps tiny
}

test_a_cache_or_a_pool_is_no_leak() {
  skip_unless test -e "${unruly%.so}.fuzzer"
  exits 0 tenure check --subject "$unruly:caches" --sanitized --seed 1 --cases 30 --heaps tiny
}

test_gdb_stops_at_the_crash() {
  skip_unless command -v gdb
  exits 0 tenure debug store.gc --subject "$signalling:handles+vanishes" -- -batch -ex continue -ex bt
  says out '^#0 .*runtime::Visitor.* at .*signalling.cpp'
  says out ' in .*store \(heap=.*index=1'
  exits 0 tenure debug store.gc --subject "$unruly:exits" -- -batch -ex bt
  says out '^#[1-9].* store \('
}

test_gdb_stops_at_the_step_that_broke_a_rule() {
  skip_unless command -v gdb
  exits 0 tenure debug store.gc --subject "$unruly:forgets" -- -batch \
    -ex 'print ((heap*)tenure_heap)->objects->ref_count' \
    -ex 'break store if *(long*)tenure_step == 2' -ex run
  says err '^Stopped after step 2,'
  says out '^[$]1 = 2$'
  says out '^Breakpoint 1.*store \('
}

test_the_whole_output_of_a_crash_is_saved_or_else_both_its_ends() {
  exits 1 tenure check --subject "$signalling:handles+floods" --seed 1 --heaps tiny --shrink-time 0.1s
  find counterexamples -type f ! -name '*.gc' -exec cat {} + >printed
  [[ $(grep -c '^last words$' printed) == 1 ]] || fail "it is not the output of one case"
  says printed '^\[[0-9]+ bytes left out\]$'
  says printed '^map line 199999$'
}
