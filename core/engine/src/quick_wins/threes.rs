//! Victory by continuous threes and fours (VCT).

use std::collections::HashMap;

use super::Reach;
use crate::{
    position::{Cell, CellSet, Threat, Win},
    search::Searcher,
};

const MAX_THREATS: u8 = 16;
/// The attacker tries only its most promising threats. The defender tries everything.
const ATTACKS_TRIED: usize = 8;
/// Keeps the hunt within a few megabytes.
const MAX_KNOWN: usize = 100_000;

#[derive(Clone, Copy)]
enum Known {
    Wins(Win),
    NoWinWithin(u8),
}

struct Hunt<'s, 't> {
    searcher: &'s mut Searcher<'t>,
    known: HashMap<u64, Known>,
}

impl Searcher<'_> {
    /// A forced win for the side to move, played out to the five against the longest defence.
    pub fn win_by_threats(&mut self) -> Option<Vec<Cell>> {
        let mut hunt = Hunt { searcher: self, known: HashMap::new() };
        let threats = (0..=MAX_THREATS).find(|&threats| hunt.attack(threats).is_some())?;
        hunt.play_out(threats)
    }
}

impl Hunt<'_, '_> {
    fn after<T>(&mut self, cell: Cell, then: impl FnOnce(&mut Self) -> T) -> T {
        self.searcher.play(cell);
        let result = then(self);
        self.searcher.undo();
        result
    }

    fn ranked(&mut self, cells: CellSet) -> Vec<Cell> {
        let Searcher { position, accumulator, .. } = self.searcher;
        accumulator.best_first(position, cells).into_iter().map(|(_, cell)| cell).collect()
    }

    /// A win with at most that many threats before the closing fours.
    fn attack(&mut self, threats: u8) -> Option<Win> {
        let hash = self.searcher.position.hash();
        let is_new = match self.known.get(&hash) {
            Some(Known::Wins(win)) => return Some(*win),
            Some(Known::NoWinWithin(tried)) if *tried >= threats => return None,
            known => known.is_none(),
        };
        if self.searcher.budget.is_spent() {
            return None;
        }
        let by_fours = is_new.then(|| self.searcher.win_by_fours(Reach::All)).flatten();
        let win = by_fours.or_else(|| self.threaten(threats));
        if self.known.len() < MAX_KNOWN {
            self.known.insert(hash, win.map_or(Known::NoWinWithin(threats), Known::Wins));
        }
        win
    }

    fn threaten(&mut self, threats: u8) -> Option<Win> {
        let position = &self.searcher.position;
        // Blocking a counter-four keeps the attack alive if the three still stands.
        let (moves, threats) = match position.faces_four() {
            true => (position.blocks(), threats),
            false => {
                let attacks = position.cells_from(position.turn(), Threat::Three);
                (attacks & position.candidates(), threats.checked_sub(1)?)
            }
        };
        self.ranked(moves).into_iter().take(ATTACKS_TRIED).find_map(|first| {
            let plies = self.after(first, |hunt| hunt.defend(threats))?;
            Some(Win { first, plies: plies.saturating_add(1) })
        })
    }

    /// The plies to five, if the side to move has no way out.
    fn defend(&mut self, threats: u8) -> Option<u8> {
        let position = &self.searcher.position;
        let is_pressed = position.faces_four() || position.faces_three();
        if !is_pressed || position.quick_win().is_some() {
            return None;
        }
        let shortest = if position.faces_four() { 2 } else { 4 };
        self.ranked(position.candidates()).into_iter().try_fold(shortest, |longest: u8, reply| {
            let win = self.after(reply, |hunt| hunt.attack(threats))?;
            Some(longest.max(win.plies.saturating_add(1)))
        })
    }

    fn play_out(&mut self, threats: u8) -> Option<Vec<Cell>> {
        let win = self.searcher.position.quick_win().or_else(|| self.attack(threats))?;
        let mut line = vec![win.first];
        if win.plies > 1 {
            line.extend(self.after(win.first, |hunt| {
                let reply = hunt.stubborn_reply(threats)?;
                let rest = hunt.after(reply, |hunt| hunt.play_out(threats))?;
                Some([reply].into_iter().chain(rest))
            })?);
        }
        Some(line)
    }

    /// The defence that lasts longest. Fours that only put off the end would clutter the line.
    fn stubborn_reply(&mut self, threats: u8) -> Option<Cell> {
        let position = &self.searcher.position;
        let (defences, threatened) = match position.faces_four() {
            true => (position.blocks(), Threat::Five),
            false => (position.defences(), Threat::OpenFour),
        };
        let in_vain = [position.cells(position.turn().other(), threatened), position.empty()];
        let replies = self.ranked(defences).into_iter().rev();
        let longest = replies.max_by_key(|&reply| {
            self.after(reply, |hunt| hunt.attack(threats)).map(|win| win.plies)
        });
        longest
            .or_else(|| in_vain.into_iter().find_map(|cells| self.ranked(cells).first().copied()))
    }
}
