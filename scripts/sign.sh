#!/usr/bin/env bash
# Usage: sign.sh FILE SIGNATURE
# Signs a file of a release with the key GPG_FINGERPRINT, if one is named. Registries want a binary signature.
set -euo pipefail

if [ -z "${GPG_FINGERPRINT:-}" ]; then
  echo "GPG_FINGERPRINT is not set, so $1 is not signed."
  exit
fi
gpg --batch --yes --pinentry-mode loopback --passphrase-fd 0 \
  --local-user "$GPG_FINGERPRINT" --output "$2" --detach-sign "$1" <<<"${GPG_PASSPHRASE:-}"
