//! What the director's app does by itself, and what it leaves to the director.

use std::time::Duration;

use wuzi_protocol::{
    Act, Command, Identity,
    encoding::encode,
    log::{Item, Log},
};
use wuzi_tournament::{
    Alarm, Awaited, Conduct, Decided, Direction, Format, LegId, LegState, Matter, Participation,
    Refused, Source, Stage, Trouble, Verdict,
    message::{Message, Report, Stance},
};

use crate::{
    cheats::{offer, status},
    machine::{Habit, Machine},
    script::{FIRST_LEG, entry},
    world::World,
};

const SWISS: Format = Format::Swiss { rounds: 3 };
const ASKING: Conduct = Conduct {
    starts_at: None,
    admits_late: false,
    break_time: Duration::from_secs(10),
    no_show: Duration::from_secs(30),
    decides_alone: false,
};
const ALONE: Conduct = Conduct { decides_alone: true, ..ASKING };

fn matters(world: &mut World) -> Vec<Matter> {
    world.view(0).desk.clone().unwrap().matters
}

fn state(world: &mut World, index: usize, leg: LegId) -> LegState {
    world.view(index).leg(leg).unwrap().state
}

/// The machines of a leg, by seat.
fn players(world: &mut World, leg: LegId) -> [usize; 2] {
    world.view(0).leg(leg).unwrap().seats.map(|entrant| entrant + 1)
}

/// Both have signed, and neither will move.
fn sit_down(world: &mut World, leg: LegId) -> [usize; 2] {
    let two = players(world, leg);
    for index in two {
        world.machines[index].habit = Habit::Idle;
        world.say_ready(index);
    }
    world.until(2, |world| state(world, 0, leg) == LegState::Playing);
    two
}

fn add_machine(world: &mut World) -> usize {
    world.machines.push(Machine::new(Identity::from_secret([77; 32]), "late", 1_700_000_000_000));
    let late = world.machines.len() - 1;
    world.launch(late);
    world.until(3, |world| world.try_view(late).is_some_and(|view| !view.rounds.is_empty()));
    late
}

#[test]
fn a_no_show_is_put_to_the_director_with_a_countdown_on_every_clock() {
    let mut world = World::in_first_round(2, SWISS, 1, ASKING);
    let [ready, absent] = players(&mut world, FIRST_LEG);
    world.say_ready(ready);
    world.run(19);
    assert_eq!(state(&mut world, absent, FIRST_LEG), LegState::Waiting { ready: [true, false] });
    let countdown = world.view(absent).countdown.unwrap();
    let left = countdown.until.since(world.now(absent)).as_secs_f64();
    assert!(countdown.to == Awaited::NoShow && (9.0..11.0).contains(&left), "{left}");
    assert_eq!(matters(&mut world), []);
    world.run(11);
    let trouble = Trouble::NoShow { absent: vec![absent - 1] };
    let suggested = Verdict::Forfeit { winner: Some(ready - 1) };
    assert_eq!(matters(&mut world), [Matter { leg: FIRST_LEG, trouble, suggested }]);
    assert_eq!(world.view(0).decisions, []);
}

#[test]
fn the_no_show_clock_stands_while_the_director_is_asleep_cut_off_or_paused() {
    let hindrances: [fn(&mut World, bool); 3] = [
        |world, is_on| world.machines[0].is_asleep = is_on,
        |world, is_on| world.split(if is_on { &[0] } else { &[] }),
        |world, is_on| world.direct(0, Direction::Pause(is_on)).unwrap(),
    ];
    for hinder in hindrances {
        let mut world = World::in_first_round(2, SWISS, 1, ALONE);
        hinder(&mut world, true);
        world.run(300);
        hinder(&mut world, false);
        world.run(20);
        assert!(matches!(state(&mut world, 0, FIRST_LEG), LegState::Waiting { .. }));
        world.until(15, |world| matches!(state(world, 0, FIRST_LEG), LegState::Over { .. }));
    }
}

#[test]
fn a_second_leg_has_its_own_ready_and_its_own_wait() {
    let mut world = World::in_first_round(2, SWISS, 2, ALONE);
    let second = LegId { leg: 1, ..FIRST_LEG };
    sit_down(&mut world, FIRST_LEG);
    world.run(100);
    assert_eq!(state(&mut world, 0, second), LegState::Later);
    world.set_habits(Habit::Unready);
    world.until(20, |world| state(world, 0, second) != LegState::Later);
    world.run(25);
    assert_eq!(state(&mut world, 1, second), LegState::Waiting { ready: [false; 2] });
}

