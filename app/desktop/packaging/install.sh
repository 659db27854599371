#!/bin/sh
# Copies Wuzi to ~/.local, or to the folder that is given, and adds it to the desktop's menu.
# It also runs from where it was unpacked, as bin/wuzi.
set -eu
prefix=${1:-$HOME/.local}
mkdir -p "$prefix"
prefix=$(cd "$prefix" && pwd)
cd "$(dirname "$0")"
cp -Rf bin share "$prefix"

# A desktop may not have the folder on its PATH.
launcher=share/applications/wuzi.desktop
{ grep -v '^Exec=' "$launcher" && printf 'Exec="%s/bin/wuzi" %%f\n' "$prefix"; } >"$prefix/$launcher"
if command -v update-mime-database >/dev/null; then update-mime-database "$prefix/share/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$prefix/share/applications"; fi
echo "Wuzi is installed. Start it from the menu, or as $prefix/bin/wuzi"
