#!/usr/bin/env bash
# shellcheck disable=SC2154 # run.sh sets build, root, crooked and unruly

# Tenure without its seeds, which take longer to load than most of these tests need.
mkdir home
ln -s "$build"/lib/tenure/{subjects,tenure-worker,tenure-fuzzer,tenure-explorer} home
export TENURE_HOME=$PWD/home

has_runs() { grep -qsE '"runs": [1-9]' "$1/campaign.json"; }
has_finding() { grep -qs "\"signature\": \"$2" "$1/campaign.json"; }
runs_of() { sed -n 's/.*"runs": \([0-9]*\).*/\1/p' "$1/campaign.json"; }
has_more_runs() { (($(runs_of "$1") > $2)); }
no_fuzzer_runs() { ! grep -qsaF -- "$PWD/c/corpus" /proc/[0-9]*/cmdline; }
count_files() { find "$1" -type f | wc -l; }
has_more_files() { (($(count_files "$1") > $2)); }
failing_scenario() { printf 'a = new Object[2]\na[1] = a\n' >failing.gc; }

# Starts a campaign in the background, as $campaign.
start() {
  tenure fuzz --seed 1 --time 4m "$@" >campaign.out 2>&1 &
  campaign=$!
}

stop() {
  local status=0
  kill -TERM "$campaign"
  wait "$campaign" || status=$?
  ((status == $1)) || fail "the campaign gave status $status: $(cat campaign.out)"
}

test_a_campaign_survives_being_killed() {
  start --dir c --jobs 2
  eventually has_runs c
  exits 2 tenure fuzz --dir c
  says err 'another campaign is running'
  exits 0 tenure fuzz --dir c --status
  says out '\(running\)'
  kill -KILL "$campaign"
  wait "$campaign" || true
  eventually no_fuzzer_runs

  local before
  before=$(runs_of c)
  start --dir c
  eventually has_more_runs c "$before"
  stop 0
  exits 2 tenure fuzz --dir c --policy textbook
  says err 'is a campaign on subject heap'
}

test_a_merge_that_is_killed_leaves_no_process_and_loses_no_input() {
  cp -r "$root/tests/cli/campaign-0.1.0" c
  local before daemon
  before=$(count_files c/corpus)
  UNRULY=slow+forks tenure fuzz --dir c --subject "$unruly" --merge "$root/corpus/seeds" >out 2>err &
  eventually test -s daemons
  kill -KILL $!
  while read -r daemon; do eventually test ! -e "/proc/$daemon"; done <daemons
  (($(count_files c/corpus) == before)) || fail "$(ls c/corpus)"
}

test_a_campaign_goes_on_after_a_violation_and_keeps_one_file_for_it() {
  start --dir c --subject "$crooked:changes-hash"
  eventually has_finding c hash-stable
  eventually has_more_runs c $(($(runs_of c) + 100))
  stop 1
  [[ $(find c/findings -type f | wc -l) == 1 ]] || fail "$(ls c/findings)"
  exits 1 tenure check c/findings --subject "$crooked:changes-hash"
}

# The finding is there already, since shrinking a stall is dear.
test_a_campaign_goes_on_after_a_crash_a_hang_or_a_blow_up() {
  local fault
  failing_scenario
  for fault in aborts:crash spins:hang hogs:memory-blow-up; do
    mkdir -p "$fault/findings"
    cp failing.gc "$fault/findings"
    start --dir "$fault" --timeout 0.1s --subject "$unruly:${fault%:*}"
    eventually has_finding "$fault" "${fault#*:}"
    eventually has_more_runs "$fault" $(($(runs_of "$fault") + 200))
    stop 1
    [[ $(count_files "$fault/findings") == 1 ]] || fail "$(ls "$fault/findings")"
  done
}

