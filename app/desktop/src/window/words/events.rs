//! Tournaments and ladders in the player's language.

use std::time::Duration;

use tr::tr;
use wuzi_client::{
    ladder::{LadderRow, LadderView},
    now,
    tournament::{
        Alarm, Awaited, Countdown, Decided, Format, LegId, Matter, Points, Stage, TieBreak,
        TournamentView, Trouble, Verdict,
    },
};

use super::{clock, dotted, when};

pub(in crate::window) fn format(format: Format) -> String {
    match format {
        Format::Swiss { .. } => tr!("Swiss"),
        Format::RoundRobin { is_league: false, .. } => tr!("Round robin"),
        Format::RoundRobin { is_league: true, .. } => tr!("League"),
        Format::Knockout => tr!("Knockout"),
        Format::Arena { .. } => tr!("Arena"),
    }
}

pub(in crate::window) fn format_hint(format: Format) -> String {
    match format {
        Format::Swiss { .. } => tr!("Everybody plays every round, against a like score"),
        Format::RoundRobin { is_league: false, .. } => tr!("Everybody meets everybody"),
        Format::RoundRobin { is_league: true, .. } => tr!("A round robin, played in any order"),
        Format::Knockout => tr!("Losers leave, and a tie is played off faster"),
        Format::Arena { .. } => tr!("Whoever is free plays again; come and go at will"),
    }
}

/// An estimate, which is no finer than five minutes.
pub(in crate::window) fn length(estimate: Option<Duration>) -> String {
    let Some(estimate) = estimate else { return tr!("over days") };
    match (estimate.as_secs() + 150) / 300 * 5 {
        minutes @ ..90 => tr!("about {} min", minutes.max(5)),
        minutes => tr!("about {} h", ((minutes + 15) / 30) as f64 / 2.0),
    }
}

pub(in crate::window) fn player_count(players: usize) -> String {
    tr!("{n} player" | "{n} players" % players)
}

pub(in crate::window) fn points(points: Points) -> String {
    let is_singular = points > Points::ZERO && points <= Points::ONE;
    if is_singular { tr!("{} point", points) } else { tr!("{} points", points) }
}

pub(in crate::window) fn stage(tournament: &TournamentView) -> String {
    let round = tournament.current_round();
    match (tournament.stage, tournament.plan.format, tournament.rounds_planned) {
        (Stage::Closed, ..) => tr!("Finished"),
        (Stage::Cancelled, ..) => tr!("Called off"),
        _ if tournament.is_paused => tr!("Paused"),
        (Stage::Entering, ..) => tr!("Open for entries"),
        (_, Format::RoundRobin { is_league: true, .. }, _) | (.., None) => tr!("In progress"),
        (Stage::Between, ..) => tr!("After round {}", round),
        (Stage::Playing, _, Some(rounds)) => tr!("Round {} of {}", round, rounds),
    }
}

/// `round` counts from 0.
pub(in crate::window) fn round(tournament: &TournamentView, round: usize) -> String {
    let is_knockout = tournament.plan.format == Format::Knockout;
    match tournament.rounds_planned.filter(|_| is_knockout).and_then(|all| all.checked_sub(round)) {
        Some(1) => tr!("Final"),
        Some(2) => tr!("Semi-finals"),
        Some(3) => tr!("Quarter-finals"),
        _ => tr!("Round {}", round + 1),
    }
}

/// Where a game stands in its tournament.
pub(in crate::window) fn leg(tournament: &TournamentView, leg: LegId) -> String {
    let (plan, number) = (&tournament.plan, leg.leg + 1);
    let has_rounds = !matches!(plan.format, Format::Arena { .. });
    dotted([
        when(has_rounds, round(tournament, leg.round)),
        when(has_rounds, tr!("board {}", leg.board + 1)),
        match usize::from(plan.legs) {
            legs if number > legs => tr!("play-off"),
            legs => when(legs > 1, tr!("game {} of {}", number, legs)),
        },
    ])
}

pub(in crate::window) fn encounter(tournament: &TournamentView, leg: LegId) -> String {
    let met = tournament.rounds.get(leg.round).and_then(|round| round.encounters.get(leg.board));
    met.map(|met| met.players.map(|player| tournament.label(player)).join(" – "))
        .unwrap_or_default()
}

pub(in crate::window) fn awaited(awaited: Awaited) -> String {
    match awaited {
        Awaited::NextRound => tr!("Next round in"),
        Awaited::NoShow => tr!("Time to get ready"),
        Awaited::ArenaEnd => tr!("Last pairings in"),
        Awaited::Close => tr!("Final standings in"),
    }
}

pub(in crate::window) fn countdown(countdown: Countdown) -> String {
    format!("{} {}", awaited(countdown.to), clock(countdown.until.since(now())))
}

pub(in crate::window) fn tie_break(tie_break: TieBreak) -> String {
    match tie_break {
        TieBreak::BuchholzCut1 => tr!("Buchholz cut 1"),
        TieBreak::Buchholz => tr!("Buchholz"),
        TieBreak::SonnebornBerger => tr!("Sonneborn-Berger"),
        TieBreak::Wins => tr!("Wins"),
        TieBreak::DirectEncounter => tr!("Direct encounter"),
        TieBreak::FewerGames => tr!("Fewer games"),
    }
}

