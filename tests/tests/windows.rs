use std::fs;

use wuzi_tests::{Host, Lab, Process, Screen, poll};

/// The top row of the list: its avatar and its button.
const FIRST_AVATAR: (u64, u64) = (230, 218);
const FIRST_CHALLENGE: (u64, u64) = (915, 218);
const ACCEPT: (u64, u64) = (978, 654);

fn certified_log(host: &Host) -> serde_json::Value {
    poll("a certified log", || {
        let mut files =
            fs::read_dir(host.folder.join("games")).ok()?.flatten().map(|entry| entry.path());
        let report =
            Process::verify(files.find(|path| path.extension().is_some_and(|e| e == "wuzi"))?);
        (report["certified"] == true).then_some(report)
    })
}

#[test]
#[ignore = "needs root and Xvfb"]
fn two_windows_find_each_other_and_play_a_game_by_mouse() {
    let mut lab = Lab::default();
    let (ada, bo) = (lab.host("ada"), lab.host("bo"));
    let (left, right) = (Screen::default(), Screen::default());
    let _windows = [left.launch(&ada), right.launch(&bo)];

    left.wait_for((10, 300), Screen::SIDEBAR);
    poll("bo to be listed", || (left.pixel(FIRST_AVATAR)[1] < 0x80).then_some(()));
    left.click(FIRST_CHALLENGE);
    right.wait_for(ACCEPT, Screen::ACCENT);
    right.click(ACCEPT);
    Screen::play([&left, &right], "h8 a1 i9 o1 j10 a15 k11 o15 l12");

    let report = certified_log(&ada);
    assert_eq!(report, certified_log(&bo));
    assert_eq!((&report["winner"], &report["reason"]), (&"black".into(), &"five".into()));
    assert_eq!((&report["black"]["name"], &report["moves"]), (&"ada".into(), &9.into()));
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
