#!/usr/bin/env bash
# Cross-builds the portable zip and the installer for Windows, on Linux. It needs
#   rustup target add x86_64-pc-windows-gnu
#   apt install mingw-w64 nasm nsis librsvg2-bin icoutils imagemagick zip
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"
triple=x86_64-pc-windows-gnu

draw_icons 16 24 32 48 64 256
icotool --create --output "$work/wuzi.ico" "$work"/icon-{16,24,32,48,64}.png --raw "$work/icon-256.png"

if [ -z "$programs" ]; then
    # Named by what is in it, since Cargo links again only when a flag changes.
    made=$target/packages/.$version-$(cat ui/icon.svg "$here"/{wuzi.rc,wuzi.manifest,*.c} | cksum | cut -d' ' -f1)
    sed "s/@VERSION@/$version/g; s/@NUMBERS@/${version//./,},0/" "$here/wuzi.rc" |
        x86_64-w64-mingw32-windres --codepage 65001 -I "$work" -I "$here" -O coff -o "$made-resources.o"
    x86_64-w64-mingw32-gcc -Wall -Werror -O2 -c -o "$made-refresh-rate.o" "$here/refresh-rate.c"
    linked="'-Clink-arg=$made-resources.o', '-Clink-arg=$made-refresh-rate.o', '-Clink-arg=-luser32'"
    wrapped=-Wl,--wrap=EnumDisplaySettingsExW,--wrap=__imp_EnumDisplaySettingsExW
    cargo build --locked --release --target "$triple" --features wuzi/windowed \
        --bin wuzi --bin wuzi-window --bin pbrain-wuzi --bin wuzi-server \
        --config "target.$triple.rustflags = [$linked, '-Clink-arg=$wrapped']"
    programs=$target/$triple/release
fi

name=wuzi-$version-windows
root=$work/$name
put_documents "$root" "$triple"
for program in wuzi wuzi-window pbrain-wuzi wuzi-server; do
    x86_64-w64-mingw32-strip -o "$root/$program.exe" "$programs/$program.exe"
done
# Rust links a little of MinGW-w64's run-time code into each program.
cat /usr/share/doc/mingw-w64-common/copyright >"$root/MINGW-W64-LICENSES.txt"

rm -f "$packages/$name.zip"
(cd "$work" && zip --quiet --recurse-paths "$packages/$name.zip" "$name")
find "$root" -depth -mindepth 1 -type d -printf 'RMDir "@/%P"\n' -o -printf 'Delete "@/%P"\n' |
    sed -e 's|/|\\|g' -e "s|@|\$INSTDIR|" >"$work/removals.nsh"
# It is scaled to the installer's height, so it is narrow enough for the taller Chinese pages.
convert "$work/icon-256.png" -resize 160 -background '#f5f1e8' -gravity center -extent 280x628 -alpha off "BMP3:$work/side.bmp"
LC_ALL=C.UTF-8 makensis -V2 -WX -INPUTCHARSET UTF8 -DVERSION="$version" -DROOT="$root" -DICON="$work/wuzi.ico" \
    -DSIDE="$work/side.bmp" -DREMOVALS="$work/removals.nsh" -DOUTPUT="$packages/$name-setup.exe" "$here/installer.nsi"
ls "$packages/$name"*