#[test]
fn a_claim_becomes_a_matter_and_the_verdict_frees_the_one_who_comes_back() {
    let mut world = World::in_first_round(2, SWISS, 2, ASKING);
    let [first, second] = sit_down(&mut world, FIRST_LEG);
    world.machines[first].habit = Habit::Unready;
    world.run(1);
    (world.machines[first].habit, world.machines[second].habit) = (Habit::Idle, Habit::Unready);
    world.run(1);
    world.crash(first);
    world.until(40, |world| !matters(world).is_empty());
    let matter = matters(&mut world).remove(0);
    assert_eq!(matter.trouble, Trouble::Left(first - 1));
    assert_eq!(state(&mut world, second, FIRST_LEG), LegState::Undecided);
    world.direct(0, Direction::Decide(FIRST_LEG, matter.suggested, None)).unwrap();
    world.launch(first);
    assert!(world.is_playing(first));
    world.until(5, |world| !world.is_playing(first));
    world.set_habits(Habit::Prompt);
    world.until(60, |world| world.view(first).stage == Stage::Closed);
    assert_eq!(world.view(first).alarms, []);
}

#[test]
fn a_log_from_behind_a_split_undoes_the_forfeit_of_an_app_that_decides_alone() {
    let mut world = World::in_first_round(4, SWISS, 1, ALONE);
    let two = players(&mut world, FIRST_LEG);
    world.split(&two);
    world.set_habits(Habit::Prompt);
    let by = |world: &mut World, index| match state(world, index, FIRST_LEG) {
        LegState::Over { by, .. } => Some(by),
        _ => None,
    };
    world.until(60, |world| by(world, 0) == Some(Source::Forfeit));
    assert_eq!(by(&mut world, two[0]), Some(Source::Provisional));
    world.split(&[]);
    world.until(5, |world| (0..5).all(|index| by(world, index) == Some(Source::Log)));
}

#[test]
fn the_break_can_be_held_and_a_latecomer_waits_on_the_desk() {
    let mut world = World::in_first_round(4, SWISS, 1, ASKING);
    world.set_habits(Habit::Prompt);
    world.until(30, |world| world.view(0).stage == Stage::Between);
    world.direct(0, Direction::Hold(true)).unwrap();
    let late = add_machine(&mut world);
    let key = world.machines[late].key;
    for (direction, entry) in [
        (Direction::Refuse(key), Participation::Refused),
        (Direction::Admit(key), Participation::Entered),
    ] {
        world.enter(late).unwrap();
        world.run(20);
        assert_eq!(world.view(late).own.entry, Participation::Applied);
        assert_eq!(world.view(0).desk.as_ref().unwrap().applicants[0].key, key);
        world.direct(0, direction).unwrap();
        world.until(1, |world| world.view(late).own.entry == entry);
    }
    assert_eq!((world.view(1).rounds.len(), world.view(1).countdown), (1, None));
    assert_eq!(world.view(1).decisions[0].what, Decided::AdmittedLate(4));
    world.direct(0, Direction::Hold(false)).unwrap();
    world.run(9);
    assert_eq!(world.view(1).countdown.unwrap().to, Awaited::NextRound);
    world.until(2, |world| world.view(1).rounds.len() == 2);
}

#[test]
fn an_arena_takes_back_one_who_left_but_not_one_who_was_taken_out() {
    let mut world = World::in_first_round(4, Format::Arena { minutes: 1 }, 1, ASKING);
    world.command(1, |feed, event, _| feed.leave(event)).unwrap();
    world.direct(0, Direction::Withdraw(1, None)).unwrap();
    world.set_habits(Habit::Prompt);
    world.run(10);
    [1, 2].into_iter().for_each(|index| world.enter(index).unwrap());
    world.run(1);
    let entries = [1, 2].map(|index| world.view(index).own.entry);
    assert_eq!(entries, [Participation::Entered, Participation::Applied]);
    assert_eq!(world.view(1).countdown.unwrap().to, Awaited::ArenaEnd);
    world.run(49);
    let rounds = world.view(0).rounds.len();
    world.until(30, |world| world.view(1).stage == Stage::Closed);
    assert!(rounds > 3 && world.view(1).rounds.len() == rounds);
}

#[test]
fn a_league_waits_for_nobody_and_is_played_in_any_order() {
    let mut world =
        World::in_first_round(4, Format::RoundRobin { cycles: 1, is_league: true }, 1, ALONE);
    world.run(200);
    assert_eq!((world.view(1).own.calls.len(), world.view(1).decisions.len()), (3, 0));
    world.say_ready(1);
    world.run(5 * 60);
    assert!(world.view(1).own.calls.iter().all(|call| !call.is_ready));
    world.crash(0);
    let last = LegId { round: 2, ..FIRST_LEG };
    let two = world.view(1).leg(last).unwrap().seats.map(|entrant| entrant + 1);
    two.into_iter().for_each(|index| world.say_ready(index));
    world.until(20, |world| matches!(state(world, 1, last), LegState::Over { .. }));
    world.launch(0);
    world.until(5, |world| matches!(state(world, 1, last), LegState::Over { by: Source::Log, .. }));
    assert_eq!(world.view(1).current_round(), 1);
}

