//! One tournament at one player: their copy, and their parts in it as entrant and as director.

use std::sync::Arc;

use wuzi_protocol::{
    EventId, GameId, PlayerKey, Time,
    log::{Item, Log},
};

use crate::{
    Alarm, Conduct, Desk, Direction, DiskFailed, Dossier, Fault, LegId, Notes, Refused, Storage,
    TournamentView,
    catch_up::CatchUp,
    director::Director,
    feed::{
        message::{Bulletin, Stance},
        peers::{Attendance, Peers},
    },
    own_games::OwnGames,
    owner::{Owner, outstanding},
    proof,
    publicity::Publicity,
    replica::Replica,
    show,
    tables::Tables,
};

/// What only this player is shown, beside their stance.
#[derive(Default, PartialEq)]
struct Private {
    calls: Vec<(LegId, GameId)>,
    ready: Vec<GameId>,
    desk: Option<Desk>,
    is_catching_up: bool,
}

pub(crate) struct Tournament {
    pub(crate) replica: Replica,
    notes: Notes,
    are_notes_saved: bool,
    is_kept: bool,
    publicity: Publicity,
    /// Whether the last posting came as it was made, and was not fetched or read.
    ends_in_news: bool,
    /// No game is signed until this is over.
    catch_up: Option<CatchUp>,
    own_games: OwnGames,
    director: Option<Director>,
    stance: Stance,
    private: Private,
    view: Option<Arc<TournamentView>>,
    is_view_stale: bool,
}

impl Tournament {
    /// One that the profile does not hold.
    pub(crate) fn seen(dossier: Dossier) -> Self {
        Self {
            replica: Replica::new(dossier),
            notes: Notes::default(),
            are_notes_saved: true,
            is_kept: false,
            publicity: Publicity::default(),
            ends_in_news: false,
            catch_up: None,
            own_games: OwnGames::default(),
            director: None,
            stance: Stance::default(),
            private: Private::default(),
            view: None,
            is_view_stale: true,
        }
    }

    pub(crate) fn stored(dossier: Dossier, notes: Notes, is_saved: bool) -> Self {
        let seen = Self::seen(dossier);
        let replica = if is_saved { seen.replica.saved() } else { seen.replica };
        Self { replica, notes, is_kept: true, ..seen }
    }

    /// For one that was read from a file.
    pub(crate) fn found_at(self, now: Time) -> Self {
        let state = self.replica.state();
        let catch_up = (!state.is_closed).then(|| CatchUp::new(self.replica.dossier(), now));
        Self { publicity: Publicity::of_stored(state, now), catch_up, ..self }
    }

    pub(crate) fn created(dossier: Dossier, conduct: Conduct, owner: &Owner, now: Time) -> Self {
        let notes = Notes { conduct: Some(conduct), application: None };
        let director = Some(Director::new(owner.identity.clone(), conduct, now));
        Self { are_notes_saved: false, director, ..Self::stored(dossier, notes, false) }
    }

    pub(crate) fn id(&self) -> EventId {
        self.replica.state().id
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.is_kept
    }

    pub(crate) fn keep(&mut self) {
        self.is_view_stale |= !std::mem::replace(&mut self.is_kept, true);
    }

    /// Whether this player directs it, or has ever asked to be in it.
    pub(crate) fn involves(&self, key: PlayerKey) -> bool {
        let state = self.replica.state();
        state.director.key == key
            || state.entrant(key).is_some()
            || self.notes.application.is_some()
    }

    /// Whether it is open, and counts on this player.
    pub(crate) fn needs(&self, key: PlayerKey) -> bool {
        let (state, last) = (self.replica.state(), self.notes.application.as_ref());
        let plays = state.is_active(key) && outstanding(last, key, state).is_none();
        !state.is_closed && (state.director.key == key || plays)
    }

    pub(crate) fn bulletin(&self, key: PlayerKey, now: Time) -> Bulletin {
        let is_offered = self.involves(key) && self.publicity.is_on(now);
        let (holding, stance) = (self.replica.holding(), self.stance.clone());
        Bulletin { event: self.id(), is_offered, holding, stance }
    }

