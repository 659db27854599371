use std::fmt;

use chrono::{DateTime, Local};
use serde::Serialize;
use wuzi_client::{Profile, Source, StoredGame, stored_games};
use wuzi_protocol::{GameId, Name};
use wuzi_rules::{Colour, Rule};

use super::output::{Output, warn};
use crate::cli::PlayerArgs;

#[derive(Serialize)]
struct Row<'a> {
    black: &'a str,
    white: &'a str,
    moves: u32,
    winner: Option<Colour>,
    signed: bool,
    draw: bool,
    own: Option<Colour>,
    rule: Option<Rule>,
    source: &'static str,
    game: Option<GameId>,
    date: u64,
    file: String,
}

impl<'a> Row<'a> {
    fn of(game: &'a StoredGame) -> Self {
        let listed = &game.listed;
        Self {
            black: &listed.black,
            white: &listed.white,
            moves: listed.moves,
            winner: game.winner(),
            signed: listed.is_signed,
            draw: listed.result == Some(None),
            own: listed.own,
            rule: listed.rule,
            source: match game.source {
                None => "network",
                Some(Source::Local) => "local",
                Some(Source::Analysis) => "analysis",
                Some(Source::Import) => "import",
            },
            game: game.game,
            date: game.date,
            file: game.file.display().to_string(),
        }
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let date = self.date.try_into().ok().and_then(|date| DateTime::from_timestamp(date, 0));
        let day = date.unwrap_or_default().with_timezone(&Local).date_naive();
        // An imported name may hold anything.
        let name =
            |name: &str| if name.is_empty() { "?".into() } else { Name::fitted(name).to_string() };
        let result = match self.winner {
            Some(winner) => format!("{winner} wins"),
            None if self.draw => "draw".into(),
            None => "no result".into(),
        };
        let (source, moves, signed) =
            (self.source, self.moves, if self.signed { " (signed)" } else { "" });
        let (black, white) = (name(self.black), name(self.white));
        write!(
            f,
            "{day}  {source:<8}  {moves:>3} moves  {result:<10}  {black} against {white}{signed}"
        )
    }
}

pub(crate) fn run(player: &PlayerArgs, output: Output) -> anyhow::Result<()> {
    let folder = Profile::find(player.profile.as_deref());
    let (games, problems) = folder.as_deref().map(stored_games).unwrap_or_default();
    problems.iter().for_each(warn);
    match folder {
        Err(missing) => warn(missing),
        Ok(_) if games.is_empty() && !output.json => warn("this profile has no games yet"),
        Ok(_) => {}
    }
    Ok(games.iter().try_for_each(|game| output.print(&Row::of(game)))?)
}
