//! Measures what `docs/benchmarks.md` states. Name benchmarks to run only those.

mod connected;
mod crowd;
mod drawing;
mod explorer;
mod floor;
mod guests;
mod hall;
mod ladder;
mod latency;
mod launch;
mod live;
mod records;
mod server;
mod tournament;
mod usage;

use std::{process::Command, time::Duration};

use wuzi_tests::Venue;

const BENCHMARKS: &[(&str, fn())] = &[
    ("launch", launch::window),
    ("large-profile", launch::large_profile),
    ("discovery", launch::discovery),
    ("drawing", drawing::game),
    ("scrolling", drawing::scrolling),
    ("records", records::reading),
    ("archive", records::archive),
    ("explorer", explorer::positions),
    ("latency", latency::moves),
    ("resume", hall::resume),
    ("hall", hall::fifty_peers),
    ("live", live::window),
    ("live-hall", live::large_hall),
    ("ladder", ladder::newcomer),
    ("guest-page", guests::page),
    ("guests", guests::crowd),
    ("soak", || hall::soak(Venue::Hall, 1_000)),
    ("online-soak", || hall::soak(Venue::Online, 2_000)),
    ("pairing", tournament::pairing),
    ("tournament", tournament::swiss),
    ("registrations", server::registrations),
    ("tickets", connected::on_sqlite),
    ("tickets-postgres", connected::on_postgres),
    ("tickets-shared", connected::through_a_kill),
    ("relay", server::relayed_games),
    ("long-relay", server::long_relayed_game),
];
const ISOLATED: &str = "WUZI_BENCH_ISOLATED";

fn main() -> anyhow::Result<()> {
    let names: Vec<String> = std::env::args().skip(1).collect();
    if std::env::var_os(ISOLATED).is_none() {
        // What runs inside this process must not see the machine's own interfaces either.
        let mut isolated = Command::new("unshare");
        isolated
            .args([
                "-n",
                "sh",
                "-c",
                "ip link set lo up && ulimit -n $(ulimit -Hn) && exec \"$@\"",
                "sh",
            ])
            .env(ISOLATED, "1");
        anyhow::ensure!(
            isolated.arg(std::env::current_exe()?).args(names).status()?.success(),
            "it failed"
        );
        return Ok(());
    }
    let known = BENCHMARKS.iter().map(|(name, _)| *name).collect::<Vec<_>>();
    anyhow::ensure!(
        names.iter().all(|name| known.contains(&&**name)),
        "the benchmarks are {known:?}"
    );
    let chosen =
        BENCHMARKS.iter().filter(|(name, _)| names.is_empty() || names.contains(&name.to_string()));
    chosen.for_each(|(_, run)| run());
    Ok(())
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = std::time::Instant::now();
    work();
    start.elapsed()
}

/// Prints the median and the worst of some timings, and returns the median.
fn report(what: &str, timings: impl IntoIterator<Item = Duration>) -> Duration {
    let mut timings: Vec<Duration> = timings.into_iter().collect();
    timings.sort();
    let (median, worst) = (timings[timings.len() / 2], timings[timings.len() - 1]);
    println!("{what}: median {median:.2?}, worst {worst:.2?} of {}", timings.len());
    median
}
