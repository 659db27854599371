//! Which games count, and the table that they make.

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use wuzi_ladder::{Declaration, Invalid, Ledger, Note, Own, Score, Spell, Taken};
use wuzi_protocol::{
    Nonce, Terms,
    log::{Claim, Log, StatementKind},
};
use wuzi_rules::Seat;

use crate::{
    play::{DAY, Game, START, TODAY, busy_ladder, ladder_of, person, table, win},
    world::seconds,
};

fn declare(ledger: &Ledger, who: usize, serial: u64, from: u64, until: Option<u64>) -> Note {
    let (own, spells) = (person(who), vec![Spell { from, until }]);
    let declaration =
        Declaration { key: own.key(), serial, name: own.name.clone(), is_bot: false, spells };
    Note::Declaration(own.identity.sign(ledger.id(), declaration))
}

#[test]
fn the_order_of_notes_and_games_makes_no_difference() {
    let empty = ladder_of(1);
    let notes = (1..6).flat_map(|who| {
        // The last two share a serial, as after a restored backup.
        [
            (1, TODAY + 2 * DAY, None),
            (2, TODAY, None),
            (3, TODAY + DAY, None),
            (3, TODAY, Some(TODAY)),
        ]
        .map(|(serial, from, until)| declare(&empty, who, serial, from, until))
    });
    let games =
        (0..90).map(|game| win(game % 6, (game + 1 + game / 18) % 6, TODAY + game as u64 * 9_000));
    let (mut notes, mut games) = (Vec::from_iter(notes), Vec::from_iter(games));
    let tables = (0..6).map(|seed| {
        let (mut ledger, rng) = (empty.clone(), &mut StdRng::seed_from_u64(seed));
        notes.shuffle(rng);
        // A game that comes before its players' notes is declined, and is offered again.
        for some in notes.chunks(7) {
            some.iter().for_each(|note| _ = ledger.add_note(note.clone()).unwrap());
            games.shuffle(rng);
            games.iter().for_each(|log| _ = ledger.add_log(log).unwrap());
        }
        table(&ledger)
    });
    let tables: Vec<_> = tables.collect();
    assert_eq!(tables[0].games, 90);
    assert!(tables.iter().all(|table| *table == tables[0]));
}

#[test]
fn only_a_certified_public_result_between_people_counts() {
    let mut ledger = ladder_of(2);
    let five = Game::between(0, 1, TODAY).play("h9 a2 h10 a3 h11 a4 h12");
    let private = Terms { private: true, ..Terms::default() };
    let with_bot = [person(0), Own { is_bot: true, ..person(1) }];
    let refused = [
        five.log.clone(),
        Game::between(0, 1, TODAY).state(Seat::Second, StatementKind::Claim(Claim::Absent)).log,
        Game::new([0, 1].map(person), TODAY, private).resign(Seat::First).log,
        Game::new(with_bot.clone(), TODAY, Terms::default()).resign(Seat::First).log,
    ];
    assert!(refused.iter().all(|log| ledger.add_log(log) == Err(Invalid::Impossible)));
    assert_eq!(ledger.add_log(&win(0, 2, TODAY)), Ok(Taken::Declined));
    let sealed = five.state(Seat::Second, StatementKind::Seal).log;
    assert_eq!([(); 2].map(|()| ledger.add_log(&sealed)), [Ok(Taken::New), Ok(Taken::Held)]);

    let mut open = person(0).found("Bots".parse().unwrap(), true, Nonce([0; 32]), START);
    with_bot.iter().for_each(|own| own.join(&mut open, START).unwrap());
    assert_eq!(open.add_log(&refused[3]), Ok(Taken::New));
}

