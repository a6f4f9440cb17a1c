#!/usr/bin/env bash
# shellcheck disable=SC2154 # run.sh sets build, root, crooked and unruly

fickle=$build/tests/cli/libfickle.so

statements_in() { grep -cvE '^(#|$|heap |policy |\}|-XX)' "$1"; }
one_store() { printf 'a = new Object[1]\na[0] = a\n' >store.gc; }

test_a_failure_by_chance_shrinks_and_has_its_rate() {
  printf 'b = new byte[9]\na = new Object[5]\nrepeat 3000 {\n  c = new byte[3]\n  a[2] = c\n}\n' >long.gc
  exits 0 tenure shrink long.gc -o short.gc --subject "$fickle:by-chance"
  (($(statements_in short.gc) <= 3)) || fail "it is long"
  says short.gc '^# flaky +it failed in [0-9]+ of [0-9]+ runs'
  one_store
  exits 1 tenure check store.gc --subject "$fickle:by-chance" --repeat 6000
  says out '^flaky +it failed in [0-9]{1,2} of 6000 runs'
}

test_a_failure_says_what_process_it_needs() {
  one_store
  exits 0 tenure shrink store.gc -o fresh.gc --subject "$fickle:first-heap"
  says fresh.gc '^# process +fresh'
  exits 0 tenure shrink store.gc -o used.gc --subject "$fickle:by-count"
  says used.gc '^# process +used'
  exits 1 tenure check used.gc --subject "$fickle:by-count"
  exits 1 tenure check --subject "$fickle:poisoned" --seed 1
  says out '^process +used'
  says out '^needs +hash, store'
}

test_the_failure_that_explains_is_preferred() {
  printf 'look off\na = new byte[1]\ngc full\ngc full\n' >blind.gc
  exits 1 tenure check blind.gc --subject "$fickle:loses"
  says out '^rule +crash'
  exits 0 tenure shrink blind.gc --subject "$fickle:loses"
  says out '^# rule +no-live-object-lost'
}

test_a_known_bug_hides_no_other_of_its_rule() {
  printf 'a = new Object[7]\na[6] = a\n' >six.gc
  mkdir known
  exits 0 tenure shrink six.gc -o known/six.gc --subject "$fickle:slot-6"
  says known/six.gc '^# needs +refs=7, index=6$'
  exits 0 tenure check --subject "$fickle:slot-6" --seed 1 --cases 1000 --known known
  says out '^not checked: cases with all of refs=7, index=6'
  exits 1 tenure check --subject "$fickle:slot-6+far-slots" --seed 1 --known known
  says out '^needs +refs>=4002, index>=4001$'

  sed -i 's/^# needs.*/# needs  hash/' known/six.gc
  exits 1 tenure check --subject "$fickle:slot-6" --seed 1 --known known
  says out '^compare +known/six.gc'
  sed -i 's/^# needs.*/# needs  hashes/' known/six.gc
  exits 2 tenure check --subject "$fickle:slot-6" --known known
  says err 'known/six.gc: cannot leave out hashes'
}

test_a_count_is_a_need() {
  exits 1 tenure check --subject "$fickle:many-objects" --seed 1 --save known
  says out '^needs +times\(new\)>=[0-9]{4}$'
  exits 0 tenure check --subject "$fickle:many-objects" --seed 2 --cases 300 --known known
}

test_a_bug_that_needs_nothing_must_be_ignored_by_name() {
  local subject=(--subject "$fickle:second-object")
  exits 1 tenure check "${subject[@]}" --seed 1 --save known
  exits 1 tenure check "${subject[@]}" --known known
  says err "needs nothing that a case can do without.* --ignore 'crash: Aborted in allocate'"
  exits 2 tenure check "${subject[@]}" --seed 1 --cases 3 --known known --ignore 'crash: Aborted in allocate' --json
  says out '"crash: Aborted in allocate, which ended 3 cases \(--ignore\)"'
}

