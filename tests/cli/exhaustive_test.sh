#!/usr/bin/env bash
# shellcheck disable=SC2154 # run.sh sets build and crooked

cyclic=$crooked:aborts-on-a-cycle

test_an_exhaustive_pass_states_its_depth_alphabet_and_count() {
  exits 0 tenure check --exhaustive 1 --subject "$cyclic" --policy textbook --json --junit report.xml
  # On each of 4 heaps: no statement, 6 of `new`, 2 of `gc`, 2 of `look`, and null in 2 kinds of root.
  says err '^Every scenario of up to 1 statement over this alphabet passed: 52 in all.$'
  says err 'policy textbook; heap eden=288 survivor=264 old=10264$'
  says err 'x\[0\] = y'
  for line in '"cases": 52,' '"scenarios": 52,' '"depth": 1,' '"seed": null' '"x\[0\] = y",'; do
    says out "$line"
  done
  says report.xml 'name="exhaustive" value="Every scenario of up to 1 '
}

test_an_exhaustive_failure_is_a_shortest_one_with_any_jobs() {
  for jobs in 1 4; do
    exits 1 tenure check --exhaustive 9 --subject "$cyclic" --jobs $jobs --json
    says err '^Every scenario of up to 1 statement .* is a shortest one.$'
    says out '"shortest": true'
    says out '"statements": 2,'
    grep '^FAILED in case' err >>verdicts
  done
  [[ $(uniq verdicts | wc -l) == 1 ]] || fail "$(cat verdicts)"
}

test_an_exhaustive_claim_says_what_narrowed_it() {
  exits 1 tenure check --exhaustive 2 --subject "$cyclic" --save known
  signature=$(sed -n 's/^Case .* broke \(.*\)\. Until .*/\1/p' out)

  exits 0 tenure check --exhaustive 2 --subject "$cyclic" --without store
  says out 'except +store \(--without\)'
  ! grep -qF 'x[0] = y' out || fail "the alphabet has a store"
  exits 0 tenure check --exhaustive 2 --subject "$cyclic" --known known
  says out 'except +cases with store \(what a known bug needs\)'
  exits 0 tenure check --exhaustive 2 --subject "$cyclic" --policy textbook --ignore "$signature"
  says out 'up to 2 statements over this alphabet passed or was ignored'
  says out 'except .*which ended 8 cases \(--ignore\)'
  exits 0 tenure check --exhaustive 1 --policy textbook --without pace
  says out ': 52 in all'
  exits 2 tenure check --exhaustive 2 --without new
}

test_an_exhaustive_search_that_ends_early_claims_only_the_depth_that_it_finished() {
  exits 0 tenure check --exhaustive 3 --policy textbook --cases 52 --jobs 2
  says out '^Every scenario of up to 1 statement .*: 52 in all. The search did not finish depth 3.$'
  exits 0 tenure check --exhaustive 3 --policy textbook --cases 51 --json
  says out '"depth": 0,'
  says out '"scenarios": 4,'
}

test_a_failure_that_needs_earlier_cases_is_not_called_shortest() {
  exits 1 tenure check --exhaustive 4 --subject "$build/tests/cli/libfickle.so:by-count" --json
  says out '"shortest": false'
}

test_a_proof_states_its_bounds_and_what_is_false() {
  exits 0 tenure prove --objects 2 --policy textbook
  says out 'at most 2 objects'
  says out '^PROVED textbook in [0-9,]+ states$'
  exits 0 tenure prove --objects 2 --policy parallel-25
  says out '^    false: a minor collection that the guarantee called certain'
  says out '^      gc minor, with 2K in Eden, 768K in old$'
  exits 2 tenure prove --objects 0
}
