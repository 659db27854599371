//! Ladders, between real players.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::tempdir;
use wuzi_client::{
    Host, LadderCommand, Language, Options, Problem, Setting, Update, View,
    ladder::{LadderView, Membership, Refused, Score, file},
    now, stored_ladders,
};
use wuzi_protocol::{Act, Command as NodeCommand, EventId, GameId, Role};

use crate::front::Front;

fn players<const N: usize>(home: &Path, names: [&str; N]) -> [Front; N] {
    names.map(|name| Front::start(&home.join(name), name))
}

fn create(founder: &mut Front, plays: bool, admits_bots: bool) -> EventId {
    let create =
        LadderCommand::Create { title: "三楼 Ladder".parse().unwrap(), plays, admits_bots };
    let id =
        founder.ask(create, |it| if let Update::EventCreated(id) = it { Some(id) } else { None });
    founder.wait(|view| view.ladders.iter().any(|ladder| ladder.id == id));
    id
}

fn refusal(front: &mut Front, command: LadderCommand) -> Refused {
    front.ask(command, |it| if let Update::LadderRefused(why) = it { Some(why) } else { None })
}

#[track_caller]
fn wait(front: &mut Front, wanted: impl Fn(&LadderView) -> bool) -> LadderView {
    front.wait(|view: &View| view.ladders.first().is_some_and(|ladder| wanted(ladder)));
    LadderView::clone(&front.view.ladders[0])
}

fn join(front: &mut Front, member: &mut Front) {
    front.meet(member);
    let id = wait(front, |ladder| ladder.membership != Membership::Member).id;
    front.tell(LadderCommand::Join(id));
    wait(front, |ladder| ladder.membership == Membership::Member);
    let key = front.view.key;
    wait(member, |ladder| ladder.row_of(key).is_some());
}

/// Ada has beaten Bo on her ladder.
fn one_game(home: &Path) -> ([Front; 2], GameId) {
    let [mut ada, mut bo] = players(home, ["ada", "bo"]);
    create(&mut ada, true, false);
    join(&mut bo, &mut ada);
    let game = beat(&mut ada, &mut bo);
    for front in [&mut ada, &mut bo] {
        wait(front, |ladder| ladder.games == 1);
    }
    ([ada, bo], game)
}

fn beat(winner: &mut Front, loser: &mut Front) -> GameId {
    winner.start_game(loser);
    winner.play(loser, "h8 i9");
    let game = loser.view.tables[0].game.id;
    loser.tell(NodeCommand::Act(game, Act::Resign));
    winner.wait(|view| view.tables[0].game.is_settled);
    loser.wait(|view| view.tables[0].game.is_settled);
    game
}

fn file_of(front: &Front) -> PathBuf {
    front.view.folder.join(format!("ladders/{}.wuzi-ladder", front.view.ladders[0].id))
}

#[test]
fn a_game_between_members_counts_by_itself_and_reaches_a_newcomer() {
    let home = tempdir().unwrap();
    let ([mut ada, mut bo], game) = one_game(home.path());
    let (table, keys) = (wait(&mut ada, |_| true), [ada.view.key, bo.view.key]);
    assert_eq!(table.rows.iter().map(|row| row.key).collect::<Vec<_>>(), keys);
    assert_eq!(table.rows[0].against, [(keys[1], Score { wins: 1, draws: 0, losses: 0 })]);
    assert_eq!(table.change_by(game), Some([1500, table.rows[0].rating]));
    assert!(table.rows[0].rating > 1500 && table.rows[0].is_provisional);
    assert_eq!((table.recent[0].id, table.recent[0].winner), (game, Some(keys[0])));

    let [mut cy] = players(home.path(), ["cy"]);
    cy.meet(&mut bo);
    bo.tell(LadderCommand::Invite(table.id));
    let seen = wait(&mut cy, |_| true);
    assert_eq!((seen.membership, seen.members, seen.rows.len()), (Membership::None, 2, 0));
    join(&mut cy, &mut bo);
    cy.tell(Setting::Name("Cy Young".parse().unwrap()));
    let renamed = |ladder: &LadderView| ladder.rows.iter().any(|it| it.name.as_str() == "Cy Young");
    let fetched = wait(&mut cy, |ladder| ladder.games == 1 && renamed(ladder));
    assert_eq!(wait(&mut ada, renamed).rows, fetched.rows);
}

