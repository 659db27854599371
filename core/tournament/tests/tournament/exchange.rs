//! How copies reach each other, and what a peer cannot make one do.

use std::time::Duration;

use wuzi_protocol::{Feed, Nonce, Time};
use wuzi_tournament::{
    Alarm, Conduct, Direction, Dossier, Format, LegState, Refused, Source, Stage,
    message::{Batch, Message, Stance},
    signed::{Record, Step},
};

use crate::{
    cheats::{news, offer, status},
    machine::{Habit, Machine},
    script::{FIRST_LEG, charter, identity, plan, posting},
    world::World,
};

const SWISS: Format = Format::Swiss { rounds: 1 };

fn quick() -> Conduct {
    Conduct { break_time: Duration::ZERO, ..Conduct::default() }
}

fn source(world: &mut World, index: usize) -> Option<Source> {
    let LegState::Over { by, .. } = world.try_view(index)?.leg(FIRST_LEG)?.state else {
        return None;
    };
    Some(by)
}

/// Only the players of the first board are ready.
fn start_first_board(world: &mut World) -> [usize; 2] {
    let two = world.view(0).leg(FIRST_LEG).unwrap().seats.map(|entrant| entrant + 1);
    two.into_iter().for_each(|index| world.say_ready(index));
    two
}

#[test]
fn a_result_is_on_every_screen_at_once_and_comes_from_three_peers_at_most() {
    let mut world = World::in_first_round(12, SWISS, 1, quick());
    let [first, second] = start_first_board(&mut world);
    world.overheard.clear();
    world.until(20, |world| source(world, first).or(source(world, second)).is_some());
    world.run_ms(250);
    assert!((0..=12).all(|index| source(&mut world, index) == Some(Source::Log)));
    world.run(20);
    for (from, _, frame) in &world.overheard {
        let mut messages = Message::all_in(frame);
        let has_records = messages.any(|(it, _)| matches!(it, Message::Records { .. }));
        assert!(!has_records || [0, first, second].contains(from));
    }
}

#[test]
fn an_old_tournament_is_told_of_only_to_an_entrant_who_missed_its_end() {
    let mut world = World::in_first_round(2, SWISS, 1, quick());
    world.crash(2);
    world.direct(0, Direction::Close).unwrap();
    world.run(1);
    world.crash(0);
    world.run(11 * 60);
    world.machines[0] = Machine::new(identity(50), "stranger", 0);
    world.overheard.clear();
    world.launch(0);
    world.run(60);
    assert!(world.views(0).is_empty() && world.overheard.iter().all(|(_, _, it)| it.len() < 16));
    world.launch(2);
    world.until(3, |world| world.view(2).stage == Stage::Closed);
}

#[test]
fn a_game_that_was_finished_before_a_crash_is_handed_in_after_it() {
    let mut world = World::in_first_round(2, SWISS, 1, quick());
    world.crash(0);
    let before = [1, 2].map(|index| world.machines[index].disk.events.clone());
    [1, 2].into_iter().for_each(|index| world.say_ready(index));
    world.run(20);
    world.crash(2);
    world.machines[1].disk.events = before[0].clone();
    assert_eq!(world.machines[1].disk.archived.len(), 1);
    [1, 0].into_iter().for_each(|index| world.launch(index));
    world.until(10, |world| source(world, 0) == Some(Source::Log));
}

#[test]
fn a_player_whose_backup_is_older_than_the_game_takes_it_up_and_does_not_begin_it_anew() {
    let mut world = World::in_first_round(2, SWISS, 1, quick());
    let backups = [1, 2].map(|index| world.machines[index].disk.clone());
    let [first, second] = start_first_board(&mut world);
    world.machines[second].habit = Habit::Idle;
    world.run(3);
    world.machines[first].disk = backups[first - 1].clone();
    world.launch(first);
    world.set_habits(Habit::Prompt);
    world.until(20, |world| source(world, 0) == Some(Source::Log));
    let outcome = world.dossier(0).unwrap().logs()[0].outcome().unwrap();
    assert_ne!(outcome.reason, wuzi_protocol::log::Reason::Fork);
}

#[test]
fn an_arena_pairs_again_the_games_that_a_fork_dropped() {
    let conduct = Conduct { no_show: Duration::from_secs(600), ..quick() };
    let mut world = World::in_first_round(2, Format::Arena { minutes: 1 }, 1, conduct);
    let mut branch = world.dossier(0).unwrap().clone();
    world.set_habits(Habit::Prompt);
    world.until(40, |world| world.view(0).rounds.len() == 4);
    // A hand-over outranks any number of results.
    let step = Step::HandOver(0, conduct);
    let record = branch.post(&world.machines[0].identity, step, None, world.now(0).0 / 1000);
    world.inject(0, 1, news(&branch, vec![record.unwrap()]));
    world.until(120, |world| (0..3).all(|index| world.view(index).stage == Stage::Closed));
    let view = world.view(2);
    assert!(matches!(view.alarms[..], [Alarm::Forked { .. }]) && view.strays.is_empty());
    assert!(world.certified().iter().all(|(game, ..)| view.leg_of(*game).is_some()));
}

