//! Whatever any reader accepts can be refereed and drawn, and survives being written as SGF.
#![no_main]

use wuzi_records::{diagram, read, sgf};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for extension in ["", "lib", "pos"] {
        for record in read(bytes, extension, None).unwrap_or_default() {
            let position = record.final_position();
            record.rule().forbidden_points(&position.board);
            diagram(&position);
            assert_eq!(
                read(sgf(&record).as_bytes(), "", None).unwrap()[0].final_position(),
                position
            );
        }
    }
});
