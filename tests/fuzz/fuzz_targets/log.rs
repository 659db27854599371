//! Whatever reads as a log survives being written and read again.
#![no_main]

use wuzi_protocol::log::file;

const STORED: &[u8] = include_bytes!("../../../core/protocol/tests/fixtures/v1.wuzi");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No fuzzer would guess a signature, so the first bytes choose how much of a real log leads.
    let Some((kept, rest)) = bytes.split_first_chunk() else { return };
    let kept = usize::from(u16::from_le_bytes(*kept)) % (STORED.len() + 1);
    if let Ok(log) = file::read(&[&STORED[..kept], rest].concat()) {
        let again = file::read(&file::write(&log)).unwrap();
        assert_eq!((again.digest(), again.outcome()), (log.digest(), log.outcome()));
    }
});
