use std::{io, process::ExitCode};

fn main() -> ExitCode {
    match wuzi_gomocup::serve(wuzi_manual::parse(), io::stdin(), io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("pbrain-wuzi: {error}");
            ExitCode::FAILURE
        }
    }
}
