#!/bin/sh
# Starts the bundle's build for this machine. The client may have unpacked it without its file modes.
set -eu
platform=$(command -p uname -sm | command -p tr 'DL ' 'dl-')
case $platform in *-aarch64) platform=${platform%-*}-arm64 ;; esac
root=${0%/*}/$platform

for program in "$root/noracu" "$root/bin/noracu" "$root/deno"; do
  if [ -f "$program" ] && [ ! -x "$program" ]; then command -p chmod u+x "$program"; fi
done
for program in "$root/noracu" "$root/bin/noracu"; do
  if [ -f "$program" ]; then exec "$program" "$@"; fi
done
echo "noracu: this bundle has no build for $platform" >&2
exit 1
