#!/bin/sh
# Checks the workflows with an installed actionlint, or else with one from conda-forge.
set -eu
if ! command -v actionlint >/dev/null; then
  tools=$PWD/.tools/actionlint
  if [ ! -x "$tools/bin/actionlint" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "Checking the workflows needs actionlint. Install it, or micromamba to fetch it." >&2
      exit 1
    fi
    micromamba create --quiet --yes --prefix "$tools" --override-channels --channel conda-forge \
      actionlint=1.7.12 shellcheck >&2
  fi
  PATH=$tools/bin:$PATH
fi
exec actionlint .github/workflows/*.yml
