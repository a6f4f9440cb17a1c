#!/usr/bin/env bash
# What every driver must do. With a file `without` in the folder of its name, a search leaves out
# what that file names, for the sake of a known bug.
# shellcheck disable=SC2154 # run.sh sets root, and CMakeLists.txt sets driver and fault
# shellcheck source=tests/drivers/common.sh
source "$root/tests/drivers/common.sh"

search=(tenure check --seed 1 --jobs 1)
[[ ! -f $root/tests/drivers/$name/without ]] || search+=(--without "$(<"$root/tests/drivers/$name/without")")

passes() {
  exits 0 "${search[@]}" --subject "$name" --cases 20
  says out '^PASSED 20 cases'
}

exports_all() {
  "${interpreter[@]}" "$driver" 3</dev/null 4>declarations &>/dev/null || true
  awk -f "$root/tests/drivers/use_each.awk" declarations declarations >all.gc
  exits 0 tenure export all.gc --to "$name"
  says err '^The scenario passes. The program passes'
}

# The program that comes out must fail, and the sound driver must pass the same scenario.
finds_the_fault() {
  planted -f "$fault"
  exits 1 "${search[@]}" --subject "$copy" --cases 2000 --save found
  says out "^rule +$(basename "$fault" .sed)"
  exits 0 tenure check found/*.gc --subject "$name"
  exits 0 tenure export found/*.gc --subject "$copy" --to "$name" -o "program.${driver##*.}"
  says err 'The program fails 10 of 10 runs'
  ! grep -qi tenure program.* || fail "the program mentions Tenure"
}

# The installed runtime may have any of the known bugs, or none. A scenario that fails on it must
# have a program that fails too. A race need not show twice.
agrees_with_programs() {
  local folder=$root/corpus/bugs/$name scenario bug status
  for scenario in "$folder"/*.gc; do
    ! grep -q '^# flaky' "$scenario" || continue
    bug=$(basename "$scenario") status=0
    tenure check "$scenario" --subject "$name" &>out || status=$?
    if ((status == 1)) && "${interpreter[@]}" "$folder/${bug%%.*}.${driver##*.}" &>out; then
      fail "$bug fails, but its program passes"
    fi
  done
}
