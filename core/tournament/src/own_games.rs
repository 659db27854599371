//! An entrant's own games: being ready, sitting down, handing the result in, and getting up from a
//! game that no longer counts.

use std::{collections::BTreeMap, time::Duration};

use wuzi_protocol::{
    GameId, PlayerKey, Time,
    log::{Item, Log},
};

use crate::{
    LegId, Refused,
    feed::{
        message::{MAX_LISTED, Report},
        peers::Peers,
    },
    replica::Replica,
    tables::{Found, Tables, end_settled_games, look_at, look_on_disk, take_up},
};

/// Between two tries to start a game.
const RETRY: Duration = Duration::from_secs(1);

/// An ending is shown again, in case it was lost or the director has changed.
const SHOW_EVERY: Duration = Duration::from_secs(3);
const MAX_SHOWN_AT_ONCE: usize = 8;
/// In a league, the opponent may answer when nobody is at the desk any more.
const LEAGUE_READY_LASTS: Duration = Duration::from_secs(5 * 60);

#[derive(Default)]
pub(crate) struct OwnGames {
    found: BTreeMap<GameId, Found>,
    /// The legs that are due and have not begun, in order of play.
    calls: Vec<(LegId, GameId)>,
    ready: Vec<GameId>,
    reports: Vec<(GameId, Report)>,
    is_busy: bool,
    retry_at: Option<Time>,
    show_at: Option<Time>,
    ready_until: Option<Time>,
}

impl OwnGames {
    pub(crate) fn calls(&self) -> &[(LegId, GameId)] {
        &self.calls
    }

    pub(crate) fn ready(&self) -> &[GameId] {
        &self.ready
    }

    pub(crate) fn reports(&self) -> &[(GameId, Report)] {
        &self.reports
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_busy
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        [self.retry_at, self.show_at, self.ready_until].into_iter().flatten().min()
    }

    /// The logs that are due to be shown to the director.
    pub(crate) fn take_endings(&mut self, now: Time) -> Vec<Vec<u8>> {
        if self.show_at.is_some_and(|at| now < at) {
            return Vec::new();
        }
        let logs = self.reports.iter().filter_map(|(game, _)| match self.found.get(game)? {
            Found::Ended(log) => log.clone(),
            _ => None,
        });
        let logs: Vec<_> = logs.take(MAX_SHOWN_AT_ONCE).collect();
        self.show_at = (!logs.is_empty()).then(|| now + SHOW_EVERY);
        logs
    }

    pub(crate) fn set_ready(
        &mut self,
        leg: LegId,
        is_ready: bool,
        now: Time,
    ) -> Result<(), Refused> {
        let &(_, game) = self.calls.iter().find(|(id, _)| *id == leg).ok_or(Refused::NotNow)?;
        if is_ready && self.is_busy {
            return Err(Refused::Busy);
        }
        self.ready.retain(|other| *other != game);
        self.ready.extend(is_ready.then_some(game));
        self.ready_until = Some(now + LEAGUE_READY_LASTS);
        Ok(())
    }

    /// Looks at how each of the entrant's games stands, and hands in those that are certified.
    pub(crate) fn survey(&mut self, entrant: usize, replica: &mut Replica, tables: &mut Tables) {
        self.retry_at.take_if(|at| *at <= tables.now);
        if self.ready_until.take_if(|at| *at <= tables.now).is_some()
            && replica.state().plan().is_league()
        {
            self.ready.clear();
        }
        end_settled_games(replica, tables);
        let own = replica.state().schedule.legs().filter(|(_, leg)| leg.seat_of(entrant).is_some());
        let own: Vec<_> = own.map(|(id, leg)| (id, leg.game)).collect();
        for &(id, game) in &own {
            let is_due = replica.scores().due.contains(&id);
            let found = match (tables.node.log(game), self.found.get(&game)) {
                (Some(log), _) => look_at(log, replica, tables),
                (None, Some(Found::Nothing | Found::Ended(_))) => continue,
                (None, Some(Found::Aside)) if !is_due => continue,
                (None, _) if replica.dossier().proof(game).is_some() => continue,
                (None, _) => look_on_disk(game, is_due, replica, tables),
            };
            self.found.insert(game, found);
        }
        self.look_at_dropped(replica, tables);
        let due = own.into_iter().filter(|(id, _)| replica.scores().due.contains(id));
        (self.calls, self.reports) = Default::default();
        for (id, game) in due.take(MAX_LISTED) {
            match self.found.get(&game) {
                Some(&Found::Playing { is_alone }) => {
                    self.reports.push((game, Report::Playing { is_alone }))
                }
                Some(Found::Ended(_)) => self.reports.push((game, Report::Ended)),
                Some(Found::Aside) => {}
                _ => self.calls.push((id, game)),
            }
        }
        let is_playing = |(_, report): &(_, Report)| matches!(report, Report::Playing { .. });
        self.is_busy = tables.is_busy() || self.reports.iter().any(is_playing);
        if !replica.state().sheet.is_active[entrant] {
            self.calls.clear();
        }
        self.ready.retain(|game| !self.is_busy && self.calls.iter().any(|(_, of)| of == game));
    }

