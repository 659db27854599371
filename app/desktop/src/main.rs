use std::process::ExitCode;

fn main() -> ExitCode {
    wuzi::run(wuzi::warn)
}
