#!/usr/bin/env bash
# shellcheck disable=SC2154 # CMakeLists.txt sets driver

name=$(basename "${driver%.*}")
read -ra interpreter < <(sed -E '1!d; s/^#! *([^ ]*env +(-S +)?)?//' "$driver")
if ! command -v "${interpreter[0]}" >/dev/null; then
  echo "skipped: the driver $name needs ${interpreter[0]}, which is not on PATH"
  exit 77
fi

# planted SED-ARGUMENTS… writes a changed copy of the driver, and gives its path to `copy`.
planted() {
  copy=./planted.${driver##*.}
  sed -E "$@" "$driver" >"$copy"
  ! cmp -s "$driver" "$copy" || fail "sed $* changes nothing in $driver"
}