#[test]
fn the_heir_runs_it_as_it_was_run() {
    let mut world = World::in_first_round(2, SWISS, 1, ASKING);
    world.crash(1);
    world.run(20);
    assert_eq!(world.direct(0, Direction::HandOver(world.machines[1].key)), Err(Refused::Absent));
    world.direct(0, Direction::HandOver(world.machines[2].key)).unwrap();
    assert_eq!(world.direct(0, Direction::Close), Err(Refused::NotDirector));
    world.run_ms(200);
    world.crash(0);
    [true, false].into_iter().for_each(|is_on| world.direct(2, Direction::Pause(is_on)).unwrap());
    world.launch(1);
    world.set_habits(Habit::Prompt);
    world.until(20, |world| world.view(1).countdown.is_some_and(|it| it.to == Awaited::Close));
    world.until(11, |world| world.view(1).stage == Stage::Closed);
}

#[test]
fn a_director_with_an_old_backup_waits_and_writes_nothing_unasked_while_alone() {
    let mut world = World::in_first_round(4, SWISS, 1, ALONE);
    world.set_habits(Habit::Prompt);
    world.until(30, |world| world.view(0).stage == Stage::Between);
    let backup = world.machines[0].disk.clone();
    world.direct(0, Direction::Withdraw(0, None)).unwrap();
    world.run(15);
    world.split(&[0]);
    world.machines[0].disk = backup;
    world.launch(0);
    assert_eq!(world.view(0).alarms, [Alarm::CatchingUp]);
    assert_eq!(world.direct(0, Direction::NextRound), Err(Refused::CatchingUp));
    world.run(60);
    assert_eq!((world.view(0).rounds.len(), world.view(0).alarms.len()), (1, 0));
    world.split(&[]);
    world.until(90, |world| world.view(2).stage == Stage::Closed);
    assert_eq!(world.view(2).alarms, []);
}

#[test]
fn nothing_is_said_that_the_disk_has_not_taken() {
    let mut world = World::in_first_round(2, SWISS, 1, ASKING);
    world.machines[0].disk.is_full = true;
    world.direct(0, Direction::Pause(true)).unwrap();
    world.run(20);
    assert!(!world.view(1).is_paused);
    world.machines[0].disk.is_full = false;
    world.until(2, |world| world.view(1).is_paused);
}

/// The machine's app is replaced by one that says for a minute that the game has ended so.
fn insist(world: &mut World, liar: usize, log: &[Item]) {
    let (event, game) = (world.event, world.view(0).leg(FIRST_LEG).unwrap().game);
    let stance = Stance { reports: vec![(game, Report::Ended)], ..Stance::default() };
    for _ in 0..12 {
        let bulletin = offer(world.dossier(0).unwrap(), stance.clone());
        let ending = Message::Ending { event, log: encode(&log) }.to_frame();
        // Dated ahead, so that what the honest app says is passed over.
        let later = world.now(liar) + Duration::from_secs(60);
        world.inject(liar, 0, [ending, status(vec![bulletin], later)].concat());
        world.run(5);
    }
}

#[test]
fn a_players_word_wins_no_game_that_never_began() {
    let mut world = World::in_first_round(2, SWISS, 1, ASKING);
    let [liar, honest] = players(&mut world, FIRST_LEG);
    world.say_ready(honest);
    let game = world.view(0).leg(FIRST_LEG).unwrap().game;
    let header =
        world.machines[liar].identity.sign((), world.dossier(0).unwrap().header(game).unwrap());
    insist(
        &mut world,
        liar,
        &[Item::Header { seat: wuzi_rules::Seat::First, header: header.into() }],
    );
    assert_eq!(matters(&mut world)[0].suggested, Verdict::Forfeit { winner: Some(honest - 1) });
}

#[test]
fn a_five_that_the_loser_will_not_seal_is_suggested_as_a_win() {
    let mut world = World::in_first_round(2, SWISS, 1, ASKING);
    let two = sit_down(&mut world, FIRST_LEG);
    let game = world.view(0).leg(FIRST_LEG).unwrap().game;
    let mut log: Log = crate::machine::log_of(&world.machines[two[0]].disk.games[&game]);
    for (ply, point) in "h8 a1 h9 a2 h10 a3 h11 a4 h12".split(' ').enumerate() {
        log.insert(&entry(&log, &world.machines[two[ply % 2]].identity, point)).unwrap();
    }
    // The loser's app goes on saying that the game is in progress.
    insist(&mut world, two[0], log.items());
    assert_eq!(matters(&mut world)[0].trouble, Trouble::Unconfirmed { winner: Some(two[0] - 1) });
}

#[test]
fn whoever_aborts_a_replayed_game_loses_it() {
    let mut world = World::in_first_round(2, SWISS, 1, ALONE);
    for _ in 0..2 {
        let [_, second] = sit_down(&mut world, FIRST_LEG);
        let game = world.view(0).leg(FIRST_LEG).unwrap().game;
        world.step(second, |app, now| {
            app.node.command(Command::Act(game, Act::Resign), now).unwrap()
        });
        world.run(8);
    }
    let winner = Some(players(&mut world, FIRST_LEG)[0] - 1);
    let said: Vec<_> = world.view(0).decisions.iter().map(|it| it.what.clone()).collect();
    assert_eq!(
        said,
        [Verdict::Replay, Verdict::Forfeit { winner }].map(|it| Decided::Verdict(FIRST_LEG, it))
    );
}