#[test]
fn the_invisible_and_the_blocked_see_and_are_told_nothing() {
    let mut world = World::new(4, Habit::Idle, 2);
    world.machines[1].is_invisible = true;
    let [director, shunned] = [0, 3].map(|index| world.machines[index].key);
    world.machines[2].blocked.insert(director);
    world.machines[0].blocked.insert(shunned);
    (0..4).for_each(|index| world.launch(index));
    world.create(SWISS, 1, quick(), true);
    world.run(30);
    assert!((1..4).all(|index| world.views(index).is_empty()));
    assert!(world.overheard.iter().all(|&(from, to, _)| from == 0 && to != 3));
    let wanted = (plan(SWISS, 1), quick(), true);
    let created = world.step(1, |app, now| app.feed.create(wanted, Nonce([1; 32]), now));
    assert_eq!(created, Some(Err(Refused::OutsideHall)));

    world.machines[1].is_invisible = false;
    let now = world.now(1);
    world.machines[1].observe(now);
    world.until(1, |world| world.try_view(1).is_some());
}

#[test]
fn one_peer_can_list_only_a_few_tournaments_and_they_go_when_it_stops() {
    let mut world = World::new(2, Habit::Idle, 3);
    (0..2).for_each(|index| world.launch(index));
    world.run(1);
    let charters = (0..100).map(|seed| charter(&identity(9), plan(SWISS, 1), seed));
    let dossiers: Vec<_> = charters.map(|charter| Dossier::new(charter).unwrap()).collect();
    let bulletins = dossiers.iter().map(|it| offer(it, Stance::default())).collect();
    world.inject(1, 0, status(bulletins, world.now(1)));
    world.run(1);
    for dossier in &dossiers {
        let (event, records) = (dossier.id(), dossier.records().collect());
        world.inject(1, 0, Message::Records { event, batch: Batch::Rest, records }.to_frame());
    }
    world.run(1);
    assert_eq!(world.views(0).len(), 8);
    assert!(world.machines[0].disk.events.is_empty());
    world.crash(1);
    world.until(200, |world| world.views(0).is_empty());
}

#[test]
fn a_peer_who_sends_forgeries_goes_unheard_for_a_while() {
    let mut world = World::in_first_round(2, SWISS, 1, quick());
    let (dossier, peer) = (world.dossier(0).unwrap().clone(), world.machines[2].key);
    let pause = |by: usize| {
        let posting = posting(&dossier, &world.machines[by].identity, Step::Pause(true));
        news(&dossier, vec![Record::Posting(posting, None)])
    };
    let (forged, real) = (pause(2), pause(0));
    let hear = |world: &mut World, frame: &[u8]| {
        world.step(1, |app, now: Time| app.feed.receive(peer, frame, now));
        world.view(1).is_paused
    };
    assert!(!hear(&mut world, &[forged.repeat(4), real.clone()].concat()));
    world.run(2);
    assert!(hear(&mut world, &real));
}

#[test]
fn a_restored_player_does_not_sign_a_game_that_the_room_knows_to_be_over() {
    let mut world = World::in_first_round(4, SWISS, 1, quick());
    let backups: Vec<_> = world.machines.iter().map(|machine| machine.disk.clone()).collect();
    let two = start_first_board(&mut world);
    world.until(20, |world| source(world, 0) == Some(Source::Log));
    world.split(&two);
    for index in two {
        (world.machines[index].disk, world.machines[index].habit) =
            (backups[index].clone(), Habit::Bot);
        world.launch(index);
    }
    world.run(2);
    world.split(&[]);
    world.until(3, |world| two.into_iter().all(|index| source(world, index) == Some(Source::Log)));
    assert!(two.into_iter().all(|index| world.machines[index].disk.games.is_empty()));
}

#[test]
fn strangers_get_no_game_of_a_private_tournament_or_of_a_league_far_from_home() {
    let league = Format::RoundRobin { cycles: 1, is_league: true };
    for (format, private) in [(SWISS, true), (league, false)] {
        let mut world = World::new(3, Habit::Bot, 4);
        world.machines[2].habit = Habit::Idle;
        world.machines[0].habit = Habit::Prompt;
        (0..2).for_each(|index| world.launch(index));
        let mut wanted = plan(format, 1);
        wanted.terms.private = private;
        let wanted = (wanted, Conduct { starts_at: Some(2), ..quick() }, true);
        let created = world.step(0, |app, now| app.feed.create(wanted, Nonce([1; 32]), now));
        world.event = created.unwrap().unwrap();
        world.until(30, |world| world.view(0).stage == Stage::Closed);
        world.split(if private { &[] } else { &[0] });
        world.run(20);
        world.launch(2);
        world.run(1);
        let ask = Message::Ask { event: world.event, holds: Vec::new(), games: Vec::new() };
        world.inject(2, 1, ask.to_frame());
        world.run(10);
        assert!(world.overheard.iter().all(|(_, to, frame)| *to != 2 || frame.len() < 16));
        world.split(&[]);
        world.run(3);
        assert_eq!(world.try_view(2).is_none(), private);
    }
}