test_a_campaign_gets_past_the_stored_inputs_that_kill() {
  local n
  for n in 2 3 4 5 6 7; do printf 'a = new Object[%d]\na[%d] = a\n' $n $((n % 2)) >$n.gc; done
  UNRULY=exits exits 1 tenure fuzz --dir c --subject "$unruly" --merge ./*.gc
  UNRULY=exits start --dir c
  eventually has_more_files c/corpus 8
  stop 1
}

test_corpora_merge_and_any_input_prints() {
  exits 0 tenure fuzz --dir a --merge "$root/corpus/textbook"
  exits 0 tenure fuzz --dir b --merge a "$root/corpus/textbook" "$root/corpus/textbook"
  says out '^Kept [1-9] of [0-9]{2} inputs'
  local input
  for input in b/corpus/* "$root/README.md"; do
    tenure fuzz --print "$input" >printed.gc
    exits 0 tenure check printed.gc
  done
}

# As a fleet would save it, and name it.
test_a_test_case_of_the_fuzzer_alone_shrinks_on_the_build_that_it_needs() {
  UNRULY=overruns exits 1 "${unruly%.so}.fuzzer" -seed=1 -exact_artifact_path=clusterfuzz-testcase-1
  UNRULY=overruns exits 0 tenure shrink clusterfuzz-testcase-1 --subject "$unruly" -o short.gc --shrink-time 0.1s
  says out '^replay .* --sanitized'
  UNRULY=aborts exits 0 tenure shrink clusterfuzz-testcase-1 --subject "$unruly" -o short.gc
  says out '^replay .*unruly.so$'
  exits 2 tenure shrink clusterfuzz-testcase-1 --subject "$unruly"
  says err 'does not fail'
}

test_minimizing_works_in_any_path_and_keeps_what_was_put_there_by_hand() {
  local c="my campaign (\$1) 'a'" before
  exits 0 tenure fuzz --dir "$c" --merge "$root/corpus/textbook"
  before=$(count_files "$c/corpus")
  ((before > 0)) || fail "nothing was kept"
  local inputs=("$c"/corpus/*)
  mkdir "$c/corpus/mine"
  cp "${inputs[0]}" "$c/corpus/mine/0123456789abcdef"
  cp "${inputs[0]}" "$c/corpus/by-hand"
  cp "${inputs[0]}" "$c/corpus/0123456789abcdef"
  echo 'gc full' >"$c/corpus/mine.gc"
  echo 'no scenario' >"$c/corpus/broken.gc"
  touch "$c/corpus/.gitkeep" "$c/.notes.part" "$c/.campaign.json.12.part"
  exits 0 tenure fuzz --dir "$c" --minimize
  says out "^Kept $((before + 5)) of $((before + 6)) inputs"
  says err 'kept, but not read: .*broken.gc:1'
  [[ -e $c/.notes.part && ! -e $c/.campaign.json.12.part ]] || fail "$(ls -a "$c")"
}

test_minimizing_keeps_the_inputs_that_fail() {
  local n
  for n in 2 3 4 5 6; do printf 'a = new Object[%d]\na[1] = a\n' $n >$n.gc; done
  UNRULY=vanishes exits 1 tenure fuzz --dir c --subject "$unruly" --merge ./*.gc
  says out '^Kept 5 of 5'
  UNRULY=aborts exits 1 tenure fuzz --dir c --minimize
  says out '^Kept 5 of 5'
  UNRULY=aborts+threaded exits 1 tenure fuzz --dir c --minimize
  says out '^Kept 5 of 5'
  exits 0 tenure fuzz --dir c --minimize
  says out '^Kept [1-4] of 5'
}

test_a_campaign_that_cannot_write_is_an_error() {
  start --dir c --subject "$unruly"
  eventually has_runs c
  rmdir c/inbox
  local status=0
  wait "$campaign" || status=$?
  ((status == 2)) || fail "status $status"
  says campaign.out 'cannot write in c/inbox'
}

test_a_campaign_with_closed_output_prints_into_no_file() {
  failing_scenario
  local status=0
  tenure fuzz --dir c --subject "$unruly:aborts" --merge failing.gc <&- >&- 2>&- || status=$?
  ((status != 0)) || fail "it passed"
  [[ ! -s c/lock ]] || fail "$(cat c/lock)"
  has_finding c 'crash: Aborted in store' || fail "$(cat c/campaign.json)"
}

test_every_death_in_a_campaign_is_a_finding() {
  local death
  for death in 'traps:Trace/breakpoint trap in open_heap' 'vanishes:exit with status 99' \
    'exits:exit with status 0 in open_heap'; do
    start --dir "${death%:*}" --subject "$unruly:always+${death%:*}"
    eventually has_finding "${death%:*}" "crash: ${death#*:}"
    stop 1
  done
}

test_a_campaign_on_a_subject_that_always_dies_has_one_finding() {
  start --dir c --subject "$unruly:always+aborts"
  eventually has_finding c 'crash: Aborted in open_heap'
  eventually has_more_runs c 10
  stop 1
  [[ $(count_files c/findings) == 1 ]] || fail "$(cat campaign.out)"
}

test_a_campaign_tells_deadlocks_apart() {
  start --dir c --subject "$unruly:deadlocks+everywhere" --timeout 0.2s
  eventually has_finding c 'hang: in store'
  eventually has_finding c 'hang: in collect'
  stop 1
}

test_a_failure_that_does_not_replay_keeps_its_place_and_stays_open() {
  local fault
  for fault in 'spins:hang: in open_heap' 'aborts:crash: Aborted in open_heap'; do
    start --dir "${fault%%:*}" --subject "$unruly:rarely+${fault%%:*}" --timeout 0.5s
    eventually has_finding "${fault%%:*}" "${fault#*:}"
    stop 1
  done
  rm -f aborts/corpus/*
  exits 1 tenure fuzz --dir aborts --minimize
  exits 1 tenure fuzz --dir new --merge aborts
  says out '^  crash: Aborted in open_heap \(flaky\)'
}

test_a_campaign_finds_a_leak_across_inputs() {
  start --dir c --subject "$unruly:leaks"
  eventually has_finding c 'memory-blow-up: close() does not free'
  stop 1
  exits 1 tenure fuzz --dir c --time 1ms
}

test_a_campaign_on_a_subject_that_allocates_nothing_does_not_pass() {
  exits 2 tenure fuzz --dir c --subject "$unruly:refuses" --time 1ms
  says err 'allocate\(\) returned 0 for all'
  exits 2 tenure fuzz --dir c --status
}

test_a_campaign_says_what_was_hardly_exercised() {
  start --dir c --subject "$build/tests/ailing.so:only-full"
  eventually has_runs c
  eventually has_more_runs c 500
  stop 0
  says campaign.out '^hardly exercised: minor collections on request: 0 of'
}

test_a_finding_is_open_until_its_file_passes() {
  failing_scenario
  UNRULY=aborts exits 1 tenure fuzz --dir c --subject "$unruly" --merge failing.gc
  UNRULY=aborts+renamed exits 1 tenure fuzz --dir c --minimize
  says out '^  crash: Aborted in renamed_store$'
  [[ $(count_files c/findings) == 1 ]] || fail "$(ls c/findings)"
  UNRULY=refuses exits 1 tenure fuzz --dir c --minimize
  says err 'passes, but stays open'
  UNRULY=stillborn exits 2 tenure fuzz --dir c --minimize
  exits 1 tenure fuzz --dir c --status
  says out '^stopped +.*did not load'
  exits 0 tenure fuzz --dir c --minimize
  says out 'no longer fails'
}

test_a_scenario_that_is_too_long_for_an_input_is_run_whole() {
  failing_scenario
  { for _ in {1..3000}; do echo 'b = new byte[8]'; done && cat failing.gc; } >long.gc
  exits 1 tenure fuzz --dir c --subject "$unruly:aborts" --merge long.gc
  says out '^  crash: Aborted in store$'
}

test_an_input_prints_for_the_subject_of_its_campaign() {
  printf 'a = new Object[2]\ngc step 7\n' >steps.gc
  exits 0 tenure fuzz --dir c --subject "$crooked:has-a-runtime" --merge steps.gc
  exits 0 tenure fuzz --dir c --print c/corpus/*
  says out '^gc step 7'
}

test_a_finding_that_fails_only_once_its_memory_is_reused_stays_open() {
  local lossy=$build/tests/opaque.so:drops-a-root
  printf 'a = new byte[8]\ngc full\n' >lost.gc
  echo 'gc full' >empty.gc
  exits 0 tenure fuzz --dir c --subject "$lossy" --merge empty.gc
  cp lost.gc c/findings
  exits 1 tenure fuzz --dir c --minimize
  says out '^findings +1'
}

test_a_campaign_keeps_its_subject_and_findings_without_its_json_and_when_merged() {
  failing_scenario
  exits 1 tenure fuzz --dir c --subject "$unruly:aborts" --merge failing.gc
  exits 1 tenure fuzz --dir new --merge c
  says out '^subject .*unruly.so:aborts'
  echo '{' >c/campaign.json
  exits 2 tenure fuzz --dir c --minimize
  rm c/campaign.json c/corpus/*
  exits 2 tenure fuzz --dir c --minimize
  says err 'give --subject'
  exits 2 tenure fuzz --dir newer --merge c
  exits 1 tenure fuzz --dir c --minimize --subject "$unruly:aborts"
  says out '^  crash: Aborted in store$'
}

test_an_input_that_waits_fails_the_campaign() {
  failing_scenario
  exits 0 tenure fuzz --dir c --merge failing.gc
  cp c/corpus/* c/inbox/timeout-0
  exits 1 tenure fuzz --dir c --status
  says out '^waiting +1 input'
  exits 0 tenure fuzz --dir c --minimize
}

# The .printed file is what Tenure 0.1.0 printed for them.
test_old_inputs_mean_the_same_scenarios() {
  local input old=$root/tests/cli/campaign-0.1.0
  for input in "$old"/corpus/*; do tenure fuzz --print "$input"; done >out
  diff "$old.printed" out
}

# Tenure 0.1.0 wrote it in a project that has since moved.
test_an_old_campaign_opens_whole_and_moves_with_its_project() {
  mkdir -p here/build
  cp -r "$root/tests/cli/campaign-0.1.0" here/campaign
  cp "$unruly" here/build
  local inputs=(here/campaign/corpus/*)
  exits 1 tenure fuzz --dir here/campaign --status
  says out "^corpus +${#inputs[@]} inputs"
  says out "^runs +$(runs_of here/campaign) "
  UNRULY=aborts exits 1 tenure fuzz --dir here/campaign --time 1ms
  says out '^  crash: Aborted in store$'
  ls "${inputs[@]}" >/dev/null
  mv here there
  exits 0 tenure fuzz --dir there/campaign --time 1ms
  says out "^subject +$(pwd -P)/there/build/libunruly.so"
}
