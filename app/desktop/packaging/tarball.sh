#!/usr/bin/env bash
# Makes a tarball for any Linux whose C library is at least as new as this one's.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
. "$here/linux.sh"
build_here

name=wuzi-$version-linux-$(uname -m)
root=$work/$name
for program in wuzi pbrain-wuzi wuzi-server; do
    put_program "$root" "$programs" "$program"
done
put_launcher "$root"
put_documents "$root/share/doc/wuzi" host-tuple
install "$here/install.sh" "$root"
tar --create --gzip --owner 0 --group 0 --file "$packages/$name.tar.gz" --directory "$work" "$name"
echo "$packages/$name.tar.gz"
