//! What the window remembers, and how intents and the client's updates change it.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use tr::tr;
use wuzi_client::{
    ArchiveCommand, Client, Colours, GameView, LocalCommand, OnlineCommand, Opponent, Preferences,
    Setting, Update, View, now,
};
use wuzi_protocol::{Command as NodeCommand, Denied, GameId, Status, Time, log::Invalid};
use wuzi_rules::{Point, Refusal, Seat, Size};
use wuzi_ui::Tone;

use super::{
    blocks::{Block, banner},
    catalogue::{Catalogue, Filter},
    coach::Coach,
    files::Browse,
    intent::{Dialog, Field, Intent, Page, Submission},
    study::{Study, StudyAct},
    words,
};

mod coaching;
mod forms;
mod studying;

const TOAST_TIME: Duration = Duration::from_secs(5);

pub(super) struct State {
    pub(super) client: Client,
    pub(super) view: Arc<View>,
    pub(super) page: Page,
    pub(super) dialog: Option<Dialog>,
    /// A short message, and when it goes.
    pub(super) toast: Option<(String, Time)>,
    /// The window's own copy, which is never behind.
    pub(super) preferences: Preferences,
    pub(super) coach: Coach,
    /// The point of a stone that waits to be confirmed.
    pub(super) aim: Option<Point>,
    typed: HashMap<Field, String>,
    field_error: Option<(Submission, String)>,
    /// Running games that have had their turn on screen.
    presented: HashSet<GameId>,
    /// The forbidden point that the toast is about.
    pub(super) refused: Option<Point>,
    pub(super) study: Study,
    pub(super) catalogue: Catalogue,
    pub(super) filter: Filter,
    /// The first of the archive's rows that is in view.
    pub(super) first_row: usize,
    /// A file dialog for the shell to open.
    pub(super) browse: Option<Browse>,
}

impl State {
    pub(super) fn new(client: Client, view: Arc<View>) -> Self {
        words::select(view.settings.preferences.language);
        // A game that ended while the app was closed is worth seeing too.
        let unseen = view.tables.iter().rev().find(|table| table.game.is_final);
        let mut state = Self {
            page: unseen.map_or(Page::Home, |table| Page::Table(table.game.id)),
            client,
            view: view.clone(),
            dialog: None,
            toast: None,
            preferences: view.settings.preferences.clone(),
            coach: Coach::default(),
            aim: None,
            typed: HashMap::new(),
            field_error: None,
            presented: HashSet::new(),
            refused: None,
            study: Study::empty(Size::default()),
            catalogue: Catalogue::default(),
            filter: Filter::All,
            first_row: 0,
            browse: None,
        };
        state.take_view(view);
        state
    }

    pub(super) fn table(&self) -> Option<&GameView> {
        self.view.tables.iter().find(|table| self.page == Page::Table(table.game.id))
    }

    pub(super) fn typed(&self, field: Field) -> &str {
        let unedited = match field {
            Field::Nickname => self.view.settings.name.as_str(),
            Field::Server => &self.view.online.server,
            Field::Username => &self.view.online.username,
            Field::Comment => {
                self.study.record.notes(self.study.node).map_or("", |notes| &notes.comment)
            }
            _ => "",
        };
        self.typed.get(&field).map_or(unedited, String::as_str)
    }

    pub(super) fn error_in(&self, submission: Submission) -> Option<Block> {
        let (_, error) = self.field_error.as_ref().filter(|(faulty, _)| *faulty == submission)?;
        Some(banner(Tone::Bad, error))
    }

    /// An intent that changes one preference.
    pub(super) fn preferring(&self, change: impl FnOnce(&mut Preferences)) -> Intent {
        let mut preferences = self.preferences.clone();
        change(&mut preferences);
        preferences.into()
    }

    fn prefer(&mut self, preferences: Preferences) {
        if preferences.language != self.preferences.language {
            words::select(preferences.language);
        }
        self.client.send(Setting::Preferences(preferences.clone()));
        self.preferences = preferences;
    }

    pub(super) fn hall_seat(&self) -> Option<Seat> {
        match self.preferences.colours {
            Colours::Alternate => None,
            Colours::Black => Some(Seat::First),
            Colours::White => Some(Seat::Second),
        }
    }

    pub(super) fn analyst(&self) -> Opponent {
        self.preferences.analyst.clone().map_or_else(Opponent::default, Opponent::Program)
    }

    pub(super) fn toast(&mut self, text: String) {
        (self.toast, self.refused) = (Some((text, now() + TOAST_TIME)), None);
    }