test_without_keeps_a_name_out() {
  exits 0 tenure check --subject "$crooked:changes-hash" --seed 1 --cases 300 --without hash,gc-full --json
  says out '"hash, gc-full \(--without\)"'
  exits 0 tenure fuzz --dir c --subject "$fickle:prints" --time 1s --without store,hash
  says out '^not checked: store, hash'
  printf '%s\n' 'a = new Object[1]' 'repeat 100000 {' 'a[0] = a' '}' >long.gc
  exits 0 tenure fuzz --dir c --merge long.gc --without store
  exits 1 tenure fuzz --dir c --merge long.gc
  exits 2 tenure check --without finalise
  says err 'cannot leave out finalise: subject heap has the statements new, '
}

test_a_campaign_groups_by_needs_and_holds_every_input() {
  printf 'a = new Object[7]\na[6] = a\n' >1.gc
  printf 'b = new byte[4]\na = new Object[7]\na[6] = b\n' >2.gc
  printf 'a = new Object[5000]\na[4500] = a\n' >3.gc
  FICKLE=slot-6+far-slots exits 1 tenure fuzz --dir c --subject "$fickle" --merge ./*.gc
  says out '^findings +2'
  says out '2 inputs held'
  FICKLE=far-slots exits 1 tenure fuzz --dir c --minimize
  says out '^findings +1'
  [[ $(find c/held -type f | wc -l) == 1 ]] || fail "$(find c/held)"
}

test_a_crash_keeps_its_whole_output() {
  exits 1 tenure check --subject "$fickle:prints" --seed 1
  says out '^output +counterexamples/crash-.*\.gc\.log$'
  [[ $(cat counterexamples/*.log | grep -c '^line') == 50 ]] || fail "$(ls counterexamples)"
}

test_a_broken_contract_names_its_function_and_is_shrunk() {
  exits 2 tenure check --subject "$fickle:contract" --seed 1
  says err 'impossible answer: it called finalize\(\) from store\(\)'
  (($(statements_in counterexamples/contract-*.gc) == 3)) || fail "it is long"
}

test_an_unshrunk_result_starts_with_the_verdict_and_has_no_flags() {
  exits 1 tenure check --subject "$fickle:slot-6" --seed 1 --shrink-time 1ms
  says out 'so it is not minimal'
  grep -A2 '^FAILED' out | grep -q '^rule' || fail "the verdict is not first"
  ! grep -E 'XX|policy' out counterexamples/*.gc || fail "it has settings that it never reads"
}

test_a_linked_folder_is_checked_once() {
  mkdir all elsewhere
  printf 'a = new byte[1K]\nexpect a age 2\n' >elsewhere/wrong.gc
  ln -s ../elsewhere all/linked
  ln -s ../all elsewhere/back
  exits 1 tenure check all --junit report.xml
  says out '^1 case: 0 passed, 1 failed'
  says report.xml '<testcase classname="tenure.heap" name="all/linked/wrong.gc" time="[0-9.]+">'
  one_store
  exits 0 tenure check store.gc --subject "$fickle" --junit report.xml
  says report.xml 'classname="tenure.libfickle"'
}

test_a_file_that_was_found_with_sanitizers_is_replayed_with_them() {
  UNRULY=overruns exits 1 tenure check --subject "$unruly" --sanitized --seed 1 --save found --shrink-time 0.1s
  UNRULY=overruns exits 1 tenure check found --subject "$unruly"
  exits 0 tenure check found --subject "$unruly"
  exits 2 tenure check found --subject "$fickle" --known found
  says err 'passes, but may not be fixed'
  says out '^NOT CHECKED'
}

test_each_rule_has_a_property_and_a_crash_is_contained() {
  export RC_PARAMS="seed=1 max_success=30"
  exits 0 tenure-properties "$fickle"
  says out 'OK . Invariants.hashes_survive_moves'
  says out '% - .*full collection'
  ! grep -E 'Policies|locks' out || fail "it has a property that does not apply"
  exits 1 tenure-properties "$fickle:prints" --gtest_filter='*crash*'
  says out '^a\[0\] = (a|null)$'
  says out '1 FAILED TEST'
}
