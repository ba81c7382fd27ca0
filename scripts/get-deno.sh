#!/bin/sh
# Puts the pinned Deno at .tools/deno. Without npm, an installed Deno of another version has to do.
set -eu
version=2.9.6
mkdir -p .tools
installed=$(command -v deno || true)

if [ -n "$installed" ] && { "$installed" --version | grep -q "^deno $version " || ! command -v npm >/dev/null; }; then
  # Asking Deno for its own path sees through the shims of version managers.
  cp -f "$("$installed" eval --no-config 'console.log(Deno.execPath())')" .tools/deno.new
elif command -v npm >/dev/null; then
  npm install --silent --no-save --ignore-scripts --prefix .tools/npm "deno@$version"
  for binary in .tools/npm/node_modules/@deno/*/deno; do
    chmod +x "$binary"
    if "$binary" --version >/dev/null 2>&1; then mv "$binary" .tools/deno.new; fi
  done
  rm -rf .tools/npm
else
  echo "noracu needs Deno $version, or npm to fetch it." >&2
  exit 1
fi
touch .tools/deno.new
mv -f .tools/deno.new .tools/deno
