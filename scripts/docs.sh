#!/usr/bin/env bash
# Usage: docs.sh [check]
# Generates docs/ from templates/, examples/, the schema and the reader's rules. With check, it only compares.
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

# Always the pinned CLI: an older one leaves functions, identity and newer kinds of resource out of the schema.
terraform=$(scripts/tool.sh terraform)
tfplugindocs=$(scripts/tool.sh tfplugindocs)
isolate
make_scratch

# tfplugindocs looks for the schema under the hashicorp namespace.
build . "$scratch/terraform-provider-threatintel$(go env GOEXE)"
printf 'provider "threatintel" {}\n' >"$scratch/main.tf"
printf 'provider_installation {\n  dev_overrides {\n    "hashicorp/threatintel" = "%s"\n  }\n}\n' "$scratch" >"$scratch/cli.tfrc"
TF_CLI_CONFIG_FILE=$scratch/cli.tfrc "$terraform" -chdir="$scratch" providers schema -json >"$scratch/schema.json"

# generate FOLDER, which is relative to the checkout
generate() {
  "$tfplugindocs" generate --provider-name threatintel --rendered-provider-name threatintel \
    --providers-schema "$scratch/schema.json" --rendered-website-dir "$1" >/dev/null
  go run ./cmd/ruletable >"$scratch/rules"
  sed -e "/^<!-- rules -->$/{r $scratch/rules" -e 'd;}' "$1/guides/indicator-files.md" >"$scratch/guide"
  cp "$scratch/guide" "$1/guides/indicator-files.md"
}

if [ "${1:-}" = check ]; then
  cp -R docs "$scratch/docs"
  generate "${scratch#"$root"/}/docs"
  diff -ru docs "$scratch/docs" || die "docs/ is out of date: run make docs"
  "$tfplugindocs" validate --provider-name threatintel --providers-schema "$scratch/schema.json" >"$scratch/log" 2>&1 ||
    die "a registry would refuse docs/: $(grep -v DEBUG "$scratch/log")"
  echo "docs/ is up to date."
else
  generate docs
fi
