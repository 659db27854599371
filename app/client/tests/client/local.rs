use tempfile::tempdir;
use wuzi_client::{ArchiveCommand, Computer, GameRef, LocalCommand, Opponent};
use wuzi_protocol::Time;
use wuzi_rules::{Colour, Seat, Setup, TimeControl};

use crate::front::Front;

/// Starts a game between two people, and returns its id.
pub fn begin(front: &mut Front, moves: &str) -> Time {
    front.tell(LocalCommand::New(Setup::default(), TimeControl::None));
    moves.split_whitespace().for_each(|point| front.place_locally(point));
    front.view.local.as_ref().unwrap().started()
}

pub fn lengths(front: &Front) -> Vec<usize> {
    front.view.unfinished.iter().map(|local| local.game().moves().len()).collect()
}

#[test]
fn each_unfinished_game_is_kept_until_it_ends() {
    let home = tempdir().unwrap();
    let mut front = Front::start(home.path(), "ada");
    let games = ["h8", "", "h8 h9", "a1 a2 a3"].map(|moves| begin(&mut front, moves));
    assert_eq!(lengths(&front), [3, 2, 1]);
    drop(front);

    let mut front = Front::start(home.path(), "ada");
    front.tell(LocalCommand::Resume(games[0]));
    ["i8", "i9", "i10"].into_iter().for_each(|point| front.place_locally(point));
    front.tell(LocalCommand::Resume(games[2]));
    front.tell(LocalCommand::Resign);
    assert_eq!(lengths(&front), [3, 4]);
    drop(front);
    assert_eq!(lengths(&Front::start(home.path(), "ada")), [3, 4]);
}

#[test]
fn a_deleted_game_stays_deleted_unless_that_is_undone() {
    let home = tempdir().unwrap();
    let mut front = Front::start(home.path(), "ada");
    let games = ["h8", "h8 h9"].map(|moves| begin(&mut front, moves));
    games.into_iter().rev().for_each(|game| front.tell(LocalCommand::Delete(game)));
    assert_eq!((front.listed().len(), lengths(&front), &front.view.local), (0, vec![], &None));
    front.tell(LocalCommand::Undelete);
    drop(front);

    let mut front = Front::start(home.path(), "ada");
    begin(&mut front, "");
    assert_eq!((front.listed().len(), lengths(&front)), (1, vec![1]));
}

#[test]
fn a_game_deleted_from_the_archive_does_not_come_back_with_the_next() {
    let home = tempdir().unwrap();
    let mut front = Front::start(home.path(), "ada");
    begin(&mut front, "h8 h9");
    front.tell(LocalCommand::SetPaused(true));
    let game = GameRef::Unsigned(front.listed()[0].id);
    for (command, left) in [
        (ArchiveCommand::Delete(game), 0),
        (ArchiveCommand::Undelete, 1),
        (ArchiveCommand::Delete(game), 0),
    ] {
        front.tell(command);
        assert_eq!(front.view.unfinished.len(), left);
    }
    drop(front);

    let mut front = Front::start(home.path(), "ada");
    begin(&mut front, "");
    assert_eq!((front.listed(), lengths(&front)), (vec![], vec![]));
}

#[test]
fn a_loss_to_any_computer_is_listed_from_the_players_side() {
    let home = tempdir().unwrap();
    let mut front = Front::start(home.path(), "ada");
    let computer =
        Computer { seat: Seat::First, opponent: Opponent::Program(home.path().join("ada")) };
    let opening = vec![wuzi_rules::Move::Place("h8".parse().unwrap())];
    front.client.send(LocalCommand::Against(computer, Setup::default(), opening));
    front.client.send(LocalCommand::Resign);
    let games = front.listed();
    assert_eq!((games[0].own, games[0].result), (Some(Colour::White), Some(Some(Colour::Black))));
    drop(front);

    for file in std::fs::read_dir(home.path().join("archive")).unwrap() {
        let _ = std::fs::remove_file(file.unwrap().path().with_extension("index"));
    }
    assert_eq!(Front::start(home.path(), "ada").listed(), games);
}
