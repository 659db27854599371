//! What guests cost their host, and how soon one's move is on another's page.

use std::{
    process::Command,
    thread,
    time::{Duration, Instant},
};

use serde_json::json;
use wuzi_guests::{Guests, Inviter, Setup, Term};
use wuzi_protocol::Terms;
use wuzi_rules::{Size, TimeControl};
use wuzi_tests::{PATIENCE, Page, Process, browser_script};

use crate::{
    latency::{Table, spaced_point},
    report, usage,
};

const GUESTS: usize = 30;
const MOVES: usize = 40;
/// Between the moves of each game, which is as fast as people play.
const PACE: Duration = Duration::from_secs(1);

/// With its link.
fn serve(folder: &std::path::Path, inviter: Inviter) -> (Guests, String) {
    let term = Term::ThisRun { admits_all: true };
    let (sender, views) = std::sync::mpsc::channel();
    let guests =
        Guests::open(Setup { term, ..Setup::new(folder) }, inviter, move |it| _ = sender.send(it));
    (guests.unwrap(), views.recv_timeout(PATIENCE).unwrap().links[0].url.clone())
}

fn report_tail(what: &str, mut timings: Vec<Duration>) {
    timings.sort();
    let tail = timings[(timings.len() * 99).div_ceil(100) - 1];
    report(&format!("{what}: p99 {tail:.2?}; all"), timings);
}

pub fn page() {
    let folder = tempfile::tempdir().unwrap();
    let (_guests, link) = serve(folder.path(), Inviter::alone("ada".parse().unwrap(), Vec::new()));
    let mut browser = Process::spawn(Command::new("node").arg(browser_script("measure")).arg(link));
    let found = browser.event("measured");
    browser.event("passed");
    println!("the page: {} bytes, or {} as sent", found["bytes"], found["packed"]);
    let timings = found["timings"].as_array().unwrap().iter();
    let timings = timings.map(|time| Duration::from_millis(time.as_u64().unwrap()));
    report_tail("from a tap to the other guest's board, in Chromium", timings.collect());
}

/// The host plays too, and its opponent is in this process, so the figures are a little high.
pub fn crowd() {
    let count = std::env::var("WUZI_GUESTS").map_or(GUESTS, |count| count.parse().unwrap());
    let (own, process) = (Table::start("ada", 0), std::process::id());
    let own_move = |turn| {
        thread::sleep(PACE);
        own.time_move(turn)
    };
    let alone: Vec<_> = (0..MOVES).map(own_move).collect();
    let memory = usage::megabytes(process);

    let view = own.fronts[0].wait(|_| true).0;
    let (_guests, link) = serve(&view.folder, Inviter::of(&view));
    let mut pages: Vec<_> =
        (0..count).map(|number| Page::join(&link, &format!("g{number}"))).collect();
    let setup = wuzi_rules::Setup { size: Size::MAX, ..Default::default() };
    let clock = TimeControl::Fischer { base_seconds: 900, increment_seconds: 3 };
    for [black, white] in pages.as_chunks_mut().0 {
        black.challenge(white, Terms { setup, clock, ..Terms::default() });
    }
    for page in &mut pages {
        page.wait(|scene| scene["nearby"].as_array().unwrap().len() >= count);
    }

    let (start, cpu) = (Instant::now(), usage::cpu_time(process));
    let (beside, games, cpu) = thread::scope(|scope| {
        let pairs = pages.as_chunks_mut().0.iter_mut().enumerate();
        let stagger = |place| start + PACE.mul_f64(2.0 * place as f64 / count as f64);
        let games: Vec<_> =
            pairs.map(|(place, pair)| scope.spawn(move || play(pair, stagger(place)))).collect();
        let beside: Vec<_> = (MOVES..2 * MOVES).map(own_move).collect();
        let games: Vec<_> = games.into_iter().flat_map(|game| game.join().unwrap()).collect();
        // Only threads that still run are counted, which leaves the pages' own out.
        (beside, games, usage::cpu_time(process).saturating_sub(cpu))
    });
    println!(
        "{count} guests playing add {:.0} MB and {:.1}% of a core",
        usage::megabytes(process) - memory,
        100.0 * cpu.div_duration_f64(start.elapsed())
    );
    report_tail("from one guest's socket to the other's", games);
    report("the host's own move, alone", alone);
    report("the same beside the guests", beside);
}

fn play(pair: &mut [Page; 2], start: Instant) -> Vec<Duration> {
    let time_move = |turn: usize| {
        thread::sleep((start + PACE * turn as u32).saturating_duration_since(Instant::now()));
        let mover = &mut pair[turn % 2];
        mover.wait(|scene| scene["tables"][0]["turn"] == turn);
        let sent = Instant::now();
        mover.act(json!({ "point": spaced_point(turn).to_string() }));
        pair[1 - turn % 2].wait(|scene| scene["tables"][0]["turn"] == turn + 1);
        sent.elapsed()
    };
    (0..MOVES).map(time_move).collect()
}