#[test]
fn a_relaunch_has_the_table_and_invites_nobody_until_it_is_told_to() {
    let home = tempdir().unwrap();
    let rows = one_game(home.path()).0[0].view.ladders[0].rows.clone();
    let [mut ada, mut eve] = players(home.path(), ["ada", "eve"]);
    let table = wait(&mut ada, |_| true);
    assert_eq!((&table.rows, table.is_inviting), (&rows, false));
    eve.meet(&mut ada);
    assert_eq!(refusal(&mut eve, LadderCommand::Join(table.id)), Refused::Unknown);
    ada.tell(LadderCommand::Invite(table.id));
    assert_eq!(wait(&mut eve, |_| true).title, table.title);
    ada.tell(Setting::Invisible(true));
    eve.wait(|view| view.ladders.is_empty());
}

#[test]
fn leaving_erases_no_loss_and_an_exclusion_can_be_lifted() {
    let home = tempdir().unwrap();
    let ([mut ada, mut bo], _) = one_game(home.path());
    let (before, key) = (wait(&mut ada, |_| true), bo.view.key);
    bo.tell(LadderCommand::Leave(before.id));
    assert_eq!(wait(&mut ada, |ladder| ladder.members == 1).rows, before.rows[..1]);
    assert_eq!(wait(&mut bo, |ladder| ladder.membership == Membership::Left).rows, []);
    bo.tell(LadderCommand::Join(before.id));
    wait(&mut ada, |ladder| ladder.rows == before.rows);

    let coup = LadderCommand::Exclude(before.id, ada.view.key, true);
    assert_eq!(refusal(&mut bo, coup), Refused::NotTheFounder);
    ada.tell(LadderCommand::Exclude(before.id, key, true));
    wait(&mut ada, |ladder| ladder.games == 0 && ladder.excluded.len() == 1);
    wait(&mut bo, |ladder| ladder.membership == Membership::Excluded);
    assert_eq!(refusal(&mut bo, LadderCommand::Join(before.id)), Refused::Excluded);
    ada.tell(LadderCommand::Exclude(before.id, key, false));
    wait(&mut bo, |ladder| ladder.rows == before.rows);

    let file = file_of(&bo);
    bo.tell(LadderCommand::Forget(before.id));
    wait(&mut bo, |ladder| !ladder.is_kept);
    assert_eq!(wait(&mut ada, |ladder| ladder.members == 1).games, 1);
    assert!(!file.exists());
}

#[test]
fn a_game_that_the_file_has_lost_is_picked_up_from_the_profile() {
    let home = tempdir().unwrap();
    let file = file_of(&one_game(home.path()).0[0]);
    let bytes = fs::read(&file).unwrap();
    fs::write(&file, &bytes[..bytes.len() - 9]).unwrap();
    let (stored, problems) = stored_ladders(&home.path().join("ada"));
    assert_eq!((stored[0].view(None, now()).games, problems.len()), (0, 0));

    let [mut ada] = players(home.path(), ["ada"]);
    let table = wait(&mut ada, |ladder| ladder.games == 1);
    assert_eq!(ada.view.problems, []);
    assert_eq!(file::verify(&fs::read(file).unwrap()).unwrap().view(None, now()).rows, table.rows);
}

#[test]
fn a_damaged_file_is_kept_and_what_it_lost_is_fetched_again() {
    let home = tempdir().unwrap();
    let file = file_of(&one_game(home.path()).0[0]);
    let mut bytes = fs::read(&file).unwrap();
    let name = bytes.windows(3).position(|it| it == b"\x02bo").unwrap();
    bytes[name + 1] = b'x';
    fs::write(&file, &bytes).unwrap();

    let [mut ada, mut bo] = players(home.path(), ["ada", "bo"]);
    ada.wait(|view| !view.problems.is_empty());
    let Problem::Damaged { file: kept, .. } = &ada.view.problems[0] else { panic!() };
    assert_eq!(fs::read(kept).unwrap(), bytes);
    ada.meet(&mut bo);
    wait(&mut ada, |ladder| ladder.members == 2 && ladder.games == 1);
}

