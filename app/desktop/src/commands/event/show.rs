//! `wuzi event show`.

use std::fmt;

use clap::Args;
use serde::Serialize;
use wuzi_client::{
    ladder::{LadderView, Score},
    now,
    tournament::{
        Format, Stage, TournamentView,
        export::{Language, Words},
    },
};
use wuzi_protocol::{EventId, PlayerKey};

use super::{
    copy::{Contents, Which},
    rows::{GameRow, Standings},
};
use crate::{cli::PlayerArgs, commands::output::Output};

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    output: Output,
}

pub(super) fn run(player: &PlayerArgs, options: &Options) -> anyhow::Result<()> {
    Ok(match options.which.read(player)? {
        Contents::Tournament(dossier) => {
            options.output.print(&TournamentReport::of(&dossier.view()))
        }
        Contents::Ladder(ledger) => {
            options.output.print(&LadderReport::of(&ledger.view(None, now())))
        }
    }?)
}

#[derive(Serialize)]
struct Signer<'a> {
    name: &'a str,
    key: PlayerKey,
}

#[derive(Serialize)]
struct TournamentReport<'a> {
    id: EventId,
    title: String,
    format: &'static str,
    stage: &'static str,
    director: Signer<'a>,
    rounds: usize,
    standings: Standings<'a>,
    games: Vec<GameRow<'a>>,
    byes: Vec<Bye<'a>>,
    decisions: Vec<String>,
    alarms: Vec<String>,
}

#[derive(Serialize)]
struct Bye<'a> {
    round: usize,
    name: &'a str,
}

impl<'a> TournamentReport<'a> {
    fn of(view: &'a TournamentView) -> Self {
        let words = Words::new(view, Language::English);
        let legs = view.rounds.iter().flat_map(|round| &round.encounters).flat_map(|it| &it.legs);
        let byes = (1..).zip(&view.rounds).flat_map(|(round, paired)| {
            paired.byes.iter().map(move |&it| Bye { round, name: view.entrants[it].name.as_str() })
        });
        Self {
            id: view.id,
            title: view.plan.title.to_string(),
            format: match view.plan.format {
                Format::Swiss { .. } => "swiss",
                Format::RoundRobin { .. } => "round-robin",
                Format::Knockout => "knockout",
                Format::Arena { .. } => "arena",
            },
            stage: match view.stage {
                Stage::Entering => "entering",
                Stage::Playing | Stage::Between => "playing",
                Stage::Closed => "closed",
                Stage::Cancelled => "cancelled",
            },
            director: Signer { name: view.director.name.as_str(), key: view.director.key },
            rounds: view.rounds.len(),
            standings: Standings(view),
            games: legs.filter_map(|leg| GameRow::of(view, leg)).collect(),
            byes: byes.collect(),
            decisions: view.decisions.iter().map(|decision| words.decision(decision)).collect(),
            alarms: words.alarms(),
        }
    }
}

impl fmt::Display for TournamentReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = Words::new(self.standings.0, Language::English);
        writeln!(f, "{}: every signature and move is valid", self.title)?;
        words.facts().iter().try_for_each(|fact| writeln!(f, "  {fact}"))?;
        writeln!(f, "  Director's key {}", self.director.key)?;
        words.cautions().iter().try_for_each(|caution| writeln!(f, "{caution}"))?;
        write!(f, "\n{}", self.standings)?;
        paragraph(f, &self.games)?;
        paragraph(f, &self.byes)?;
        paragraph(f, &self.decisions)
    }
}

impl fmt::Display for Bye<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "round {}: {} has a bye", self.round, self.name)
    }
}

fn paragraph(f: &mut fmt::Formatter<'_>, lines: &[impl fmt::Display]) -> fmt::Result {
    if !lines.is_empty() {
        writeln!(f)?;
    }
    lines.iter().try_for_each(|line| write!(f, "\n{line}"))
}

#[derive(Serialize)]
struct LadderReport<'a> {
    id: EventId,
    title: String,
    format: &'static str,
    founder: Signer<'a>,
    standings: Vec<LadderRow>,
}

#[derive(Serialize)]
struct LadderRow {
    rank: usize,
    name: String,
    rating: i32,
    games: u32,
    provisional: bool,
    points: f64,
    wins: u32,
    draws: u32,
    losses: u32,
    key: PlayerKey,
}

impl<'a> LadderReport<'a> {
    fn of(view: &'a LadderView) -> Self {
        let rows = (1..).zip(&view.rows).map(|(place, row)| {
            let Score { wins, draws, losses } = row.score;
            LadderRow {
                rank: row.rank.unwrap_or(place),
                name: view.label(row.key),
                rating: row.rating,
                games: row.games,
                provisional: row.is_provisional,
                points: f64::from(wins) + f64::from(draws) / 2.0,
                wins,
                draws,
                losses,
                key: row.key,
            }
        });
        Self {
            id: view.id,
            title: view.title.to_string(),
            format: "ladder",
            founder: Signer { name: view.founder.1.as_str(), key: view.founder.0 },
            standings: rows.collect(),
        }
    }
}

impl fmt::Display for LadderReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: every signature and move is valid", self.title)?;
        writeln!(f, "  A ladder founded by {} (key {})", self.founder.name, self.founder.key)?;
        write!(f, "\nRank  Rating  Games  Name")?;
        self.standings.iter().try_for_each(|row| {
            let LadderRow { rank, rating, games, name, .. } = row;
            let remark = if row.provisional { " (provisional)" } else { "" };
            write!(f, "\n{rank:>4}  {rating:>6}  {games:>5}  {name}{remark}")
        })
    }
}
