#!/usr/bin/env bash
# Usage: [VERSION=X.Y.Z] install.sh [PLUGIN_FOLDER]
# Builds the provider into a folder that init searches.
#
# A lock file holds the checksum of the build that init chose, so new bytes under an old version would break
# every configuration that uses it. A build that is no release therefore takes the next free version 0.0.N.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

case $(go env GOOS) in
windows) plugins=${1:-$APPDATA/terraform.d/plugins} ;;
*) plugins=${1:-$HOME/.terraform.d/plugins} ;;
esac
make_scratch
built=$scratch/provider

# installed VERSION prints where that version belongs.
installed() {
  echo "$plugins/$provider_address/$1/$(go env GOOS)_$(go env GOARCH)/terraform-provider-threatintel_v$1$(go env GOEXE)"
}

# replaces_other_bytes VERSION
replaces_other_bytes() { [ -f "$(installed "$1")" ] && ! cmp -s "$built" "$(installed "$1")"; }

last_source_build() {
  local folder last=1
  for folder in "$plugins/$provider_address"/0.0.*; do
    if [[ $folder =~ /0\.0\.([0-9]+)$ ]] && [ "${BASH_REMATCH[1]}" -gt "$last" ]; then
      last=${BASH_REMATCH[1]}
    fi
  done
  echo "$last"
}

release='^v?[0-9]+\.[0-9]+\.[0-9]+$'
version=${VERSION:-$(git --git-dir=.git describe --tags --exact-match --dirty 2>/dev/null || true)}
if [[ $version =~ $release ]]; then
  version=${version#v}
  build . "$built" "$version"
elif [ -n "${VERSION:-}" ]; then
  die "VERSION must be three numbers, such as 1.2.0, since init passes over a pre-release"
else
  number=$(last_source_build)
  version=0.0.$number
  build . "$built" "$version"
  if replaces_other_bytes "$version"; then
    version=0.0.$((number + 1))
    build . "$built" "$version"
  fi
fi

if replaces_other_bytes "$version"; then
  echo "warning: this replaces another build of $version. Where that one is in use, take the provider's block" \
    "out of .terraform.lock.hcl and run init again." >&2
fi
target=$(installed "$version")
mkdir -p "$(dirname "$target")"
mv -f "$built" "$target"
cat <<TEXT
Installed $target

terraform {
  required_providers {
    threatintel = { source = "$provider_address", version = ">= $version" }
  }
}

A configuration that has locked an earlier version keeps it until you run init -upgrade.
TEXT
