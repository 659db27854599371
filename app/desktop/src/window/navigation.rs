//! Which screen and dialog are up, and how they follow the client's views.

use std::collections::HashSet;

use wuzi_client::{Command, GameView, LocalCommand, View, lobby::Seek};
use wuzi_protocol::{Command as NodeCommand, EventId, GameId, Status};

use super::action::{Dialog, Screen, TermsFor};

#[derive(Default)]
pub(super) struct Navigation {
    screen: Screen,
    previous: Screen,
    dialog: Option<Dialog>,
    /// How many dialogs have been opened.
    openings: u32,
    /// The local board waits for the view with its game, so that no other flashes by.
    awaits_local: bool,
    /// The same for a puzzle or a lesson.
    awaits_drill: bool,
    /// Running games that have had their turn on screen.
    presented: HashSet<GameId>,
    /// One of those that ended while the player was elsewhere. It is kept until they look or leave.
    unseen: Option<GameId>,
    watched: Option<GameId>,
    /// A watched game that has yet to be fetched.
    awaited: Option<GameId>,
    /// An event that was just created or opened, and has yet to be in a view.
    new_event: Option<EventId>,
    projected: Option<EventId>,
    commands: Vec<Command>,
}

/// Whether this player has a seat at a game that goes on.
pub(super) fn is_playing(table: &GameView) -> bool {
    table.game.seat.is_some() && table.game.is_running
}

pub(super) fn signed_game(view: &View, id: GameId) -> Option<&GameView> {
    view.tables.iter().find(|table| table.game.id == id)
}

/// Whether the player's search is for the opponent of that online game.
pub(super) fn awaits_online_rematch(view: &View, table: &GameView) -> bool {
    let (game, search) = (&table.game, view.online.search.as_ref());
    let opponent = game.seat.map(|seat| game.header.players[seat.other()].name.as_str());
    game.header.pairing().is_some()
        && search.is_some_and(|search| search.friend.as_deref() == opponent)
}

/// A player who is in a game hears of them after it.
pub(super) fn online_challenges(view: &View) -> impl Iterator<Item = &Seek> {
    let is_free = !matches!(view.hall.status, Status::Playing(_));
    view.online.lobby.friends.challenges.iter().filter(move |_| is_free)
}

/// The page of that event, if it is known.
pub(super) fn event_page(view: &View, id: EventId) -> Option<Screen> {
    let is_ladder = view.ladders.iter().any(|ladder| ladder.id == id);
    let is_tournament = view.tournaments.iter().any(|tournament| tournament.id == id);
    is_ladder.then_some(Screen::Ladder(id)).or(is_tournament.then_some(Screen::Tournament(id)))
}

impl Navigation {
    pub(super) fn new(view: &View) -> Self {
        // A game that ended while the app was closed is worth seeing too.
        let unseen = view.tables.iter().rev().find(|table| table.game.is_final);
        let screen = unseen.map_or(Screen::Home, |table| Screen::Signed(table.game.id));
        let mut navigation = Self { screen, ..Self::default() };
        navigation.follow(view, true);
        navigation
    }

    pub(super) fn screen(&self) -> Screen {
        self.screen
    }

    pub(super) fn dialog(&self) -> Option<&Dialog> {
        self.dialog.as_ref()
    }

    pub(super) fn unseen(&self) -> Option<GameId> {
        self.unseen
    }

    pub(super) fn projected(&self) -> Option<EventId> {
        self.projected
    }

    pub(super) fn project(&mut self, tournament: Option<EventId>) {
        self.projected = tournament;
    }

    pub(super) fn await_event(&mut self, id: EventId, view: &View) {
        self.new_event = Some(id);
        self.follow_new_event(view);
    }

    fn follow_new_event(&mut self, view: &View) {
        if let Some(page) = self.new_event.and_then(|id| event_page(view, id)) {
            self.new_event = None;
            self.arrive(page, view);
        }
    }

    /// Tells one opening of a dialog from the next.
    pub(super) fn opening(&self) -> Option<u32> {
        self.dialog.as_ref().map(|_| self.openings)
    }

