#!/usr/bin/env bash
# shellcheck disable=SC2154 # run.sh sets build, root, crooked and unruly

ailing=$build/tests/ailing.so

value_of() { sed -n "s/^  \"$1\": \([^,]*\),$/\1/p" out; }

cases_add_up() {
  local key
  (($(value_of cases) == $(value_of cases_passed) + $(value_of cases_failed) + $(value_of cases_unfinished))) ||
    fail "the cases do not add up"
  for key in cases cases_passed cases_failed cases_unfinished; do
    says report.xml "name=\"$key\" value=\"$(value_of "$key")\""
  done
}

# signalled SIGNAL PATTERN STATUS ARGUMENT… sends the signal once `tenure check` has printed the pattern.
signalled() {
  local status=0
  rm -f err
  tenure check --json --junit report.xml "${@:4}" >out 2>err &
  eventually grep -qsE "$2" err
  kill "-$1" $!
  wait $! || status=$?
  ((status == $3)) || fail "SIG$1 gave status $status, not $3"
}

test_a_check_that_is_stopped_has_not_passed() {
  for signal in TERM INT; do
    signalled $signal '^Checking' 130 --subject "$ailing:slow" --time 1h --jobs 2
    says out '"passed": false'
    says out '"conclusion": "interrupted"'
    says report.xml 'errors="1"'
    says err '^INTERRUPTED'
    cases_add_up
  done
}

