use std::{
    collections::HashSet,
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use crate::{
    Host, PATIENCE, Process, poll, program,
    screen_reader::{Labelled, ScreenReader},
};

const WIDTH: usize = 1280;
const HEIGHT: usize = 800;
/// An empty window and the pointer have a few between them, and one line of text has far more.
const COLOURS_IN_A_FRAME: usize = 16;
/// The window must answer each look, so these are rarer than looks at a file.
const READ_EVERY: Duration = Duration::from_millis(20);
/// The window ignores clicks on a control that has only just appeared.
const SETTLING: Duration = Duration::from_millis(400);

/// A virtual display for one window, with a mouse and a keyboard. Controls are found by the labels
/// that a screen reader is given.
pub struct Screen {
    server: Process,
    display: String,
    reader: ScreenReader,
    folder: TempDir,
}

impl Default for Screen {
    fn default() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options =
            format!("-displayfd 1 -noreset -nolisten tcp -screen 0 {WIDTH}x{HEIGHT}x24 -fbdir");
        let mut server =
            Process::spawn(Command::new("Xvfb").args(options.split(' ')).arg(folder.path()));
        let display = format!(":{}", server.wait_for(|_| true));
        Self { server, display, reader: ScreenReader::start(folder.path()), folder }
    }
}

/// Killed outright, the server would leave its socket behind.
impl Drop for Screen {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.server.terminate();
        }
    }
}

impl Screen {
    /// Opens the window, with this host's profile and name.
    pub fn launch(&self, host: &Host) -> Process {
        self.launch_from(&program("wuzi"), host)
    }

    /// The same with another build of `wuzi`.
    pub fn launch_from(&self, program: &Path, host: &Host) -> Process {
        Process::spawn(
            host.wuzi_from(program, "")
                .env("DISPLAY", &self.display)
                .env("DBUS_SESSION_BUS_ADDRESS", &self.reader.session_address)
                .env("LC_ALL", "C.UTF-8")
                .env_remove("AT_SPI_BUS_ADDRESS")
                .env_remove("WAYLAND_DISPLAY"),
        )
    }

    /// Waits until something has been drawn, in whatever colours.
    #[track_caller]
    pub fn wait_for_first_frame(&self) {
        // The server keeps the display in an XWD file, which ends in four bytes for each pixel.
        let mut file = File::open(self.folder.path().join("Xvfb_screen0")).unwrap();
        poll("the first frame", || {
            let (mut colours, mut row) = (HashSet::new(), [0; 4 * WIDTH]);
            for rows_up in (1..=HEIGHT).step_by(16) {
                file.seek(SeekFrom::End(-((rows_up * row.len()) as i64))).unwrap();
                file.read_exact(&mut row).unwrap();
                colours.extend(row.as_chunks::<4>().0.chunk_by(|a, b| a == b).map(|run| run[0]));
            }
            (colours.len() >= COLOURS_IN_A_FRAME).then_some(())
        });
    }

    /// Waits for something with this label. More may follow it after a comma.
    #[track_caller]
    pub fn see(&self, label: &str) {
        self.find(label, |_| true, Duration::ZERO);
    }

    /// Clicks the button with this label, once it is there and enabled.
    #[track_caller]
    pub fn click(&self, label: &str) {
        self.click_within(self.find(label, Labelled::is_button, SETTLING));
    }

    /// Clicks the field with this label and types over what it holds.
    #[track_caller]
    pub fn fill(&self, label: &str, text: &str) {
        // There is no window manager to give the window the keyboard.
        let field = self.find(label, Labelled::is_field, SETTLING);
        self.xdotool(&["search", "--name", "Wuzi", "windowfocus", "--sync"]);
        self.click_within(field);
        self.xdotool(&["key", "ctrl+a", "type", text]);
    }

    /// Black and White click in turn, and each waits until both windows show the stone.
    #[track_caller]
    pub fn play(screens: [&Self; 2], moves: &str) {
        for (turn, point) in moves.to_uppercase().split(' ').enumerate() {
            let empty = format!("{point}, empty");
            screens[1 - turn % 2].see(&empty);
            screens[turn % 2].click(&empty);
            let stone = format!("{point}, {}", ["black", "white"][turn % 2]);
            screens.iter().for_each(|screen| screen.see(&stone));
        }
    }

    /// Returns where it is, once all the looks over that span agree.
    #[track_caller]
    fn find(
        &self,
        label: &str,
        is_of_kind: fn(&Labelled) -> bool,
        span: Duration,
    ) -> (i32, i32, i32, i32) {
        let is_wanted = |item: &&Labelled| {
            let rest = item.label().strip_prefix(label);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(',')) && is_of_kind(item)
        };
        let (start, mut last, mut since) = (Instant::now(), None, Instant::now());
        loop {
            let items = self.reader.read();
            let found = items.iter().find(is_wanted).and_then(|item| self.reader.extents(item));
            if found != last {
                since = Instant::now();
            } else if let Some(extents) = found.filter(|_| since.elapsed() >= span) {
                return extents;
            }
            let labels = || items.iter().map(Labelled::label).collect::<Vec<_>>();
            assert!(start.elapsed() < PATIENCE, "there is no {label:?} among {:?}", labels());
            last = found;
            std::thread::sleep(READ_EVERY);
        }
    }

    /// Off the centre, so that a click on the board has to snap to its intersection.
    fn click_within(&self, (left, top, width, height): (i32, i32, i32, i32)) {
        let [x, y] = [left + width * 2 / 3, top + height / 3].map(|at| at.to_string());
        self.xdotool(&["mousemove", &x, &y, "click", "1"]);
    }

    fn xdotool(&self, arguments: &[&str]) {
        let status = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).status();
        assert!(status.unwrap().success());
    }
}
