use std::{fs, path::PathBuf};

use wuzi_rules::Seat;
use wuzi_tests::{Host, Lab, Process, Screen, poll};

fn log_file(host: &Host) -> PathBuf {
    poll("a log", || {
        let files = fs::read_dir(host.folder.join("games")).ok()?.flatten();
        files.map(|entry| entry.path()).find(|path| path.extension().is_some_and(|e| e == "wuzi"))
    })
}

fn certified_log(host: &Host) -> serde_json::Value {
    let report = || Process::verify(log_file(host));
    poll("a certified log", || Some(report()).filter(|report| report["certified"] == true))
}

#[test]
#[ignore = "needs root and Xvfb"]
fn two_windows_find_each_other_and_play_a_game_by_mouse() {
    let mut lab = Lab::default();
    let (ada, bo) = (lab.host("ada"), lab.host("bo"));
    let (left, right) = (Screen::default(), Screen::default());
    let _windows = [left.launch(&ada), right.launch(&bo)];

    left.click("Challenge bo");
    right.click("Accept ada");
    let log = poll("the header", || wuzi_client::read_log(&log_file(&bo)).ok());
    let black = log.header().players[Seat::First].name.as_str();
    let screens = if black == "ada" { [&left, &right] } else { [&right, &left] };
    Screen::play(screens, "h8 a1 i9 o1 j10 a15 k11 o15 l12");
    screens[0].see("You win");

    let report = certified_log(&ada);
    assert_eq!(report, certified_log(&bo));
    assert_eq!((&report["winner"], &report["reason"]), (&"black".into(), &"five".into()));
    assert_eq!((&report["black"]["name"], &report["moves"]), (&black.into(), &9.into()));
}

#[test]
#[ignore = "needs root and Xvfb"]
fn the_projector_follows_a_tournament_to_the_podium() {
    let mut lab = Lab::default();
    let [ada, bo, wall] = ["ada", "bo", "wall"].map(|name| lab.host(name));
    let [left, right, projector] = [(); 3].map(|()| Screen::default());
    let _windows = [left.launch(&ada), right.launch(&bo), projector.launch(&wall)];
    ["Events", "New tournament"].into_iter().for_each(|control| projector.click(control));
    projector.fill("Title", "Cup");
    for control in ["Knockout", "One game", "I play too", "Create"] {
        projector.click(control);
    }
    [&left, &right].into_iter().for_each(|screen| screen.click("Join Cup"));
    projector.see("ada, entered");
    projector.see("bo, entered");
    projector.click("Start");
    // With no window manager, it covers the first window.
    projector.click("Projector");
    [&left, &right].into_iter().for_each(|screen| screen.click("I'm ready"));

    let log = poll("the header", || wuzi_client::read_log(&log_file(&bo)).ok());
    let black = log.header().players[Seat::First].name.as_str();
    let screens = if black == "ada" { [&left, &right] } else { [&right, &left] };
    Screen::play(screens, "h8 a1 i9 o1 j10 a15 k11 o15 l12");
    // Only the projector has the countdown's name as a text of its own.
    projector.see("Final standings in");
    [&left, &right, &projector]
        .into_iter()
        .for_each(|screen| screen.see(&format!("Place 1: {black}")));
}

#[test]
#[ignore = "needs root"]
fn a_missing_desktop_library_is_named_with_its_package() {
    let mut lab = Lab::default();
    let host = lab.host("ada");
    // `ip netns exec` gives the command mounts of its own, so the library is hidden from it alone.
    let hide = "mount --bind /dev/null $(realpath /usr/lib/*/libxkbcommon-x11.so.0) && exec \"$@\"";
    let mut command = host.command("sh");
    command
        .args(["-c", hide, "sh"])
        .arg(wuzi_tests::program("wuzi"))
        .arg("--profile")
        .arg(&host.folder);
    let output = command.env("DISPLAY", ":0").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("apt install libxkbcommon-x11-0"), "{message}");
    assert_eq!(output.status.code(), Some(1));
}
