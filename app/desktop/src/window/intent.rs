//! Everything that a control can mean.

use wuzi_client::{ArchiveCommand, Command, LocalCommand, OnlineCommand, Preferences, Setting};
use wuzi_engine::Level;
use wuzi_protocol::{Command as NodeCommand, GameId, Name, PlayerKey, Terms};
use wuzi_rules::{Point, Seat, Size};

use super::{catalogue::Filter, coach::CoachAct, files::Browse, state::State, study::StudyAct};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Page {
    #[default]
    Home,
    Online,
    Settings,
    Local,
    Table(GameId),
    Archive,
    Study,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Dialog {
    Terms(Draft),
    Join,
    Checkup,
    Person(PlayerKey, Name),
    Resign,
    LeaveGame(GameId),
    Quit,
    ChangePassword,
    DeleteAccount,
    Open,
    Study,
    Shortcuts,
    About,
}

/// Terms that are being chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Draft {
    pub(super) purpose: TermsFor,
    pub(super) terms: Terms,
    /// Nothing leaves it to chance.
    pub(super) seat: Option<Seat>,
    /// Whether more than the presets is shown.
    pub(super) is_detailed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TermsFor {
    Challenges,
    Room,
    Online,
    Local,
    Computer(Rival),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rival {
    Level(Level),
    /// By its place among the player's outside engines.
    Program(usize),
}

impl Draft {
    /// As the last such game was started.
    pub(super) fn against_computer(state: &State) -> Self {
        let last = &state.preferences;
        Self {
            purpose: TermsFor::Computer(state.rival_of(&last.opponent)),
            terms: Terms { setup: last.computer_setup, ..Terms::default() },
            seat: last.computer_seat,
            is_detailed: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Field {
    Nickname,
    Destination,
    Server,
    Username,
    Password,
    NewPassword,
    Friend,
    Query,
    Pasted,
    Path,
    Comment,
    Engine,
}

/// What can be done with the text in fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Submission {
    Rename,
    Join,
    LogIn,
    Register,
    ChangePassword,
    DeleteAccount,
    Search,
    Open,
    Export,
    AddEngine,
    /// For a field that acts as it is typed in.
    Nothing,
}

#[derive(Clone, Debug)]
pub(super) enum Intent {
    Send(Command),
    Go(Page),
    Show(Dialog),
    CloseDialog,
    /// Each in turn.
    All(Vec<Intent>),
    Challenge(PlayerKey),
    Adopt(Draft),
    Type(Field, String),
    Submit(Submission),
    Browse(Browse),
    Filter(Filter),
    Study(StudyAct),
    Coach(CoachAct),
    Prefer(Box<Preferences>),
    /// Marks a point, or none, for a stone that is yet to be confirmed.
    Aim(Option<Point>),
    NewStudy(Size),
    /// Reviews the game that is on screen.
    Review,
    /// Another game of the collection that is being studied.
    ShowGame(usize),
    ImportCollection,
    Quit,
}

macro_rules! intents_from {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for Intent {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

intents_from! {
    Command => Send,
    NodeCommand => Send,
    LocalCommand => Send,
    OnlineCommand => Send,
    ArchiveCommand => Send,
    Setting => Send,
    StudyAct => Study,
    CoachAct => Coach,
    Preferences => Prefer,
    Page => Go,
    Dialog => Show,
    Submission => Submit,
}

impl Intent {
    pub(super) fn then(self, next: impl Into<Self>) -> Self {
        Self::All(vec![self, next.into()])
    }
}
