#!/bin/sh
# Runs the staged app on the Deno beside it, under the permission set that the compiled binary has.
self=$0
while [ -L "$self" ]; do
  link=$(readlink "$self")
  case $link in /*) self=$link ;; *) self=${self%/*}/$link ;; esac
done
case $self in */*) root=${self%/*}/.. ;; *) root=.. ;; esac

DENO_NO_UPDATE_CHECK=1 exec "$root/deno" run --quiet --no-prompt --permission-set --cached-only --no-lock \
  --config "$root/app/deno.json" "$root/app/main.js" "$@"
