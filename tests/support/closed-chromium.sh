#!/bin/sh
# Chromium that can reach only this machine, whatever a test or a fault asks of it. Names under .test are loopback.
# noracu's own resolver rules stay in front, so that they are still what a test observes.
closed='MAP 127.0.0.1 127.0.0.1,MAP localhost 127.0.0.1,MAP *.test 127.0.0.1,MAP * ~NOTFOUND'
rules=
for argument; do
  shift
  case $argument in
    --host-resolver-rules=*) rules=${argument#*=}, ;;
    *) set -- "$@" "$argument" ;;
  esac
done
# An exclusion would send a name to the system's resolver. A mapping in first place ranks the same, and stays here.
excluded=$(printf %s "$rules" | tr , '\n' | sed -n 's/^EXCLUDE \(.*\.test\.\{0,1\}\)$/MAP \1 127.0.0.1,/p' | tr -d '\n')
rules=$(printf %s "$rules" | sed 's/EXCLUDE [^,]*\.test\.\{0,1\},//g')
# shellcheck disable=SC2086
exec "$TEST_CHROMIUM" "--host-resolver-rules=$excluded$rules$closed" $TEST_CHROMIUM_SWITCHES "$@"
