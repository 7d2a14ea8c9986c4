#!/usr/bin/env bash
# Formats the Go code and the examples.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

golangci_lint=$(scripts/tool.sh golangci-lint)
cli=$(find_cli)
isolate
"$golangci_lint" fmt ./...
"$cli" fmt -recursive examples
