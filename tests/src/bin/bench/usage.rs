//! What a process uses, by the kernel's account.

use std::{fs, time::Duration};

pub fn peak_megabytes(process: u32) -> f64 {
    memory(process, "VmHWM:")
}

pub fn megabytes(process: u32) -> f64 {
    memory(process, "VmRSS:")
}

fn memory(process: u32, label: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let size = status.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    size.trim().trim_end_matches(" kB").parse::<f64>().unwrap() * 1024.0 / 1e6
}

pub fn cpu_time(process: u32) -> Duration {
    let threads = fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    let stats =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
    stats.map(|stat| time_run(&stat)).sum()
}

pub fn own_thread_time() -> Duration {
    time_run(&fs::read_to_string("/proc/thread-self/schedstat").unwrap())
}

fn time_run(schedstat: &str) -> Duration {
    Duration::from_nanos(schedstat.split(' ').next().unwrap().parse().unwrap())
}

/// The largest share of one core, in percent, that any of the processes uses over `span`.
pub fn busiest(processes: &[u32], span: Duration) -> f64 {
    let before: Vec<Duration> = processes.iter().map(|&process| cpu_time(process)).collect();
    std::thread::sleep(span);
    let used = processes
        .iter()
        .zip(before)
        .map(|(&process, before)| cpu_time(process).saturating_sub(before));
    100.0 * used.max().unwrap().div_duration_f64(span)
}
