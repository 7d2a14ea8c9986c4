#!/usr/bin/env bash
# Usage: tool.sh NAME[@VERSION]
# Prints the path of a pinned tool, after fetching it into .tools if it is not there.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

name=${1%@*}
conda_package=$name
go_package=
case $name in
terraform) version=1.15.5 ;;
tofu) version=1.11.5 conda_package=opentofu ;;
actionlint) version=1.7.12 go_package=github.com/rhysd/actionlint/cmd/actionlint ;;
golangci-lint) version=2.12.2 go_package=github.com/golangci/golangci-lint/v2/cmd/golangci-lint ;;
goreleaser) version=2.11.2 go_package=github.com/goreleaser/goreleaser/v2 ;;
tfplugindocs) version=0.25.0 go_package=github.com/hashicorp/terraform-plugin-docs/cmd/tfplugindocs conda_package= ;;
*) die "no tool is named $name" ;;
esac
case $1 in *@*) version=${1#*@} ;; esac
[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]] || die "$1 needs a version of three numbers, such as 1.5.7"

prefix=$root/.tools/$name-$version
program=$prefix/bin/$name$(go env GOEXE)

fetch() {
  echo "Fetching $name $version into .tools"
  rm -rf "$prefix"
  if [ -n "$conda_package" ] && command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$conda_package==$version" ||
      die "micromamba could not fetch $conda_package $version. Check the network, and the versions that this lists:" \
        "micromamba search --channel conda-forge $conda_package"
  elif [ -n "$go_package" ]; then
    GOBIN=$prefix/bin go install "$go_package@v$version"
  else
    go run ./cmd/fetchcli -releases "${CLI_RELEASES_URL:-}" "$name" "$version" "$prefix/bin"
  fi
}

[ -x "$program" ] || fetch >&2
echo "$program"
