use std::{fs, path::Path, process::Command};

fn train(folder: &Path) -> String {
    let sizes = ["--rounds=1", "--positions=300", "--nodes=20", "--pairs=2", "--threads=2"];
    let mut tuner = Command::new(env!("CARGO_BIN_EXE_wuzi-tuner"));
    let output = tuner.arg("train").arg(folder).args(sizes).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn training_goes_on_where_it_stopped_and_keeps_no_network_that_has_not_passed() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(train(folder.path()).contains("round 0:"));
    let (games, model) = (file("games-0000"), file("model"));

    let again = train(folder.path());
    assert!(again.contains("round 1:") && again.contains("the best stays"), "{again}");
    assert!(file("games-0000") == games && file("games-0001") != games && file("model") != model);
    assert!(folder.path().join("latest").exists() && !folder.path().join("best").exists());

    fs::remove_file(folder.path().join("games-0000")).unwrap();
    assert!(train(folder.path()).contains("round 2:"));
}

#[test]
fn a_file_of_another_kind_or_layout_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file) = (folder.path(), &*folder.path().join("model"));
    // The first only begins as a network does. The second is a whole one, with no weights.
    for bytes in [&[0, 15, 2][..], &[0]] {
        fs::write(file, bytes).unwrap();
        for (command, paths) in [("duel", &[file, file][..]), ("train", &[folder])] {
            let mut tuner = Command::new(env!("CARGO_BIN_EXE_wuzi-tuner"));
            let output = tuner.arg(command).args(paths).output().unwrap();
            let complaint = String::from_utf8(output.stderr).unwrap();
            assert!(complaint.contains("model is not of the kind that is needed"), "{complaint}");
        }
    }
}
