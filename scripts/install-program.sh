#!/usr/bin/env bash
# Usage: [BINDIR=FOLDER] [VERSION=X.Y.Z] install-program.sh
# Builds the program threatintel into BINDIR, or else where `go install` would put it.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

folder=${BINDIR:-$(go env GOBIN)}
if [ -z "$folder" ]; then
  folder=$(go env GOPATH)
  [ "$(go env GOHOSTOS)" = windows ] || folder=${folder%%:*}
  folder=${folder%%;*}/bin
fi
version=${VERSION:-$(git --git-dir=.git describe --tags --always --dirty 2>/dev/null || echo dev)}
target=$folder/threatintel$(go env GOEXE)

build ./cmd/threatintel "$target" "${version#v}"
echo "Installed $target"
if ! [ "$(command -v threatintel)" -ef "$target" ]; then
  echo "To run it by name, put $folder on your PATH."
fi
