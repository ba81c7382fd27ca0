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
# shellcheck disable=SC2086
exec "$TEST_CHROMIUM" "--host-resolver-rules=$rules$closed" $TEST_CHROMIUM_SWITCHES "$@"
