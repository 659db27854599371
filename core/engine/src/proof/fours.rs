//! Wins by continuous fours, of any length, searched depth first.

use super::{
    Means,
    known::{ANY_LENGTH, Known, Plies, Route},
    leads::Leads,
    walker::Walker,
};
use crate::position::{Cell, CellSet, Threat};

/// Nodes that go on looking for a shorter win, once one is found.
const TIDYING_NODES: u64 = 20;

/// How often a sequence may go on with a four that does not build on the one before. Unrelated
/// fours can be mixed in any way, and that is where nearly all the nodes of a full search go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jumps {
    AtMost(u8),
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    Win(Route),
    /// There is none in so many plies.
    NoneWithin(Plies),
    /// There is none among the sequences that were tried, but some were left out.
    NoneTried,
    /// The nodes ran out.
    Unknown,
}

/// A win by fours for the side to move, in no more than `within` plies.
pub fn find(walker: &mut Walker, known: &mut Known, within: Plies, jumps: Jumps) -> Found {
    let found = Fours { walker, known, leads: None, salt: 0 }.attack(within, jumps, 0, None);
    tidied(walker, known, found)
}

/// As [`find`], but also notes where one more stone would change the sequences that it tries.
pub fn find_or_lead(
    walker: &mut Walker,
    known: &mut Known,
    within: Plies,
    jumps: Jumps,
    leads: &mut Leads,
) -> Found {
    // Earlier refutations would hide part of the tree, so this search has keys of its own.
    known.searches += 1;
    let salt = known.searches.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let found = Fours { walker, known, leads: Some(leads), salt }.attack(within, jumps, 0, None);
    tidied(walker, known, found)
}

/// The first win found often has needless fours, each of which the defence could then disturb.
fn tidied(walker: &mut Walker, known: &mut Known, found: Found) -> Found {
    let Found::Win(mut route) = found else { return found };
    walker.within(TIDYING_NODES, |walker| {
        let mut fours = Fours { walker, known, leads: None, salt: 0 };
        while route.plies > 3
            && let Found::Win(shorter) = fours.attack(route.plies - 2, Jumps::AtMost(1), 0, None)
        {
            route = shorter;
        }
    });
    Found::Win(route)
}

struct Fours<'a> {
    walker: &'a mut Walker,
    known: &'a mut Known,
    leads: Option<&'a mut Leads>,
    salt: u64,
}

impl Fours<'_> {
    /// `played` plies of the sequence are on the board, and `last` was its latest four.
    fn attack(&mut self, within: Plies, jumps: Jumps, played: Plies, last: Option<Cell>) -> Found {
        let (position, us) = (&self.walker.position, self.walker.position.turn());
        if let Some(leads) = &mut self.leads {
            leads.note(position, played, last);
        }
        if !position.has_any_from(us, Threat::Four) {
            return Found::NoneWithin(ANY_LENGTH);
        }
        let mut fours = position.cells_from(us, Threat::Four);
        if position.faces_four() && !position.has(us, Threat::Five) {
            fours = fours & position.blocks();
            if fours.is_empty() {
                return Found::NoneWithin(ANY_LENGTH);
            }
        }
        let key = position.hash() ^ self.salt;
        match self.known.route(position, Means::Fours) {
            Some(route) if route.plies <= within => return Found::Win(route),
            _ if within < 3 => return Found::NoneWithin(within),
            _ => {}
        }
        let refuted = self.known.refuted_within(key);
        if refuted >= within {
            return Found::NoneWithin(refuted);
        }

        let tried_key = match jumps {
            Jumps::AtMost(left) => key.rotate_left(1 + u32::from(left)),
            Jumps::Any => key,
        };
        if self.known.refuted_within(tried_key) >= within {
            return Found::NoneTried;
        }

        let (mut none_within, mut is_complete) = (ANY_LENGTH, true);
        // A plain four wins at once only if Black may not block it.
        if within < 5 && !position.has_fouls(us.other()) {
            (fours, none_within) = (fours & position.cells(us, Threat::OpenFour), within);
        }
        let building = match last {
            Some(last) if !position.faces_four() => position.built_on(us, last),
            _ => fours,
        };
        let [open, strong, useful] = [Threat::OpenFour, Threat::FourThree, Threat::FourAndMore]
            .map(|threat| position.cells(us, threat));
        for group in [open, strong, useful & building, building, useful, fours] {
            let group = group & fours;
            fours = fours.without(group);
            for first in group {
                let jumps = match jumps {
                    _ if (open | strong | building).contains(first) => jumps,
                    Jumps::AtMost(0) => {
                        is_complete = false;
                        continue;
                    }
                    Jumps::AtMost(left) => Jumps::AtMost(left - 1),
                    Jumps::Any => Jumps::Any,
                };
                if !self.walker.position.allows(us, first) {
                    continue;
                } else if self.walker.is_spent() {
                    return Found::Unknown;
                }
                match self.follow(first, within, jumps, played) {
                    Found::Win(route) => {
                        self.known.add_route(&self.walker.position, Means::Fours, route);
                        return Found::Win(route);
                    }
                    Found::NoneWithin(plies) => none_within = none_within.min(plies),
                    Found::NoneTried => is_complete = false,
                    Found::Unknown => return Found::Unknown,
                }
            }
        }
        self.known.refute(if is_complete { key } else { tried_key }, none_within);
        if is_complete { Found::NoneWithin(none_within) } else { Found::NoneTried }
    }

    /// Whether this four wins against every block. Only Caro can have more than one.
    fn follow(&mut self, first: Cell, within: Plies, jumps: Jumps, played: Plies) -> Found {
        self.walker.play(first);
        let blocks: CellSet = self.walker.position.blocks();
        if let Some(leads) = &mut self.leads {
            leads.note_blocks(&self.walker.position, played, blocks);
        }
        let mut found = Found::Win(Route { first, plies: 3 });
        for block in blocks {
            self.walker.play(block);
            let rest = self.attack(within - 2, jumps, played + 2, Some(first));
            self.walker.undo();
            found = match (found, rest) {
                (Found::Win(so_far), Found::Win(rest)) => {
                    Found::Win(Route { first, plies: so_far.plies.max(rest.plies + 2) })
                }
                (_, Found::NoneWithin(plies)) => Found::NoneWithin(ANY_LENGTH.min(plies + 2)),
                (_, unsettled) => unsettled,
            };
            if !matches!(found, Found::Win(_)) {
                break;
            }
        }
        self.walker.undo();
        found
    }
}
