//! What a front says to its player, and what it is told.

use std::{path::PathBuf, sync::Arc};

use wuzi_protocol::{
    ChatText, Denied, EventId, Malformed, Name, Notice, PlayerKey, Role, Terms, Title,
};

use crate::{
    ApiError, ArchiveCommand, Autoplay, BundleError, ComputerCommand, Contents, Destination,
    EventFileError, ExplorerCommand, ImportReport, LadderCommand, LocalCommand, OnlineCommand,
    OpenError, Preferences, ServerAddress, TournamentCommand, View, net, tournament,
};

/// How a player is run this time. None of it is saved.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What others are told that this player is.
    pub role: Role,
    /// The nickname for this run, in place of the profile's.
    pub name: Option<Name>,
    /// For a guest's player: the nickname of whoever runs it.
    pub guest_of: Option<Name>,
    /// Zero takes any port that is free.
    pub port: Option<u16>,
    /// The interfaces for this run, in place of the profile's.
    pub interfaces: Vec<String>,
    /// Leaves mDNS off, so that only given and remembered addresses are dialled.
    pub without_discovery: bool,
    /// Leaves the profile's own games alone, for a front that cannot play them.
    pub without_games: bool,
    /// For a bot: the computer makes this player's moves in signed games.
    pub autoplay: Option<Autoplay>,
    /// For a bot: enters the tournament or the ladder of this title when it appears.
    pub enters: Option<Title>,
}

impl Options {
    /// For a client that must touch no network: loopback alone, any port, no discovery.
    pub fn loopback() -> Self {
        let interfaces = vec![net::loopback_name()];
        Self { port: Some(0), interfaces, without_discovery: true, ..Self::default() }
    }
}

/// Something that a front asks of its player.
#[derive(Clone, Debug)]
pub enum Command {
    /// For the hall, or a signed game.
    Node(wuzi_protocol::Command),
    /// For a game at this keyboard.
    Local(LocalCommand),
    /// For the account server.
    Online(OnlineCommand),
    /// For a hint, an analysis or a review.
    Computer(Box<ComputerCommand>),
    /// For a puzzle or a lesson.
    Train(crate::TrainCommand),
    /// For the list of games, and files.
    Archive(ArchiveCommand),
    /// For what was played from a position.
    Explorer(ExplorerCommand),
    /// For a ladder.
    Ladder(LadderCommand),
    /// For a tournament.
    Tournament(TournamentCommand),
    /// Changes a setting.
    Set(Setting),
    /// Challenges with the stored terms and colours.
    Challenge(PlayerKey),
    /// Opens a room with the stored colours. Nobody knows who will come, so alternating draws lots.
    OpenRoom(Terms),
    /// Starts or stops asking for the boards of [`View::live`].
    FollowLive(bool),
    /// Writes in the hall's chat.
    SayInHall(ChatText),
    /// Dials an address or an invitation.
    Join(Destination),
    /// Tries every known player again, and after a few seconds puts a checkup in the view.
    /// It tries that server too, or else the one that the profile is logged in to.
    CheckNetwork(Option<ServerAddress>),
    /// For a profile that is a copy of another: see [`crate::Profile::renew_key`].
    RenewKey,
    /// Writes the profile as one file, and answers with [`Update::Saved`].
    ExportProfile(PathBuf),
    /// Becomes the player in an exported profile, and answers with [`Update::ProfileImported`].
    ImportProfile {
        /// What was exported.
        file: PathBuf,
        /// Whether its key may take the place of another.
        replace: bool,
    },
    /// Drops the first of the view's problems.
    DismissProblem,
}

macro_rules! commands_from {
    ($($variant:ident($inner:ty),)*) => {$(
        impl From<$inner> for Command {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner.into())
            }
        }
    )*};
}

commands_from! {
    Node(wuzi_protocol::Command),
    Local(LocalCommand),
    Online(OnlineCommand),
    Computer(ComputerCommand),
    Train(crate::TrainCommand),
    Archive(ArchiveCommand),
    Explorer(ExplorerCommand),
    Ladder(LadderCommand),
    Tournament(TournamentCommand),
    Set(Setting),
}

impl From<wuzi_train::TrainAct> for Command {
    fn from(act: wuzi_train::TrainAct) -> Self {
        Self::Train(crate::TrainCommand::Act(act))
    }
}

/// A change that is saved in the profile.
#[derive(Clone, Debug)]
pub enum Setting {
    /// The nickname.
    Name(Name),
    /// All the preferences at once.
    Preferences(Preferences),
    /// Whether to stay out of the hall.
    Invisible(bool),
    /// The network interfaces to use; none means all.
    Interfaces(Vec<String>),
    /// The terms for challenges.
    Terms(Terms),
    /// The terms for a search on a server.
    OnlineTerms(Terms),
    /// With the name to list them under, or with none to lift it.
    Muted(PlayerKey, Option<Name>),
    /// The same, for a player who is not to be met at all.
    Blocked(PlayerKey, Option<Name>),
}

/// Something that a player tells its front.
#[derive(Clone, Debug)]
pub enum Update {
    /// How everything now stands.
    View(Arc<View>),
    /// Something that happened in the hall or a game.
    Notice(Notice),
    /// A command was refused.
    Denied(Denied),
    /// A peer was dropped for a frame that is no message.
    BadFrame(PlayerKey, Malformed),
    /// The games of a file, a text or the archive.
    Opened(Result<Contents, OpenError>),
    /// An import of games has ended.
    Imported(ImportReport),
    /// A file was written.
    Saved(PathBuf),
    /// The player's name from now on, or why the profile stays who it was.
    ProfileImported(Result<Name, BundleError>),
    /// The server has taken the password.
    LoggedIn,
    /// The server has taken the new password.
    PasswordChanged,
    /// A request to the server came to nothing.
    OnlineFailed(ApiError),
    /// The search has this place in the server's queue.
    Ticket(u64),
    /// A tournament or a ladder was made. The next view has it.
    EventCreated(EventId),
    /// A command for a ladder was refused.
    LadderRefused(wuzi_ladder::Refused),
    /// The tournament that a file held, or why it held none.
    EventOpened(Result<EventId, EventFileError>),
    /// A command for a tournament was refused.
    TournamentRefused(tournament::Refused),
}
