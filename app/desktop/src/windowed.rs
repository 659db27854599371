//! `wuzi` for a double click on Windows: no console opens, so a failure is shown in a dialog.

#![windows_subsystem = "windows"]

use std::process::ExitCode;

fn main() -> ExitCode {
    wuzi::run(|failure| {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Wuzi").set_description(failure).show();
    })
}
