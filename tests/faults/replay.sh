#!/bin/sh
# replay.sh TENURE [--sanitized], from the project's root.
# Each fault's counterexample must hold on the heap, and on the fault break the rule that it records.
# Without --sanitized, the faults that need a sanitizer are left out.
set -u
tenure=$1
sanitized=${2-}
status=0

fail() {
  printf '%s: %s\n%s\n' "$name" "$1" "$output"
  status=1
}

"$tenure" check corpus/faults || status=1
for patch in tests/faults/*.patch; do
  name=$(basename "$patch" .patch)
  file=corpus/faults/$name.gc
  set -- check "$file" --subject "fault:$name"
  if grep -q '^Needs: sanitizer' "$patch"; then
    output=$("$tenure" "$@" 2>&1) || fail "it shows without a sanitizer"
    [ -n "$sanitized" ] || continue
    set -- "$@" --sanitized
  fi
  rule=$(sed -n 's/^# rule  *\([^:]*\):.*/\1/p' "$file")
  output=$("$tenure" "$@" 2>&1)
  if [ $? -ne 1 ] || ! printf '%s\n' "$output" | grep -q "^rule  *$rule:"; then
    fail "it does not break the rule '$rule'"
  fi
done
exit $status
