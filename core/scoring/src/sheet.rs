//! All that pairings and standings depend on, and the questions that it answers.

use crate::pairing::{self, arena, knockout};
use crate::{
    Encounter, Format, Leg, Next, Pace, Progress, Proposal, Slot, Standing, Unpairable, standings,
};

/// A tournament's entrants and results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    /// How it is paired.
    pub format: Format,
    /// The games to an encounter: one or two.
    pub legs: u8,
    /// Decides whatever is drawn by lot.
    pub seed: u64,
    /// For each entrant, whether they are to be paired.
    pub is_active: Vec<bool>,
    /// The rounds paired so far.
    pub rounds: Vec<Round>,
}

/// One round. Whoever is in neither list missed it, and scores nothing for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Round {
    /// By board.
    pub encounters: Vec<Encounter>,
    /// Who has no opponent, and scores as if they had won every leg.
    pub byes: Vec<usize>,
}

impl Round {
    pub(crate) fn entrants(&self) -> impl Iterator<Item = usize> {
        let paired = self.encounters.iter().flat_map(|encounter| encounter.players);
        paired.chain(self.byes.iter().copied())
    }
}

impl Sheet {
    /// A sheet with no entrants.
    pub fn new(format: Format, legs: u8, seed: u64) -> Self {
        Self { format, legs, seed, is_active: Vec::new(), rounds: Vec::new() }
    }

    /// Adds a round with every leg pending. See [`Self::check`].
    pub fn add_round(&mut self, proposal: &Proposal) {
        let legs = vec![Leg::Pending; self.regular_legs()];
        let encounters =
            proposal.encounters.iter().map(|&players| Encounter { players, legs: legs.clone() });
        self.rounds.push(Round { encounters: encounters.collect(), byes: proposal.byes.clone() });
    }

    /// How an encounter stands, and how many legs it needs.
    pub fn progress(&self, encounter: &Encounter) -> Progress {
        match self.format {
            Format::Knockout => encounter.progress_to_a_winner(self.regular_legs()),
            _ => encounter.progress_over(self.regular_legs()),
        }
    }

    /// How fast an encounter's leg is played.
    pub fn pace(&self, leg: usize) -> Pace {
        match leg / self.regular_legs() {
            0 => Pace::Regular,
            1 => Pace::Playoff,
            _ => Pace::Decider,
        }
    }

    /// Whether every encounter is over.
    pub fn is_settled(&self) -> bool {
        self.unfinished().next().is_none()
    }

    /// Whether somebody who entered now would be paired.
    pub fn admits_late(&self) -> bool {
        pairing::admits_late(self)
    }

    /// How many rounds there will be as things stand. An arena has no set number.
    pub fn rounds_planned(&self) -> Option<usize> {
        pairing::rounds_planned(self)
    }

    /// What comes next. An arena is never finished by its sheet, but by the clock.
    pub fn next(&self) -> Next {
        pairing::next(self)
    }

    /// Pairs those of an arena's entrants who are there to play. Given only the players that it
    /// paired, it pairs them in the same way, so a copy can check it without knowing who was there.
    pub fn pair_free(&self, free: &[usize]) -> Option<Proposal> {
        arena::pair(self, free)
    }

    /// Whether this is the computed next round, as opposed to one paired by hand.
    pub fn is_computed(&self, proposal: &Proposal) -> bool {
        pairing::is_computed(self, proposal)
    }

    /// Whether this may be the next round at all. By hand, a Swiss may repeat an encounter, give a
    /// second bye or leave somebody out.
    pub fn check(&self, proposal: &Proposal) -> Result<(), Unpairable> {
        pairing::check(self, proposal)
    }

    /// Every entrant, best first.
    pub fn standings(&self) -> Vec<Standing> {
        standings::of(self)
    }

    /// A knockout's rounds up to the final, each from top to bottom. Other formats have none.
    pub fn bracket(&self) -> Vec<Vec<Slot>> {
        if self.format == Format::Knockout { knockout::bracket(self) } else { Vec::new() }
    }

    pub(crate) fn regular_legs(&self) -> usize {
        self.legs.max(1).into()
    }

    pub(crate) fn has_active(&self, entrant: usize) -> bool {
        self.is_active.get(entrant) == Some(&true)
    }

    pub(crate) fn active(&self) -> Vec<usize> {
        (0..self.is_active.len()).filter(|&entrant| self.is_active[entrant]).collect()
    }

    pub(crate) fn unfinished(&self) -> impl Iterator<Item = &Encounter> {
        let encounters = self.rounds.iter().flat_map(|round| &round.encounters);
        encounters.filter(|encounter| !self.progress(encounter).is_over)
    }
}
