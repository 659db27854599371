//! Whatever reads as a log survives being written and read again.
#![no_main]

use wuzi_protocol::log::file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(log) = file::read(bytes) {
        let again = file::read(&file::write(&log)).unwrap();
        assert_eq!((again.digest(), again.outcome()), (log.digest(), log.outcome()));
    }
});
