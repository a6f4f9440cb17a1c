#!/bin/sh
# swap-compiler.sh CLANG gcc|g++ COMPILER ARGUMENT… runs CLANG, in that mode, in place of COMPILER.
clang=$1 mode=$2
shift 3
exec "$clang" --driver-mode="$mode" "$@"
