#!/usr/bin/env bash
# Usage: sandbox.sh [FLAG...]
# Runs the sandbox until Ctrl-C, and prints what points a shell at it and at a fresh build of the provider.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

case ${1:-} in
-h | -help | --help) exec go run ./cmd/sandbox -help ;;
esac

cli=$(find_cli)
make_scratch
dir=$root/.sandbox
start_sandbox "$dir" "$@"
case $cli in
"$root"/.tools/*) printf "export PATH=%q:\"\$PATH\"\n" "$(dirname "$cli")" >>"$dir/env" ;;
esac

cat "$dir/env"
cat - "$dir/log" >&2 <<TEXT

Start your configuration with this, then run $(basename "$cli") init -upgrade:

  terraform {
    required_providers {
      threatintel = { source = "$provider_address" }
    }
  }
TEXT
wait "$sandbox_pid"
