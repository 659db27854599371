//! The sheet from each entrant's side.

use crate::{Leg, Points, Round, Sheet};

/// One entrant's rounds, oldest first, less those that they missed.
#[derive(Clone, Default)]
pub struct Card {
    pub lines: Vec<Line>,
}

/// What one round brought an entrant.
#[derive(Clone, Copy)]
pub struct Line {
    pub round: usize,
    /// Nobody for a bye.
    pub opponent: Option<usize>,
    pub is_first_seat: bool,
    pub attendance: Attendance,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attendance {
    /// No leg has a result yet.
    Pending,
    /// At least one leg was played.
    Played,
    /// A bye, or every leg won by forfeit.
    Unopposed,
    /// No leg was played, and the entrant forfeited one.
    Absent,
}

impl Line {
    pub fn points(&self) -> Points {
        Points::from_halves(2 * self.wins + self.draws)
    }

    pub fn games(&self) -> u32 {
        self.wins + self.draws + self.losses
    }
}

impl Card {
    pub fn points(&self) -> Points {
        self.lines.iter().map(Line::points).sum()
    }

    pub fn line_in(&self, round: usize) -> Option<&Line> {
        self.lines.iter().find(|line| line.round == round)
    }

    pub fn against(&self, opponent: usize) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(move |line| line.opponent == Some(opponent))
    }

    pub fn has_had_bye(&self) -> bool {
        self.lines.iter().any(|line| line.opponent.is_none())
    }
}

/// Every entrant's card.
pub fn cards(sheet: &Sheet) -> Vec<Card> {
    let mut cards = vec![Card::default(); sheet.is_active.len()];
    for (index, round) in sheet.rounds.iter().enumerate() {
        for encounter in &round.encounters {
            if encounter.players.iter().any(|&player| player >= cards.len()) {
                continue;
            }
            let legs = encounter.first_legs(sheet.progress(encounter).legs);
            for side in 0..2 {
                let [entrant, opponent] = encounter.seats(side);
                let line = line_of(entrant, index, legs.clone());
                let line = Line { opponent: Some(opponent), is_first_seat: side == 0, ..line };
                cards[entrant].lines.push(line);
            }
        }
        // A league's byes are all known on its first day, which is too early to score them.
        let scored =
            if sheet.format.is_league() && !has_begun(round) { 0 } else { sheet.regular_legs() };
        for &entrant in &round.byes {
            let legs = std::iter::repeat_n(Leg::Forfeited { winner: Some(entrant) }, scored);
            if let Some(card) = cards.get_mut(entrant) {
                card.lines.push(line_of(entrant, index, legs));
            }
        }
    }
    cards
}

fn has_begun(round: &Round) -> bool {
    round.encounters.iter().flat_map(|encounter| &encounter.legs).any(|&leg| leg != Leg::Pending)
}

fn line_of(entrant: usize, round: usize, legs: impl Iterator<Item = Leg> + Clone) -> Line {
    let ended = legs.filter(|&leg| leg != Leg::Pending);
    let count =
        |points| ended.clone().filter(|leg| leg.points_of(entrant) == points).count() as u32;
    let [wins, draws, losses] = [Points::ONE, Points::HALF, Points::ZERO].map(count);
    let attendance = if ended.clone().any(|leg| matches!(leg, Leg::Played { .. })) {
        Attendance::Played
    } else if losses > 0 {
        Attendance::Absent
    } else if wins > 0 {
        Attendance::Unopposed
    } else {
        Attendance::Pending
    };
    Line { round, opponent: None, is_first_seat: false, attendance, wins, draws, losses }
}
