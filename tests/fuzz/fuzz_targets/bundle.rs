//! An exported profile is refused or taken, whatever its files are called and hold.
#![no_main]

use sha2::{Digest, Sha256};
use wuzi_client::Bundle;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    // No fuzzer would guess the checksum.
    let mut bytes = [b"WUZI-PROFILE\x01\x00", body].concat();
    bytes.extend(Sha256::digest(&bytes));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let _ = Bundle::read(file.path());
});
