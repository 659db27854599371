//! Where the player can be, and what a screen can ask of the shell.

use std::{path::PathBuf, rc::Rc, sync::Arc};

use wuzi_client::{
    ArchiveCommand, Command, ComputerCommand, Contents, ExplorerCommand, LadderCommand,
    LocalCommand, OnlineCommand, Preferences, Setting, TournamentCommand, View,
};
use wuzi_guests::GuestCommand;
use wuzi_protocol::{
    Command as NodeCommand, EventId, GameId, Name, PlayerKey, Terms, api::Username,
};
use wuzi_records::{NodeId, Record};
use wuzi_rules::Game;
use wuzi_ui::{Alternative, Tone};

use super::art::Keepsake;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Screen {
    #[default]
    Home,
    Live,
    Local,
    Signed(GameId),
    Events,
    Tournament(EventId),
    Ladder(EventId),
    Train,
    Drill,
    Games,
    Study,
    Online,
    Settings,
}

#[derive(Clone)]
pub(super) enum Dialog {
    Terms(TermsFor),
    Question(Prompt),
    /// One that needs no answer once that game is over.
    GameQuestion(GameId, Prompt),
    Join,
    Guests,
    Checkup,
    Person(PlayerKey, Name),
    /// A player's page on the server.
    Member(Username),
    ServerLink,
    ChangePassword,
    DeleteAccount,
    /// With why the last attempt failed.
    Open(Option<String>),
    /// Has a path typed.
    File {
        task: FileTask,
        has_chooser: bool,
        /// What was typed before, if this is another try.
        typed: Option<String>,
    },
    StudyOptions,
    Share(Arc<Keepsake>),
    Notices,
    Unfinished,
    /// A new tournament; with terms, the one that was being planned before those were chosen.
    Plan(Option<Terms>),
    Form(Rc<Form>),
    Seating(EventId),
    /// Of that entrant.
    Standing(EventId, usize),
    Shortcuts,
    About,
    Licences,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum TermsFor {
    #[default]
    Challenges,
    Room,
    Online,
    TwoPlayers,
    Computer,
    /// With the terms that it has so far.
    Tournament(Terms),
}

/// What a file is wanted for.
#[derive(Clone)]
pub(super) enum FileTask {
    OpenGame,
    ImportGames,
    ExportGame(Arc<Record>, NodeId),
    SaveLog(GameId),
    SavePicture(Arc<Keepsake>),
    AddEngine,
    ExportProfile,
    ImportProfile,
    OpenEvent,
    /// With the name to suggest.
    ExportTournament(EventId, String),
    ExportLadder(EventId, String),
}

#[derive(Clone)]
pub(super) enum Action {
    Send(Command),
    Host(GuestCommand),
    Go(Screen),
    /// Goes back to where the analysis board was entered from.
    LeaveStudy,
    /// Goes to an event's page once the view has it.
    Await(EventId),
    /// Opens the projector on that tournament, or closes it.
    Project(Option<EventId>),
    Open(Dialog),
    Close,
    Toast(String),
    Prefer(Box<Preferences>),
    /// Reviews a game on the analysis board.
    Review(Box<(Contents, Game)>),
    /// Asks for files with the system's chooser, or failing that with a dialog.
    Choose(FileTask),
    /// Asks again, if the file is another player's.
    ImportProfile(PathBuf),
    Quit,
}

macro_rules! actions_from {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for Action {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

actions_from! {
    Command => Send,
    NodeCommand => Send,
    LocalCommand => Send,
    OnlineCommand => Send,
    ArchiveCommand => Send,
    ComputerCommand => Send,
    ExplorerCommand => Send,
    TournamentCommand => Send,
    LadderCommand => Send,
    wuzi_client::TrainCommand => Send,
    wuzi_train::TrainAct => Send,
    Setting => Send,
    GuestCommand => Host,
    Preferences => Prefer,
    Screen => Go,
    Dialog => Open,
}

/// Asks for one of a few alternatives, a line of text, or both.
pub(super) struct Form {
    pub(super) title: String,
    pub(super) detail: String,
    pub(super) alternatives: Vec<Alternative>,
    /// The alternative that it starts with. It cannot be confirmed without one.
    pub(super) chosen: Option<usize>,
    /// The name of the text, if one is asked for.
    pub(super) field: String,
    pub(super) confirm: String,
    pub(super) submit: Box<Submit>,
}

/// What a form's choice and text mean as things now stand, or why they will not do.
type Submit = dyn Fn(&View, usize, &str) -> Result<Action, String>;

impl From<Form> for Action {
    fn from(form: Form) -> Self {
        Self::Open(Dialog::Form(form.into()))
    }
}

/// Something that the player is told or asked, with what each answer means.
#[derive(Clone)]
pub(super) struct Prompt<A = Action> {
    pub(super) tone: Tone,
    pub(super) title: String,
    pub(super) detail: String,
    pub(super) answers: Vec<Answer<A>>,
}

#[derive(Clone)]
pub(super) struct Answer<A> {
    pub(super) text: String,
    /// What a screen reader says, when the text alone is not enough.
    pub(super) spoken: String,
    pub(super) is_likely: bool,
    pub(super) means: Vec<A>,
}

impl<A> Prompt<A> {
    pub(super) fn new(tone: Tone, title: String) -> Self {
        Self { tone, title, detail: String::new(), answers: Vec::new() }
    }

    pub(super) fn detail(self, detail: String) -> Self {
        Self { detail, ..self }
    }

    pub(super) fn answer(mut self, text: String, means: impl Into<A>) -> Self {
        let means = vec![means.into()];
        self.answers.push(Answer { text, spoken: String::new(), is_likely: false, means });
        self
    }

    /// Adds to what the last answer means.
    pub(super) fn then(self, means: impl Into<A>) -> Self {
        self.with_last(|answer| answer.means.push(means.into()))
    }

    /// Marks the last answer as the safe and likely one.
    pub(super) fn likely(self) -> Self {
        self.with_last(|answer| answer.is_likely = true)
    }

    pub(super) fn spoken(self, spoken: String) -> Self {
        self.with_last(|answer| answer.spoken = spoken)
    }

    fn with_last(mut self, change: impl FnOnce(&mut Answer<A>)) -> Self {
        if let Some(last) = self.answers.last_mut() {
            change(last);
        }
        self
    }
}
