#!/usr/bin/env bash
# Applies examples/demo against the sandbox, in a folder that is removed afterwards.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

cli=$(find_cli)
isolate
make_scratch
export TF_IN_AUTOMATION=1 TF_INPUT=0

run() {
  heading "$(basename "$cli") $*"
  "$cli" "$@"
}

heading "Building the provider and starting the sandbox, for $("$cli" version | sed -n 1p)"
start_sandbox "$scratch"
# shellcheck source=/dev/null
. "$scratch/env"

# Only the sources: a run by hand may have left its state beside them.
mkdir "$scratch/demo"
cp -R examples/demo/*.tf examples/demo/intel "$scratch/demo"
cd "$scratch/demo"
[ -t 1 ] || export TF_CLI_ARGS=-no-color

run init
run plan -out=demo.tfplan
run apply demo.tfplan
run plan -detailed-exitcode || die "the second plan is not empty"
heading "The second plan is empty. To try your own HCL, run: make sandbox"
