#!/usr/bin/env bash
# Makes Wuzi.app in a zip, on a Mac. It needs rsvg-convert, from Homebrew's librsvg.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
build_here

contents=$work/Wuzi.app/Contents
mkdir -p "$contents/MacOS" "$work/wuzi.iconset"
cp "$programs"/{wuzi,pbrain-wuzi,wuzi-server} "$contents/MacOS"
sed "s/@VERSION@/$version/" "$here/Info.plist" >"$contents/Info.plist"
put_documents "$contents/Resources" host-tuple
draw_icons 16 32 64 128 256 512 1024
for size in 16 32 128 256 512; do
    cp "$work/icon-$size.png" "$work/wuzi.iconset/icon_${size}x$size.png"
    cp "$work/icon-$((2 * size)).png" "$work/wuzi.iconset/icon_${size}x$size@2x.png"
done
iconutil --convert icns --output "$contents/Resources/wuzi.icns" "$work/wuzi.iconset"
codesign --force --deep --sign - "$work/Wuzi.app"
ditto -c -k --keepParent "$work/Wuzi.app" "$packages/wuzi-$version-macos-$(uname -m).zip"
