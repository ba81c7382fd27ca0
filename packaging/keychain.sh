#!/bin/sh
# On a release machine: makes a keychain at $1 from the secrets in the environment, and prints the variables
# that `make sign` and `make notarize` need. Only those go to stdout.
set -eu
keychain=$1
: "${CERTIFICATE:?}" "${CERTIFICATE_PASSWORD:?}" "${NOTARY_KEY:?}" "${NOTARY_KEY_ID:?}" "${NOTARY_ISSUER:?}"
keys=$(mktemp -d)
trap 'rm -rf "$keys"' EXIT
password=$(uuidgen)

{
  printf %s "$CERTIFICATE" | base64 --decode >"$keys/certificate.p12"
  printf '%s\n' "$NOTARY_KEY" >"$keys/notary.p8"
  security create-keychain -p "$password" "$keychain"
  # Notarization can outlast the five minutes after which a new keychain locks.
  security set-keychain-settings -t 7200 "$keychain"
  security unlock-keychain -p "$password" "$keychain"
  security import "$keys/certificate.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
  security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
  security list-keychains -d user -s "$keychain" login.keychain-db
  xcrun notarytool store-credentials noracu --keychain "$keychain" \
    --key "$keys/notary.p8" --key-id "$NOTARY_KEY_ID" --issuer "$NOTARY_ISSUER"
} >&2

identity=$(security find-identity -v -p codesigning "$keychain" | awk '/Developer ID Application/ { print $2; exit }')
echo "SIGN_IDENTITY=${identity:?the certificate is not a Developer ID Application one}"
echo "NOTARY_PROFILE=noracu"
echo "NOTARY_KEYCHAIN=$keychain"
