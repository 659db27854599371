//! What each side can do in one position of an attack: it is settled, or these moves need a search.

use super::{
    Means,
    fours::{self, Found, Jumps},
    known::{Known, Plies},
    leads::Leads,
    walker::Walker,
    zone,
};
use crate::position::{CellSet, Threat};

/// What a first look for a win by fours may take, and a look for the defender's own.
const FOURS_NODES: u64 = 60;
const COUNTER_NODES: u64 = 10;
/// An attacker's look after this many others gives every empty point.
const LOOKS_FOR_LEADS: u8 = 2;

/// How often a position has been looked at. Each look takes four times as long as the one before.
#[derive(Clone, Copy, Default)]
pub struct Look(u8);

impl Look {
    pub fn next(self) -> Self {
        Self((self.0 + 1).min(20))
    }

    pub fn effort(self) -> u64 {
        4_u64.pow(self.0.into())
    }

    /// The first look leaves out unlikely sequences of fours.
    fn jumps(self) -> Jumps {
        if self.0 == 0 { Jumps::AtMost(0) } else { Jumps::Any }
    }
}

pub enum Options {
    /// The attacker wins in so many plies.
    Won(Plies),
    /// The attacker has no win by the means and within the plies allowed.
    Failed,
    /// A first look shows no threat.
    Unlikely,
    /// Only a longer look at the fours can tell.
    Unclear,
    Attacks {
        likely: CellSet,
        /// Whether another look might find more.
        has_more: bool,
    },
    Defences {
        replies: CellSet,
        /// How long the win takes against any other reply.
        otherwise: Plies,
    },
}

/// The attacker is to move, and must win `within` so many plies.
pub fn of_attacker(
    walker: &mut Walker,
    known: &mut Known,
    means: Means,
    look: Look,
    within: Plies,
) -> Options {
    if let Some(route) = known.route(&walker.position, means).filter(|it| it.plies <= within) {
        return Options::Won(route.plies);
    }
    // A threat, its answer, an open four, its answer and a five.
    if means == Means::Fours || within < 5 {
        return match fours::find(walker, known, within, Jumps::Any) {
            Found::Win(route) => Options::Won(route.plies),
            Found::NoneWithin(_) => Options::Failed,
            Found::NoneTried | Found::Unknown => Options::Unclear,
        };
    } else if look.0 >= LOOKS_FOR_LEADS {
        return Options::Attacks { likely: walker.position.empty(), has_more: false };
    }
    let mut leads = Leads::new(means.longest_threat().min(within - 2));
    let found = walker.within(FOURS_NODES * look.effort(), |walker| {
        fours::find_or_lead(walker, known, within, look.jumps(), &mut leads)
    });
    let (position, them) = (&walker.position, walker.position.turn().other());
    if let Found::Win(route) = found {
        return Options::Won(route.plies);
    } else if position.faces_four() {
        return Options::Attacks { likely: position.blocks(), has_more: false };
    }
    // Threes are all found at the first step, however far the fours then go.
    let mut has_more =
        !leads.is_complete || !matches!(found, Found::NoneWithin(_)) && means == Means::Threats;
    if position.faces_three() {
        leads.cells = leads.cells & position.candidates();
        let mut open_fours = position.cells(them, Threat::OpenFour).into_iter();
        has_more |= position.has_fouls(them) && open_fours.any(|cell| position.may_be_foul(cell));
    }
    Options::Attacks { likely: leads.cells, has_more }
}

/// The defender is to move.
pub fn of_defender(
    walker: &mut Walker,
    known: &mut Known,
    means: Means,
    look: Look,
    within: Plies,
) -> Options {
    let position = &walker.position;
    if position.has(position.turn(), Threat::Five) || within < 2 {
        return Options::Failed;
    } else if position.faces_four() {
        let replies = position.blocks();
        return match replies.is_empty() {
            true => Options::Won(2),
            false => Options::Defences { replies, otherwise: 2 },
        };
    }
    let longest = means.longest_threat().min(within - 1);
    let threat = walker.within(FOURS_NODES * look.effort(), |walker| {
        walker.after_pass(|it| fours::find(it, known, longest, look.jumps()))
    });
    let threat = match threat {
        Found::Win(threat) => threat,
        Found::NoneWithin(_) => return Options::Failed,
        Found::NoneTried => return Options::Unlikely,
        Found::Unknown => return Options::Unclear,
    };
    let counter = walker
        .within(COUNTER_NODES, |it| fours::find(it, known, super::ANY_LENGTH, Jumps::AtMost(0)));
    if let Found::Win(_) = counter {
        return Options::Failed;
    }
    let mut replies = walker.after_pass(|walker| zone::of_all_wins(walker, known, threat.first));
    // A line needs some reply to show, even where nothing helps.
    let position = &walker.position;
    let is_legal = |&cell: &_| position.allows(position.turn(), cell);
    if !(replies & position.empty()).into_iter().any(|cell| is_legal(&cell)) {
        let in_vain = [threat.first].into_iter().chain(position.near()).chain(position.empty());
        replies = in_vain.filter(is_legal).take(1).collect();
    }
    Options::Defences { replies, otherwise: threat.plies + 1 }
}