/// Short enough to head a column.
pub(in crate::window) fn tie_break_heading(kind: TieBreak) -> String {
    match kind {
        TieBreak::BuchholzCut1 => tr!("Buch. cut 1"),
        TieBreak::SonnebornBerger => tr!("Berger"),
        TieBreak::DirectEncounter => tr!("Direct game"),
        TieBreak::FewerGames => tr!("Played"),
        TieBreak::Buchholz | TieBreak::Wins => tie_break(kind),
    }
}

pub(in crate::window) fn tie_break_meaning(tie_break: TieBreak) -> String {
    match tie_break {
        TieBreak::BuchholzCut1 => {
            tr!("The points of all opponents, less the weakest one or a missed round.")
        }
        TieBreak::Buchholz => {
            tr!("The points of all opponents: the higher, the harder the tournament was.")
        }
        TieBreak::SonnebornBerger => {
            tr!("Each opponent's points, times the points scored against them.")
        }
        TieBreak::Wins => tr!("The games won, with byes and forfeits."),
        TieBreak::DirectEncounter => tr!("The points scored against those on the same score."),
        TieBreak::FewerGames => tr!("The same points from fewer games rank higher."),
    }
}

pub(in crate::window) fn verdict_on_leg(tournament: &TournamentView, verdict: Verdict) -> String {
    let name = |entrant| tournament.label(entrant);
    match verdict {
        Verdict::Forfeit { winner: Some(winner) } => tr!("{} wins by forfeit", name(winner)),
        Verdict::Forfeit { winner: None } => tr!("Both lose by forfeit"),
        Verdict::Correct { winner: Some(winner) } => tr!("Count it as won by {}", name(winner)),
        Verdict::Correct { winner: None } => tr!("Count it as drawn"),
        Verdict::RealBoard { winner: Some(winner) } => tr!("{} won on a real board", name(winner)),
        Verdict::RealBoard { winner: None } => tr!("Drawn on a real board"),
        Verdict::Replay => tr!("Play it again"),
    }
}

pub(in crate::window) fn decided(tournament: &TournamentView, decided: &Decided) -> String {
    match *decided {
        Decided::AdmittedLate(entrant) => tr!("{} was admitted late", tournament.label(entrant)),
        Decided::Withdrew(entrant) => tr!("{} was withdrawn", tournament.label(entrant)),
        Decided::Paused => tr!("The tournament was paused"),
        Decided::Resumed => tr!("The tournament was resumed"),
        Decided::PairedByHand(round) => tr!("Round {} was paired by hand", round + 1),
        Decided::Verdict(id, verdict) => dotted([
            verdict_on_leg(tournament, verdict),
            encounter(tournament, id),
            leg(tournament, id),
        ]),
        Decided::HandedOver(ref heir) => tr!("The tournament was handed over to {}", heir.name),
        Decided::EndedEarly => tr!("The tournament was ended early"),
    }
}

/// Why a game has no result.
pub(in crate::window) fn trouble(tournament: &TournamentView, matter: &Matter) -> String {
    let name = |entrant| tournament.label(entrant);
    match matter.trouble {
        Trouble::NoShow { ref absent } => match absent[..] {
            [absent] => tr!("{} has not come to play", name(absent)),
            _ => tr!("Neither player has come to play"),
        },
        Trouble::Left(entrant) => tr!("The opponent says that {} left the game", name(entrant)),
        Trouble::OutOfTime(entrant) => {
            tr!("The opponent says that {} ran out of time", name(entrant))
        }
        Trouble::Unconfirmed { .. } => tr!("The game is over, but one player has not signed it"),
        Trouble::Disputed => tr!("The players disagree on how their game ended"),
        Trouble::NoResult => tr!("The game was given up with no result"),
    }
}

/// What has happened, and what it means.
pub(in crate::window) fn alarm(tournament: &TournamentView, alarm: &Alarm) -> (String, String) {
    match alarm {
        Alarm::Forked { by, .. } => (
            tr!("{} signed two different versions of this tournament", by),
            tr!(
                "They restored a backup, or cheated. All copies follow one version: check its decisions."
            ),
        ),
        Alarm::CatchingUp => (
            tr!("Asking the players for the latest results…"),
            tr!("Your copy may be behind theirs, so nothing is decided for a moment."),
        ),
        Alarm::LogDisagrees(id) => (
            tr!("A signed game has another result than the one that counts"),
            dotted([encounter(tournament, *id), leg(tournament, *id)]),
        ),
    }
}

pub(in crate::window) fn too_few_for_rounds(most: usize) -> String {
    tr!("So few players can play only {n} round."
        | "So few players can play only {n} rounds." % most)
}

/// Who has won a tournament that is closed.
pub(in crate::window) fn winners(tournament: &TournamentView) -> String {
    let best = tournament.standings.iter().filter(|standing| standing.rank == 1);
    match best.collect::<Vec<_>>()[..] {
        [winner] => tr!("{} wins", tournament.label(winner.entrant)),
        ref several => tr!("{} players share first place", several.len()),
    }
}

pub(in crate::window) fn ladder_size(ladder: &LadderView) -> String {
    dotted([
        tr!("{n} member" | "{n} members" % ladder.members),
        when(ladder.games > 0, tr!("{n} game" | "{n} games" % ladder.games)),
    ])
}

/// A question mark says that it is provisional.
pub(in crate::window) fn ladder_rating(row: &LadderRow) -> String {
    format!("{}{}", row.rating, if row.is_provisional { "?" } else { "" })
}
