//! Pairing whoever is free in an arena.

use std::cmp::Reverse;

use super::Proposal;
use super::lots::{draw, lot};
use super::matching::Graph;
use super::seats::{Clash, SeatHistory, seat};
use crate::Sheet;
use crate::card::{Card, cards};

// Meeting somebody new matters more than a few points between them.
const PER_EARLIER_MEETING: u32 = 2000;
const SEVERE_CLASH: u32 = 1000;
const PER_HALF_POINT: u32 = 100;

pub fn pair(sheet: &Sheet, free: &[usize]) -> Option<Proposal> {
    let playing: Vec<usize> = sheet.unfinished().flat_map(|encounter| encounter.players).collect();
    let mut free: Vec<usize> = sheet
        .active()
        .into_iter()
        .filter(|it| free.contains(it) && !playing.contains(it))
        .collect();
    let cards = cards(sheet);
    let seed = lot(sheet.seed, &[sheet.rounds.len()]);
    free = draw(seed, free);
    free.sort_by_key(|&entrant| Reverse(cards[entrant].points()));
    // Two who have just met wait for another opponent, unless none is on the way.
    let may_repeat = playing.is_empty() && free.len() == 2;
    let pair_all = |players: &[usize]| pair_all(sheet, &cards, players, seed, may_repeat);
    if free.len().is_multiple_of(2) {
        return pair_all(&free);
    }
    // The odd one out is whoever was paired last.
    let mut resting = free.clone();
    resting.sort_by_key(|&entrant| {
        let lines = &cards[entrant].lines;
        Reverse((lines.last().map(|line| line.round), lines.len()))
    });
    resting.into_iter().find_map(|odd| {
        pair_all(&free.iter().copied().filter(|&entrant| entrant != odd).collect::<Vec<_>>())
    })
}

fn pair_all(
    sheet: &Sheet,
    cards: &[Card],
    players: &[usize],
    seed: u64,
    may_repeat: bool,
) -> Option<Proposal> {
    let last_opponent = |entrant: usize| cards[entrant].lines.last().and_then(|line| line.opponent);
    let histories: Vec<SeatHistory> =
        players.iter().map(|&entrant| SeatHistory::of(&cards[entrant])).collect();
    let graph = Graph::new(players.len(), |higher, lower| {
        let (one, other) = (players[higher], players[lower]);
        if !may_repeat && last_opponent(one) == Some(other) && last_opponent(other) == Some(one) {
            return None;
        }
        let gap = cards[one].points().halves().abs_diff(cards[other].points().halves());
        let has_clash = sheet.regular_legs() == 1
            && histories[higher].clash_with(histories[lower]) == Clash::Severe;
        let meetings = cards[one].against(other).count() as u32;
        Some(
            meetings * PER_EARLIER_MEETING
                + gap * PER_HALF_POINT
                + u32::from(has_clash) * SEVERE_CLASH,
        )
    });
    let seated = |pair: [usize; 2]| seat(pair.map(|place| players[place]), cards, lot(seed, &pair));
    let encounters: Vec<[usize; 2]> = graph.cheapest()?.into_iter().map(seated).collect();
    (!encounters.is_empty()).then_some(Proposal { encounters, byes: Vec::new() })
}
