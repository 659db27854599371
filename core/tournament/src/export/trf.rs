//! FIDE's Tournament Report File, in UTF-8 with columns counted in characters.
//!
//! TRF has one game to a round, so each leg is a round of its own. Its colours are the stones', though
//! in chess it is White who begins.

use std::fmt::Write;

use super::Unfit;
use crate::{Format, LegState, LegView, RoundView, Source, TournamentView};

/// One entrant's entry for one round of the file.
#[derive(Clone, Copy)]
struct Entry {
    /// Their start number, from 1. Nobody's is 0.
    opponent: usize,
    colour: char,
    result: char,
}

const ABSENT: Entry = Entry { opponent: 0, colour: '-', result: 'Z' };
const BYE: Entry = Entry { result: 'U', ..ABSENT };

pub(super) fn report(view: &TournamentView) -> Result<String, Unfit> {
    let lines = entries(view);
    let date = wuzi_pages::date(view.date).replace('-', "/");
    let (kind, code) = match view.plan.format {
        Format::Swiss { .. } => ("Individual: Swiss-System", "CUSTOM_SWISS"),
        Format::RoundRobin { .. } => ("Individual: Round-Robin", "CUSTOM_ROUNDROBIN"),
        Format::Knockout => ("Individual: Knockout", "CUSTOM_KNOCKOUT"),
        Format::Arena { .. } => ("Individual: Arena", ""),
    };
    let tie_breaks = match (view.plan.format, view.plan.legs) {
        (Format::Swiss { .. }, 1) => "PTS,BH/C1,BH,SB,WIN",
        // Each opponent is in the file twice.
        (Format::Swiss { .. }, _) => "PTS,BH/C2,BH,SB,WIN",
        (Format::RoundRobin { .. }, _) => "PTS,DE,SB,WIN",
        _ => "",
    };
    let mut file = String::new();
    for (record, value) in [
        ("012", &*view.plan.title.to_string()),
        ("042", &date),
        ("062", &view.entrants.len().to_string()),
        ("092", kind),
        ("102", view.director.name.as_str()),
        (
            "142",
            &lines
                .first()
                .filter(|it| !it.is_empty())
                .map_or(String::new(), |it| it.len().to_string()),
        ),
        ("192", code),
        ("212", tie_breaks),
    ] {
        if !value.is_empty() {
            let _ = write!(file, "{record} {value}\r\n");
        }
    }
    let mut rows: Vec<_> = view.standings.iter().collect();
    rows.sort_by_key(|row| row.entrant);
    for row in rows {
        let (number, points, rank) = (row.entrant + 1, row.points.as_f64(), row.rank);
        if points >= 100.0 {
            return Err(Unfit::ScoreTooHigh);
        }
        let name = view.entrants[row.entrant].name.as_str();
        // Sex and title before the name, and rating, federation, number and birth after it, are blank.
        let _ = write!(file, "001 {number:>4}      {name:<33.33}{:33}{points:>4.1} {rank:>4}", "");
        for Entry { opponent, colour, result } in &lines[row.entrant] {
            let opponent = if *opponent == 0 { "0000".into() } else { opponent.to_string() };
            let _ = write!(file, "  {opponent:>4} {colour} {result}");
        }
        file += "\r\n";
    }
    Ok(file)
}

/// Each entrant's entries, all of one length.
fn entries(view: &TournamentView) -> Vec<Vec<Entry>> {
    let mut lines = vec![Vec::new(); view.entrants.len()];
    let align = |lines: &mut [Vec<Entry>], entrants: &[usize]| {
        let longest = entrants.iter().map(|&entrant| lines[entrant].len()).max().unwrap_or(0);
        entrants.iter().for_each(|&entrant| lines[entrant].resize(longest, ABSENT));
    };
    let everybody: Vec<usize> = (0..lines.len()).collect();
    for round in &view.rounds {
        for encounter in &round.encounters {
            align(&mut lines, &encounter.players);
            for leg in &encounter.legs {
                leg.seats.into_iter().for_each(|entrant| lines[entrant].push(entry(leg, entrant)));
            }
        }
        if scores_byes(view, round) {
            for &entrant in &round.byes {
                lines[entrant].extend(std::iter::repeat_n(BYE, view.plan.legs.into()));
            }
        }
        // An arena's games go in the earliest round that both players have free.
        if !matches!(view.plan.format, Format::Arena { .. }) {
            align(&mut lines, &everybody);
        }
    }
    align(&mut lines, &everybody);
    lines
}

/// A league's round scores its byes only once it has begun.
fn scores_byes(view: &TournamentView, round: &RoundView) -> bool {
    let mut legs = round.encounters.iter().flat_map(|encounter| &encounter.legs);
    !matches!(view.plan.format, Format::RoundRobin { is_league: true, .. })
        || legs.any(|leg| matches!(leg.state, LegState::Over { .. }))
}

fn entry(leg: &LegView, entrant: usize) -> Entry {
    let (black, result) = match leg.state {
        LegState::Over { winner, by: Source::Forfeit, black } => {
            (black, if winner == Some(entrant) { '+' } else { '-' })
        }
        LegState::Over { winner: None, black, .. } => (black, '='),
        LegState::Over { winner, black, .. } => {
            (black, if winner == Some(entrant) { '1' } else { '0' })
        }
        _ => (leg.seats[0], ' '),
    };
    let opponent = leg.seats[usize::from(leg.seats[0] == entrant)];
    Entry { opponent: opponent + 1, colour: if black == entrant { 'b' } else { 'w' }, result }
}
