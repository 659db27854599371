//! All that a front shows, as one value.

use std::{path::PathBuf, sync::Arc};

use wuzi_ladder::LadderView;
use wuzi_protocol::{CatchingUp, HallChat, HallView, LiveGame, Name, PlayerKey, Status, TableView};
use wuzi_tournament::TournamentView;

use crate::{
    ArchiveView, Checkup, ComputerView, Explored, Interface, Invitation, LocalGame, OnlineView,
    Problem, Settings, Summary, Tally,
};

/// A list behind an `Arc` keeps that `Arc` for as long as it does not change.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub key: PlayerKey,
    pub folder: PathBuf,
    /// With this run's flags applied.
    pub settings: Settings,
    pub hall: HallView,
    /// In order of name.
    pub nearby: Arc<Vec<Neighbour>>,
    /// Others' games in the hall, in the order that they were first seen.
    pub live: Arc<Vec<LiveGame>>,
    pub hall_chat: HallChat,
    /// The signed games that are played or watched here.
    pub tables: Vec<GameView>,
    /// The profile's own come first, a moment after the launch, then those that the hall announces.
    pub ladders: Arc<Vec<Arc<LadderView>>>,
    /// Those that the profile keeps, and those seen in the hall: open ones first, newest first.
    pub tournaments: Arc<Vec<Arc<TournamentView>>>,
    /// Whether the profile's own are among them. They are verified after the launch.
    pub are_tournaments_listed: bool,
    pub online: OnlineView,
    pub archive: ArchiveView,
    /// The latest position that was looked up. Nothing during a signed game.
    pub explored: Option<Arc<Explored>>,
    /// The local game on the board, finished or not.
    pub local: Option<LocalGame>,
    /// The local games that can be continued, newest first. The one on the board may be among them.
    pub unfinished: Arc<Vec<LocalGame>>,
    /// Whether one of those was deleted, and can be brought back.
    pub can_undelete_local: bool,
    pub computer: ComputerView,
    pub training: crate::TrainView,
    /// Oldest first.
    pub finished: Arc<Vec<Summary>>,
    /// Whether that is all of them. Many take a moment after the launch.
    pub is_finished_listed: bool,
    /// Nothing when the network could not start.
    pub invitation: Option<Invitation>,
    pub interfaces: Vec<Interface>,
    pub joining: Option<Joining>,
    pub checkup: Option<Arc<Checkup>>,
    pub problems: Vec<Problem>,
    pub(crate) commands_taken: u64,
}

/// A player in the hall.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    pub key: PlayerKey,
    pub name: Name,
    pub is_bot: bool,
    /// Whose guest they say that they are.
    pub host: Option<Name>,
    pub status: Result<Status, Mismatch>,
    pub record: Tally,
    /// The name was first met under another key.
    pub has_new_key: bool,
}

/// Which of two apps that share no protocol version needs the update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    TheyNeedUpdate,
    WeNeedUpdate,
}

/// A signed game, with what this profile knows around it.
#[derive(Clone, Debug, PartialEq)]
pub struct GameView {
    pub game: TableView,
    /// For a watched game, it exists once there is an outcome.
    pub file: PathBuf,
    /// The score over this run of rematches, this game included.
    pub series: Tally,
    /// The rating before and after, once the server has ruled.
    pub rating: Option<[i32; 2]>,
    /// It is watched through the server, with no link to its players.
    pub is_broadcast: bool,
    pub catching_up: Option<CatchingUp>,
    /// The opponent asks for another game after this one.
    pub is_rematch_offered: bool,
}

/// How dialling a typed address or invitation is going.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Joining {
    Trying,
    Reached(PlayerKey),
    UnknownHost,
    OwnInvitation,
    /// Tries go on.
    NoAnswer,
}

impl View {
    /// That player, if they are nearby.
    pub fn neighbour(&self, key: PlayerKey) -> Option<&Neighbour> {
        self.nearby.iter().find(|neighbour| neighbour.key == key)
    }

    /// A name, with as much of its key as it takes to tell it from look-alikes nearby.
    pub fn label(&self, key: PlayerKey, name: &Name) -> String {
        let everyone =
            self.nearby.iter().map(|n| (n.key, &n.name)).chain([(self.key, &self.settings.name)]);
        let twins = everyone.filter(|(other, twin)| *other != key && twin.looks_like(name));
        let shared =
            twins.map(|(other, _)| other.0.iter().zip(key.0).take_while(|(a, b)| *a == b).count());
        match shared.max() {
            Some(bytes) => format!("{name} #{key:.*}", (2 * bytes + 2).max(4)),
            None => name.to_string(),
        }
    }

    /// A free name like `wanted`, if that one is in use nearby.
    pub fn alternative_to(&self, wanted: &Name) -> Option<Name> {
        let is_free = |name: &Name| !self.nearby.iter().any(|other| other.name.looks_like(name));
        (!is_free(wanted)).then(|| (2..).map(|number| wanted.numbered(number)).find(is_free))?
    }
}
