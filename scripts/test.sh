#!/usr/bin/env bash
# Usage: test.sh GO_TEST_ARGUMENT...
# Runs go test with the chosen CLI, away from the account and the settings of the user.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

cli=$(find_cli)
isolate
echo "Testing with $("$cli" version | sed -n 1p) ($cli)"
# go test names a skipped test only with -v.
[ -d ../shared/data ] || echo "The tests on public samples are skipped, since ../shared/data is absent."
TF_ACC=1 TF_ACC_TERRAFORM_PATH=$cli exec go test -count=1 -timeout 45m "$@"
