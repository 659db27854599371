//! All that Wuzi does without a window. A front sends [`Command`]s and is handed [`Update`]s; the
//! network and the disk are on a [`Host`]'s thread. It serves this workspace alone, and is no
//! public API.
#![doc(hidden)]

mod account;
mod archive;
mod clock;
mod command;
mod host;
mod local;
mod mdns;
mod net;
mod parts;
mod player;
mod profile;
mod view;

pub use account::{
    AccountClient, ApiError, LobbyView, OnlineCommand, OnlineView, PageAnswer, Reach, Relation,
    Search, ServerAddress,
};
pub use archive::{
    ArchiveCommand, ArchiveView, Contents, GameRef, ImportReport, Listed, OpenError, Source,
    Volume, read_games,
};
pub use clock::now;
pub use command::{Command, Options, Setting, Update};
pub use host::{Client, Host};
pub use local::{Computer, LocalCommand, LocalGame, Opponent};
pub use net::{
    BadDestination, Checkup, DEFAULT_PORT, Destination, Finding, Interface, InterfaceKind,
    Invitation, PeerCheck, ServerCheck, Transport, interface_names, peer_id,
};
pub use parts::computer::{
    Answer, Autoplay, ComputerCommand, ComputerPlayer, ComputerView, Outlook, Question,
    REVIEW_NODES, ReviewTask, Reviewing, SOLVE_NODES, SolveTask,
};
pub use parts::explorer::{ExploreTask, Explored, ExplorerCommand, Scope};
pub use parts::ladders::LadderCommand;
pub use parts::tournaments::{
    EventFileError, TournamentCommand, stored_tournaments, tournament_file,
};
pub use parts::training::{TrainCommand, TrainView, today};
pub use profile::disk::{Durability, export, load_json, save_json};
pub use profile::{
    Bundle, BundleError, Colours, Language, LogFolder, Preferences, Problem, Profile, ProfileError,
    ReadError, Settings, StoredGame, Summary, Tally, Theme, read_log, stored_games, stored_ladders,
};
pub use view::{GameView, Joining, Mismatch, Neighbour, View};
pub use wuzi_gomocup::EngineFault;
pub use wuzi_ladder as ladder;
pub use wuzi_lobby as lobby;
pub use wuzi_referee::Appeal;
pub use wuzi_tournament as tournament;
