//! Real processes, real windows and network namespaces, for the system tests and the benchmark.
//! None touches the machine's interfaces. Namespaces and windows need root, iproute2, nftables, Xvfb,
//! xdotool and AT-SPI.

mod lab;
mod page;
mod player;
mod postgres;
mod process;
mod screen;
mod screen_reader;
mod server;
mod soak;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

pub use lab::{Host, Lab};
pub use page::Page;
pub use player::{Player, credentials};
pub use postgres::Postgres;
pub use process::Process;
pub use screen::Screen;
pub use server::{Server, Storage};
pub use soak::{Venue, soak};

/// Only ever waited out by a test that is failing.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// A program of this workspace, built with the same profile as the caller.
pub fn program(name: &str) -> PathBuf {
    let own = std::env::current_exe().unwrap();
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let found = own
        .ancestors()
        .skip(1)
        .take(2)
        .map(|folder| folder.join(&file))
        .find(|path| path.is_file());
    found.unwrap_or_else(|| {
        panic!("{name} is not built: run `cargo build --workspace` with this profile")
    })
}

/// One of `app/guests/browser`, for Node.js to run with a guests' link as its argument.
pub fn browser_script(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../app/guests");
    assert!(folder.join("node_modules").is_dir(), "run `npm ci` in app/guests");
    folder.join(format!("browser/{name}.js"))
}

/// The first block in this language that follows `heading` in the server's manual.
pub fn recipe(heading: &str, language: &str) -> String {
    let manual = include_str!("../../docs/server.md").replace('\r', "");
    let block = || {
        manual.split_once(heading)?.1.split_once(&format!("```{language}\n"))?.1.split("```").next()
    };
    block().unwrap_or_else(|| panic!("there is no recipe under {heading}")).into()
}

/// For a condition that sends no event, such as a file's appearing.
#[track_caller]
pub fn poll<T>(what: &str, mut condition: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = condition() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