    /// What the client must be told of the moves so far.
    pub(super) fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }

    pub(super) fn open(&mut self, dialog: Dialog) {
        self.dialog = Some(dialog);
        self.openings += 1;
    }

    pub(super) fn close(&mut self) {
        if let Some(Dialog::Terms(TermsFor::Tournament(terms))) = self.dialog.take() {
            self.open(Dialog::Plan(Some(terms)));
        }
    }

    pub(super) fn go(&mut self, screen: Screen, view: &View) {
        self.dialog = None;
        self.awaits_local = screen == Screen::Local;
        self.awaits_drill = screen == Screen::Drill;
        if self.awaits_local {
            self.commands.push(LocalCommand::SetPaused(false).into());
        } else if !self.awaits_drill {
            self.arrive(screen, view);
        }
    }

    pub(super) fn leave_study(&mut self, view: &View) {
        let back = match self.previous {
            Screen::Local if view.local.is_some() => Screen::Local,
            page @ (Screen::Tournament(_) | Screen::Ladder(_) | Screen::Train) => page,
            _ => Screen::Games,
        };
        self.go(back, view);
    }

    fn arrive(&mut self, screen: Screen, view: &View) {
        match self.screen {
            old if old == screen => return,
            Screen::Local => self.commands.push(LocalCommand::SetPaused(true).into()),
            Screen::Signed(game) if signed_game(view, game).is_some_and(is_playing) => {}
            Screen::Signed(game) => self.commands.push(NodeCommand::Leave(game).into()),
            _ => {}
        }
        self.unseen.take_if(|_| matches!(screen, Screen::Signed(_)));
        self.previous = self.screen;
        (self.screen, self.dialog, self.awaits_local) = (screen, None, false);
    }

    /// `is_current` says whether the view reflects every command that was sent.
    pub(super) fn follow(&mut self, view: &View, is_current: bool) {
        if is_current && std::mem::take(&mut self.awaits_local) && view.local.is_some() {
            self.arrive(Screen::Local, view);
        }
        let has_drill = view.training.drill.is_some();
        if is_current && std::mem::take(&mut self.awaits_drill) && has_drill {
            self.arrive(Screen::Drill, view);
        } else if self.screen == Screen::Drill && !has_drill {
            self.arrive(Screen::Train, view);
        }
        self.follow_new_event(view);
        if let Screen::Tournament(id) | Screen::Ladder(id) = self.screen
            && event_page(view, id).is_none()
        {
            self.arrive(Screen::Events, view);
        }
        if let Some(game) = self.game_to_present(view) {
            self.arrive(Screen::Signed(game), view);
        }
        let is_gone = match self.screen {
            // A spectator stays on the old board until the rematch has been fetched.
            Screen::Signed(game) => signed_game(view, game).is_none() && self.awaited.is_none(),
            Screen::Local => view.local.is_none(),
            _ => false,
        };
        if is_gone {
            // A director's decision takes a tournament game off the table.
            let tournament = view.tournaments.iter().find(|tournament| {
                matches!(self.screen, Screen::Signed(game) if tournament.leg_of(game).is_some())
            });
            self.arrive(tournament.map_or(Screen::Home, |it| Screen::Tournament(it.id)), view);
        }
        for game in view.tables.iter().map(|table| &table.game) {
            let is_wanted = self.screen == Screen::Signed(game.id) || self.unseen == Some(game.id);
            if game.is_final && game.is_settled && !is_wanted {
                self.commands.push(NodeCommand::Leave(game.id).into());
            }
        }
        self.dialog.take_if(|dialog| match dialog {
            Dialog::GameQuestion(game, _) => {
                signed_game(view, *game).is_none_or(|table| table.game.is_final)
            }
            Dialog::ChangePassword
            | Dialog::DeleteAccount
            | Dialog::Member(_)
            | Dialog::ServerLink => !view.online.is_logged_in,
            _ => false,
        });
    }

    /// A game of the player's that has just begun, or one that they have begun to watch.
    fn game_to_present(&mut self, view: &View) -> Option<GameId> {
        let watched = if let Status::Watching(game) = view.hall.status { Some(game) } else { None };
        if watched != std::mem::replace(&mut self.watched, watched) {
            self.awaited = watched;
        }
        let running =
            || view.tables.iter().filter(|table| is_playing(table)).map(|table| table.game.id);
        let ended = self.presented.extract_if(|game| running().all(|id| id != *game));
        self.unseen =
            ended.filter(|game| self.screen != Screen::Signed(*game)).last().or(self.unseen);
        let fetched = self.awaited.take_if(|game| signed_game(view, *game).is_some());
        running().find(|game| self.presented.insert(*game)).or(fetched)
    }
}
