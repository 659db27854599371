#!/usr/bin/env bash
# Writes target/debian/{wuzi,wuzi-server}_<version>_<arch>.deb. It needs dpkg-dev.
# Given a folder, it packs the programs that are there and builds nothing.
set -euo pipefail
umask 022
programs=${1:+$(realpath "$1")}
cd "$(dirname "$0")/../../.."
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
if [ -z "$programs" ]; then
    cargo build --locked --release
    programs=$target/release
fi
version=$("$programs/wuzi" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$target/debian" "$work/debian"
touch "$work/debian/control" # dpkg-shlibdeps insists on one.

put() { install -D -m 644 "$1" "$root/$2"; }

put_program() {
    local program=$root/usr/bin/$1
    install -D --strip "$programs/$1" "$program"
    "$program" --man-pages "$root/usr/share/man/man1"
    "$program" --completions bash | put /dev/stdin "usr/share/bash-completion/completions/$1"
    "$program" --completions zsh | put /dev/stdin "usr/share/zsh/vendor-completions/_$1"
    "$program" --completions fish | put /dev/stdin "usr/share/fish/vendor_completions.d/$1.fish"
}

pack() {
    local package=$1 control=$2 linked size
    gzip -9n "$root"/usr/share/man/man1/*
    put app/desktop/packaging/copyright "usr/share/doc/$package/copyright"
    linked=$(cd "$work" && dpkg-shlibdeps -O "$root"/usr/bin/* | cut -d= -f2-)
    size=$(du -sk "$root" | cut -f1)
    sed -e "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@SIZE@/$size/; s/@LINKED@/$linked/" \
        "$control" | put /dev/stdin DEBIAN/control
    dpkg-deb --root-owner-group -Zgzip --build "$root" "$target/debian/${package}_${version}_$architecture.deb"
}

root=$work/wuzi
put_program wuzi
put_program pbrain-wuzi
put app/desktop/packaging/wuzi.desktop usr/share/applications/wuzi.desktop
put app/desktop/packaging/file-types.xml usr/share/mime/packages/wuzi.xml
put ui/icon.svg usr/share/icons/hicolor/scalable/apps/wuzi.svg
pack wuzi app/desktop/packaging/control

root=$work/wuzi-server
put_program wuzi-server
put account-server/packaging/wuzi-server.service lib/systemd/system/wuzi-server.service
put account-server/packaging/default etc/default/wuzi-server
echo /etc/default/wuzi-server | put /dev/stdin DEBIAN/conffiles
install account-server/packaging/{postinst,prerm} "$root/DEBIAN"
pack wuzi-server account-server/packaging/control
