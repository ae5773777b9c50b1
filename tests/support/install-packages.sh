#!/bin/sh
# Installs the MediaWiki and the browser that the tests drive. Where it cannot, those tests skip.
packages="mediawiki php-cli php-sqlite3 php-apcu diffutils chromium fonts-dejavu-core"

# shellcheck disable=SC2086
if [ "$(dpkg-query -W -f '${db:Status-Status}\n' $packages 2>&1 | sort -u)" = installed ]; then
    exit 0
fi

[ "$(id -u)" -eq 0 ] || as_root="sudo -n"
apt="$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq"
echo "Installing $packages"
# shellcheck disable=SC2086
if ! { $apt update && $apt install -y --no-install-recommends $packages >/dev/null; }; then
    echo "Tests that need a real wiki or a browser will be skipped. On Debian, get them with:"
    echo "  sudo apt-get install --no-install-recommends $packages"
fi
