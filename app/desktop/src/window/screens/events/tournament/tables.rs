//! Who has met whom: the cross table, and a knockout's bracket.

use std::cmp::Ordering;

use tr::tr;
use wuzi_client::tournament::{
    EncounterView, Format, LegState, Points, RoundView, Slot, Source, TournamentView,
};
use wuzi_ui::{BracketBox, BracketSide, CrossRow, CrossScore, Tone, TournamentUi};

use crate::window::{
    common::models::{rebuilt, updated},
    words::{self, when},
};

pub(super) fn show(ui: &TournamentUi, tournament: &TournamentView) {
    let bracket = tournament.sheet.bracket();
    let headings = (0..bracket.len()).map(|round| words::round(tournament, round).into());
    ui.set_bracket_headings(updated(ui.get_bracket_headings(), headings));
    let boxes = bracket.iter().enumerate().flat_map(|(round, slots)| {
        (0..).zip(slots).map(move |(place, slot)| {
            let [upper, lower] =
                slot.players.map(|player| contender(tournament, round, slot, player));
            BracketBox { round: round as i32, place, upper, lower }
        })
    });
    ui.set_bracket(updated(ui.get_bracket(), boxes));

    let rows = cross_scores(tournament);
    let columns = rows.iter().map(Vec::len).max().unwrap_or_default();
    let headings = (1..=columns).map(|column| match tournament.plan.format {
        Format::Swiss { .. } => tr!("R{}", column).into(),
        _ => slint::format!("{column}"),
    });
    ui.set_cross_headings(updated(ui.get_cross_headings(), headings));
    let rows = (1..).zip(&tournament.standings).zip(rows);
    ui.set_cross_rows(rebuilt(ui.get_cross_rows(), rows, |old, ((number, standing), scores)| {
        CrossRow {
            rank: slint::format!("{number}"),
            name: tournament.label(standing.entrant).into(),
            points: standing.points.to_string().into(),
            scores: updated(old.scores, scores),
        }
    }));
}

fn side_of(met: &EncounterView, entrant: usize) -> usize {
    usize::from(met.players[1] == entrant)
}

fn contender(
    tournament: &TournamentView,
    round: usize,
    slot: &Slot,
    player: Option<usize>,
) -> BracketSide {
    let Some(player) = player else {
        let name = when(slot.winner.is_some(), tr!("Bye")).into();
        return BracketSide { name, ..BracketSide::default() };
    };
    let met = slot.board.and_then(|board| tournament.rounds.get(round)?.encounters.get(board));
    let met = met.filter(|met| met.is_over || met.score != [Points::ZERO; 2]);
    BracketSide {
        name: tournament.label(player).into(),
        score: met
            .map(|met| met.score[side_of(met, player)].to_string())
            .unwrap_or_default()
            .into(),
        is_winner: slot.winner == Some(player),
    }
}

/// What `entrant` made of these encounters, which are all with one opponent.
fn cross_score(entrant: usize, encounters: &[&EncounterView], against: String) -> CrossScore {
    let total = |other: usize| {
        encounters.iter().map(|met| met.score[side_of(met, entrant) ^ other]).sum::<Points>()
    };
    let mut legs = encounters.iter().flat_map(|met| &met.legs);
    let has_score = legs.clone().any(|leg| matches!(leg.state, LegState::Over { .. }));
    let is_directors_word = legs.any(|leg| {
        matches!(leg.state, LegState::Over { by, .. } if !matches!(by, Source::Log | Source::Provisional))
    });
    CrossScore {
        score: if has_score {
            total(0).to_string()
        } else {
            when(!against.is_empty(), "…".into())
        }
        .into(),
        against: against.into(),
        tone: match total(0).cmp(&total(1)) {
            _ if is_directors_word => Tone::Warning,
            Ordering::Greater => Tone::Good,
            Ordering::Less => Tone::Bad,
            Ordering::Equal => Tone::Plain,
        },
    }
}

/// A row for each standing. A column is an opponent in a round robin, a round in a Swiss, and that
/// player's next encounter in an arena.
fn cross_scores(tournament: &TournamentView) -> Vec<Vec<CrossScore>> {
    let (rounds, format) = (&tournament.rounds, tournament.plan.format);
    if rounds.is_empty() || format == Format::Knockout {
        return Vec::new();
    }
    // Ranks can be shared, so an opponent goes by the number of their row.
    let order: Vec<usize> = tournament.standings.iter().map(|standing| standing.entrant).collect();
    let row = |&entrant: &usize| {
        let in_round = |round: &'_ RoundView| {
            round.encounters.iter().position(|met| met.players.contains(&entrant))
        };
        let own: Vec<_> = rounds
            .iter()
            .map(|round| in_round(round).map(|board| &round.encounters[board]))
            .collect();
        let numbered = |met: &EncounterView| {
            let opponent = met.players[1 - side_of(met, entrant)];
            let number = order.iter().take_while(|&&other| other != opponent).count() + 1;
            cross_score(entrant, &[met], tr!("v {}", number))
        };
        let against = |&opponent: &usize| match opponent == entrant {
            true => CrossScore { score: "×".into(), ..CrossScore::default() },
            false => {
                let shared = own.iter().flatten().filter(|met| met.players.contains(&opponent));
                cross_score(entrant, &shared.copied().collect::<Vec<_>>(), String::new())
            }
        };
        let bye = |round: &RoundView| CrossScore {
            score: when(round.byes.contains(&entrant), tournament.plan.legs.to_string()).into(),
            against: when(round.byes.contains(&entrant), tr!("Bye")).into(),
            tone: Tone::Plain,
        };
        match format {
            Format::RoundRobin { .. } => order.iter().map(against).collect(),
            Format::Arena { .. } => own.iter().copied().flatten().map(numbered).collect(),
            _ => own
                .iter()
                .zip(rounds)
                .map(|(met, round)| met.map_or_else(|| bye(round), numbered))
                .collect(),
        }
    };
    order.iter().map(row).collect()
}
