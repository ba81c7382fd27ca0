#!/bin/sh
# Runs the staged app on the Deno beside it, under the permission set that the compiled binary has.
case $0 in /*) self=$0 ;; *) self=$PWD/$0 ;; esac
while [ -L "$self" ]; do
  link=$(readlink "$self")
  case $link in /*) self=$link ;; *) self=${self%/*}/$link ;; esac
done
# Deno would fold a ".." away without following the links before it.
root=$(cd -P "${self%/*}/.." && pwd) || exit 1

DENO_NO_UPDATE_CHECK=1 exec "$root/deno" run --quiet --no-prompt --permission-set --cached-only --no-lock \
  --config "$root/app/deno.json" "$root/app/main.js" "$@"