    pub(crate) fn apply(&mut self, is_entering: bool, owner: &Owner) -> Result<(), Refused> {
        let last = self.notes.application.as_ref();
        if let Some(application) = owner.apply(is_entering, last, self.replica.state())? {
            (self.notes.application, self.are_notes_saved) = (Some(application), false);
        }
        Ok(())
    }

    pub(crate) fn set_ready(&mut self, leg: LegId, is_on: bool, now: Time) -> Result<(), Refused> {
        self.own_games.set_ready(leg, is_on, now)
    }

    /// As the director, takes a player's log of a game that ended with no certified result.
    pub(crate) fn take_ending(&mut self, player: PlayerKey, bytes: &[u8]) -> Result<(), Fault> {
        let director = self.director.as_mut().ok_or(Fault::Gap)?;
        let log = proof::replay(bytes, |header| {
            let place = self.replica.state().schedule.place_of(header.id());
            header.seat_of(player).is_some()
                && place.is_some_and(|id| self.replica.scores().due.contains(&id))
        })?;
        let log = Some(log).filter(Log::has_started).ok_or(Fault::Unproven)?;
        director.take_ending(log, &mut self.replica);
        Ok(())
    }

    /// This player's own such logs, when they are due to be shown to the director.
    pub(crate) fn take_own_endings(&mut self, now: Time) -> Vec<Vec<u8>> {
        self.own_games.take_endings(now)
    }

    pub(crate) fn direct(
        &mut self,
        direction: Direction,
        (key, peers): (PlayerKey, &Peers),
        now: Time,
    ) -> Result<(), Refused> {
        if self.replica.state().is_closed {
            return Err(Refused::Over);
        }
        let own = Some((key, &self.stance));
        let all = Attendance { peers, event: self.id(), own, is_busy: self.own_games.is_busy() };
        let director = self.director.as_mut().ok_or(Refused::NotDirector)?;
        director.direct(direction, &mut self.replica, all, now)
    }

    /// Postings have come from elsewhere, which a director's copy should never have lacked.
    pub(crate) fn note_postings(&mut self, are_news: bool, now: Time) {
        self.ends_in_news = are_news;
        if !are_news && !self.is_kept {
            self.catch_up.get_or_insert_with(|| CatchUp::new(self.replica.dossier(), now));
        }
        self.director.iter_mut().for_each(|director| director.doubt(self.replica.dossier(), now));
    }

    pub(crate) fn answer_opponent(
        &mut self,
        keys: [PlayerKey; 2],
        game: GameId,
        items: &[Item],
        tables: &mut Tables,
    ) {
        let may_sign = self.catch_up.is_none();
        self.own_games.answer_opponent(keys, (game, items), may_sign, &self.replica, tables);
    }

    pub(crate) fn deadline(&self, now: Time) -> Option<Time> {
        let director = self.director.as_ref().and_then(|director| director.deadline(now));
        let catch_up = self.catch_up.as_ref().and_then(|wait| wait.deadline(now));
        let deadlines =
            [director, catch_up, self.publicity.deadline(now), self.own_games.deadline()];
        deadlines.into_iter().flatten().min()
    }

    /// Does all that this player's app does by itself.
    pub(crate) fn advance(&mut self, owner: &Owner, peers: &Peers, tables: &mut Tables) {
        let now = tables.now;
        if self.involves(owner.key) {
            self.keep();
        }
        let before = self.stance.clone();
        // What the director's part posts may call this player to a game, and the other way round.
        loop {
            self.publicity.follow(self.replica.state(), now);
            self.play(owner, peers, tables);
            let head = self.replica.dossier().head();
            self.conduct(owner, peers, now);
            if self.replica.dossier().head() == head {
                break;
            }
        }
        let own = Some((owner.key, &self.stance));
        let all = Attendance { peers, event: self.id(), own, is_busy: self.own_games.is_busy() };
        let private = Private {
            calls: self.own_games.calls().to_vec(),
            ready: self.own_games.ready().to_vec(),
            desk: self.director.as_ref().map(|director| director.desk(&self.replica, all)),
            is_catching_up: self.director.as_ref().is_some_and(|it| it.is_catching_up(now)),
        };
        self.is_view_stale |=
            self.replica.take_changed() || before != self.stance || private != self.private;
        self.private = private;
    }