    pub(super) fn update(&mut self, update: Update) {
        match update {
            Update::View(view) => self.take_view(view),
            Update::Notice(notice) => self.toast(words::notice(&notice)),
            Update::Denied(denied) => {
                self.toast(words::denied(denied));
                if let Denied::Invalid(Invalid::Illegal(Refusal::Forbidden(point, _))) = denied {
                    self.refused = Some(point);
                }
            }
            Update::Opened(Ok(contents)) => self.begin_study(Study::of(contents)),
            Update::Opened(Err(error)) => {
                self.field_error = Some((Submission::Open, words::open_error(&error)));
                self.dialog = Some(Dialog::Open);
            }
            Update::Imported(report) => self.toast(words::import_report(&report)),
            Update::Saved(file) => self.toast(tr!("Saved as {}", file.display())),
            Update::LoggedIn => self.typed.clear(),
            Update::PasswordChanged => {
                self.carry_out(Intent::CloseDialog);
                self.toast(tr!(
                    "Your password is changed, and you are logged out everywhere else."
                ));
            }
            Update::BadFrame(..)
            | Update::ProfileImported(_)
            | Update::Ticket(_)
            | Update::OnlineFailed(_) => {}
        }
    }

    pub(super) fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::Send(command) => self.client.send(command),
            Intent::Go(page) => self.go(page),
            Intent::Show(dialog) => self.dialog = Some(dialog),
            Intent::CloseDialog => {
                (self.dialog, self.aim) = (None, None);
                self.typed
                    .retain(|field, _| !matches!(field, Field::Password | Field::NewPassword));
            }
            Intent::All(intents) => intents.into_iter().for_each(|intent| self.carry_out(intent)),
            Intent::Challenge(peer) => self.client.send(wuzi_client::Command::Challenge(peer)),
            Intent::Adopt(draft) => self.adopt(draft),
            Intent::Browse(purpose) => self.browse = Some(purpose),
            Intent::Filter(filter) => self.filter = filter,
            Intent::Study(act) => self.study.act(act),
            Intent::NewStudy(size) => self.begin_study(Study::empty(size)),
            Intent::Review => self.review(),
            Intent::Coach(act) => self.act_on_coach(act),
            Intent::Prefer(preferences) => self.prefer(*preferences),
            Intent::Aim(point) => self.aim = point,
            Intent::ShowGame(place) => {
                self.begin_study(Study::within(self.study.collection.0.clone(), place))
            }
            Intent::ImportCollection => {
                self.client.send(ArchiveCommand::ImportGames(self.study.collection.0.clone()))
            }
            Intent::Type(Field::Comment, text) => self.study.act(StudyAct::Comment(text)),
            Intent::Type(field, text) => {
                self.typed.insert(field, text);
                self.field_error = None;
            }
            Intent::Submit(submission) => {
                self.field_error = self.submit(submission).err().map(|why| (submission, why));
            }
            Intent::Quit => _ = slint::quit_event_loop(),
        }
    }

    fn go(&mut self, page: Page) {
        match (&self.page, &page) {
            (old, new) if old == new => return,
            (Page::Study, _) => self.put_study_aside(),
            (Page::Local, _) => self.client.send(LocalCommand::SetPaused(true)),
            (Page::Table(game), _) if self.table().is_none_or(|table| !is_playing(table)) => {
                self.client.send(NodeCommand::Leave(*game));
            }
            _ => {}
        }
        match page {
            Page::Local => self.client.send(LocalCommand::SetPaused(false)),
            Page::Archive => self.client.send(ArchiveCommand::Load),
            Page::Online => self.client.send(OnlineCommand::Refresh),
            _ => {}
        }
        (self.page, self.aim) = (page, None);
        (self.dialog, self.toast, self.field_error) = (None, None, None);
        self.typed.retain(|field, _| *field == Field::Query);
        self.first_row = 0;
    }

    fn take_view(&mut self, view: Arc<View>) {
        let old = std::mem::replace(&mut self.view, view.clone());
        let running =
            || view.tables.iter().filter(|table| is_playing(table)).map(|table| table.game.id);
        self.presented.retain(|game| running().any(|id| id == *game));
        if let Some(game) = running().find(|game| self.presented.insert(*game)) {
            self.go(Page::Table(game));
        } else if let Status::Watching(game) = view.hall.status {
            if old.hall.status != view.hall.status {
                self.go(Page::Table(game));
            }
        } else if matches!(self.page, Page::Table(_)) && self.table().is_none() {
            self.page = Page::Home;
        }
        for game in view.tables.iter().map(|table| &table.game) {
            if game.is_final && game.is_settled && self.page != Page::Table(game.id) {
                self.client.send(NodeCommand::Leave(game.id));
            }
        }
        let is_moot = match self.dialog {
            Some(Dialog::Resign | Dialog::LeaveGame(_)) => {
                self.table().is_some_and(|t| t.game.is_final)
            }
            Some(Dialog::ChangePassword | Dialog::DeleteAccount) => !view.online.is_logged_in,
            _ => false,
        };
        if is_moot {
            self.carry_out(Intent::CloseDialog);
        }
    }
}

/// Whether this player has a seat at a game that goes on.
pub(super) fn is_playing(table: &GameView) -> bool {
    table.game.seat.is_some() && table.game.is_running
}

fn or_by_lot(seat: Option<Seat>) -> Seat {
    seat.unwrap_or(if rand::random() { Seat::First } else { Seat::Second })
}
