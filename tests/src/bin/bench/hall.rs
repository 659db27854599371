use std::time::{Duration, Instant};

use wuzi_tests::{Lab, Process, Venue};

use crate::{latency::Front, report, usage};

const PEERS: usize = 50;

pub fn resume() {
    let timings = [3_000, 6_200, 9_400, 15_000, 15_600].map(|cut_ms| {
        let mut lab = Lab::default();
        let (ada, bo) = (lab.host("ada"), lab.host("bo"));
        let (mut bot, _rival) =
            (ada.run("bot --challenge bo --pace 100"), bo.run("bot --pace 100"));
        bot.wait_for(|line| line["seq"] == 2);
        bo.block("");
        std::thread::sleep(Duration::from_millis(cut_ms));
        let mended = Instant::now();
        bo.mend();
        while bot.event("move")["colour"] != "white" || bot.printed_at() < mended {}
        bot.printed_at() - mended
    });
    report("a cut link's return to the opponent's next move", timings);
}

pub fn fifty_peers() {
    let mut lab = Lab::default();
    let bots: Vec<Process> =
        (0..PEERS).map(|number| lab.host(&format!("bot{number}")).run("bot")).collect();
    let ids: Vec<u32> = bots.iter().map(Process::id).collect();
    // Started all at once on two cores, they take a while over their 1,225 handshakes.
    std::thread::sleep(Duration::from_secs(15));
    let timings = (0..3).map(|run| {
        let (host, start) = (lab.host(&format!("new{run}")), Instant::now());
        let mut newcomer = host.run("nearby --wait 60");
        (0..PEERS).for_each(|_| _ = newcomer.wait_for(|_| true));
        let timing = newcomer.printed_at() - start;
        newcomer.terminate();
        timing
    });
    report("launch to a hall of 50 listed", timings);
    let cpu = usage::busiest(&ids, Duration::from_secs(30));
    let memory = ids.iter().map(|&id| usage::peak_megabytes(id)).fold(0.0, f64::max);
    println!("in that hall, at most: {cpu:.2}% of a core when idle, {memory:.0} MB");
    drop(bots);

    let observer = Front::start("observer", None);
    for (what, quits) in
        [("a peer who quits is gone", true), ("a peer who is killed is gone", false)]
    {
        let timings = (0..3).map(|_| {
            let folder = tempfile::tempdir().unwrap();
            let mut command = std::process::Command::new(wuzi_tests::program("wuzi"));
            command.args(["bot", "--connect", &observer.address(), "--profile"]).arg(folder.path());
            let mut peer = Process::spawn(&mut command);
            observer.wait(|view| !view.nearby.is_empty());
            let start = Instant::now();
            if quits {
                peer.terminate();
            }
            drop(peer);
            observer.wait(|view| view.nearby.is_empty()).1 - start
        });
        report(what, timings);
    }
}

pub fn soak(venue: Venue, wanted: usize) {
    let (start, mut next_report) = (Instant::now(), wanted / 10);
    let soaked = wuzi_tests::soak(venue, wanted, 0, |games, survivors| {
        if games >= next_report {
            next_report += wanted / 10;
            println!("after {games} games: {:.1?} MB", survivors.map(usage::peak_megabytes));
        }
    });
    println!(
        "{soaked:?} in {:.0?}: none lost, forked or wrongly ruled, and every log verifies",
        start.elapsed()
    );
}
