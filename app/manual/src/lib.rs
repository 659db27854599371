//! Gives each of Wuzi's programs two flags that describe it to a shell and to `man`.
#![warn(missing_docs)]

use std::{
    io::{self, Write},
    path::PathBuf,
};

use clap::{Arg, Parser, error::ErrorKind, value_parser};
use clap_complete::Shell;

/// Parses the command line, or acts on `--completions` or `--man-pages` and exits.
pub fn parse<T: Parser>() -> T {
    let flag = |name: &'static str| Arg::new(name).long(name).help_heading("Installing");
    let mut command = T::command().args([
        flag("completions")
            .value_name("SHELL")
            .value_parser(value_parser!(Shell))
            .help("Print a completion script for that shell"),
        flag("man-pages")
            .value_name("DIR")
            .value_parser(value_parser!(PathBuf))
            .help("Write man pages into that folder"),
    ]);
    let mut matches = command.clone().get_matches();
    let written = if let Some(shell) = matches.remove_one::<Shell>("completions") {
        // The generator panics if it cannot write, as when `head` has seen enough.
        let (name, mut script) = (command.get_name().to_owned(), Vec::new());
        clap_complete::generate(shell, &mut command, name, &mut script);
        io::stdout().write_all(&script)
    } else if let Some(folder) = matches.remove_one::<PathBuf>("man-pages") {
        std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, folder))
    } else {
        return T::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit());
    };
    match written {
        Ok(()) => std::process::exit(0),
        Err(error) => clap::Error::raw(ErrorKind::Io, format!("{error}\n")).exit(),
    }
}
