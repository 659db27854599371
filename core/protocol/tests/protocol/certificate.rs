//! A certificate proves just what its log does.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use wuzi_protocol::{
    Identity, Signed, Terms,
    encoding::{decode, encode},
    log::{
        Action, Certificate, Claim, Entry, Header, Invalid, Item, Outcome, Proposal, Statement,
        StatementKind,
    },
};
use wuzi_rules::{Move, Opening, Rule, Seat, Setup, Size};

use crate::{
    formats::varied_game,
    script::{BLACK_WINS, Script, place},
};

/// A certificate's fields, for a forger to change.
type Parts = (
    Header,
    [Option<Vec<u8>>; 2],
    Vec<(Action, u32)>,
    Vec<Signed<Entry>>,
    Option<Signed<Entry>>,
    [Option<Signed<Statement>>; 2],
);

fn verify(bytes: &[u8]) -> Option<Result<Outcome, Invalid>> {
    decode::<Certificate>(bytes, 1 << 16).ok().map(|certificate| certificate.verify())
}

fn forged(script: &Script, forge: impl FnOnce(&mut Parts)) -> Result<Outcome, Invalid> {
    let mut parts = decode(&encode(&Certificate::of(&script.log).unwrap()), 1 << 16).unwrap();
    forge(&mut parts);
    verify(&encode(&parts)).unwrap()
}

fn any_move(script: &Script, rng: &mut StdRng) -> Option<Action> {
    let game = &script.log.position().game;
    let stones = game.setup().size.points().map(|point| game.move_at(point));
    let moves = stones.chain(game.choices().into_iter().map(Move::Choose));
    let legal: Vec<Move> = moves.filter(|&it| game.check(it).is_ok()).collect();
    // Stripes two wide, shifted on each line, make no five: so some games fill the board.
    let is_striped = |it: &&Move| {
        let place = game.setup().size.points().position(|point| Some(point) == it.point());
        place.is_some_and(|at| {
            ((at % 9 + at / 9 * 2) % 4 < 2) == game.moves().len().is_multiple_of(2)
        })
    };
    let striped = legal.iter().find(is_striped).filter(|_| game.setup().rule == Rule::Standard);
    striped.or(legal.choose(rng)).map(|&it| Action::Move(it))
}

/// Something that either player might sign, valid or not. `unrest` is how often it is no move.
fn any_item(script: &Script, past: &[Script], unrest: f64, rng: &mut StdRng) -> Item {
    let seat = *Seat::BOTH.choose(rng).unwrap();
    let is_over = script.log.position().end.is_some();
    let (back, plies) = (past.choose(rng).unwrap_or(script), rng.random_range(1..3));
    let or_pass = |action: Option<Action>| action.unwrap_or(place("pass"));
    match rng.random_range(0..14) {
        _ if !is_over && !rng.random_bool(unrest) => script.entry(or_pass(any_move(script, rng))),
        0 => script.statement(seat, StatementKind::Resignation),
        1 => back.statement(seat, StatementKind::Resignation),
        2 => back.entry(or_pass(any_move(back, rng))),
        _ if is_over => script.statement(seat, StatementKind::Seal),
        3 => script.statement(seat, StatementKind::Claim(Claim::Absent)),
        4 => script.agreed(Proposal::Draw),
        5 => script.agreed(Proposal::Restart),
        6 | 7 => script.agreed(Proposal::Takeback { plies }),
        8 => {
            let flag = Entry { spent_ms: u32::MAX, ..script.next(Action::Flag) };
            script.sign(script.log.position().writer(), flag)
        }
        _ => script.entry(place("pass")),
    }
}

#[test]
fn a_certificate_agrees_with_its_log_however_the_game_ends() {
    let mut endings = BTreeSet::new();
    for seed in 0..300 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let opening = *[Opening::Free, Opening::Swap2, Opening::Soosyrv8].choose(rng).unwrap();
        let rule = *[Rule::Freestyle, Rule::Standard, Rule::Renju].choose(rng).unwrap();
        let setup = Setup { rule, opening, size: Size::MIN, ..Setup::default() };
        let terms = Terms { setup, clock: "5+3".parse().unwrap(), ..Terms::default() };
        let (mut script, mut past) = (Script::new(terms), Vec::new());
        let (unrest, mut since_end) = (if seed % 4 == 0 { 0.0 } else { 0.4 }, 0);
        while since_end < 5 {
            let item = any_item(&script, &past, unrest, rng);
            if rng.random_bool(0.2) {
                past.push(script.clone());
            }
            let _ = script.log.insert(&item);
            let certified = script.log.outcome().filter(|outcome| outcome.certified);
            let proven = Certificate::of(&script.log).map(|it| verify(&encode(&it)).unwrap());
            assert_eq!(proven, certified.map(Ok), "seed {seed}");
            endings.extend(certified.map(|it| format!("{:?}/{}", it.reason, it.winner.is_some())));
            since_end += u32::from(script.log.is_final());
        }
    }
    let expected = "Agreement/false Five/true Fork/true FullBoard/false Resignation/false \
        Resignation/true Restarted/false Time/true TwoPasses/false";
    assert_eq!(Vec::from_iter(endings).join(" "), expected);
}

