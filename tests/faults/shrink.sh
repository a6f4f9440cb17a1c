#!/bin/sh
# shrink.sh TENURE FOLDER
# No statement can be deleted from FOLDER/FAULT.gc, yet it must shrink to the kinds of statement
# that the fault's stored counterexample has.
set -eu
tenure=$1
folder=$2

kinds() {
  sed -nE 's/^ *([a-z]+ = )?(new|copy|repeat|gc [a-z]+).*/\2/p; s/^ *[a-z]+\[.*/store/p' "$1" | xargs
}

for file in "$folder"/*.gc; do
  name=$(basename "$file" .gc)
  "$tenure" shrink "$file" -o shrunk.gc --subject "fault:$name"
  wanted=$(kinds "$folder/../../../corpus/faults/$name.gc")
  if [ "$(kinds shrunk.gc)" != "$wanted" ] || [ "$(kinds "$file")" = "$wanted" ]; then
    echo "$name went from '$(kinds "$file")' to '$(kinds shrunk.gc)', and not to '$wanted'"
    exit 1
  fi
done
