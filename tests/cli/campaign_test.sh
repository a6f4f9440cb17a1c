#!/usr/bin/env bash
# shellcheck disable=SC2154 # run.sh sets root and crooked

has_runs() { grep -qsE '"runs": [1-9]' "$1/campaign.json"; }
has_finding() { grep -qs "\"signature\": \"$2" "$1/campaign.json"; }
runs_of() { sed -n 's/.*"runs": \([0-9]*\).*/\1/p' "$1/campaign.json"; }
has_more_runs() { (($(runs_of "$1") > $2)); }
no_fuzzer_runs() { ! grep -qsaF -- "-artifact_prefix=$PWD/" /proc/[0-9]*/cmdline; }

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

test_a_campaign_goes_on_after_a_violation_and_keeps_one_file_for_it() {
  start --dir c --subject "$crooked:changes-hash"
  eventually has_finding c hash-stable
  eventually has_more_runs c $(($(runs_of c) + 500))
  stop 1
  [[ $(find c/findings -type f | wc -l) == 1 ]] || fail "$(ls c/findings)"
  exits 1 tenure check c/findings --subject "$crooked:changes-hash"
}

test_a_campaign_goes_on_after_a_crash() {
  start --dir c --subject "$crooked:crashes"
  eventually has_finding c crash
  eventually has_more_runs c $(($(runs_of c) + 1000))
  stop 1
}

test_a_campaign_goes_on_after_a_hang_or_a_blow_up() {
  local fault
  for fault in hangs:hang hogs:memory-blow-up; do
    start --dir "$fault" --subject "$crooked:${fault%:*}"
    eventually has_finding "$fault" "${fault#*:}"
    eventually has_more_runs "$fault" $(($(runs_of "$fault") + 100))
    stop 1
    [[ $(find "$fault/findings" -type f | wc -l) == 1 ]] || fail "$(ls "$fault/findings")"
  done
}

# Confirming that it never wakes takes minutes, so the input is left for the next run.
test_a_campaign_notices_a_deadlock() {
  start --dir c --subject "$crooked:sleeps"
  eventually test -e c/inbox/timeout-0
  stop 0
  exits 0 tenure fuzz --dir c --status
  says out '^waiting +1 input'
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
