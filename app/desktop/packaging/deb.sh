#!/usr/bin/env bash
# Makes the Debian packages wuzi and wuzi-server. It needs dpkg-dev. DEBFULLNAME and DEBEMAIL name
# their maintainer.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
. "$here/linux.sh"
build_here
architecture=$(dpkg --print-architecture)
# Escaped for sed.
maintainer=$(printf %s "${DEBFULLNAME:-The Wuzi authors} <${DEBEMAIL:-nobody@wuzi.invalid}>" | sed 's|[&/\]|\\&|g')
mkdir "$work/debian"
touch "$work/debian/control" # dpkg-shlibdeps insists on one.
put_licences "$work" host-tuple

pack() {
    local package=$1 source=$2 documents=$root/usr/share/doc/$1 linked size
    put "$here/copyright" "$documents/copyright"
    put "$work/THIRD-PARTY-LICENSES.txt" "$documents/THIRD-PARTY-LICENSES.txt"
    put CHANGELOG.md "$documents/NEWS"
    sed "s/@PACKAGE@/$package/; s/@VERSION@/$version/; s/@DATE@/$(date -R)/; s/@MAINTAINER@/$maintainer/" \
        "$here/changelog" >"$documents/changelog"
    gzip -9n "$root"/usr/share/man/man1/* "$documents"/{THIRD-PARTY-LICENSES.txt,NEWS,changelog}
    linked=$(cd "$work" && dpkg-shlibdeps -O "$root"/usr/bin/* | cut -d= -f2-)
    size=$(du -sk "$root" | cut -f1)
    sed -e "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@SIZE@/$size/; s/@LINKED@/$linked/" \
        -e "s/@MAINTAINER@/$maintainer/" "$source/control" | put /dev/stdin "$root/DEBIAN/control"
    (cd "$root" && find . -type f ! -path "./DEBIAN/*" ! -path "./etc/*" -printf "%P\0" | xargs -0 md5sum) >"$work/md5sums"
    put "$work/md5sums" "$root/DEBIAN/md5sums"
    dpkg-deb --root-owner-group -Zgzip --build "$root" "$packages/${package}_${version}_$architecture.deb"
}

root=$work/wuzi
put_program "$root/usr" "$programs" wuzi
put_program "$root/usr" "$programs" pbrain-wuzi
put_launcher "$root/usr"
put "$here/lintian-overrides" "$root/usr/share/lintian/overrides/wuzi"
pack wuzi "$here"

root=$work/wuzi-server
put_program "$root/usr" "$programs" wuzi-server
put account-server/packaging/wuzi-server.service "$root/lib/systemd/system/wuzi-server.service"
put account-server/packaging/default "$root/etc/default/wuzi-server"
echo /etc/default/wuzi-server | put /dev/stdin "$root/DEBIAN/conffiles"
install account-server/packaging/{postinst,prerm} "$root/DEBIAN"
pack wuzi-server account-server/packaging
