//! Everything that a control can mean.

use wuzi_client::{Command, LocalCommand, Setting};
use wuzi_protocol::{Command as NodeCommand, GameId, Name, PlayerKey, TableView, Terms};
use wuzi_rules::Seat;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Page {
    #[default]
    Home,
    Settings,
    Local,
    Table(GameId),
    /// A game from the archive.
    Opened(Box<TableView>),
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
}

/// Terms that are being chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Draft {
    pub(super) purpose: TermsFor,
    pub(super) terms: Terms,
    /// Nothing leaves it to chance.
    pub(super) seat: Option<Seat>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TermsFor {
    Challenges,
    Room,
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Field {
    Nickname,
    Destination,
}

impl Field {
    pub(super) const ALL: [Self; 2] = [Self::Nickname, Self::Destination];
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
    /// Submits what was typed.
    Submit(Field),
    Quit,
}

impl From<Command> for Intent {
    fn from(command: Command) -> Self {
        Self::Send(command)
    }
}

impl From<NodeCommand> for Intent {
    fn from(command: NodeCommand) -> Self {
        Self::Send(command.into())
    }
}

impl From<LocalCommand> for Intent {
    fn from(command: LocalCommand) -> Self {
        Self::Send(command.into())
    }
}

impl From<Setting> for Intent {
    fn from(setting: Setting) -> Self {
        Self::Send(setting.into())
    }
}

impl From<Page> for Intent {
    fn from(page: Page) -> Self {
        Self::Go(page)
    }
}

impl From<Dialog> for Intent {
    fn from(dialog: Dialog) -> Self {
        Self::Show(dialog)
    }
}

impl Intent {
    pub(super) fn then(self, next: impl Into<Self>) -> Self {
        Self::All(vec![self, next.into()])
    }
}
