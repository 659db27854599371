//! Sheets for the tests, written out or played by chance.

use rand::RngExt;
use rand::rngs::StdRng;
use wuzi_scoring::{Encounter, Format, Leg, Next, Proposal, Round, Sheet};

pub fn sheet(format: Format, legs: u8, seed: u64, players: usize) -> Sheet {
    Sheet { is_active: vec![true; players], ..Sheet::new(format, legs, seed) }
}

/// Entrants are letters from `a`. A round is a list such as `a>b c=d e`: `a` won, `c` drew and `e`
/// had a bye. `+` is a win by forfeit, `-` a forfeit by both, `<` a loss and `?` pending. Two signs
/// are two legs.
pub fn written(format: Format, players: usize, rounds: &[&str]) -> Sheet {
    let mut sheet = sheet(format, 1, 0, players);
    for text in rounds {
        let mut round = Round::default();
        for word in text.split_whitespace() {
            let [one, signs @ .., other] = word.as_bytes() else {
                round.byes.push(entrant(word.as_bytes()[0]));
                continue;
            };
            let players = [entrant(*one), entrant(*other)];
            let legs = signs.iter().map(|sign| match sign {
                b'>' => Leg::Played { winner: Some(players[0]) },
                b'<' => Leg::Played { winner: Some(players[1]) },
                b'=' => Leg::Played { winner: None },
                b'+' => Leg::Forfeited { winner: Some(players[0]) },
                b'-' => Leg::Forfeited { winner: None },
                _ => Leg::Pending,
            });
            round.encounters.push(Encounter { players, legs: legs.collect() });
        }
        sheet.rounds.push(round);
    }
    sheet
}

fn entrant(letter: u8) -> usize {
    (letter - b'a').into()
}

pub fn letter(entrant: usize) -> char {
    (b'a' + entrant as u8).into()
}

/// The standings as `1a 2b 2c`.
pub fn ranking(sheet: &Sheet) -> String {
    let rows = sheet.standings().into_iter();
    rows.map(|row| format!("{}{}", row.rank, letter(row.entrant))).collect::<Vec<_>>().join(" ")
}

pub fn proposal(encounters: &[[usize; 2]], byes: &[usize]) -> Proposal {
    Proposal { encounters: encounters.to_vec(), byes: byes.to_vec() }
}

pub fn next_round(sheet: &Sheet) -> Proposal {
    match sheet.next() {
        Next::Rounds(mut rounds) => rounds.remove(0),
        other => panic!("{other:?} after {sheet:?}"),
    }
}

/// Ends every unfinished encounter, with playoffs.
pub fn finish(sheet: &mut Sheet, mut result: impl FnMut([usize; 2]) -> Leg) {
    let rules = Sheet::new(sheet.format, sheet.legs, 0);
    for encounter in sheet.rounds.iter_mut().flat_map(|round| &mut round.encounters) {
        while !rules.progress(encounter).is_over {
            encounter.legs.resize(rules.progress(encounter).legs, Leg::Pending);
            let leg = encounter.legs.iter().position(|&leg| leg == Leg::Pending).unwrap();
            encounter.legs[leg] = result(encounter.seats(leg));
        }
    }
}

/// Plays to the end, and the earlier entrant always wins.
pub fn play_out(sheet: &mut Sheet) {
    loop {
        finish(sheet, earlier_wins);
        if sheet.next() == Next::Finished {
            return;
        }
        sheet.add_round(&next_round(sheet));
    }
}

pub fn earlier_wins([one, other]: [usize; 2]) -> Leg {
    Leg::Played { winner: Some(one.min(other)) }
}

pub fn by_chance(rng: &mut StdRng, seats: [usize; 2], forfeits: f64) -> Leg {
    let winner = rng.random_bool(0.85).then(|| seats[usize::from(rng.random_bool(0.4))]);
    if rng.random_bool(forfeits) { Leg::Forfeited { winner } } else { Leg::Played { winner } }
}

pub fn meetings(sheet: &Sheet, one: usize, other: usize) -> usize {
    let encounters = sheet.rounds.iter().flat_map(|round| &round.encounters);
    encounters.filter(|it| it.players == [one, other] || it.players == [other, one]).count()
}

pub fn byes(sheet: &Sheet, entrant: usize) -> usize {
    sheet.rounds.iter().filter(|round| round.byes.contains(&entrant)).count()
}
