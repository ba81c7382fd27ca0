#!/bin/sh
# Runs the staged app on the Deno beside it, under the permission set that the compiled binary has.
case $0 in /*) self=$0 ;; *) self=$PWD/$0 ;; esac
while [ -L "$self" ]; do
  link=$(readlink "$self")
  case $link in /*) self=$link ;; *) self=${self%/*}/$link ;; esac
done
# Deno would fold a ".." away without following the links before it.
root=$(cd -P "${self%/*}/.." && pwd) || exit 1

# Left alone, V8 lets the heap of a long session grow to several times what it holds.
DENO_NO_UPDATE_CHECK=1 exec "$root/deno" run --quiet --no-prompt --permission-set --cached-only --no-lock \
  --v8-flags=--heap-growing-percent=30,--max-semi-space-size=8 --config "$root/app/deno.json" "$root/app/main.js" "$@"
