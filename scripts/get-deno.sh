#!/bin/sh
# Puts the pinned Deno at .tools/deno. Without npm, an installed Deno of another version has to do.
set -eu
version=2.9.6
mkdir -p .tools
rm -f .tools/deno.new
has_npm() { npm --version >/dev/null 2>&1; }
installed=$(command -v deno || true)

if [ -n "$installed" ] && { "$installed" --version | grep -q "^deno $version " || ! has_npm; }; then
  # Asking Deno for its own path sees through the shims of version managers.
  cp -f "$("$installed" eval --no-config 'console.log(Deno.execPath())')" .tools/deno.new
elif has_npm; then
  npm install --loglevel=error --no-audit --no-fund --no-save --ignore-scripts --prefix .tools/npm "deno@$version"
  for binary in .tools/npm/node_modules/@deno/*/deno; do
    if chmod +x "$binary" 2>/dev/null && "$binary" --version >/dev/null 2>&1; then mv "$binary" .tools/deno.new; fi
  done
  rm -rf .tools/npm
  if [ ! -f .tools/deno.new ]; then
    echo "npm has no Deno $version that runs on this system. Linux needs glibc." >&2
    exit 1
  fi
else
  echo "noracu needs Deno $version, or Node.js and npm to fetch it." >&2
  exit 1
fi
touch .tools/deno.new
mv -f .tools/deno.new .tools/deno
