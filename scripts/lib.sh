# shellcheck shell=bash
# Shared by the scripts, which keep to bash 3.2 and BSD tools so that they run on macOS.

set -euo pipefail
root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$root"
export CHECKPOINT_DISABLE=1

provider_address=terraform.local/local/threatintel

die() {
  echo "error: $*" >&2
  exit 1
}

heading() { printf '\n==> %s\n' "$*"; }

# build PACKAGE OUTPUT [VERSION] gives equal bytes for equal source and Go version.
build() {
  CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags "-s -w -X main.version=${3:-dev}" -o "$2" "$1"
}

# find_cli prints the absolute path of the CLI that CLI chooses: see `make help`.
find_cli() {
  local wanted=${CLI:-${TF_ACC_TERRAFORM_PATH:-}} found
  case $wanted in
  "") found=$(command -v terraform || command -v tofu || scripts/tool.sh terraform) || return ;;
  terraform | tofu) found=$(command -v "$wanted" || scripts/tool.sh "$wanted") || return ;;
  terraform@* | tofu@*) found=$(scripts/tool.sh "$wanted") || return ;;
  *) found=$(command -v "$wanted") || die "CLI=$wanted is not a program; give terraform, tofu, terraform@VERSION, tofu@VERSION or a path" ;;
  esac
  echo "$(CDPATH='' cd "$(dirname "$found")" && pwd)/$(basename "$found")"
}

# isolate keeps the user's account, CLI settings and plugin cache out of everything that follows.
isolate() {
  local name
  for name in $(compgen -e); do
    case $name in
    TF_LOG*) ;;
    THREATINTEL_* | TF_* | TOFU_* | TERRAFORM_CONFIG) unset "$name" ;;
    esac
  done
  export TF_CLI_CONFIG_FILE=/dev/null
}

# make_scratch sets scratch to a folder that is removed however the script ends.
make_scratch() {
  mkdir -p .tools
  scratch=$(mktemp -d "$root/.tools/scratch.XXXXXX")
  trap clean_up EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 143' TERM
}

sandbox_pid=
clean_up() {
  if [ -n "$sandbox_pid" ]; then
    kill "$sandbox_pid" 2>/dev/null || true
    wait "$sandbox_pid" || true
  fi
  rm -rf "$scratch"
}

# start_sandbox FOLDER [FLAG...] builds the provider and starts the sandbox. Then FOLDER/env points
# a shell at both. Call make_scratch first.
start_sandbox() {
  local dir=$1
  shift
  VERSION='' scripts/install.sh "$dir/plugins" >/dev/null
  cat >"$dir/cli.tfrc" <<HCL
provider_installation {
  filesystem_mirror {
    path    = "$dir/plugins"
    include = ["$provider_address"]
  }
  direct {
    exclude = ["$provider_address"]
  }
}
HCL
  build ./cmd/sandbox "$scratch/sandbox"
  rm -f "$dir/env"
  "$scratch/sandbox" -dir "$dir" "$@" >/dev/null 2>"$dir/log" &
  sandbox_pid=$!
  until [ -f "$dir/env" ]; do
    kill -0 "$sandbox_pid" 2>/dev/null || die "the sandbox did not start: $(cat "$dir/log")"
    sleep 0.1
  done
  printf 'export TF_CLI_CONFIG_FILE=%q\n' "$dir/cli.tfrc" >>"$dir/env"
}
