//! The windowing libraries are loaded at run time, and panic or fail obscurely when one is missing.

/// Each library with its Debian package.
const ALWAYS: &[(&str, &str)] =
    &[("libfontconfig.so.1", "libfontconfig1"), ("libxkbcommon.so.0", "libxkbcommon0")];
const WAYLAND: &[(&str, &str)] = &[("libwayland-client.so.0", "libwayland-client0")];
const X11: &[(&str, &str)] = &[
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
];

pub(in crate::window) fn check() -> anyhow::Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    let needed = ALWAYS.iter().chain(if is_wayland { WAYLAND } else { X11 });
    let (libraries, packages): (Vec<&str>, Vec<&str>) = needed
        .copied()
        .filter(|(library, _)| dlopen2::raw::Library::open(library).is_err())
        .unzip();
    anyhow::ensure!(
        libraries.is_empty(),
        "the window needs {}. On Debian or Ubuntu: sudo apt install {}",
        libraries.join(", "),
        packages.join(" ")
    );
    anyhow::ensure!(
        is_wayland || is_set("DISPLAY"),
        "there is no display to open the window on; `wuzi --help` lists what works without one"
    );
    Ok(())
}
