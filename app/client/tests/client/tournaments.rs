//! Tournaments between real players.

use std::{fs, path::Path, time::Duration};

use tempfile::tempdir;
use wuzi_client::{
    Autoplay, ComputerPlayer, EventFileError, Host, Opponent, Options, Problem, TournamentCommand,
    Update, View, stored_tournaments,
    tournament::{
        Alarm, Conduct, Direction, Format, LegId, LegState, Participation, Plan, Refused, Source,
        Stage, TournamentView, Verdict, file,
    },
    tournament_file,
};
use wuzi_protocol::{Act, Command as NodeCommand, EventId, Role, Terms};

use crate::front::Front;

const TITLE: &str = "Friday cup";
const FIRST_LEG: LegId = LegId { round: 0, board: 0, leg: 0 };
const SECOND_LEG: LegId = LegId { leg: 1, ..FIRST_LEG };

fn create(director: &mut Front, format: Format, conduct: Conduct, plays: bool) -> EventId {
    let plan = Plan { title: TITLE.parse().unwrap(), format, terms: Terms::default(), legs: 2 };
    let created = |update| if let Update::EventCreated(id) = update { Some(id) } else { None };
    director.ask(TournamentCommand::Create { plan, conduct, plays }, created)
}

#[track_caller]
fn until(front: &mut Front, wanted: impl Fn(&TournamentView) -> bool) {
    front.wait(|view| view.tournaments.first().is_some_and(|it| wanted(it)));
}

fn state_of(view: &TournamentView, leg: LegId) -> Option<LegState> {
    Some(view.leg(leg)?.state)
}

fn refusal(update: Update) -> Option<Refused> {
    if let Update::TournamentRefused(why) = update { Some(why) } else { None }
}

fn is_playing(view: &View) -> bool {
    view.tables.iter().any(|table| table.game.is_running)
}

/// Ada directs and plays, Bo plays, and both have been called to the first leg.
fn called(home: &Path) -> (EventId, Front, Front) {
    let [mut ada, mut bo] = ["ada", "bo"].map(|name| Front::start(&home.join(name), name));
    let conduct = Conduct { break_time: Duration::ZERO, ..Conduct::default() };
    let event = create(&mut ada, Format::Swiss { rounds: 1 }, conduct, true);
    bo.meet(&mut ada);
    until(&mut bo, |it| it.entrants.len() == 1 && it.own.can_enter && !it.is_kept);
    bo.tell(TournamentCommand::Enter(event));
    until(&mut bo, |it| it.own.entry == Participation::Entered && it.is_kept);
    ada.tell(TournamentCommand::Direct(event, Direction::NextRound));
    [&mut ada, &mut bo].into_iter().for_each(|front| until(front, |it| it.own.calls.len() == 1));
    (event, ada, bo)
}

fn sit_down(event: EventId, leg: LegId, mut fronts: [&mut Front; 2]) {
    for front in &mut fronts {
        until(front, |it| it.own.calls.first().is_some_and(|call| call.leg == leg));
        front.tell(TournamentCommand::Ready(event, leg, true));
    }
    fronts.into_iter().for_each(|front| front.wait(is_playing));
}

#[test]
fn a_director_and_bots_finish_a_swiss_and_hold_the_same_file() {
    let (home, host) = (tempdir().unwrap(), Host::start().unwrap());
    let mut director = Front::start(&home.path().join("director"), "director");
    let conduct = Conduct {
        starts_at: Some(3),
        break_time: Duration::ZERO,
        decides_alone: true,
        ..Conduct::default()
    };
    let event = create(&mut director, Format::Swiss { rounds: 3 }, conduct, false);
    let mut all = vec![director];
    for name in ["ada", "bo", "cy"] {
        let player = ComputerPlayer::new(Opponent::Level("1".parse().unwrap()));
        let options = Options {
            role: Role::Bot,
            autoplay: Some(Autoplay { player, pace: Duration::ZERO }),
            enters: Some(TITLE.parse().unwrap()),
            ..Options::loopback()
        };
        let mut bot = Front::on(&host, &home.path().join(name), name, options);
        all.iter_mut().for_each(|other| bot.meet(other));
        all.push(bot);
    }
    until(&mut all[0], |it| it.stage == Stage::Closed && it.is_held_by_all);

    let bytes = fs::read(tournament_file(&all[0].view.folder, event)).unwrap();
    for front in &all {
        assert_eq!(fs::read(tournament_file(&front.view.folder, event)).unwrap(), bytes);
    }
    let dossier = file::read(&bytes).unwrap();
    let view = dossier.view();
    assert_eq!((view.rounds.len(), dossier.logs().len()), (3, 6));
    assert_eq!((&view.decisions[..], &view.alarms[..]), (&[][..], &[][..]));
    assert_eq!(view.standings, all[0].view.tournaments[0].standings);

    let mut reader = Front::start(&home.path().join("reader"), "reader");
    let exported = home.path().join("cup.wuzi-event");
    let saved = |update| matches!(update, Update::Saved(_)).then_some(());
    all[1].ask(TournamentCommand::Export(event, exported.clone()), saved);
    let opened = |update| if let Update::EventOpened(it) = update { Some(it) } else { None };
    assert_eq!(reader.ask(TournamentCommand::Import(exported.clone()), opened), Ok(event));
    assert_eq!(stored_tournaments(&reader.view.folder).0[0].1.view(), view);
    let game = view.leg(FIRST_LEG).unwrap().game;
    let shown = |update| if let Update::Opened(it) = update { it.ok()?.signed } else { None };
    assert_eq!(reader.ask(TournamentCommand::OpenGame(event, game), shown).id, game);
    reader.tell(TournamentCommand::Forget(event));
    assert!(reader.view.tournaments.is_empty());
    assert!(!tournament_file(&reader.view.folder, event).exists());

    fs::write(&exported, &bytes[..bytes.len() - 1]).unwrap();
    let refused = reader.ask(TournamentCommand::Import(exported), opened);
    assert_eq!(refused, Err(EventFileError::File(file::FileError::Changed)));
}