test_a_failure_is_announced_and_saved_before_it_is_shrunk() {
  signalled KILL '^Case .* broke' 137 --subject "$ailing:slow+copies-too-little" --seed 1 --save killed
  exits 1 tenure check killed --subject "$ailing:copies-too-little"

  signalled TERM '^Case .* broke' 1 --subject "$ailing:slow+copies-too-little" --seed 1 --save stopped
  says out '"seconds_to_first_failure": [0-9]'
  says report.xml 'failures="1"'
  cases_add_up

  exits 1 tenure check --subject "$ailing:copies-too-little" --seed 1 --save shrunk
  [[ $(ls shrunk/*.gc) == "$(sed -n 's/^saved  *//p' out)" ]] || fail "$(ls shrunk)"
}

test_time_limits_hold_on_a_slow_subject() {
  tenure check --subject "$ailing:slow" --time 1s --jobs 1 --json --junit report.xml >out 2>err || (($? == 2))
  (($(value_of cases) <= 25)) || fail "it went on after its time"
  cases_add_up
  exits 1 tenure check --subject "$ailing:slow+copies-too-little" --seed 1 --shrink-time 100ms
  says out 'in the time that --shrink-time allows'
}

test_a_known_crash_that_lets_nothing_be_checked_is_no_pass() {
  exits 1 tenure check --subject "$ailing:crashes-in-open" --seed 1 --save known
  exits 2 tenure check --subject "$ailing:crashes-in-open" --cases 20 --json --junit report.xml \
    --ignore "$(sed -n 's/^# signature //p' known/*.gc)"
  says err '^NOT CHECKED'
  says out '"passed": false'
  says out '"cases_known": 20'
  says report.xml 'errors="1"'
  cases_add_up
  exits 2 tenure check known --subject "$ailing:crashes-in-open" --known known
}

test_a_pass_says_what_was_hardly_exercised() {
  exits 0 tenure check --subject "$ailing:only-full" --seed 1 --cases 200 --json
  says err '^hardly exercised: minor collections on request: 0 of'
  says out '"what": "minor collections on request"'
  exits 0 tenure check --subject "$ailing:never-collects+never-resizes" --seed 1 --cases 200
  says out '^hardly exercised: resize\(\): 0 of'
  says out '^hardly exercised: full collections on request: 0 of'
  says out '^hardly exercised: minor collections on request: 0 of'
  exits 2 tenure check --subject "$ailing:resizes-no-type"
  says err 'resizable. no object'
  echo 'a = new byte[1]' >one.gc
  exits 0 tenure check one.gc --subject "$unruly:refuses"
  says out '^hardly exercised: allocation: 0 of'
  exits 0 tenure check --seed 1 --cases 500 --json
  says out '"hardly_exercised": \[\]'
}

test_a_file_that_has_lost_its_statements_does_not_pass() {
  touch empty.gc
  grep '^#' "$root/corpus/faults/age-wraps.gc" >cut.gc
  for file in empty.gc cut.gc; do
    exits 2 tenure check $file
    says err 'no statement to check'
  done
}

test_a_report_that_cannot_be_written_hides_no_failure() {
  local failing=(--subject "$crooked:changes-hash" --seed 1 --shrink-time 100ms) scenario=$root/corpus/examples/dynamic-age.gc
  touch file
  exits 1 tenure check "${failing[@]}" --html file/page --junit file/report --save file/folder
  says out '^rule +hash-stable'
  says err 'cannot write file/report'
  exits 1 bash -c '"$@" >/dev/full 2>&1' - tenure check "${failing[@]}" --json
  printf 'a = new byte[1K]\nexpect a age 2\n' >wrong.gc
  for command in check run; do
    exits 1 tenure $command wrong.gc --html file/page
    exits 1 bash -c "tenure $command wrong.gc >/dev/full"
    exits 2 tenure $command "$scenario" --html file/page
  done
  tenure run "$scenario" --log | sed 's/"threshold":1,/"threshold":2,/' >wrong.jsonl
  exits 1 tenure verify "$scenario" wrong.jsonl --html file/page
  says out '^FAILED'
}

test_a_subject_with_no_claims_gets_no_policy() {
  exits 1 tenure check --subject "$build/tests/opaque.so:drops-a-root" --seed 1 --save found
  says out '^Checking [^ ]+ with --seed 1$'
  ! grep -E 'policy|flags|heap eden|hotspot' out found/* || fail "it has settings that it never reads"
  exits 1 tenure check found --subject "$build/tests/opaque.so:drops-a-root"
}

test_a_known_finding_is_the_failure_that_its_file_records() {
  mkdir known
  # As release 0.1 saved it, and then an editor on Windows.
  printf '%s\r\n' '# rule      hash-stable: an identity hash never changes' '# step      4: gc minor' \
    '# about     the identity hash of #1 (a, byte[0])' '# expected  0x6124b63a' '# actual    0xb9a74ab' \
    '# found on  --subject mine' 'heap eden=16 survivor=16 old=16000' 'a = new byte[0]' 'hash a' 'gc minor' 'gc minor' 'gc full' >known/hash.gc
  exits 0 tenure check --subject "$crooked:changes-hash" --seed 1 --cases 100 --known known
  says out '^KNOWN hash-stable in'
  exits 0 tenure check --seed 1 --cases 10 --known known --json
  says err 'hash.gc no longer fails'
  exits 0 tenure check known
  says err 'passes on the built-in heap, but was found on --subject mine'
  exits 1 tenure check --subject "$ailing:aborts-after-hash" --seed 1 --cases 1 --known known --shrink-time 1ms
  says err 'fails in another way than it records'
  sed -i '/^#/d' known/hash.gc
  exits 1 tenure check --subject "$crooked:changes-hash" --seed 1 --cases 1 --known known --shrink-time 1ms
  says err 'records no failure'
}

test_a_known_assertion_hides_no_other_in_its_function() {
  exits 1 tenure check --subject "$unruly:asserts" --seed 1 --save known --shrink-time 1s
  exits 0 tenure check --subject "$unruly:asserts" --seed 1 --cases 20 --known known
  exits 1 tenure check --subject "$unruly:asserts+twice" --seed 1 --cases 300 --known known --shrink-time 1ms
  says out 'index != 2'
}

test_a_known_finding_is_not_fixed_by_a_run_that_could_not_show_it() {
  exits 1 tenure check --subject "$unruly:asserts" --seed 1 --save known --shrink-time 1s
  echo 'gc full' >idle.gc
  exits 0 tenure check idle.gc --subject "$unruly:refuses" --known known
  says err 'passes, but may not be fixed: line [0-9]+ cannot run'
}

test_an_error_leaves_no_earlier_pass_and_no_report_replaces_the_subject() {
  exits 0 tenure check --cases 1 --junit report.xml
  exits 2 tenure check --subject "$unruly:stillborn" --junit report.xml
  [[ ! -e report.xml ]] || fail "the earlier report is still there"
  cp "$unruly" mine.so
  exits 2 tenure check --subject ./mine.so --cases 1 --junit mine.so
  cmp "$unruly" mine.so
}

test_the_manuals_property_tells_a_hasty_collector_from_a_sound_one() {
  export RC_PARAMS="seed=1 max_success=300"
  exits 0 "$build/tests/promotion_sound"
  exits 1 "$build/tests/promotion_hasty"
  says out 'object.before->age >= 2'
  diff <(grep -E '^ *([a-z]+(\[.*)? = |new |gc |repeat )' out) <(printf '%s\n' 'a = new byte[0]' 'gc minor' 'gc minor') ||
    fail "it is not shrunk"
}
