//! What the verdicts on a game add up to.

use wuzi_rules::Colour;

use super::{Grade, Reviewed};

/// A side that ends below this has lost, even if the game stopped short of five.
const LOST_CHANCE: f32 = 0.05;
const MAX_MOMENTS: usize = 3;

/// The verdicts on a game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    /// In the order played, up to the move that ended the game.
    pub moves: Vec<Reviewed>,
}

impl Review {
    /// The place in `moves` of the move after which the loser could not be saved. If the game
    /// stopped short of a proof, that is their costliest move that was never made good.
    pub fn losing_move(&self) -> Option<usize> {
        let chance = |reviewed: &Reviewed, colour| {
            if reviewed.colour == colour { reviewed.chances[1] } else { 1.0 - reviewed.chances[1] }
        };
        let last = self.moves.last()?;
        let loser = [Colour::Black, Colour::White]
            .into_iter()
            .find(|&colour| chance(last, colour) < LOST_CHANCE)?;
        let own = || self.moves.iter().enumerate().filter(|(_, it)| it.colour == loser);
        if last.scores[1].is_won() || last.scores[1].is_lost() {
            let fatal = own().rfind(|(_, reviewed)| reviewed.lets_win_in());
            return fatal.filter(|(_, reviewed)| !reviewed.is_opening).map(|(place, _)| place);
        }
        let is_for_good = |&(place, reviewed): &(usize, &Reviewed)| {
            let ceiling = reviewed.chances[0].min(0.5);
            reviewed.grade > Grade::Good
                && self.moves[place..].iter().all(|later| chance(later, loser) < ceiling)
        };
        let costliest = own().filter(is_for_good).max_by(|a, b| a.1.cost().total_cmp(&b.1.cost()));
        costliest.map(|(place, _)| place)
    }

    /// Takes the grades off that many first moves. Under an opening rule they were restricted, or
    /// meant to be even, so a stronger one is no better.
    #[doc(hidden)]
    pub fn exempt_opening(&mut self, moves: usize) {
        for ruled in self.moves.iter_mut().take(moves) {
            (ruled.is_opening, ruled.grade, ruled.slip) = (true, Grade::Good, None);
            (ruled.better, ruled.ignored, ruled.missed, ruled.allowed) = Default::default();
            (ruled.missed_proof, ruled.allowed_proof) = (None, None);
        }
    }

    /// From 0 to 1: the mean credit of that side's moves. Opening stones, blocks of a four and
    /// faultless moves in a lost game say nothing of a player, and are left out.
    #[doc(hidden)]
    pub fn accuracy(&self, colour: Colour) -> Option<f32> {
        let credit = |reviewed: &Reviewed| match reviewed.grade {
            _ if reviewed.colour != colour || reviewed.is_opening || reviewed.is_forced => None,
            Grade::Best | Grade::Good if reviewed.scores[0].is_lost() => None,
            Grade::Best | Grade::Good => Some(1.0 - 4.0 * reviewed.cost()),
            Grade::Inaccuracy => Some(0.6),
            Grade::Mistake => Some(0.3),
            Grade::Blunder => Some(0.0),
        };
        let credits: Vec<f32> = self.moves.iter().filter_map(credit).collect();
        (!credits.is_empty()).then(|| credits.iter().sum::<f32>() / credits.len() as f32)
    }

    /// The places of up to three moves that mattered most, in order of play: the losing move, then
    /// the costliest others. A win let go or let in counts for a blunder more.
    #[doc(hidden)]
    pub fn moments(&self) -> Vec<usize> {
        let losing = self.losing_move();
        let weight = |&place: &usize| match &self.moves[place] {
            _ if Some(place) == losing => f32::INFINITY,
            it if it.lets_win_go() || it.lets_win_in() => it.cost() + 0.15,
            it => it.cost(),
        };
        let mut places: Vec<usize> = (0..self.moves.len())
            .filter(|place| self.moves[*place].grade > Grade::Good && weight(place) > 0.0)
            .collect();
        places.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        places.truncate(MAX_MOMENTS);
        places.sort_unstable();
        places
    }
}
