#!/bin/sh
# Runs a command with no network but its own loopback. macOS has no namespaces, so there it only runs it.
set -eu
[ "$(uname)" = Linux ] || exec "$@"
as_root=
[ "$(id -u)" = 0 ] || as_root=--map-root-user
# shellcheck disable=SC2016,SC2086
exec unshare $as_root --net sh -c 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"' sh "$@"