    pub(crate) fn save(&mut self, storage: &mut dyn Storage) -> Result<(), DiskFailed> {
        if !self.is_kept {
            return Ok(());
        }
        if !self.are_notes_saved {
            storage.note(self.id(), &self.notes)?;
            self.are_notes_saved = true;
        }
        self.replica.save(storage)
    }

    /// Others have come, gone, or said something new.
    pub(crate) fn mark_stale(&mut self) {
        self.is_view_stale = true;
    }

    pub(crate) fn is_view_stale(&self) -> bool {
        self.is_view_stale
    }

    /// The same `Arc` for as long as nothing in it changes.
    pub(crate) fn view(&mut self, key: PlayerKey, peers: &Peers) -> Arc<TournamentView> {
        if let Some(view) = self.view.clone().filter(|_| !self.is_view_stale) {
            return view;
        }
        let all =
            Attendance { peers, event: self.id(), own: Some((key, &self.stance)), is_busy: false };
        let mut view = show::public_view(self.replica.dossier(), self.replica.scores(), all);
        view.own =
            show::own_part(self.replica.state(), &self.private.calls, &self.private.ready, all);
        (view.desk, view.is_kept) = (self.private.desk.clone(), self.is_kept);
        view.alarms.extend(self.private.is_catching_up.then_some(Alarm::CatchingUp));
        self.is_view_stale = false;
        self.view.take_if(|old| **old != view);
        self.view.get_or_insert_with(|| view.into()).clone()
    }

    fn play(&mut self, owner: &Owner, peers: &Peers, tables: &mut Tables) {
        let wish = outstanding(self.notes.application.as_ref(), owner.key, self.replica.state());
        if wish != self.stance.application.as_ref().map(|signed| &signed.body) {
            self.stance.application = wish.map(|it| owner.identity.sign(self.id(), it.clone()));
        }
        let own = Some((owner.key, &self.stance));
        let all = Attendance { peers, event: self.id(), own, is_busy: false };
        self.catch_up.take_if(|wait| wait.is_done(self.replica.dossier(), all, tables.now));
        match self.replica.state().entrant(owner.key).filter(|_| self.publicity.is_on(tables.now)) {
            Some(entrant) => {
                self.own_games.survey(entrant, &mut self.replica, tables);
                if owner.is_always_ready {
                    self.own_games.be_ready_for_all();
                }
                if self.catch_up.is_none() {
                    self.own_games.start_agreed(peers, &self.replica, tables);
                }
            }
            None => self.own_games.stand_down(),
        }
        self.stance.ready =
            if self.catch_up.is_none() { self.own_games.ready().into() } else { Vec::new() };
        self.stance.reports = self.own_games.reports().to_vec();
    }

    fn conduct(&mut self, owner: &Owner, peers: &Peers, now: Time) {
        let state = self.replica.state();
        if state.director.key != owner.key || state.is_closed {
            self.director = None;
        } else if self.director.is_none() {
            let handed = state.conduct.map(|it| Conduct { decides_alone: owner.is_bot, ..it });
            let unknown = Conduct { decides_alone: owner.is_bot, ..Conduct::default() };
            let conduct = self.notes.conduct.or(handed).unwrap_or(unknown);
            let director =
                self.director.insert(Director::new(owner.identity.clone(), conduct, now));
            // An heir who has just been made one can have written nothing yet.
            let dossier = self.replica.dossier();
            let is_behind =
                peers.bulletins(state.id).any(|(_, it)| !dossier.knows(it.holding.head));
            if is_behind || !self.ends_in_news {
                director.doubt(dossier, now);
            }
        }
        let own = Some((owner.key, &self.stance));
        let all = Attendance { peers, event: self.id(), own, is_busy: self.own_games.is_busy() };
        self.director.iter_mut().for_each(|director| director.advance(&mut self.replica, all, now));
        self.stance.countdown = self.director.as_ref().and_then(|director| director.countdown(now));
        self.stance.refused = self.director.as_ref().map(Director::refused).unwrap_or_default();
    }
}
