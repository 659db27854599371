//! A tournament's standings and results, as every command reports them.

use std::fmt;

use serde::{Serialize, Serializer};
use wuzi_client::tournament::{
    LegState, LegView, Points, Source, Standing, TieBreak, TournamentView,
    export::{Language, Words},
};
use wuzi_protocol::{GameId, PlayerKey};
use wuzi_rules::Colour;

/// A JSON array, or a table in a terminal.
pub(super) struct Standings<'a>(pub(super) &'a TournamentView);

#[derive(Serialize)]
struct StandingRow<'a> {
    rank: usize,
    name: &'a str,
    points: f64,
    buchholz: f64,
    wins: u32,
    draws: u32,
    losses: u32,
    tie_breaks: Vec<TieBreakRow>,
    decided_by: Option<&'static str>,
    withdrawn: bool,
    key: PlayerKey,
}

#[derive(Serialize)]
struct TieBreakRow {
    name: &'static str,
    value: f64,
}

fn json_name(kind: TieBreak) -> &'static str {
    match kind {
        TieBreak::BuchholzCut1 => "buchholz_cut_1",
        TieBreak::Buchholz => "buchholz",
        TieBreak::SonnebornBerger => "sonneborn_berger",
        TieBreak::Wins => "wins",
        TieBreak::DirectEncounter => "direct_encounter",
        TieBreak::FewerGames => "fewer_games",
    }
}

impl Standings<'_> {
    /// Where it is no tie-break, it is the plain sum of the opponents' points.
    fn buchholz(&self, row: &Standing) -> Points {
        let counted = row.tie_breaks.iter().find(|score| score.kind == TieBreak::Buchholz);
        counted.map(|score| score.value).unwrap_or_else(|| {
            let encounters = self.0.rounds.iter().flat_map(|round| &round.encounters);
            let own = encounters.filter(|it| it.is_over && it.players.contains(&row.entrant));
            let opponents = own.flat_map(|it| it.players).filter(|&it| it != row.entrant);
            let row_of = |entrant| self.0.standings.iter().find(|row| row.entrant == entrant);
            opponents.filter_map(row_of).map(|row| row.points).sum()
        })
    }
}

impl Serialize for Standings<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.standings.iter().map(|row| {
            let entrant = &self.0.entrants[row.entrant];
            let tie_breaks = row.tie_breaks.iter();
            StandingRow {
                rank: row.rank,
                name: entrant.name.as_str(),
                points: row.points.as_f64(),
                buchholz: self.buchholz(row).as_f64(),
                wins: row.wins,
                draws: row.draws,
                losses: row.losses,
                tie_breaks: tie_breaks
                    .map(|it| TieBreakRow { name: json_name(it.kind), value: it.value.as_f64() })
                    .collect(),
                decided_by: row.decided_by.map(json_name),
                withdrawn: entrant.is_withdrawn,
                key: entrant.key,
            }
        }))
    }
}

/// Names come last, since a terminal's idea of their width is its own.
impl fmt::Display for Standings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = Words::new(self.0, Language::English);
        write!(f, "Rank  Points")?;
        for &kind in self.0.plan.format.tie_breaks() {
            write!(f, "  {}", words.tie_break(kind))?;
        }
        write!(f, "  Name")?;
        for row in &self.0.standings {
            write!(f, "\n{:>4}  {:>6}", row.rank, row.points)?;
            for score in &row.tie_breaks {
                write!(f, "  {:>1$}", score.value, words.tie_break(score.kind).len())?;
            }
            let entrant = &self.0.entrants[row.entrant];
            write!(
                f,
                "  {}{}",
                entrant.name,
                if entrant.is_withdrawn { " (withdrew)" } else { "" }
            )?;
        }
        Ok(())
    }
}

/// One game that has a result.
#[derive(Serialize)]
pub(super) struct GameRow<'a> {
    round: usize,
    black: &'a str,
    white: &'a str,
    winner: Option<Colour>,
    by: &'static str,
    draw: bool,
    basis: &'static str,
    board: usize,
    leg: usize,
    playoff: bool,
    game: GameId,
    #[serde(skip)]
    remark: Option<&'static str>,
}

impl<'a> GameRow<'a> {
    pub(super) fn of(view: &'a TournamentView, leg: &LegView) -> Option<Self> {
        let LegState::Over { winner, by: source, black } = leg.state else { return None };
        let white = leg.seats[usize::from(leg.seats[0] == black)];
        let (by, basis) = match source {
            Source::Log => ("log", "log"),
            Source::Provisional => ("log", "provisional"),
            Source::Forfeit => ("director", "forfeit"),
            Source::Correction => ("director", "correction"),
            Source::RealBoard => ("director", "real_board"),
        };
        Some(Self {
            round: leg.id.round + 1,
            black: view.entrants[black].name.as_str(),
            white: view.entrants[white].name.as_str(),
            winner: winner.map(|it| if it == black { Colour::Black } else { Colour::White }),
            by,
            draw: winner.is_none() && source != Source::Forfeit,
            basis,
            board: leg.id.board + 1,
            leg: leg.id.leg + 1,
            playoff: leg.is_playoff,
            game: leg.game,
            remark: Words::new(view, Language::English).source(source),
        })
    }
}

impl fmt::Display for GameRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { round, black, white, .. } = self;
        let playoff = if self.playoff { ", playoff" } else { "" };
        write!(f, "round {round}{playoff}: {black} (black) against {white} (white): ")?;
        match self.winner {
            Some(Colour::Black) => write!(f, "{black} wins")?,
            Some(Colour::White) => write!(f, "{white} wins")?,
            None if self.draw => write!(f, "draw")?,
            None => write!(f, "both lose")?,
        }
        self.remark.iter().try_for_each(|remark| write!(f, " ({remark})"))
    }
}
