use std::time::{Duration, Instant};

use wuzi_tests::{Lab, Screen, poll};

use crate::{report, usage};

const RUNS: usize = 9;

/// Each launch is a first one, with a new profile.
pub fn window() {
    let mut lab = Lab::default();
    let _peer = lab.host("peer").run("bot");
    let (mut frames, mut listings, mut last) = (Vec::new(), Vec::new(), None);
    for run in 0..RUNS {
        drop(last.take());
        let (host, screen) = (lab.host(&format!("host{run}")), Screen::default());
        let start = Instant::now();
        let window = screen.launch(&host);
        screen.wait_for((10, 300), Screen::SIDEBAR);
        frames.push(start.elapsed());
        poll("the peer's avatar", || (screen.pixel((230, 218))[1] < 0x80).then_some(()));
        listings.push(start.elapsed());
        last = Some((window, screen));
    }
    report("launch to first frame", frames);
    report("launch to a running peer listed in the window", listings);
    let (window, screen) = last.unwrap();
    let cpu = usage::busiest(&[window.id()], Duration::from_secs(15));
    println!("idle window: {cpu:.2}% of a core");
    screen.click((915, 218));
    screen.wait_for((40, 40), Screen::WOOD);
    println!("window in a game: {:.0} MB at its peak", usage::peak_megabytes(window.id()));
}

pub fn discovery() {
    let mut lab = Lab::default();
    let _peer = lab.host("peer").run("bot");
    let timings = (0..RUNS).map(|run| {
        let (host, start) = (lab.host(&format!("host{run}")), Instant::now());
        let mut bot = host.run("bot --challenge peer --games 1");
        bot.event("started");
        let timing = bot.printed_at() - start;
        bot.exit_status();
        timing
    });
    report("a bot's launch to its game starting", timings);
}
