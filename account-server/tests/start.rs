//! Having a test here also makes `cargo test` build the program, which the API suite runs.

use std::process::Command;

#[test]
fn a_server_that_cannot_start_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |arguments: &[&str]| {
        let mut server = Command::new(env!("CARGO_BIN_EXE_wuzi-server"));
        let output = server
            .args(["--listen", "127.0.0.1:0", "--data"])
            .arg(folder.path())
            .args(arguments)
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(
        refusal(&["--database", "mysql://localhost/wuzi"]).contains("postgres:// or sqlite://")
    );
    assert!(
        refusal(&["--tls-cert", "missing.pem", "--tls-key", "missing.pem"]).contains("--tls-cert")
    );
    std::fs::write(folder.path().join("server.key"), "damaged").unwrap();
    assert!(refusal(&[]).contains("restore it from a backup"));
}
