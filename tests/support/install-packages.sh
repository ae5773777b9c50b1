#!/bin/sh
# Installs the browser and the versions of MediaWiki that the tests drive. Where it cannot, those tests skip.
packages="mediawiki php-cli php-sqlite3 php-apcu diffutils chromium fonts-dejavu-core"
command -v npm >/dev/null || packages="$packages nodejs npm"
unpacked=$(cd "$(dirname "$0")/../.." && pwd)/.mediawiki

[ "$(id -u)" -eq 0 ] || as_root="sudo -n"
apt="$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq"

# shellcheck disable=SC2086
install() {
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' $packages 2>&1 | sort -u)" = installed ] && return
    echo "Installing $packages"
    $apt update && $apt install -y --no-install-recommends $packages >/dev/null
}

# shellcheck disable=SC2016
mirror() {
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1 | grep .
}

# Unpacks the MediaWiki of another Debian release into .mediawiki/VERSION, and changes nothing on the system.
unpack() (
    version=$1 release=$2
    [ -d "$unpacked/$version" ] && return
    dpkg-query -W -f '${Version}' mediawiki | grep -qF ":$version." && return
    echo "Unpacking MediaWiki $version"
    address=$(mirror || { $apt update && mirror; }) || return
    mkdir -p "$unpacked" && work=$(mktemp -d "$unpacked/partial.XXXXXX") && cd "$work" || return
    trap 'rm -rf "$work"' EXIT
    mkdir -p state/lists/partial cache/archives/partial etc/sources.list.d etc/preferences.d
    touch state/status
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $address $release main" >etc/sources.list
    set -- -qq -o "Dir::Etc::SourceList=$work/etc/sources.list" -o "Dir::Etc::SourceParts=$work/etc/sources.list.d" \
        -o "Dir::State=$work/state" -o "Dir::State::status=$work/state/status" -o "Dir::Cache=$work/cache" \
        -o "APT::Sandbox::User=$(id -un)"
    apt-get "$@" update && apt-get "$@" download mediawiki mediawiki-classes || return
    for package in ./*.deb; do dpkg-deb --extract "$package" files || return; done
    home=files/usr/share/mediawiki
    # Debian's package links these to the system's own wiki.
    (cd $home && rm LocalSettings.php config extensions images includes/PlatformSettings.php) &&
        mv $home/extensions-core $home/extensions && mkdir $home/images && mv $home "$unpacked/$version"
)

if ! install; then
    echo "Tests that need a real wiki or a browser will be skipped. On Debian, get them with:"
    echo "  sudo apt-get install --no-install-recommends $packages"
elif ! { unpack 1.39 bookworm && unpack 1.43 trixie; }; then
    echo "A version of MediaWiki could not be fetched, so the tests on it will be skipped."
fi
