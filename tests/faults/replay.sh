#!/bin/sh
# replay.sh TENURE SOUND ./[SET] [--sanitized], from the project's root.
# Each fault's counterexample must hold on SOUND, and on the fault break the rule that it records.
# Without --sanitized, the faults that need a sanitizer are left out.
set -u
tenure=$1
sound=$2
folder=${3#./}
sanitized=${4-}
status=0

fail() {
  printf '%s: %s\n%s\n' "$name" "$1" "$output"
  status=1
}

"$tenure" check --subject "$sound" corpus/faults/"$folder"/*.gc || status=1
for patch in tests/faults/"$folder"/*.patch; do
  name=$(basename "$patch" .patch)
  file=corpus/faults/$folder/$name.gc
  name=${folder:+$folder-}$name
  set -- check "$file" --subject "fault:$name"
  if grep -q '^Needs: sanitizer' "$patch"; then
    output=$(grep -v '^#' "$file" | "$tenure" check - --subject "fault:$name" 2>&1) ||
      fail "it shows without a sanitizer"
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
