//! A Swiss round: the cheapest matching with no repeat and no second bye.

use std::cmp::Reverse;

use super::lots::{draw, lot};
use super::matching::{Graph, Pairs};
use super::seats::{Clash, SeatHistory, seat};
use super::{Proposal, completion};
use crate::Sheet;
use crate::card::{Attendance, Card, cards};

// What is to be avoided, gravest first. Each outweighs several of the next.
const SEVERE_CLASH: u32 = 5_000_000;
const BYE_AFTER_FORFEIT_WIN: u32 = 1_500_000;
const BYE_ON_ARRIVAL: u32 = 1_000_000;
const BYE_PER_HALF_POINT: u32 = 100_000;
const PER_SQUARED_HALF_POINT: u32 = 2048;
const STRONG_CLASH: u32 = 512;
const MILD_CLASH: u32 = 256;
const MOST_BY_LOT: u64 = 15;

/// Gaps of more half points than this all cost the same.
const WIDEST_GAP: u32 = 20;
/// How many matchings near the cheapest are tried when it would leave a later round impossible.
const ALTERNATIVES: usize = 6;

/// The rounds still to pair. Whoever has played counts towards the size of the field.
pub fn rounds_left(sheet: &Sheet) -> usize {
    if sheet.active().len() < 2 {
        return 0;
    }
    let has_played =
        |entrant| sheet.rounds.iter().any(|round| round.entrants().any(|it| it == entrant));
    let field = (0..sheet.is_active.len()).filter(|&it| sheet.has_active(it) || has_played(it));
    sheet.format.rounds_for(field.count()).unwrap_or(0).saturating_sub(sheet.rounds.len())
}

/// The next round, chosen so that `later` more can follow wherever that is possible.
pub fn pair(sheet: &Sheet, later: usize) -> Option<Proposal> {
    let cards = cards(sheet);
    let seed = lot(sheet.seed, &[sheet.rounds.len()]);
    let mut field = draw(seed, sheet.active());
    field.sort_by_key(|&entrant| Reverse(cards[entrant].points()));
    let graph = graph_of(sheet, &cards, &field, seed);
    let mut proposal = Proposal::default();
    let mut pairs = farsighted(&graph, later)?;
    pairs.sort_unstable();
    for [higher, lower] in pairs {
        match field.get(lower) {
            Some(&lower) => {
                let players = [field[higher], lower];
                proposal.encounters.push(seat(players, &cards, lot(seed, &[lower, higher])));
            }
            None => proposal.byes.push(field[higher]),
        }
    }
    Some(proposal)
}

/// The vertices are the places in the field, best first, and then the bye if the field is odd.
fn graph_of(sheet: &Sheet, cards: &[Card], field: &[usize], seed: u64) -> Graph {
    let halves: Vec<u32> = field.iter().map(|&entrant| cards[entrant].points().halves()).collect();
    let histories: Vec<SeatHistory> =
        field.iter().map(|&entrant| SeatHistory::of(&cards[entrant])).collect();
    let lowest = halves.last().copied().unwrap_or(0);
    Graph::new(field.len().next_multiple_of(2), |higher, lower| {
        let card = &cards[field[higher]];
        let chance = (lot(seed, &[higher, lower]) % (MOST_BY_LOT + 1)) as u32;
        let Some(&opponent) = field.get(lower) else {
            return Some(bye_cost(card, halves[higher] - lowest)? + chance);
        };
        if card.against(opponent).next().is_some() {
            return None;
        }
        let gap = (halves[higher] - halves[lower]).min(WIDEST_GAP);
        let clash = match histories[higher].clash_with(histories[lower]) {
            // Two legs give each player both seats.
            _ if sheet.regular_legs().is_multiple_of(2) => 0,
            Clash::None => 0,
            Clash::Mild => MILD_CLASH,
            Clash::Strong => STRONG_CLASH,
            Clash::Severe => SEVERE_CLASH,
        };
        Some(gap * gap * PER_SQUARED_HALF_POINT + clash + chance)
    })
}

fn bye_cost(card: &Card, halves_above_lowest: u32) -> Option<u32> {
    let has_free_points = card.lines.iter().any(|line| line.attendance == Attendance::Unopposed);
    let cost = halves_above_lowest.min(WIDEST_GAP) * BYE_PER_HALF_POINT
        + if has_free_points { BYE_AFTER_FORFEIT_WIN } else { 0 }
        + if card.lines.is_empty() { BYE_ON_ARRIVAL } else { 0 };
    (!card.has_had_bye()).then_some(cost)
}

/// The cheapest pairs found that leave as many later rounds as can be had.
fn farsighted(graph: &Graph, later: usize) -> Option<Pairs> {
    let cheapest = graph.cheapest()?;
    for later in (1..=later.min(graph.least_degree().saturating_sub(1))).rev() {
        let leaves_room = |pairs: &Pairs| completion::allows(&graph.without(pairs), later);
        if leaves_room(&cheapest) {
            break;
        }
        // Any of the rounds found may come first, since the others can follow it.
        let Some(mut candidates) = completion::find(graph, later + 1) else { continue };
        let lowest_boards = cheapest.iter().rev().take(ALTERNATIVES);
        let alternatives = lowest_boards.filter_map(|&pair| graph.without(&[pair]).cheapest());
        candidates.extend(alternatives.filter(leaves_room));
        return candidates.into_iter().min_by_key(|pairs| graph.total_cost(pairs));
    }
    Some(cheapest)
}