#[test]
fn version_1_certificates_keep_their_bytes_and_no_byte_can_be_changed() {
    let stored = include_bytes!("../fixtures/v1.certificate");
    assert_eq!(encode(&Certificate::of(&varied_game().log).unwrap()), stored);
    assert_eq!(verify(stored), varied_game().log.outcome().map(Ok));
    for (at, flip) in (0..stored.len()).flat_map(|at| [(at, 0x01), (at, 0x80)]) {
        let mut changed = stored.to_vec();
        changed[at] ^= flip;
        assert!(!matches!(verify(&changed), Some(Ok(_))), "byte {at}");
    }
}

#[test]
fn a_winner_cannot_make_up_the_losers_moves_or_seal() {
    let mut script = Script::played(BLACK_WINS);
    assert_eq!(Certificate::of(&script.log), None);
    script.state(Seat::Second, StatementKind::Seal);
    assert_eq!(forged(&script, |_| {}), Ok(script.log.outcome().unwrap()));
    assert_eq!(forged(&script, |parts| parts.5 = [None, None]), Err(Invalid::Uncertified));
    assert_eq!(forged(&script, |parts| parts.2[1].0 = place("o15")), Err(Invalid::Gap));
    let own_seal = |parts: &mut Parts| {
        let seal = parts.5[1].take().unwrap().body;
        parts.5[1] = Some(script.identities[0].sign(script.log.id(), seal));
    };
    assert_eq!(forged(&script, own_seal), Err(Invalid::BadSignature));
}

#[test]
fn moves_that_only_the_opponent_signed_over_prove_nothing() {
    // Resigning before one's first move aborts a game. The other would like it to be a win.
    let mut script = Script::played("h8");
    let Item::Statement(resignation) = script.statement(Seat::Second, StatementKind::Resignation)
    else {
        unreachable!()
    };
    script.play("a1 h9");
    script.state(Seat::Second, StatementKind::Resignation);
    let unsign = |parts: &mut Parts| {
        assert_eq!((parts.2.len(), parts.3.len()), (2, 1));
        parts.5[1] = Some(resignation);
    };
    assert_eq!(forged(&script, unsign), Err(Invalid::Uncertified));
}

#[test]
fn nobody_is_made_a_winner_without_a_signature_of_their_own() {
    let mut script = Script::new(Terms { clock: "5+3".parse().unwrap(), ..Terms::default() });
    script
        .add(&script.sign(Seat::First, Entry { spent_ms: u32::MAX, ..script.next(Action::Flag) }));
    assert_eq!(forged(&script, |_| {}), Ok(script.log.outcome().unwrap()));
    assert_eq!(forged(&script, |parts| parts.1[1] = None), Err(Invalid::Uncertified));

    let mut script = Script::played("h8 a1 h9");
    script.state(Seat::Second, StatementKind::Resignation);
    let unsign = |parts: &mut Parts| {
        let last = parts.3.remove(0).body;
        parts.2.push((last.action, last.spent_ms));
    };
    assert_eq!(forged(&script, unsign), Err(Invalid::Uncertified));
}

#[test]
fn a_fork_needs_two_different_entries_by_the_loser() {
    let mut script = Script::played("h8 a1");
    let rival = script.entry(place("h10"));
    script.play("h9");
    script.add(&rival);
    let twice = |parts: &mut Parts| parts.4 = parts.3.last().cloned();
    assert_eq!(forged(&script, twice), Err(Invalid::Uncertified));
    let by = |identity: &Identity| {
        forged(&script, |parts| {
            let rival = parts.4.take().unwrap().body;
            parts.4 = Some(identity.sign(script.log.id(), rival));
        })
    };
    assert_eq!(by(&script.identities[0]), Ok(script.log.outcome().unwrap()));
    assert_eq!(by(&script.identities[1]), Err(Invalid::OutOfTurn));
}
