//! From the options of `event run` to a tournament's plan.

use std::time::Duration;

use anyhow::Context;
use clap::{Args, ValueEnum, value_parser};
use wuzi_client::tournament::{Conduct, Format, MAX_ENTRANTS, MAX_SWISS_ROUNDS, Plan};
use wuzi_protocol::{Terms, Title};

use crate::commands::terms;

const USUAL_MINUTES: u16 = 30;
const LONGEST_WAIT: i64 = 24 * 60 * 60;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// Each round pairs players of near scores who have not met
    Swiss,
    /// Everybody meets everybody
    RoundRobin,
    /// Whoever loses a pairing is out
    Knockout,
    /// Whoever is free is paired again, for a set time
    Arena,
    /// A standing table of ratings, from its members' own games
    Ladder,
}

#[derive(Args)]
#[group(skip)]
pub(super) struct Options {
    /// What the event is called
    #[arg(long, value_name = "T")]
    pub(super) title: Title,
    /// How it is played
    #[arg(long, value_name = "F")]
    format: Kind,
    /// Start once this many have entered; anybody is admitted [default for an arena: 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(2..=MAX_ENTRANTS as i64))]
    players: Option<u8>,
    /// The rounds of a Swiss [default: one more than a knockout would take]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_SWISS_ROUNDS)))]
    rounds: Option<u8>,
    /// How often everybody meets in a round robin [default: 1]
    #[arg(long, value_name = "1|2", value_parser = value_parser!(u8).range(1..=2))]
    cycles: Option<u8>,
    /// Open all rounds of a round robin at once, to be played in any order
    #[arg(long)]
    league: bool,
    /// How long an arena lasts [default: 30]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    minutes: Option<u16>,
    /// Two games exchange the colours [default: 2, or 1 under an opening rule]
    #[arg(long, value_name = "1|2", value_parser = value_parser!(u8).range(1..=2))]
    games_per_pairing: Option<u8>,
    /// Whoever is not ready or is away for this long forfeits the game [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..=LONGEST_WAIT))]
    no_show: Option<u32>,
    /// The wait between rounds [default: 0]
    #[arg(long = "break", value_name = "SECONDS", value_parser = value_parser!(u32).range(..=LONGEST_WAIT))]
    break_time: Option<u32>,
    #[command(flatten)]
    terms: terms::Options,
}

impl Options {
    /// Nothing for a ladder.
    pub(super) fn tournament(&self) -> anyhow::Result<Option<(Plan, Conduct)>> {
        let players = self.players.or((self.format == Kind::Arena).then_some(2)).map(usize::from);
        let to_a_winner = Format::Knockout.rounds_for(players.unwrap_or(0)).unwrap_or(0);
        let format = match self.format {
            Kind::Swiss => Format::Swiss { rounds: self.rounds.unwrap_or(to_a_winner as u8 + 1) },
            Kind::RoundRobin => {
                Format::RoundRobin { cycles: self.cycles.unwrap_or(1), is_league: self.league }
            }
            Kind::Knockout => Format::Knockout,
            Kind::Arena => Format::Arena { minutes: self.minutes.unwrap_or(USUAL_MINUTES) },
            Kind::Ladder => return Ok(None),
        };
        let seconds = |seconds: u32| Duration::from_secs(seconds.into());
        let conduct = Conduct {
            starts_at: Some(players.context("say with --players how many to wait for")?),
            admits_late: true,
            break_time: seconds(self.break_time.unwrap_or(0)),
            no_show: self.no_show.map_or(Conduct::default().no_show, seconds),
            decides_alone: true,
        };
        let grace_seconds = conduct.no_show.as_secs().clamp(10, 3600) as u16;
        let terms = self.terms.terms(Terms { grace_seconds, takebacks: false, ..Terms::default() });
        let legs = self.games_per_pairing.unwrap_or(Plan::default_legs(&terms));
        Ok(Some((Plan { title: self.title.clone(), format, terms, legs }, conduct)))
    }

    /// What the options ask for and will not get.
    pub(super) fn warnings(&self) -> Vec<String> {
        let is_tournament = self.format != Kind::Ladder;
        let options = [
            ("--players", self.players.is_some(), is_tournament),
            ("--games-per-pairing", self.games_per_pairing.is_some(), is_tournament),
            ("--no-show", self.no_show.is_some(), is_tournament),
            ("--break", self.break_time.is_some(), is_tournament),
            ("--rounds", self.rounds.is_some(), self.format == Kind::Swiss),
            ("--cycles", self.cycles.is_some(), self.format == Kind::RoundRobin),
            ("--league", self.league, self.format == Kind::RoundRobin),
            ("--minutes", self.minutes.is_some(), self.format == Kind::Arena),
        ];
        let idle = options.into_iter().filter(|&(_, is_given, applies)| is_given && !applies);
        let mut warnings: Vec<String> =
            idle.map(|(option, ..)| format!("{option} has no effect on this format")).collect();
        if let (Kind::Swiss, Some(players), Some(rounds)) = (self.format, self.players, self.rounds)
        {
            let most = Format::Swiss { rounds }.rounds_for(players.into()).unwrap_or(0);
            if most < rounds.into() {
                warnings.push(format!(
                    "{players} players are too few for {rounds} rounds: it ends after round {most}, unless more enter"
                ));
            }
        }
        warnings
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        options: Options,
    }

    fn parse(arguments: &str) -> Options {
        Line::parse_from(format!("wuzi --title Cup --format {arguments}").split(' ')).options
    }

    #[test]
    fn what_is_not_given_suits_the_field_and_the_opening() {
        let planned = |arguments| {
            let (plan, conduct) = parse(arguments).tournament().unwrap().unwrap();
            (plan.format, plan.legs, conduct.starts_at)
        };
        assert_eq!(planned("swiss --players 12"), (Format::Swiss { rounds: 5 }, 2, Some(12)));
        assert_eq!(planned("arena --opening swap2"), (Format::Arena { minutes: 30 }, 1, Some(2)));
        assert!(parse("knockout").tournament().is_err());
    }

    #[test]
    fn options_that_will_not_be_heeded_are_named() {
        assert!(parse("swiss --players 4 --rounds 3").warnings().is_empty());
        assert!(parse("swiss --players 4 --rounds 4").warnings()[0].contains("after round 3"));
        assert!(parse("knockout --players 4 --minutes 5").warnings()[0].starts_with("--minutes"));
    }
}
