#!/usr/bin/env bash
# Usage: fuzz.sh DURATION PACKAGE...
# Runs each fuzz target in turn, since go test takes one at a time.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

duration=$1
shift
packages=$(go list "$@")
for package in $packages; do
  targets=$(go test -list '^Fuzz' "$package" | sed -n '/^Fuzz/p')
  for target in $targets; do
    heading "$target in $package"
    go test -run '^$' -fuzz "^$target\$" -fuzztime "$duration" "$package"
  done
done
