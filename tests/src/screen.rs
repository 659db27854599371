use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    process::Command,
};

use tempfile::TempDir;
use wuzi_rules::{Colour, Point};

use crate::{Host, Process, poll};

const WIDTH: u64 = 1024;

/// A virtual display of the window's smallest size, with a mouse, a keyboard and readable pixels.
pub struct Screen {
    server: Process,
    display: String,
    folder: TempDir,
}

impl Default for Screen {
    fn default() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let options = [
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            "1024x700x24",
            "-fbdir",
        ];
        let mut server = Process::spawn(Command::new("Xvfb").args(options).arg(folder.path()));
        let display = format!(":{}", server.wait_for(|_| true));
        Self { server, display, folder }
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
    pub const ACCENT: [u8; 3] = [0x1f, 0x6f, 0x5c];
    pub const SIDEBAR: [u8; 3] = [0xeb, 0xe7, 0xde];
    pub const WOOD: [u8; 3] = [0xe4, 0xbd, 0x7c];

    pub fn launch(&self, host: &Host) -> Process {
        let mut command = host.wuzi("");
        Process::spawn(
            command
                .env("DISPLAY", &self.display)
                .env("LC_ALL", "C.UTF-8")
                .env_remove("WAYLAND_DISPLAY"),
        )
    }

    /// The server keeps the display in an XWD file: a header, a colour map, then BGRX pixels.
    pub fn pixel(&self, (x, y): (u64, u64)) -> [u8; 3] {
        let mut file = File::open(self.folder.path().join("Xvfb_screen0")).unwrap();
        let mut read = |offset| {
            let mut bytes = [0; 4];
            file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).unwrap();
            bytes
        };
        let [header, colours] = [0, 76].map(|field| u64::from(u32::from_be_bytes(read(field))));
        let [blue, green, red, _] = read(header + 12 * colours + 4 * (y * WIDTH + x));
        [red, green, blue]
    }

    #[track_caller]
    pub fn wait_for(&self, at: (u64, u64), colour: [u8; 3]) {
        poll(&format!("{colour:x?} at {at:?}"), || (self.pixel(at) == colour).then_some(()));
    }

    pub fn click(&self, (x, y): (u64, u64)) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string(), "click", "1"]);
    }

    /// There is no window manager to give the window the keyboard.
    pub fn type_text(&self, text: &str) {
        self.xdotool(&["search", "--name", "Wuzi", "windowfocus", "--sync"]);
        self.xdotool(&["type", text]);
    }

    /// Each takes a turn to click, and waits until both windows show the stone.
    pub fn play(screens: [&Self; 2], moves: &str) {
        screens.iter().for_each(|screen| screen.wait_for((40, 40), Self::WOOD));
        for (turn, text) in moves.split(' ').enumerate() {
            let Point { column, row } = text.parse().unwrap();
            // Well off the intersection, to which the click must snap, and off its marker.
            let near = (69 + 41 * u64::from(column) + 9, 631 - 41 * u64::from(row) - 9);
            screens[turn % 2].click(near);
            let colour = if turn % 2 == 0 { Colour::Black } else { Colour::White };
            for screen in screens {
                let beside = (near.0 - 9 - 11, near.1 + 9 + 10);
                let shows = |[.., blue]: [u8; 3]| {
                    if colour == Colour::Black { blue < 45 } else { blue > 180 }
                };
                poll(&format!("a stone on {text}"), || shows(screen.pixel(beside)).then_some(()));
            }
        }
    }

    fn xdotool(&self, arguments: &[&str]) {
        assert!(
            Command::new("xdotool")
                .args(arguments)
                .env("DISPLAY", &self.display)
                .status()
                .unwrap()
                .success()
        );
    }
}