#[test]
fn a_game_starts_once_both_are_ready_and_a_verdict_frees_its_players() {
    let home = tempdir().unwrap();
    let (event, mut ada, mut bo) = called(home.path());
    bo.tell(TournamentCommand::Ready(event, FIRST_LEG, true));
    until(&mut ada, |it| it.own.calls[0].is_opponent_ready);
    assert!(ada.view.tables.is_empty() && !home.path().join("bo/games").exists());
    let early = TournamentCommand::Ready(event, SECOND_LEG, true);
    assert_eq!(bo.ask(early, refusal), Refused::NotNow);
    let usurping = TournamentCommand::Direct(event, Direction::Close);
    assert_eq!(bo.ask(usurping, refusal), Refused::NotDirector);

    sit_down(event, FIRST_LEG, [&mut ada, &mut bo]);
    ada.play(&mut bo, "h8 i9");
    let forfeit = Direction::Decide(FIRST_LEG, Verdict::Forfeit { winner: Some(1) }, None);
    ada.tell(TournamentCommand::Direct(event, forfeit));
    [&mut ada, &mut bo].into_iter().for_each(|front| front.wait(|view| view.tables.is_empty()));
    assert!(!bo.view.tournaments[0].own.calls[0].is_ready);

    sit_down(event, SECOND_LEG, [&mut ada, &mut bo]);
    ada.play(&mut bo, "h8 i9");
    ada.tell(NodeCommand::Act(ada.view.tables[0].game.id, Act::Resign));
    until(&mut bo, |it| it.stage == Stage::Closed);
    let view = &bo.view.tournaments[0];
    assert_eq!((view.standings[0].entrant, view.standings[0].points.as_f64()), (1, 2.0));
    assert_eq!(view.alarms, []);
}

#[test]
fn a_director_back_with_an_old_file_fetches_their_own_postings_before_writing() {
    let home = tempdir().unwrap();
    let (event, mut ada, mut bo) = called(home.path());
    let file = tournament_file(&ada.view.folder, event);
    let backup = fs::read(&file).unwrap();
    sit_down(event, FIRST_LEG, [&mut ada, &mut bo]);
    ada.play(&mut bo, "h8 a1 h9 a2 h10 a3 h11 a4 h12");
    let is_posted = |it: &TournamentView| {
        matches!(state_of(it, FIRST_LEG), Some(LegState::Over { by: Source::Log, .. }))
    };
    ada.tell(TournamentCommand::Direct(event, Direction::Pause(true)));
    until(&mut bo, |it| is_posted(it) && it.is_paused);
    drop(ada);

    // It ends in half a record too, as a power cut leaves it.
    fs::write(&file, [&backup[..], &[9, 0, 0]].concat()).unwrap();
    let mut ada = Front::start(&home.path().join("ada"), "ada");
    until(&mut ada, |it| it.alarms == [Alarm::CatchingUp] || it.is_paused);
    ada.meet(&mut bo);
    until(&mut ada, |it| is_posted(it) && it.is_paused && it.alarms.is_empty());
    ada.tell(TournamentCommand::Direct(event, Direction::Pause(false)));
    until(&mut bo, |it| !it.is_paused && it.alarms.is_empty());
    assert_eq!(ada.view.problems, []);
}

#[test]
fn a_damaged_file_is_reported_and_kept_when_a_whole_copy_comes() {
    let home = tempdir().unwrap();
    let (event, mut ada, bo) = called(home.path());
    let file = tournament_file(&bo.view.folder, event);
    drop(bo);
    let mut damaged = fs::read(&file).unwrap();
    damaged[60] ^= 1;
    fs::write(&file, &damaged).unwrap();

    let mut bo = Front::start(&home.path().join("bo"), "bo");
    bo.meet(&mut ada);
    until(&mut bo, |it| it.own.calls.len() == 1);
    let [Problem::Damaged { file: found, .. }, Problem::Damaged { file: kept, .. }] =
        &bo.view.problems[..]
    else {
        panic!("{:?}", bo.view.problems)
    };
    assert_eq!((found, fs::read(kept).unwrap()), (&file, damaged));
    assert_eq!(stored_tournaments(&bo.view.folder).0[0].1.view().rounds.len(), 1);
}
