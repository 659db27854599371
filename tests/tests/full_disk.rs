//! A small file system in a mount namespace of its own, filled to the last byte.

use std::{fs, process::Command};

use wuzi_tests::{Lab, Server, Storage, poll, program};

const SMALL_DISK: &str = r#"mount -t tmpfs -o size=4m small "$0"; cd "$0""#;

#[test]
#[ignore = "needs root"]
fn a_file_that_cannot_be_replaced_stays_whole() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!(
        r#"{SMALL_DISK}; yes h8i9j10 | head -9000 > big.txt; echo old > old.sgf
        cat /dev/zero > filler || ! "$1" convert big.txt old.sgf; ls; cat old.sgf"#
    );
    let output = Command::new("unshare")
        .args(["-m", "sh", "-ec", &script])
        .arg(folder.path())
        .arg(program("wuzi"))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "big.txt\nfiller\nold.sgf\nold\n");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot save old.sgf"), "{output:?}");
}

#[test]
#[ignore = "needs root"]
fn a_server_says_that_its_disk_is_full_until_it_is_not() {
    let (mut lab, storage) = (Lab::default(), Storage::sqlite());
    let host = lab.host("server");
    let server = Server::start(&mut storage.command(|program| {
        let mut command = host.command("unshare");
        command
            .args(["-m", "sh", "-ec", &format!(r#"{SMALL_DISK}; exec "$@""#)])
            .arg(storage.folder())
            .arg(program);
        command
    }));
    let wait_for = |word| poll(word, || host.page("health").contains(word).then_some(()));
    wait_for("ok");
    let filler = format!("/proc/{}/root{}/filler", server.process.id(), storage.folder().display());
    assert!(fs::write(&filler, vec![1; 4 << 20]).is_err());
    wait_for("disk_full");
    fs::remove_file(filler).unwrap();
    wait_for("ok");
}
