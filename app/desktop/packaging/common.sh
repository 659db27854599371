# shellcheck shell=bash
# What each packing script starts with. They write to target/packages/.
set -euo pipefail
umask 022
# Given a folder, a script packs the programs that are there and builds nothing.
programs=${1:+$(cd "$1" && pwd)}
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
here=app/desktop/packaging
mkdir -p "${CARGO_TARGET_DIR:-target}/packages"
target=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
packages=$target/packages
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export here packages version

build_here() {
    [ -n "$programs" ] && return
    cargo build --locked --release
    programs=$target/release
}

# Into a folder, for a target's triple.
put_licences() {
    mkdir -p "$1"
    cargo run --locked --quiet --package wuzi-licences -- "$2" >"$1/THIRD-PARTY-LICENSES.txt"
}

put_documents() {
    put_licences "$@"
    cp README.md README.zh-CN.md CHANGELOG.md LICENSE-MIT LICENSE-APACHE "$1"
    cp -R docs "$1"
}

# Each size as work/icon-SIZE.png.
draw_icons() {
    for size in "$@"; do
        rsvg-convert --width "$size" --output "$work/icon-$size.png" ui/icon.svg
    done
}
