//! A knockout's bracket, which follows from the draw and the rounds played.

use super::Proposal;
use super::lots::{draw, lot};
use super::seats::seat;
use crate::card::cards;
use crate::{Round, Sheet};

/// One box of a bracket. The winners of two neighbours meet in the next round, unless that round is
/// paired by hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    /// Upper and lower. A place is empty if nobody has reached it.
    pub players: [Option<usize>; 2],
    /// The index of its encounter in the round, unless it is a bye or still to come.
    pub board: Option<usize>,
    /// Who goes through.
    pub winner: Option<usize>,
}

/// How far an entrant came, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    NeverPaired,
    /// They lost this round, or withdrew before it.
    Out(usize),
    In,
}

/// The places of a round from top to bottom. Its length is a power of two, and at least 2.
type Lineup = Vec<Option<usize>>;

pub fn pair(sheet: &Sheet) -> Option<Proposal> {
    let cards = cards(sheet);
    let (_, lineup) = played(sheet);
    let mut proposal = Proposal::default();
    for places in narrowed(lineup, |entrant| sheet.has_active(entrant)).chunks(2) {
        match *places {
            [Some(upper), Some(lower)] => {
                let lot = lot(sheet.seed, &[upper, lower]);
                proposal.encounters.push(seat([upper, lower], &cards, lot));
            }
            _ => proposal.byes.extend(places.iter().flatten()),
        }
    }
    (!proposal.encounters.is_empty()).then_some(proposal)
}

pub fn bracket(sheet: &Sheet) -> Vec<Vec<Slot>> {
    let (mut rounds, mut lineup) = played(sheet);
    if sheet.is_settled() {
        lineup = narrowed(lineup, |entrant| sheet.has_active(entrant));
        if lineup.iter().flatten().count() < 2 {
            return rounds;
        }
    } else if rounds.last().is_some_and(|slots| slots.len() == 1) {
        return rounds;
    }
    while lineup.len() > 1 {
        let slot = |places: &[_]| Slot { players: [places[0], places[1]], ..Slot::default() };
        rounds.push(lineup.chunks(2).map(slot).collect());
        lineup = vec![None; lineup.len() / 2];
    }
    rounds
}

/// Who is still to be paired, once every encounter is over.
pub fn survivors(sheet: &Sheet) -> Vec<usize> {
    played(sheet).1.into_iter().flatten().filter(|&entrant| sheet.has_active(entrant)).collect()
}

pub fn fates(sheet: &Sheet) -> Vec<Fate> {
    let mut fates = vec![Fate::NeverPaired; sheet.is_active.len()];
    let mut set = |entrant: usize, fate| fates.get_mut(entrant).map(|place| *place = fate);
    for (index, round) in sheet.rounds.iter().enumerate() {
        let is_last = index + 1 == sheet.rounds.len();
        let is_final = is_last && round.entrants().count() == 2;
        for entrant in round.entrants() {
            let stays = is_final || (is_last && sheet.has_active(entrant));
            set(entrant, if stays { Fate::In } else { Fate::Out(index + 1) });
        }
        for encounter in &round.encounters {
            let progress = sheet.progress(encounter);
            for entrant in encounter.players {
                if progress.is_over && progress.winner != Some(entrant) {
                    set(entrant, Fate::Out(index));
                }
            }
        }
    }
    fates
}

/// The slots of the rounds paired so far, and the lineup that they lead to.
fn played(sheet: &Sheet) -> (Vec<Vec<Slot>>, Lineup) {
    let field =
        sheet.rounds.first().map_or_else(|| sheet.active(), |round| round.entrants().collect());
    let mut lineup = seeded(&draw(sheet.seed, field));
    let mut rounds = Vec::new();
    for round in &sheet.rounds {
        let slots = slots_of(sheet, round, lineup);
        lineup = slots.iter().map(|slot| slot.winner).collect();
        lineup.resize(lineup.len().max(2), None);
        rounds.push(slots);
    }
    (rounds, lineup)
}

/// Places the seeds so that the best meet last, and the byes are spread among them.
fn seeded(seeds: &[usize]) -> Lineup {
    let mut order = vec![0, 1];
    while order.len() < seeds.len() {
        let last = 2 * order.len() - 1;
        order = order.into_iter().flat_map(|seed| [seed, last - seed]).collect();
    }
    order.into_iter().map(|seed| seeds.get(seed).copied()).collect()
}

/// Keeps only those who take part, and skips any round that would have no game.
fn narrowed(lineup: Lineup, takes_part: impl Fn(usize) -> bool) -> Lineup {
    let mut lineup: Lineup =
        lineup.into_iter().map(|place| place.filter(|&it| takes_part(it))).collect();
    while lineup.len() > 2 && lineup.chunks(2).all(|places| places.contains(&None)) {
        lineup = lineup.chunks(2).map(|places| places[0].or(places[1])).collect();
    }
    lineup
}

fn slots_of(sheet: &Sheet, round: &Round, lineup: Lineup) -> Vec<Slot> {
    let lineup = narrowed(lineup, |entrant| round.entrants().any(|it| it == entrant));
    let place_of = |entrant| lineup.iter().position(|&place| place == Some(entrant));
    let games = round.encounters.iter().enumerate().map(|(board, encounter)| {
        let mut players = encounter.players;
        players.sort_by_key(|&entrant| place_of(entrant).unwrap_or(usize::MAX));
        Slot {
            players: players.map(Some),
            board: Some(board),
            winner: sheet.progress(encounter).winner,
        }
    });
    let byes = round.byes.iter().map(|&entrant| {
        let mut players = [None; 2];
        players[place_of(entrant).unwrap_or(0) % 2] = Some(entrant);
        Slot { players, board: None, winner: Some(entrant) }
    });
    let mut slots: Vec<Slot> = games.chain(byes).collect();
    let in_its_place = |places: &[Option<usize>]| match places {
        [None, None] => Some(Slot::default()),
        _ => slots.iter().find(|slot| slot.players == places).copied(),
    };
    let as_drawn: Option<Vec<Slot>> = lineup.chunks(2).map(in_its_place).collect();
    as_drawn.filter(|_| round.entrants().all(|it| place_of(it).is_some())).unwrap_or_else(|| {
        // Paired by hand, or an earlier result was corrected: keep as near to the draw as can be.
        let highest = |slot: &Slot| slot.players.iter().flatten().find_map(|&it| place_of(it));
        slots.sort_by_key(|slot| highest(slot).unwrap_or(usize::MAX));
        slots.resize(slots.len().next_power_of_two(), Slot::default());
        slots
    })
}
