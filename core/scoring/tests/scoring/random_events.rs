//! What must hold of every tournament, tried on 10,000 of them.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wuzi_scoring::{Format, Leg, Next, Points, Sheet, most_swiss_rounds};

use crate::sheets::{by_chance, byes, finish, meetings, sheet};

struct Event {
    sheet: Sheet,
    /// Whether there were forfeits, withdrawals and late entries.
    is_troubled: bool,
    ending: Next,
}

fn field(rng: &mut StdRng) -> usize {
    let most = if rng.random_ratio(1, 25) { 64 } else { 14 };
    rng.random_range(2..=most)
}

/// Plays an event to its end, checking each round as a copy would.
fn play(seed: u64, format_for: impl Fn(&mut StdRng, usize) -> Format) -> Event {
    let mut rng = StdRng::seed_from_u64(seed);
    let players = field(&mut rng);
    let format = format_for(&mut rng, players);
    let mut sheet = sheet(format, 1 + u8::from(rng.random_ratio(1, 4)), seed, players);
    let is_troubled = rng.random_bool(0.5);
    loop {
        let Next::Rounds(rounds) = sheet.next() else {
            check_standings(&sheet);
            return Event { ending: sheet.next(), sheet, is_troubled };
        };
        for round in rounds {
            let copy = sheet.clone();
            assert_eq!(copy.check(&round), Ok(()), "seed {seed}");
            assert!(copy.is_computed(&round), "seed {seed}");
            sheet.add_round(&round);
        }
        finish(&mut sheet, |seats| by_chance(&mut rng, seats, if is_troubled { 0.1 } else { 0.0 }));
        if is_troubled && rng.random_bool(0.3) {
            let entrant = rng.random_range(0..sheet.is_active.len());
            sheet.is_active[entrant] ^= true;
        }
        if is_troubled && rng.random_bool(0.2) && sheet.admits_late() && sheet.is_active.len() < 64
        {
            sheet.is_active.push(true);
        }
    }
}

fn check_standings(sheet: &Sheet) {
    let (seed, standings) = (sheet.seed, sheet.standings());
    let mut listed: Vec<usize> = standings.iter().map(|row| row.entrant).collect();
    listed.sort_unstable();
    assert!(listed.into_iter().eq(0..sheet.is_active.len()), "seed {seed}");
    let mut given = Points::ZERO;
    for round in &sheet.rounds {
        given += Points::whole(round.byes.len() as u32 * u32::from(sheet.legs));
        let legs = round.encounters.iter().flat_map(|encounter| &encounter.legs);
        given += Points::whole(
            legs.filter(|&&leg| leg != Leg::Forfeited { winner: None }).count() as u32
        );
    }
    assert_eq!(standings.iter().map(|row| row.points).sum::<Points>(), given, "seed {seed}");
    for (place, [above, below]) in standings.array_windows().enumerate() {
        assert!(below.rank == above.rank || below.rank == place + 2, "seed {seed}");
        assert!(above.points >= below.points || sheet.format == Format::Knockout, "seed {seed}");
    }
}

/// The widest that anybody's first seats ever differed from their second, and the longest run of one.
fn unevenness(sheet: &Sheet) -> (i32, i32) {
    let mut seats = vec![(0_i32, 0_i32); sheet.is_active.len()];
    let (mut widest, mut longest) = (0, 0);
    for encounter in sheet.rounds.iter().flat_map(|round| &round.encounters) {
        for (index, _) in
            encounter.legs.iter().enumerate().filter(|it| matches!(it.1, Leg::Played { .. }))
        {
            for (entrant, step) in encounter.seats(index).into_iter().zip([1, -1]) {
                let (balance, run) = &mut seats[entrant];
                *balance += step;
                *run = if run.signum() == step { *run + step } else { step };
                (widest, longest) = (widest.max(balance.abs()), longest.max(run.abs()));
            }
        }
    }
    (widest, longest)
}

fn pairs(sheet: &Sheet) -> impl Iterator<Item = (usize, usize)> {
    (0..sheet.is_active.len()).flat_map(|one| (0..one).map(move |other| (one, other)))
}

