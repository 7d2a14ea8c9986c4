#!/usr/bin/env bash
# Usage: bench.sh [FLAG...]
# Fetches the generic providers into .tools, then runs cmd/bench, which explains its flags with -help.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

http_version=3.6.0
restapi_version=3.0.0
peers=$root/.tools/peers
cli=$(CLI=${CLI:-terraform@1.15.5} find_cli)

has() { [ -d "$peers" ] && [ -n "$(find "$peers" -name "terraform-provider-$1_v$2*")" ]; }

fetch_peers() {
  echo "Fetching the http and restapi providers into .tools"
  rm -rf "$peers"
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$peers" --override-channels --channel conda-forge \
      "terraform-provider-http==$http_version" "terraform-provider-restapi==$restapi_version"
    return
  fi
  mkdir -p "$peers"
  cat >"$peers/versions.tf" <<HCL
terraform {
  required_providers {
    http    = { source = "hashicorp/http", version = "$http_version" }
    restapi = { source = "mastercard/restapi", version = "$restapi_version" }
  }
}
HCL
  "$cli" -chdir="$peers" init -input=false
  # With a plugin cache or a mirror, init leaves only links.
  find -L "$peers/.terraform" -type f -name 'terraform-provider-*' -exec cp {} "$peers" \;
  rm -rf "$peers/.terraform"
}

if ! has http "$http_version" || ! has restapi "$restapi_version"; then
  fetch_peers >&2
fi
build ./cmd/threatintel "$root/.tools/program/threatintel$(go env GOEXE)"
PATH=$root/.tools/program:$PATH go run ./cmd/bench -cli "$cli" -peers "$peers" "$@"