#[test]
fn two_certified_logs_of_one_game_end_as_the_log_that_holds_both() {
    let start = Game::between(0, 1, TODAY);
    let five =
        start.clone().play("h9 a2 h10 a3 h11 a4 h12").state(Seat::Second, StatementKind::Seal);
    let resigned = five.clone().resign(Seat::First);
    let both = resigned.clone().resign(Seat::Second);
    let mut forked = both.log.clone();
    forked.insert(start.play("h9 b2").log.items().last().unwrap()).unwrap();
    let growing = [five.log, resigned.log, both.log, forked];
    let result = |logs: [&Log; 2]| {
        let mut ledger = ladder_of(2);
        logs.into_iter().for_each(|log| _ = ledger.add_log(log).unwrap());
        Vec::from_iter(table(&ledger).recent.iter().map(|game| game.winner))
    };
    for (at, fuller) in growing.iter().enumerate() {
        let winner = fuller.outcome().unwrap().winner.map(|seat| person(seat as usize).key());
        for part in &growing[..at] {
            assert_eq!([result([part, fuller]), result([fuller, part])], [[winner], [winner]]);
        }
    }
}

#[test]
fn a_backdated_leaving_or_a_later_joining_erases_nothing() {
    let mut ledger = busy_ladder(3, 9);
    let before = table(&ledger);
    ledger.add_note(declare(&ledger, 1, u64::MAX - 1, TODAY - 2, Some(TODAY - 1))).unwrap();
    let others = before.rows.iter().filter(|row| row.key != person(1).key()).cloned();
    assert_eq!(table(&ledger).rows, others.collect::<Vec<_>>());
    ledger.add_note(declare(&ledger, 1, u64::MAX, TODAY + 9 * DAY, None)).unwrap();
    assert_eq!(table(&ledger), before);
}

#[test]
fn a_player_is_ranked_once_they_have_met_three_others() {
    let mut ledger = ladder_of(6);
    let games = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (4, 0), (4, 0), (4, 1)];
    for (game, (winner, loser)) in games.into_iter().enumerate() {
        ledger.add_log(&win(winner, loser, TODAY + game as u64)).unwrap();
    }
    let draw =
        Game::between(0, 1, TODAY + 9).play("pass pass").state(Seat::First, StatementKind::Seal);
    ledger.add_log(&draw.log).unwrap();
    let view = table(&ledger);
    let order = view.rows.iter().map(|row| (row.name.as_str(), row.rank)).take(4);
    assert_eq!(
        Vec::from_iter(order),
        [("p0", Some(1)), ("p1", Some(2)), ("p4", None), ("p5", None)]
    );
    let (top, idle) = (&view.rows[0], &view.rows[3]);
    assert!(view.rows[2].rating > top.rating);
    assert_eq!((top.games, top.score), (6, Score { wins: 3, draws: 1, losses: 2 }));
    assert_eq!(Vec::from_iter(top.against.iter().map(|(_, score)| score.games())), [2, 2, 1, 1]);
    assert_eq!((idle.rating, idle.history.len()), (1500, 0));
}

#[test]
fn the_history_is_the_table_as_it_stood() {
    let key = person(0).key();
    let row = |games| table(&busy_ladder(4, games)).row_of(key).unwrap().clone();
    let history = row(100).history;
    assert_eq!((history.len(), history.last()), (30, Some(&(TODAY + 99, row(100).rating))));
    assert_eq!(history[0], (TODAY, 1500));
    for (date, rating) in [history[1], history[12], history[28]] {
        assert_eq!(row((date - TODAY) as usize + 1).rating, rating);
    }
}

#[test]
fn a_game_from_the_far_future_stays_off_the_graph_and_the_top_of_the_list() {
    let (mut ledger, key) = (busy_ladder(4, 12), person(0).key());
    let false_date = win(0, 1, u64::MAX);
    ledger.add_log(&false_date).unwrap();
    let view = ledger.view(Some(key), START + seconds(60));
    assert_eq!((view.games, view.recent[12].id), (13, false_date.id()));
    assert!(view.rows.iter().flat_map(|row| &row.history).all(|(date, _)| *date <= TODAY + 11));
    assert!(view.recent.iter().all(|game| game.date <= TODAY + 11));
    assert_eq!(view.rows, table(&ledger).rows);
}
