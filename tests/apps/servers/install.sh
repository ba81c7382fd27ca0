#!/bin/sh
# Installs the six server apps: three from Debian, and three from conda-forge under .tools/apps.
set -eu
cd "$(dirname "$0")/../../.."
if ! command -v apt-get >/dev/null || ! command -v micromamba >/dev/null; then
  echo "make apps needs Debian 12 and micromamba (https://mamba.readthedocs.io)." >&2
  exit 1
fi
scripts/apt-install.sh git mariadb-server php-cli php-curl php-gd php-intl php-mbstring php-mysql php-xml php-zip \
  mediawiki phpmyadmin wordpress wordpress-theme-twentytwentyone
for package in gitea=1.25 jupyterlab=4 code-server=4; do
  prefix=$PWD/.tools/apps/${package%=*}
  [ -e "$prefix/.installed" ] && continue
  echo "Installing $package" >&2
  rm -rf "$prefix"
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$prefix" "$package" >&2
  touch "$prefix/.installed"
done
