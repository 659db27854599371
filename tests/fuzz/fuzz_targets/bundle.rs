//! An exported profile is refused or taken, whatever its files are called and hold.
#![no_main]

use sha2::{Digest, Sha256};
use wuzi_client::Bundle;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    // No fuzzer would guess a key or the checksum. The first byte counts the files, these included.
    let Some((count, files)) = body.split_first() else { return };
    let (key, settings) = (b"\x03key\x40", b"\x0dsettings.json\x18{\"version\":1,\"name\":\"a\"}");
    let head = [&b"WUZI-PROFILE\x01\x00"[..], &[*count], key, &[b'1'; 64], settings].concat();
    let mut bytes = [&head, files].concat();
    bytes.extend(Sha256::digest(&bytes));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let _ = Bundle::read(file.path());
});
