#!/usr/bin/env bash
# shellcheck disable=SC2154 # run.sh sets root and crooked

test_the_corpus_replays() {
  local folder folders=()
  for folder in "$root"/corpus/*/; do
    [[ $folder =~ /(seeds|bugs|faults|collectors)/$ ]] || folders+=("$folder")
  done
  exits 0 tenure check "${folders[@]}"
  for file in "$root"/corpus/textbook/*.gc; do exits 0 tenure run "$file"; done
}

test_every_command_has_help_with_an_example() {
  for command in check fuzz shrink run verify export subjects; do
    exits 0 tenure "$command" --help
    says out "^Example: tenure $command"
  done
  exits 0 tenure --version
  says out '^tenure [0-9]+\.'
}

test_bad_usage_and_bad_input_are_status_2() {
  exits 2 tenure
  exits 2 tenure check --cases -1
  exits 2 tenure check --time soon
  exits 2 tenure check --policy hotspot-9
  says err 'textbook, hotspot-8'
  exits 2 tenure check --subject nobody
  exits 2 tenure check missing.gc
  printf 'a = new Object[2]\na[2] = a\n' >index.gc
  exits 2 tenure check index.gc
  says err 'index.gc:2:.*index 2 is out of range'
  exits 2 tenure shrink "$root/corpus/examples/eden-first.gc" -o never.gc
  [[ ! -e never.gc ]] || fail "it wrote a file"
}

test_a_counterexample_is_saved_and_replays() {
  exits 1 tenure check --policy textbook --subject heap:hotspot-17 --seed 3 --save "it's here" --junit report.xml
  says out '^Checking .* --seed 3$'
  says report.xml 'failures="1"'
  local rule
  rule=$(grep '^rule ' out)
  exits 1 bash -c "$(sed -n 's/^replay  *//p' out)"
  grep -qxF "$rule" out || fail "the replay broke another rule"
}

test_a_failed_expectation_is_status_1() {
  printf 'a = new byte[1K]\nb = a\ngc minor\nexpect a age 2\n' >wrong.gc
  exits 1 tenure run wrong.gc
  exits 1 tenure check - <wrong.gc
  says out '^actual +1$'
  exits 0 tenure shrink wrong.gc -o short.gc
  [[ $(grep -cv '^#\|^$\|^policy\|^flags\|^heap' short.gc) == 3 ]] || fail "$(cat short.gc)"
}

test_a_known_finding_does_not_fail_the_run() {
  exits 1 tenure check --subject "$crooked:changes-hash" --seed 1 --save known
  exits 0 tenure check --subject "$crooked:changes-hash" --seed 2 --cases 300 --known known --json
  says out '"known": true'
  says out '"cases": 300'
  exits 1 tenure check --subject "$crooked:drops-lock" --seed 2 --known known
}

test_a_log_of_the_heap_verifies_and_a_wrong_one_does_not() {
  local scenario=$root/corpus/examples/dynamic-age.gc
  tenure run "$scenario" --log --subject heap >heap.jsonl
  exits 0 tenure verify "$scenario" - <heap.jsonl
  says out ' 0 loose'
  sed 's/"threshold":1,/"threshold":2,/' heap.jsonl >wrong.jsonl
  exits 1 tenure verify "$scenario" wrong.jsonl
  says out '^FAILED at step 4'
  says out '^rule +dynamic-age'
}

test_no_command_overwrites_its_input() {
  cp "$root/corpus/examples/eden-first.gc" mine.gc
  exits 2 tenure run mine.gc --html ./mine.gc
  exits 2 tenure check mine.gc --junit mine.gc
  cmp mine.gc "$root/corpus/examples/eden-first.gc"
}

# The block after the README's first heading, where a line that starts with `$` shows its output.
test_the_readme_shows_what_the_commands_do() {
  local line count=0
  ln -s "$root/corpus" "$root/tests" .
  while read -r line; do
    line=${line#\$ }
    line=${line%%#*}
    [[ $line != *' fuzz '* || -e $build/lib/tenure/tenure-fuzzer ]] || continue
    [[ $line != *'--subject hotspot'* ]] || grep -q '^hotspot  *safety' <(tenure subjects) || continue
    [[ $line != *'--subject python'* ]] || command -v python3 >/dev/null || continue
    line=${line/--time 60s/--time 2s}
    [[ $line != './dev run check '* || $line == *--* ]] || line+=' --cases 500'
    status=0
    eval "tenure ${line#./dev run }" >out 2>err </dev/null || status=$?
    [[ $status == 0 || ($status == 1 && $line == *heap:*) ]] || fail "$line"
    ((status != 1)) || cp out counterexample
    count=$((count + 1))
  done < <(grep -E '^(\$ )?\./dev run ' "$root/README.md")
  ((count >= 4)) || fail "the README has only $count commands"
  # The README shows Clang's build. GCC evaluates arguments in another order, and draws other cases.
  [[ -e $build/lib/tenure/tenure-fuzzer ]] || return 0
  sed -n '/^FAILED/,/^saved/p' "$root/README.md" | diff - <(sed -n '/^FAILED/,/^saved/p' counterexample)
}