    /// For a player who is no entrant, or is not any more.
    pub(crate) fn stand_down(&mut self) {
        *self = Self::default();
    }

    pub(crate) fn be_ready_for_all(&mut self) {
        self.ready = self.calls.iter().filter(|_| !self.is_busy).map(|(_, game)| *game).collect();
    }

    /// Signs the first game that both are ready for. All pick the first, so some two pick alike.
    pub(crate) fn start_agreed(&mut self, peers: &Peers, replica: &Replica, tables: &mut Tables) {
        let is_starting = |(_, game): &(_, GameId)| self.found.get(game) == Some(&Found::Starting);
        if self.retry_at.is_some() || self.calls.iter().any(is_starting) {
            return;
        }
        let state = replica.state();
        let is_opponent_ready = |id, game| {
            let seats = state.schedule.leg(id).into_iter().flat_map(|leg| leg.seats());
            let mut theirs =
                seats.filter_map(|at| peers.bulletin(state.entrants[at].key(), state.id));
            theirs.any(|bulletin| bulletin.stance.ready.contains(&game))
        };
        let mut calls = self.calls.iter().copied();
        let agreed =
            calls.find(|&(id, game)| self.ready.contains(&game) && is_opponent_ready(id, game));
        if let Some((_, game)) = agreed {
            self.sign(game, replica, tables);
        }
    }

    /// An opponent sends items of a game that the node lacks, and would deny knowing of.
    pub(crate) fn answer_opponent(
        &mut self,
        [own, peer]: [PlayerKey; 2],
        (game, items): (GameId, &[Item]),
        may_sign: bool,
        replica: &Replica,
        tables: &mut Tables,
    ) {
        let is_called = self.calls.iter().any(|(_, of)| *of == game);
        let header = is_called.then(|| replica.dossier().header(game)).flatten();
        let Some(mut log) = header.and_then(|header| Log::new(header).ok()) else { return };
        let (Some(seat), Some(_)) = (log.header().seat_of(own), log.header().seat_of(peer)) else {
            return;
        };
        let headers = items.iter().filter(|item| matches!(item, Item::Header { .. }));
        headers.take(2).for_each(|item| _ = log.insert(item));
        if log.is_signed_by(seat) {
            // This profile is an old copy of one that signed. The node catches up before it moves.
            if matches!(tables.storage.own_game(game), Ok(None)) {
                self.found.insert(game, take_up(log, tables));
            }
        } else if may_sign && log.is_signed_by(seat.other()) && self.ready.contains(&game) {
            // Their signature may outrun the word that they are ready.
            self.sign(game, replica, tables);
        }
    }

    /// A game that is no longer called for may have been played out all the same.
    fn look_at_dropped(&mut self, replica: &mut Replica, tables: &Tables) {
        for (running, log) in tables.still_running() {
            if replica.dossier().is_of_here(log.header()) {
                self.found.entry(running.game).or_insert(Found::Starting);
            }
        }
        for (&game, found) in &mut self.found {
            if let (Some(log), None) =
                (tables.node.log(game), replica.state().schedule.leg_of(game))
            {
                *found = look_at(log, replica, tables);
            }
        }
    }

    fn sign(&mut self, game: GameId, replica: &Replica, tables: &mut Tables) {
        self.retry_at = Some(tables.now + RETRY);
        // Beginning a game anew that this key has moved in would be a fork.
        if !matches!(tables.storage.own_game(game), Ok(None)) {
            self.found.remove(&game);
        } else if let Some(header) = replica.dossier().header(game)
            && tables.storage.has_stored_all_games()
            && tables.node.paired(header, tables.now).is_ok()
        {
            self.found.insert(game, Found::Starting);
        }
    }
}
