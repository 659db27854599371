# shellcheck shell=bash
# The files that the Debian packages and the tarball share. Each takes a prefix such as /usr.

put() { install -D -m 644 "$1" "$2"; }

put_program() {
    local prefix=$1 name=$3 program=$1/bin/$3
    install -D --strip "$2/$name" "$program"
    "$program" --man-pages "$prefix/share/man/man1"
    "$program" --completions bash | put /dev/stdin "$prefix/share/bash-completion/completions/$name"
    "$program" --completions zsh | put /dev/stdin "$prefix/share/zsh/vendor-completions/_$name"
    "$program" --completions fish | put /dev/stdin "$prefix/share/fish/vendor_completions.d/$name.fish"
}

put_launcher() {
    put app/desktop/packaging/wuzi.desktop "$1/share/applications/wuzi.desktop"
    put app/desktop/packaging/file-types.xml "$1/share/mime/packages/wuzi.xml"
    put ui/icon.svg "$1/share/icons/hicolor/scalable/apps/wuzi.svg"
}
