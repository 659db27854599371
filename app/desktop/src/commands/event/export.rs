//! `wuzi event export`.

use std::{io::Write, path::PathBuf};

use anyhow::Context;
use clap::{Args, ValueEnum};
use wuzi_client::{
    ladder::{self, Ledger},
    now,
    tournament::{
        self, Dossier,
        export::{Kind, Language},
    },
};

use super::copy::{Contents, Which};
use crate::{cli::PlayerArgs, commands::output::Output};

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    which: Which,
    /// Ends in .csv, .html, .trf, .sgf or .wuzi-event; for a ladder, in .csv, .html or .wuzi-ladder
    out: PathBuf,
    /// The language of the headings
    #[arg(long, value_name = "L", default_value = "en")]
    language: Headings,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Headings {
    En,
    Zh,
}

pub(super) fn run(player: &PlayerArgs, options: &Options) -> anyhow::Result<()> {
    let extension = options.out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let language = match options.language {
        Headings::En => Language::English,
        Headings::Zh => Language::Chinese,
    };
    let bytes = match options.which.read(player)? {
        Contents::Tournament(dossier) => tournament_as(&extension, &dossier, language)?,
        Contents::Ladder(ledger) => ladder_as(&extension, &ledger, language)?,
    };
    wuzi_client::export(&options.out, &bytes)?;
    if options.output.json {
        writeln!(
            std::io::stdout(),
            "{}",
            serde_json::json!({ "file": options.out.to_string_lossy() })
        )?;
    }
    Ok(())
}

fn tournament_as(
    extension: &str,
    dossier: &Dossier,
    language: Language,
) -> anyhow::Result<Vec<u8>> {
    if extension == tournament::file::EXTENSION {
        return Ok(tournament::file::write(dossier));
    }
    let kind = Kind::of_extension(extension)
        .context("the name must end in .csv, .html, .trf, .sgf or .wuzi-event")?;
    let logs = if kind == Kind::Sgf { dossier.logs() } else { Vec::new() };
    Ok(tournament::export::write(
        kind,
        &dossier.view(),
        &logs.iter().collect::<Vec<_>>(),
        language,
    )?)
}

fn ladder_as(extension: &str, ledger: &Ledger, language: Language) -> anyhow::Result<Vec<u8>> {
    let kind = ladder::export::Kind::of_extension(extension)
        .context("for a ladder, the name must end in .csv, .html or .wuzi-ladder")?;
    Ok(ladder::export::write(kind, ledger, language, now()))
}