#[test]
fn two_files_of_one_ladder_are_merged_and_a_newer_file_is_left_alone() {
    let home = tempdir().unwrap();
    let ([mut ada, mut bo], _) = one_game(home.path());
    let ([mut cy], file) = (players(home.path(), ["cy"]), file_of(&ada));
    drop(ada);
    bo.tell(LadderCommand::Invite(bo.view.ladders[0].id));
    join(&mut cy, &mut bo);
    let (twin, newer) =
        (file.with_file_name("twin.wuzi-ladder"), file.with_file_name("z.wuzi-ladder"));
    fs::copy(file_of(&bo), &twin).unwrap();
    fs::write(&newer, b"WUZI-LADDER\x02\x00").unwrap();
    drop((bo, cy));

    [ada] = players(home.path(), ["ada"]);
    assert_eq!(wait(&mut ada, |_| true).members, 3);
    assert!(matches!(&ada.view.problems[..], [Problem::Damaged { file, .. }] if *file == newer));
    assert!(newer.exists() && !twin.exists());
    assert_eq!(file::verify(&fs::read(file).unwrap()).unwrap().view(None, now()).members, 3);
}

#[test]
fn a_bot_joins_by_title_but_only_where_bots_are_admitted() {
    let home = tempdir().unwrap();
    let [mut ada, mut host] = players(home.path(), ["ada", "host"]);
    let (barred, open) = (create(&mut ada, true, false), create(&mut host, false, true));
    let enters = "三楼 ladder".parse().ok();
    let options = Options { role: Role::Bot, enters, ..Options::loopback() };
    let mut bot = Front::on(&Host::start().unwrap(), &home.path().join("bot"), "bot", options);
    bot.meet(&mut ada);
    wait(&mut bot, |_| true);
    assert_eq!(refusal(&mut bot, LadderCommand::Join(barred)), Refused::NoBots);
    bot.meet(&mut host);
    assert_eq!(wait(&mut bot, |ladder| ladder.membership == Membership::Member).id, open);
    let table = wait(&mut host, |ladder| ladder.members == 1);
    assert!(table.membership == Membership::Host && table.rows[0].is_bot);
}

#[test]
fn a_command_just_before_quitting_is_stored() {
    let home = tempdir().unwrap();
    let [ada] = players(home.path(), ["ada"]);
    let title = "last".parse().unwrap();
    ada.client.send(LadderCommand::Create { title, plays: true, admits_bots: false });
    drop(ada);
    assert_eq!(stored_ladders(&home.path().join("ada")).0[0].title().to_string(), "last");
}

#[test]
fn an_export_has_the_format_that_its_name_asks_for() {
    let home = tempdir().unwrap();
    let ([mut ada, _bo], _) = one_game(home.path());
    let table = wait(&mut ada, |_| true);
    let mut preferences = ada.view.settings.preferences.clone();
    preferences.language = Language::Chinese;
    ada.tell(Setting::Preferences(preferences));
    let [whole, csv, html] = ["a.wuzi-ladder", "a.CSV", "a.html"].map(|name| {
        let saved = |it| if let Update::Saved(path) = it { Some(path) } else { None };
        fs::read(ada.ask(LadderCommand::Export(table.id, home.path().join(name)), saved)).unwrap()
    });
    assert_eq!(file::verify(&whole).unwrap().view(None, now()).rows, table.rows);
    assert!(csv.starts_with("\u{feff}名次,".as_bytes()) && html.starts_with(b"<!DOCTYPE html>"));
    ada.tell(LadderCommand::Export(table.id, home.path().join("a.pdf")));
    ada.wait(|view| matches!(view.problems[..], [Problem::CannotSave { .. }]));
}

#[test]
fn a_ladder_that_the_disk_refuses_is_reported_and_saved_once_it_can_be() {
    let home = tempdir().unwrap();
    let [mut ada] = players(home.path(), ["ada"]);
    let in_the_way = home.path().join("ada/ladders");
    fs::write(&in_the_way, "").unwrap();
    let id = create(&mut ada, true, false);
    ada.wait(|view| matches!(view.problems[..], [Problem::CannotSave { .. }]));
    let elsewhere = home.path().join("no such folder/a.csv");
    ada.tell(LadderCommand::Export(id, elsewhere.clone()));
    ada.wait(|view| view.problems.len() == 2);

    fs::remove_file(in_the_way).unwrap();
    ada.tell(Setting::Name("Ada".parse().unwrap()));
    ada.wait(|view| matches!(&view.problems[..], [Problem::CannotSave { file, .. }] if *file == elsewhere));
    assert_eq!(stored_ladders(&ada.view.folder).0[0].id(), id);
}
