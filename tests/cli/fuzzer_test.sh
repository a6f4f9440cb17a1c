#!/usr/bin/env bash
# shellcheck disable=SC2154 # run.sh sets build, root and unruly

# Tenure without its seeds, which take longer to load than these tests need.
mkdir home
ln -s "$build"/lib/tenure/{subjects,tenure-worker,tenure-fuzzer,tenure-explorer} home
export TENURE_HOME=$PWD/home

# fuzz_until PATTERN STATUS ARGUMENT… runs a campaign in c until its campaign.json matches.
fuzz_until() {
  local status=0
  tenure fuzz --dir c --seed 1 --time 4m "${@:3}" >out 2>err &
  eventually grep -qsE "$1" c/campaign.json
  kill -TERM $!
  wait $! || status=$?
  ((status == $2)) || fail "the campaign gave status $status"
}

test_a_fuzzer_never_runs_the_subject_in_a_forked_copy() {
  fuzz_until '"runs": [0-9]{3}' 0 --subject "$unruly:unshared"
  says c/campaign.json '"failing_runs": 0'
}

test_a_fuzzer_that_is_killed_starts_again_with_no_finding() {
  fuzz_until '"runs": [0-9]{3}' 0 --subject "$unruly:shot"
  says err '^note: .* killed by SIGKILL'
}

test_an_input_that_has_its_fuzzer_killed_every_time_is_an_error() {
  exits 2 tenure fuzz --dir c --seed 1 --time 4m --subject "$unruly:killed"
  says err 'SIGKILL in step [0-9]+, and that is 4 times in a row'
}

test_a_subject_with_no_sanitized_build_is_fuzzed_and_its_exception_is_a_finding() {
  fuzz_until '"signature": "crash: Aborted in throw_bad_alloc' 1 --subject "$build/tests/ailing.so:throws"
  ! grep -r -- --sanitized out c/findings || fail "it claims a sanitized build"
}
