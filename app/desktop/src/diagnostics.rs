//! The file that a player attaches to a report: what the app did, and any panic.

use std::{
    backtrace::Backtrace,
    fs::{self, File},
    io::{self, Write},
    panic,
    path::{Path, PathBuf},
    sync::Mutex,
};

use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

/// With the one before it, some dozens of games.
const MAX_BYTES: u64 = 512 << 10;

pub(crate) fn file(profile: &Path) -> PathBuf {
    profile.join("wuzi.log")
}

/// Only the first call in a process has an effect.
pub(crate) fn start(profile: &Path) {
    let writer = Mutex::new(Rotating { path: file(profile), max_bytes: MAX_BYTES });
    // A full disk is reported by what matters more than this file.
    let lines = fmt::layer().with_writer(writer).with_ansi(false).log_internal_errors(false);
    // What libraries trace is not known to be free of secrets.
    let own = Targets::new().with_target("wuzi", Level::INFO);
    if tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(own))
        .is_err()
    {
        return;
    }
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        tracing::error!("{panic}\n{}", Backtrace::force_capture());
        print(panic);
    }));
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    tracing::info!(version = env!("CARGO_PKG_VERSION"), system, processor, "started");
}

/// Opens the file for each line, so that a player may move or delete it at any time.
struct Rotating {
    path: PathBuf,
    max_bytes: u64,
}

impl Write for Rotating {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if fs::metadata(&self.path).is_ok_and(|file| file.len() >= self.max_bytes) {
            fs::rename(&self.path, self.path.with_extension("old.log"))?;
        }
        File::options().create(true).append(true).open(&self.path)?.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_two_files_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let mut writer = Rotating { path: file(folder.path()), max_bytes: 4 };
        for line in ["1\n", "2\n", "3\n", "4\n", "5\n"] {
            writer.write_all(line.as_bytes()).unwrap();
        }
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!([read("wuzi.old.log"), read("wuzi.log")], ["3\n4\n", "5\n"]);
    }

    #[test]
    fn a_panic_is_written_and_what_libraries_trace_is_not() {
        let folder = tempfile::tempdir().unwrap();
        start(folder.path());
        tracing::error!(target: "hyper", "a header");
        assert!(std::thread::spawn(|| panic!("a planted fault")).join().is_err());
        let written = fs::read_to_string(file(folder.path())).unwrap();
        assert!(written.contains("a planted fault") && written.contains("diagnostics.rs"));
        assert!(!written.contains("a header"));
    }
}