#[test]
fn a_swiss_has_no_repeat_no_second_bye_and_even_seats() {
    for seed in 0..7000 {
        let Event { sheet, is_troubled, ending } = play(seed, |rng, players| {
            let most = most_swiss_rounds(players).min(if players > 14 { 9 } else { 20 });
            Format::Swiss { rounds: rng.random_range(1..=most as u8) }
        });
        let players = sheet.is_active.len();
        assert!(pairs(&sheet).all(|(one, other)| meetings(&sheet, one, other) <= 1), "seed {seed}");
        assert!((0..players).all(|entrant| byes(&sheet, entrant) <= 1), "seed {seed}");
        if is_troubled {
            continue;
        }
        assert_eq!(ending, Next::Finished, "seed {seed}");
        assert_eq!(Some(sheet.rounds.len()), sheet.format.rounds_for(players), "seed {seed}");
        // When nearly everybody must meet everybody, the last rounds leave no choice of opponent.
        let (widest, longest) = unevenness(&sheet);
        if sheet.rounds.len() <= players / 2 + 1 {
            assert!(widest <= 2 && longest <= 2, "seed {seed}: {widest}, {longest}");
        }
        assert!(widest <= 3, "seed {seed}: {widest}");
    }
}

#[test]
fn in_a_round_robin_everybody_meets_everybody() {
    for seed in 7000..8500 {
        let Event { sheet, is_troubled, ending } = play(seed, |rng, players| Format::RoundRobin {
            cycles: if players > 14 { 1 } else { rng.random_range(1..=2) },
            is_league: rng.random_bool(0.3),
        });
        let Format::RoundRobin { cycles, .. } = sheet.format else { unreachable!() };
        let (cycles, players) = (usize::from(cycles), sheet.is_active.len());
        assert_eq!(ending, Next::Finished, "seed {seed}");
        let allowed = if is_troubled { 0..=cycles } else { cycles..=cycles };
        let is_allowed = |(one, other)| allowed.contains(&meetings(&sheet, one, other));
        assert!(pairs(&sheet).all(is_allowed), "seed {seed}");
        if !is_troubled {
            assert_eq!(Some(sheet.rounds.len()), sheet.format.rounds_for(players), "seed {seed}");
            assert!(
                (0..players).all(|it| byes(&sheet, it) == cycles * (players % 2)),
                "seed {seed}"
            );
            let (widest, longest) = unevenness(&sheet);
            assert!(widest <= 2 && longest <= 2, "seed {seed}: {widest}, {longest}");
        }
    }
}

#[test]
fn a_knockout_leaves_one_player_and_never_pairs_a_loser() {
    for seed in 8500..10_000 {
        let Event { sheet, is_troubled, ending } = play(seed, |_, _| Format::Knockout);
        assert_eq!(ending, Next::Finished, "seed {seed}");
        let mut beaten = Vec::new();
        for encounter in sheet.rounds.iter().flat_map(|round| &round.encounters) {
            assert!(encounter.players.iter().all(|it| !beaten.contains(it)), "seed {seed}");
            let winner = sheet.progress(encounter).winner;
            beaten.extend(encounter.players.into_iter().filter(|&it| Some(it) != winner));
        }
        let left = sheet.standings().iter().filter(|row| !row.is_eliminated).count();
        assert!(left == 1 || (is_troubled && left == 0), "seed {seed}");
        assert_eq!(sheet.bracket().len(), sheet.rounds.len(), "seed {seed}");
        if !is_troubled {
            let players = sheet.is_active.len();
            assert_eq!(Some(sheet.rounds.len()), sheet.format.rounds_for(players), "seed {seed}");
            assert!(sheet.rounds[1..].iter().all(|round| round.byes.is_empty()), "seed {seed}");
        }
    }
}

/// Old files are checked against these pairings. If this fails, keep them and add a new version.
#[test]
fn the_pairings_of_version_1_never_change() {
    let league = Format::RoundRobin { cycles: 2, is_league: true };
    let formats =
        [Format::Swiss { rounds: 9 }, league, Format::Knockout, Format::Arena { minutes: 5 }];
    let fingerprints = formats.map(|format| {
        let mut fingerprint = 0_u64;
        for players in [2, 5, 6, 10, 13, 33, 64] {
            let mut sheet = sheet(format, 1, players as u64, players);
            while let (Next::Rounds(rounds), 0..12) = (sheet.next(), sheet.rounds.len()) {
                for round in rounds {
                    for &entrant in round.encounters.iter().flatten().chain(&round.byes) {
                        fingerprint = fingerprint.wrapping_mul(1_000_003) ^ entrant as u64;
                    }
                    sheet.add_round(&round);
                }
                finish(&mut sheet, |seats| Leg::Played {
                    winner: seats.get((seats[0] * 7 + seats[1] * 5) % 11 / 5).copied(),
                });
            }
        }
        fingerprint
    });
    let pinned =
        [14376325469720906651, 17754414563945611262, 18008274886319828659, 1268583857674664902];
    assert_eq!((wuzi_scoring::PAIRING_VERSION, fingerprints), (1, pinned));
}
