//! A game's life at a node: signed up to, begun, ended and let go.

use std::time::Duration;

use super::{Node, Seated, context};
use crate::{
    AnnouncedGame, Effect, Notice, Purpose, Status,
    log::{Header, Invalid, Item, Log, Reason},
    play::{Match, Source},
};

/// How long a signed header waits for its countersignature.
const START_PATIENCE: Duration = Duration::from_secs(15);
/// The server calls off a match that does not start, so this matters only when it is down.
const PAIRED_START_PATIENCE: Duration = Duration::from_secs(45);
/// Settled games stay in memory for late spectators and chat.
const MAX_SETTLED_KEPT: usize = 4;

impl Node {
    pub(super) fn seat(&mut self, log: Log, source: Source) -> bool {
        let seat = log.header().seat_of(self.key).filter(|&seat| log.is_signed_by(seat));
        let Some(seat) = seat.filter(|_| self.table(log.id()).is_none()) else { return false };
        let patience = if log.awaits_ruling() { PAIRED_START_PATIENCE } else { START_PATIENCE };
        let gives_up_at = (!log.has_started()).then_some(self.now + patience);
        let mut game = Match::new(log, seat, source, context!(self));
        if self.links.contains_key(&game.opponent()) {
            game.heard();
            game.connected(context!(self));
        }
        let (gallery, chat) = Default::default();
        self.tables.push(Seated {
            game,
            gives_up_at,
            is_open: false,
            was_running: false,
            gallery,
            chat,
        });
        true
    }

    /// Signs a header, stores it with the opponent's signature if that came first, and sits down.
    pub(super) fn sign_up(&mut self, header: Header, theirs: Option<&Item>) -> Result<(), Invalid> {
        let seat = header.seat_of(self.key).ok_or(Invalid::BadHeader)?;
        let mut log = Log::new(header.clone())?;
        let own = Item::Header { seat, header: self.identity.sign((), header).into() };
        for item in [&own].into_iter().chain(theirs) {
            log.insert(item)?;
        }
        let game = log.id();
        self.out
            .0
            .extend(log.items().iter().map(|item| Effect::Store { game, item: item.clone() }));
        self.seat(log, Source::JustSigned);
        Ok(())
    }

    pub(super) fn give_up_start(&mut self, index: usize) {
        let game = self.tables.remove(index).game;
        let opponent = game.log().header().players[game.seat().other()].name.clone();
        self.out.push(Effect::Discard(game.log().id()));
        if !self.hall.is_seeking() {
            self.out.notify(Notice::StartFailed { opponent });
        }
    }

    pub(super) fn advance_tables(&mut self) {
        let is_overdue = |table: &Seated, now| {
            table.gives_up_at.is_some_and(|at| at <= now) && !table.game.log().has_started()
        };
        while let Some(index) = self.tables.iter().position(|table| is_overdue(table, self.now)) {
            self.hall.start_timed_out(self.tables[index].game.opponent(), self.now);
            self.give_up_start(index);
        }
        let mut restarted = None;
        for table in &mut self.tables {
            if table.game.deadline().is_some_and(|at| at <= self.now) {
                table.game.advance(context!(self));
            }
            let log = table.game.log();
            let is_running = log.has_started() && table.game.occupies_seat();
            if log.has_started() {
                table.gives_up_at = None;
            }
            match (std::mem::replace(&mut table.was_running, is_running), is_running) {
                (false, true) => {
                    table.is_open = true;
                    self.hall.withdraw();
                    self.watch = None;
                }
                (true, false)
                    if log.outcome().is_some_and(|end| end.reason == Reason::Restarted) =>
                {
                    restarted = Some((
                        log.id(),
                        log.header().terms,
                        table.game.seat(),
                        table.game.opponent(),
                    ));
                }
                _ => {}
            }
        }
        self.prune_tables();
        self.engage();
        if let Some((game, terms, seat, opponent)) = restarted {
            // Both ask, and crossing requests make one game. If the opponent has gone, there is none.
            let _ = self.hall.ask(opponent, terms, seat, Purpose::Rematch(game), self.now);
        }
    }

    fn prune_tables(&mut self) {
        let settled = self.tables.iter().filter(|table| table.game.is_settled()).count();
        if settled > MAX_SETTLED_KEPT
            && let Some(index) = self.tables.iter().position(|table| table.game.is_settled())
        {
            let mut table = self.tables.remove(index);
            table.gallery.feed(&table.game, self.now, &mut self.out);
        }
    }

    /// Tells the hall what this player is doing.
    pub(super) fn engage(&mut self) {
        let playing =
            self.tables.iter().map(|table| &table.game).rfind(|game| game.occupies_seat());
        let status = playing.map(|game| {
            let (log, header) = (game.log(), game.log().header());
            Status::Playing((log.has_started() && !header.terms.private).then(|| AnnouncedGame {
                game: log.id(),
                terms: header.terms,
                opponent: game.opponent(),
                opponent_name: header.players[game.seat().other()].name.clone(),
            }))
        });
        let watching = self.watch.as_ref().map(|watch| Status::Watching(watch.game));
        self.hall.engage(status.or(watching), playing.map(|game| game.log().id()));
    }
}
