//! `wuzi-licences [TARGET]` prints the notice that goes into a package, and fails if a licence is
//! not allowed. The target `all` checks every system at once.

use std::io::{self, Write};

fn main() -> anyhow::Result<()> {
    let target = std::env::args().nth(1).unwrap_or("host-tuple".into());
    Ok(write!(io::stdout(), "{}", wuzi_licences::Notice::gather(&target)?)?)
}
