#!/usr/bin/env bash
# shellcheck disable=SC2154 # run.sh sets unruly

printf 'a = new Object[2]\na[1] = a\n' >store.gc
has_ended() { [[ ! -e /proc/$1 ]]; }

test_a_crash_has_its_function_file_and_line() {
  local death
  for death in aborts:Aborted 'jumps:Segmentation fault' 'exits:exit with status 0'; do
    exits 1 tenure check store.gc --subject "$unruly:${death%:*}"
    says out "^actual +${death#*:} in store$"
    says out 'it was in store \(unruly.c:[0-9]+\)'
  done
}

test_a_crash_in_close_is_blamed_on_no_statement() {
  echo 'a = new byte[1]' >one.gc
  exits 1 tenure check one.gc --subject "$unruly:aborts+closing"
  says out '^step +1$'
  says out '^expected +to close the heap'
}

test_a_crash_in_a_stripped_subject_borrows_no_name() {
  strip -o stripped.so "$unruly"
  exits 1 tenure check store.gc --subject ./stripped.so:aborts
  says out '^actual +Aborted in stripped.so\+0x[0-9a-f]+$'
}

test_a_hang_has_one_place_wherever_it_is_sampled() {
  local hang
  for hang in deadlocks dozes spins spins spins; do
    exits 1 tenure check store.gc --subject "$unruly:$hang" --timeout 0.2s
    says out '^actual +it was still (waiting|running) in store$'
  done
  exits 1 tenure check store.gc --subject "$unruly:stops" --timeout 0.2s
}

test_a_stopped_subject_is_no_hang() {
  tenure check store.gc --subject "$unruly:pauses" --timeout 0.3s >out 2>err &
  local check=$!
  eventually test -s paused
  eventually grep -q "^State:.T" "/proc/$(cat paused)/status"
  sleep 1
  kill -CONT "$(cat paused)"
  wait "$check" || fail "it raised an alarm"
}

test_what_a_subject_forks_ends_with_tenure() {
  tenure check --subject "$unruly:slow+forks" --time 4m >out 2>err &
  local check=$! daemon
  eventually test -s daemons
  kill -KILL "$check"
  while read -r daemon; do eventually has_ended "$daemon"; done <daemons
}

test_a_death_while_loading_is_an_error_and_no_finding() {
  exits 2 tenure check store.gc --subject "$unruly:stillborn"
  says err 'did not load: Aborted in tenure_describe'
}

# As a sanitizer does at random on some kernels.
test_a_program_that_dies_before_it_has_begun_is_started_again() {
  [[ -e ${unruly%.so}.fuzzer ]] || return 0
  cp "$unruly" libshaky.so
  cat >libshaky.fuzzer <<END
#!/bin/sh
[ -e tried ] && exec "${unruly%.so}.fuzzer"
touch tried
kill -SEGV \$\$
END
  chmod +x libshaky.fuzzer
  exits 0 tenure check store.gc --subject ./libshaky.so --sanitized
  [[ -e tried ]] || fail "it did not run"
}

test_the_users_sanitizer_options_win_unless_they_hide_a_report() {
  ASAN_OPTIONS=symbolize=1:abort_on_error=0 exits 0 tenure check store.gc --subject "$unruly:tells"
  says options 'symbolize=0.*detect_stack_use_after_return=0.*:symbolize=1:abort_on_error=0:halt_on_error=1$'
  [[ -e ${unruly%.so}.fuzzer ]] || return 0
  local options
  for options in '' halt_on_error=0:abort_on_error=0:exitcode=0:color=always handle_abort=1:handle_segv=1; do
    ASAN_OPTIONS=$options exits 1 tenure check store.gc --subject "$unruly:overruns" --sanitized
    says out "^actual +AddressSanitizer's heap-buffer-overflow in overrun$"
  done
  ASAN_OPTIONS=$options exits 1 tenure check store.gc --subject "$unruly:aborts" --sanitized
  says out '^actual +.* in store$'
}

test_a_close_that_frees_nothing_is_named() {
  exits 2 tenure check --subject "$unruly:leaks" --seed 1 --heaps tiny
  says err 'close\(\) does not free the heap'
}

test_a_worker_that_is_killed_goes_on_in_a_fresh_process() {
  exits 0 tenure check --subject "$unruly:shot" --seed 1 --cases 100 --jobs 1 --json
  says err '^note: .* killed by SIGKILL.*trying again'
  says out '"cases": 100,'
}

test_a_worker_that_is_killed_every_time_is_an_error() {
  exits 2 tenure check store.gc --subject "$unruly:killed"
  says err 'SIGKILL in step 2, and that is 4 times in a row'
  exits 2 tenure check --subject "$unruly:killed" --seed 1 --cases 1000 --jobs 1
}

test_an_exception_out_of_the_subject_is_a_crash() {
  local way
  for way in throws:throw_bad_alloc asks-too-much:ask_too_much; do
    exits 1 tenure check store.gc --subject "$build/tests/ailing.so:${way%:*}"
    says out "^actual +Aborted in ${way#*:}$"
    says out 'it printed: .*std::bad_alloc'
  done
}

test_the_harness_running_out_of_memory_is_an_error() {
  echo 'a = new Object[60000000]' >wide.gc
  exits 2 bash -c "ulimit -v 400000 && tenure check wide.gc --subject '$unruly:pretends'"
  says err 'not enough memory to check this scenario'
}

test_sanitized_is_an_error_without_such_a_build() {
  cp "$unruly" libplain.so
  exits 2 tenure check store.gc --subject ./libplain.so --sanitized
  says err 'has no sanitized build'
}

test_shrinking_dumps_no_core() {
  ulimit -c "$(ulimit -H -c)"
  exits 0 tenure shrink store.gc --subject "$unruly:aborts+tells"
  says core-limit '^[01]$'
}

test_a_subject_runs_where_addresses_cannot_be_fixed() {
  exits 1 "$build/tests/cli/without_personality" setarch -R true
  exits 1 "$build/tests/cli/without_personality" tenure check store.gc --subject "$unruly:aborts"
  says out '^actual +Aborted in store$'
}

test_output_that_cannot_be_written_is_an_error() {
  exits 2 bash -c 'tenure run store.gc >&-'
  exits 2 bash -c 'tenure check store.gc >/dev/full'
  exits 0 bash -c 'tenure check store.gc --json 2>/dev/full'
  says out '^}$'
  exits 2 bash -c 'tenure check missing.gc 2>/dev/full'
}
