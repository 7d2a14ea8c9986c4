#!/usr/bin/env bash
# Checks the Go code, the examples, the scripts, the workflows and the release configuration.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

golangci_lint=$(scripts/tool.sh golangci-lint)
terraform=$(scripts/tool.sh terraform)
actionlint=$(scripts/tool.sh actionlint)
goreleaser=$(scripts/tool.sh goreleaser)
isolate

heading "Go"
go vet ./...
# A cache of its own: one shared with another checkout reports that checkout's paths.
GOLANGCI_LINT_CACHE=$root/.tools/golangci-cache "$golangci_lint" run --allow-parallel-runners ./...

heading "Examples"
"$terraform" fmt -check -diff -recursive examples

heading "Scripts"
if command -v shellcheck >/dev/null; then
  shellcheck .ci/run scripts/*.sh
else
  echo "Not checked: install shellcheck."
fi

heading "Workflows"
find .github examples -path '*/workflows/*' -name '*.y*ml' -exec "$actionlint" {} +

heading "Release"
"$goreleaser" check
