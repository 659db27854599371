//! Berger tables, and what remains of them after withdrawals and rounds paired by hand.

use std::collections::VecDeque;

use super::Proposal;
use super::lots::draw;
use crate::{Format, Sheet};

/// One line of the table. A side is empty if nobody has its number.
#[derive(Clone, Copy)]
struct Fixture {
    table_round: usize,
    sides: [Option<usize>; 2],
}

impl Fixture {
    fn is_between(&self, [one, other]: [usize; 2]) -> bool {
        self.sides.contains(&Some(one)) && self.sides.contains(&Some(other))
    }
}

/// The lines of the table that no round has used. It yields the rounds that remain.
pub struct Fixtures<'a> {
    sheet: &'a Sheet,
    open: VecDeque<Fixture>,
}

impl<'a> Fixtures<'a> {
    pub fn of(sheet: &'a Sheet) -> Self {
        let cycles = match sheet.format {
            Format::RoundRobin { cycles, .. } => usize::from(cycles),
            _ => 0,
        };
        let mut fixtures = Self { sheet, open: table(&numbered(sheet), cycles) };
        for round in &sheet.rounds {
            let encounters = round.encounters.iter().map(|encounter| encounter.players).collect();
            fixtures.use_up(&Proposal { encounters, byes: round.byes.clone() });
        }
        fixtures
    }

    pub fn is_open(&self, pair: [usize; 2]) -> bool {
        self.open.iter().any(|fixture| fixture.is_between(pair))
    }

    fn use_up(&mut self, round: &Proposal) {
        for &pair in &round.encounters {
            self.close_first(|fixture| fixture.is_between(pair));
        }
        // A bye stands for the game against somebody who was not there.
        for &entrant in &round.byes {
            let is_there = |side: &Option<usize>| round.entrants().any(|it| Some(it) == *side);
            self.close_first(|fixture| {
                fixture.sides.contains(&Some(entrant)) && !fixture.sides.iter().all(is_there)
            });
        }
    }

    fn close_first(&mut self, is_meant: impl Fn(&Fixture) -> bool) {
        if let Some(index) = self.open.iter().position(is_meant) {
            self.open.remove(index);
        }
    }
}

impl Iterator for Fixtures<'_> {
    type Item = Proposal;

    /// The first round of the table with a game left in it. Whoever has already had their game of
    /// that round takes their earliest other one that is possible.
    fn next(&mut self) -> Option<Proposal> {
        let active = |fixture: &Fixture| {
            fixture.sides.map(|side| side.filter(|&entrant| self.sheet.has_active(entrant)))
        };
        let first = self.open.iter().find(|fixture| !active(fixture).contains(&None))?.table_round;
        let start = self.open.partition_point(|fixture| fixture.table_round < first);
        let mut is_idle = self.sheet.is_active.clone();
        let mut round = Proposal::default();
        for fixture in self.open.range(start..).chain(self.open.range(..start)) {
            match active(fixture) {
                [Some(one), Some(other)] if is_idle[one] && is_idle[other] => {
                    round.encounters.push([one, other]);
                    (is_idle[one], is_idle[other]) = (false, false);
                }
                [Some(alone), None] | [None, Some(alone)] if is_idle[alone] => {
                    round.byes.push(alone);
                    is_idle[alone] = false;
                }
                _ => {}
            }
        }
        self.use_up(&round);
        Some(round)
    }
}

/// Who has each number of the table. The first round gives them out, so that it may be paired by
/// hand. The last number of an odd field is vacant until a late entrant takes it.
pub fn numbered(sheet: &Sheet) -> Vec<Option<usize>> {
    let Some(first) = sheet.rounds.first() else {
        let mut numbers: Vec<_> = draw(sheet.seed, sheet.active()).into_iter().map(Some).collect();
        numbers.resize(numbers.len().next_multiple_of(2), None);
        return numbers;
    };
    let is_late = |&entrant: &usize| first.entrants().all(|it| it != entrant);
    let late = || {
        let paired = sheet.rounds.iter().flat_map(|round| round.entrants());
        paired.chain(sheet.active()).find(is_late)
    };
    let bye = first.byes.first().map(|&entrant| [Some(entrant), late()]);
    let boards = first.encounters.iter().map(|encounter| encounter.players.map(Some));
    let boards: Vec<[Option<usize>; 2]> = bye.into_iter().chain(boards).collect();
    boards.iter().map(|board| board[0]).chain(boards.iter().rev().map(|board| board[1])).collect()
}

fn table(numbered: &[Option<usize>], cycles: usize) -> VecDeque<Fixture> {
    let rounds = numbered.len().saturating_sub(1);
    let mut table = VecDeque::new();
    for table_round in 0..cycles * rounds {
        let (cycle, mut round) = (table_round / rounds, table_round % rounds);
        // With these two exchanged, nobody has one seat three times running across the cycles.
        if cycles > 1 && cycle == 0 && rounds > 2 && round + 2 >= rounds {
            round = 2 * rounds - 3 - round;
        }
        for numbers in berger_round(numbered.len(), round) {
            let mut sides = numbers.map(|number| numbered[number]);
            sides.rotate_left(cycle % 2);
            table.push_back(Fixture { table_round, sides });
        }
    }
    table
}

/// The last number stays put, and the others go half way round it each round.
fn berger_round(size: usize, round: usize) -> impl Iterator<Item = [usize; 2]> {
    let last = size - 1;
    let pivot = round * size / 2 % last;
    let top = if round.is_multiple_of(2) { [pivot, last] } else { [last, pivot] };
    let others =
        (1..size / 2).map(move |step| [(pivot + step) % last, (pivot + last - step) % last]);
    std::iter::once(top).chain(others)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn six_players_get_the_published_table() {
        let written = |round| {
            let boards =
                berger_round(6, round).map(|[one, other]| format!("{}-{}", one + 1, other + 1));
            boards.collect::<Vec<_>>().join(" ")
        };
        assert_eq!(
            [0, 1, 2, 3, 4].map(written),
            ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"]
        );
    }
}
