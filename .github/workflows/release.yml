name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --locked

      - if: runner.os == 'Linux'
        run: app/desktop/packaging/deb.sh && mv target/debian dist

      - if: runner.os == 'Windows'
        env:
          # So that it starts on a machine without the Visual C++ runtime.
          RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo build --locked --release --features wuzi/windowed
          mkdir dist
          7z a dist/wuzi-windows.zip ./target/release/{wuzi-window,wuzi,pbrain-wuzi,wuzi-server}.exe README*.md LICENSE-*

      - if: runner.os == 'macOS'
        run: |
          cargo build --locked --release
          mkdir -p dist Wuzi.app/Contents/{MacOS,Resources}
          cp README*.md LICENSE-* Wuzi.app/Contents/Resources
          cp target/release/{wuzi,pbrain-wuzi,wuzi-server} Wuzi.app/Contents/MacOS
          sed "s/@VERSION@/$(target/release/wuzi --version | cut -d' ' -f2)/" app/desktop/packaging/Info.plist > Wuzi.app/Contents/Info.plist
          codesign --force --deep --sign - Wuzi.app
          ditto -c -k --keepParent Wuzi.app dist/wuzi-macos.zip

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft ./*
