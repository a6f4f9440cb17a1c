#!/bin/sh
# search.sh TENURE FOLDER FAULT...
# `tenure check` must find each fault, and save in FOLDER a counterexample that holds on the heap.
set -eu
tenure=$1
folder=$2
shift 2

rm -f "$folder"/*.gc
for name; do
  status=0
  "$tenure" check --subject "fault:$name" --seed 1 --jobs 1 --save "$folder" || status=$?
  if [ $status -ne 1 ]; then
    echo "$name was not found"
    exit 1
  fi
done
"$tenure" check "$folder"
