//! Who met whom: cross tables, the bracket, and each round's boards.

use std::cmp::Ordering;

use maud::{Markup, html};

use super::{Words, name};
use crate::{
    EncounterView, Format, LegState, LegView, Points, RoundView, Slot, Source, TournamentView,
};

/// A Swiss cross table: a column for each round.
pub(super) fn by_round(view: &TournamentView, words: Words) -> Markup {
    let cell = |round: &RoundView, entrant| {
        html! {
            @if let Some(encounter) = round.encounters.iter().find(|it| it.players.contains(&entrant)) {
                (score_of(encounter, entrant))
                " " span.muted { (name(words, encounter.players[1 - side_of(encounter, entrant)])) }
            } @else if round.byes.contains(&entrant) {
                span.won { (view.plan.legs) } " " i.muted { (words.pick("bye", "轮空")) }
            }
        }
    };
    let headings = html! { @for round in 0..view.rounds.len() { th { (words.round(round)) } } };
    cross_table(view, words, headings, |entrant| {
        html! { @for round in &view.rounds { td.outing { (cell(round, entrant)) } } }
    })
}

/// A round robin's cross table: a column for each opponent, in the order of the rows.
pub(super) fn by_opponent(view: &TournamentView, words: Words) -> Markup {
    let mut between = vec![vec![Vec::new(); view.entrants.len()]; view.entrants.len()];
    for encounter in view.rounds.iter().flat_map(|round| &round.encounters) {
        let [one, other] = encounter.players;
        between[one][other].push(encounter);
        between[other][one].push(encounter);
    }
    let byes = |entrant| view.rounds.iter().filter(|round| round.byes.contains(&entrant)).count();
    let has_byes = view.rounds.iter().any(|round| !round.byes.is_empty());
    let headings = html! {
        @for row in &view.standings { th.centre title=(words.name(row.entrant)) { (row.rank) } }
        @if has_byes { th.centre { (words.pick("Byes", "轮空")) } }
    };
    cross_table(view, words, headings, |entrant| {
        html! {
            @for column in &view.standings {
                td.centre.self[column.entrant == entrant] {
                    @for encounter in &between[entrant][column.entrant] { (score_of(encounter, entrant)) " " }
                }
            }
            @if has_byes { td.centre.muted { (byes(entrant)) } }
        }
    })
}

fn cross_table(
    view: &TournamentView,
    words: Words,
    headings: Markup,
    cells: impl Fn(usize) -> Markup,
) -> Markup {
    html! {
        h2 { (words.pick("Cross table", "对阵表")) }
        div.card { table.grid {
            thead { tr {
                th { "#" } th { (words.pick("Player", "选手")) } (headings)
                th.number { (words.pick("Points", "积分")) }
            } }
            tbody { @for row in &view.standings { tr {
                td.rank { (row.rank) } td.name { (name(words, row.entrant)) } (cells(row.entrant))
                td.number { b { (row.points) } }
            } } }
        } }
    }
}

fn side_of(encounter: &EncounterView, entrant: usize) -> usize {
    usize::from(encounter.players[1] == entrant)
}

fn score_of(encounter: &EncounterView, entrant: usize) -> Markup {
    let side = side_of(encounter, entrant);
    let class = match Points::cmp(&encounter.score[side], &encounter.score[1 - side]) {
        Ordering::Greater => "won",
        Ordering::Less => "lost",
        Ordering::Equal => "drawn",
    };
    html! { @if encounter.is_over { span class=(class) { (encounter.score[side]) } } @else { "·" } }
}

pub(super) fn bracket(view: &TournamentView, words: Words) -> Markup {
    let bracket = view.sheet.bracket();
    let heading = |round: usize| match bracket.len() - round {
        1 => words.pick("Final", "决赛").into(),
        2 => words.pick("Semi-finals", "半决赛").into(),
        _ => words.round(round),
    };
    html! {
        @if !view.rounds.is_empty() {
            h2 { (words.pick("Bracket", "对阵图")) }
            div.bracket { @for (round, slots) in bracket.iter().enumerate() { div {
                h3 { (heading(round)) }
                ol { @for slot in slots { li { (bracket_slot(slot, view.rounds.get(round), words)) } } }
            } } }
        }
    }
}

fn bracket_slot(slot: &Slot, round: Option<&RoundView>, words: Words) -> Markup {
    let encounter = round.zip(slot.board).and_then(|(round, board)| round.encounters.get(board));
    html! {
        div.card { @for player in slot.players {
            @match player {
                Some(player) => p.won[slot.winner == Some(player)] {
                    (name(words, player))
                    @if let Some(encounter) = encounter.filter(|it| it.is_over) {
                        span { (encounter.score[side_of(encounter, player)]) }
                    }
                },
                None => p.muted { @if slot.winner.is_some() { i { (words.pick("bye", "轮空")) } } },
            }
        } }
    }
}

pub(super) fn boards(view: &TournamentView, words: Words) -> Markup {
    let games = |round: &RoundView| {
        html! {
            @for leg in round.encounters.iter().flat_map(|encounter| &encounter.legs) { (game(leg, words)) }
            @for &entrant in &round.byes {
                tr { td.right { (name(words, entrant)) } td.centre.muted { i { (words.pick("bye", "轮空")) } } td {} }
            }
        }
    };
    let table = |rows: Markup| {
        html! {
            table.boards {
                thead { tr { th.right { (words.pick("Black", "黑方")) } th.centre {} th { (words.pick("White", "白方")) } } }
                tbody { (rows) }
            }
        }
    };
    html! {
        h2 { (words.pick("Games", "对局")) }
        @if matches!(view.plan.format, Format::Arena { .. }) {
            div.card { (table(html! { @for round in &view.rounds { (games(round)) } })) }
        } @else {
            div.cards { @for (index, round) in view.rounds.iter().enumerate() { div.card {
                h3 {
                    (words.round(index))
                    @if round.is_by_hand { " " span.tag { (words.pick("paired by hand", "手动编排")) } }
                }
                (table(games(round)))
            } } }
        }
    }
}

fn game(leg: &LegView, words: Words) -> Markup {
    let (black, ending) = match leg.state {
        LegState::Over { winner, by, black } => (black, Some((winner, by))),
        _ => (leg.seats[0], None),
    };
    let white = leg.seats[usize::from(leg.seats[0] == black)];
    let winner = ending.and_then(|(winner, _)| winner);
    let score = match ending {
        None => "·",
        Some((None, Source::Forfeit)) => "0–0",
        Some((None, _)) => "½–½",
        Some(_) if winner == Some(black) => "1–0",
        Some(_) => "0–1",
    };
    html! {
        tr {
            td.right.won[winner == Some(black)] { (name(words, black)) }
            td.centre {
                (score)
                @if leg.is_playoff { small { (words.pick("playoff", "加赛")) } }
                @if let Some(source) = ending.and_then(|(_, by)| words.source(by)) { small { (source) } }
            }
            td.won[winner == Some(white)] { (name(words, white)) }
        }
    }
}
