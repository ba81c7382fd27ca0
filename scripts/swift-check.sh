#!/bin/sh
# Type-checks the Swift on Linux, against the stand-in frameworks in tests/native/frameworks.
set -eu
if command -v swiftc >/dev/null; then
  swift() { swiftc "$@"; }
else
  # Debian 12 has no Swift, so Debian 13's goes into a folder of its own. That takes root and about 3 GB.
  root=.tools/swift
  if [ ! -e "$root/usr/bin/swiftc" ]; then
    scripts/apt-install.sh debootstrap
    debootstrap --variant=minbase --include=swiftlang,libc6-dev,libstdc++-14-dev trixie "$root" >&2
  fi
  mkdir -p "$root/project"
  swift() {
    # shellcheck disable=SC2016
    unshare --mount sh -c 'root=$1; shift; mount -t proc proc "$root/proc" && mount --bind . "$root/project" &&
      exec chroot "$root" env -C /project swiftc "$@"' sh "$root" "$@"
  }
fi
frameworks=tests/native/frameworks
for program in helper safari; do
  swift -typecheck -swift-version 5 -warnings-as-errors -I "$frameworks" "$frameworks"/*.swift \
    swift-helpers/"$program"/*.swift
done
echo "The Swift type-checks."
