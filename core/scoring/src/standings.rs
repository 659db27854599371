//! The order of the entrants, and why it is so.

use std::cmp::Reverse;

use crate::card::{Card, cards};
use crate::pairing::knockout::{self, Fate};
use crate::tie_breaks::Reckoner;
use crate::{Format, Points, Sheet, TieBreak, TieBreakScore};

/// One row of the standings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    /// Whose row it is.
    pub entrant: usize,
    /// From 1, and shared by those whom nothing separates.
    pub rank: usize,
    /// A point for each win, and a half for each draw.
    pub points: Points,
    /// Games won, with byes and forfeits.
    pub wins: u32,
    /// Games drawn.
    pub draws: u32,
    /// Games lost, with forfeits.
    pub losses: u32,
    /// In the format's order.
    pub tie_breaks: Vec<TieBreakScore>,
    /// The last tie-break that separated them from somebody, unless they still share their rank.
    pub decided_by: Option<TieBreak>,
    /// Whether they are out of a knockout.
    pub is_eliminated: bool,
}

/// Entrants whom nothing has separated so far.
type Tie = Vec<usize>;

pub(crate) fn of(sheet: &Sheet) -> Vec<Standing> {
    let cards = cards(sheet);
    let mut rows: Vec<Standing> = cards.iter().enumerate().map(unranked).collect();
    let everybody: Tie = (0..rows.len()).collect();
    let mut ties = split(everybody, |entrant| Reverse(rows[entrant].points));
    if sheet.format == Format::Knockout && !sheet.rounds.is_empty() {
        let fates = knockout::fates(sheet);
        ties = split(ties.concat(), |entrant| Reverse(fates[entrant]));
        for (row, fate) in rows.iter_mut().zip(fates) {
            row.is_eliminated = fate != Fate::In;
        }
    }
    let reckoner = Reckoner::new(sheet, &cards);
    for &kind in sheet.format.tie_breaks() {
        ties = ties.into_iter().flat_map(|tie| apply(&reckoner, kind, tie, &mut rows)).collect();
    }
    let mut ranked = Vec::with_capacity(rows.len());
    for tie in ties {
        let rank = ranked.len() + 1;
        ranked.extend(tie.iter().map(|&entrant| {
            let decided_by = rows[entrant].decided_by.filter(|_| tie.len() == 1);
            Standing { rank, decided_by, ..rows[entrant].clone() }
        }));
    }
    ranked
}

fn unranked((entrant, card): (usize, &Card)) -> Standing {
    Standing {
        entrant,
        rank: 1,
        points: card.points(),
        wins: card.lines.iter().map(|line| line.wins).sum(),
        draws: card.lines.iter().map(|line| line.draws).sum(),
        losses: card.lines.iter().map(|line| line.losses).sum(),
        tie_breaks: Vec::new(),
        decided_by: None,
        is_eliminated: false,
    }
}

/// Notes one tie-break in the rows of a tie, and returns what remains of the tie, best first.
fn apply(reckoner: &Reckoner, kind: TieBreak, tie: Tie, rows: &mut [Standing]) -> Vec<Tie> {
    for &entrant in &tie {
        rows[entrant].tie_breaks.push(reckoner.score(kind, entrant, &tie));
    }
    let value = |entrant: usize| rows[entrant].tie_breaks.last().map(|score| score.value);
    let parts = match kind {
        TieBreak::DirectEncounter => split_by_direct_encounter(reckoner, tie),
        TieBreak::FewerGames => split(tie, value),
        _ => split(tie, |entrant| Reverse(value(entrant))),
    };
    if parts.len() > 1 {
        parts.iter().flatten().for_each(|&entrant| rows[entrant].decided_by = Some(kind));
    }
    parts
}

fn split_by_direct_encounter(reckoner: &Reckoner, tie: Tie) -> Vec<Tie> {
    let value = |entrant| Reverse(reckoner.score(TieBreak::DirectEncounter, entrant, &tie).value);
    let parts = split(tie.clone(), value);
    if parts.len() == 1 {
        return parts;
    }
    parts.into_iter().flat_map(|part| split_by_direct_encounter(reckoner, part)).collect()
}

/// Groups a tie by a key, least first. Equals keep their order.
fn split<K: Ord>(tie: Tie, key: impl Fn(usize) -> K) -> Vec<Tie> {
    let mut keyed: Vec<(K, usize)> =
        tie.into_iter().map(|entrant| (key(entrant), entrant)).collect();
    keyed.sort_by(|one, other| one.0.cmp(&other.0));
    let parts = keyed.chunk_by(|one, other| one.0 == other.0);
    parts.map(|part| part.iter().map(|&(_, entrant)| entrant).collect()).collect()
}
