//! All that exists only while guests are on: the register, the port and the pages.

use std::collections::BTreeSet;

use wuzi_client::{Interface, now};
use wuzi_protocol::Time;

use crate::{
    Attendance, Guest, GuestCommand, GuestId, GuestsView, Inviter, Link, Setup, Term, Trouble,
    link,
    pages::Pages,
    players::Players,
    reception::{Calls, Visit},
    register::{Book, Register, Status},
    server::Server,
    store::Store,
};

pub(crate) struct Service {
    setup: Setup,
    register: Register,
    /// What the file is known to hold.
    saved: Option<Book>,
    server: Server,
    pages: Pages,
    interfaces: Vec<Interface>,
    /// The guests as they last were, and those of them who had a page open.
    admitted: BTreeSet<GuestId>,
    present: BTreeSet<GuestId>,
    since: Time,
    is_reached: bool,
    listening: Result<(), Trouble>,
    saving: Result<(), Trouble>,
}

impl Service {
    pub(crate) fn start(setup: &Setup, mut book: Book, calls: Calls) -> Self {
        book.is_on |= setup.term == Term::UntilStopped;
        let admits_all = match setup.term {
            Term::UntilStopped => book.admits_all,
            Term::ThisRun { admits_all } => admits_all,
        };
        Self {
            setup: setup.clone(),
            server: Server::new(setup, book.port, calls),
            register: Register::new(book, admits_all),
            saved: None,
            pages: Pages::default(),
            interfaces: Vec::new(),
            admitted: BTreeSet::new(),
            present: BTreeSet::new(),
            since: now(),
            is_reached: false,
            listening: Ok(()),
            saving: Ok(()),
        }
    }

    /// Gives their players back to those who were in a game.
    pub(crate) fn resume_games(&self, players: &mut Players, inviter: &Inviter) {
        for guest in self.register.guests() {
            if players.has_open_game(guest.id) {
                players.start(guest.id, &guest.name, inviter, false);
            }
        }
    }

    pub(crate) fn command(&mut self, command: GuestCommand) {
        match command {
            GuestCommand::Start => {}
            GuestCommand::Stop => {
                self.remember(|book| (book.is_on, book.admits_all) = (false, false));
            }
            GuestCommand::Admit(number) => self.register.admit(number, now()),
            GuestCommand::Refuse(number) => self.register.refuse(number, now()),
            GuestCommand::AdmitAll(is_on) => {
                self.register.admit_all(is_on, now());
                self.remember(|book| book.admits_all = is_on);
            }
            GuestCommand::Remove(guest) => self.register.remove(guest),
            GuestCommand::RenewLink => self.register.renew(),
        }
    }

    pub(crate) fn receive(&mut self, visit: Visit) {
        match visit {
            Visit::FromAfar => self.is_reached = true,
            Visit::Check(shown, answer) => {
                let _ = answer.send(self.register.status(shown) != Status::Stranger);
            }
            Visit::Enter(shown, answer) => _ = answer.send(self.pages.open(shown)),
            Visit::Knock(shown, name, address, answer) => {
                let _ = answer.send(self.register.knock(shown, name, address, now()));
            }
            Visit::Withdraw(shown) => self.register.withdraw(shown),
        }
    }

    /// Listens on the addresses that this machine has now.
    pub(crate) fn follow_network(&mut self, inviter: &Inviter) {
        self.interfaces = Interface::all(&inviter.interfaces);
        let (is_chosen, listen) = (!inviter.interfaces.is_empty(), self.setup.listen);
        let sites = link::sites(&self.interfaces, is_chosen, listen.map(|address| address.ip()));
        self.listening = self.server.listen_at(sites);
        // Browsers keep their tokens by port, so one that is named for a run must not replace it.
        if listen.is_none_or(|address| address.port() == 0) {
            self.register.book.port = self.server.port().or(self.register.book.port);
        }
    }

    /// Brings the file, the players and the pages up to date with the register.
    pub(crate) fn settle(&mut self, players: &mut Players, inviter: &Inviter) {
        let shown = self.pages.present();
        self.register.see(&shown, now());
        let admitted: BTreeSet<_> = self.register.guests().iter().map(|guest| guest.id).collect();
        self.admitted.difference(&admitted).for_each(|&guest| players.remove(guest));
        let present = shown.iter().filter_map(|shown| match self.register.status(*shown) {
            Status::Guest(guest) => Some(guest),
            _ => None,
        });
        (self.present, self.admitted) = (present.collect(), admitted);
        for (&guest, player) in self.admitted.iter().filter_map(|it| Some((it, players.get(*it)?)))
        {
            self.register.rename(guest, &player.view().settings.name);
        }
        self.save();
        players.tend(&self.present, true, now());
        for guest in self.register.guests().iter().filter(|it| self.present.contains(&it.id)) {
            players.start(guest.id, &guest.name, inviter, true);
        }
        self.pages.inform(&self.register, players, inviter);
    }

    /// `last` has links that need not be drawn again.
    pub(crate) fn view(
        &self,
        players: &Players,
        inviter: &Inviter,
        last: &GuestsView,
    ) -> GuestsView {
        let links = self.server.sites().map(|(address, interface)| {
            Link::new(address, interface, self.register.secret(), &last.links)
        });
        let links: Vec<_> = links.collect();
        let guests = self.register.guests().iter().map(|guest| {
            let player = players.get(guest.id);
            Guest {
                id: guest.id,
                name: guest.name.clone(),
                key: player.map(|player| player.view().key),
                attendance: match player {
                    _ if self.present.contains(&guest.id) => Attendance::Connected,
                    Some(_) => Attendance::Away,
                    None => Attendance::Gone,
                },
                is_playing: player.is_some_and(|player| player.is_playing()),
            }
        });
        let best = links.first().filter(|_| !self.is_reached);
        let obstacles =
            |best: &Link| link::obstacles(&self.interfaces, best.address, inviter.has_company);
        let troubles =
            [self.listening.as_ref().err(), self.saving.as_ref().err(), players.trouble()];
        GuestsView {
            is_on: true,
            obstacles: best.map(obstacles).unwrap_or_default(),
            links,
            admits_all: self.register.admits_all(),
            waiting: self.register.waiting(),
            guests: guests.collect(),
            since: self.since,
            is_reached: self.is_reached,
            trouble: troubles.into_iter().flatten().next().cloned(),
        }
    }

    /// Returns once the port is free.
    pub(crate) async fn close(mut self) -> Result<(), Trouble> {
        self.save();
        self.server.close().await;
        self.saving
    }

    fn remember(&mut self, change: impl FnOnce(&mut Book)) {
        if self.setup.term == Term::UntilStopped {
            change(&mut self.register.book);
        }
    }

    fn save(&mut self) {
        if self.saved.as_ref() != Some(&self.register.book) {
            self.saving = Store::new(&self.setup.profile).save(&self.register.book);
            self.saved = self.saving.is_ok().then(|| self.register.book.clone());
        }
    }
}
