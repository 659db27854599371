//! Building the view.

use std::{path::PathBuf, sync::Arc, time::Duration};

use wuzi_protocol::{
    GameId, HallView, TableView,
    log::{Origin, file},
};

use super::{Timer, Worker, effective_settings};
use crate::{Mismatch, Neighbour, OnlineView, Record, Table, Update, View, now, profile::disk};

const CONTACTS_SAVE_DELAY: Duration = Duration::from_secs(2);

impl Worker {
    pub(super) fn publish_view(&mut self) {
        let view = self.view();
        (self.publish)(Update::View(view));
    }

    pub(super) fn view(&mut self) -> Arc<View> {
        let (mut hall, tables) = (self.node.hall_view(), self.node.table_views());
        self.timers[Timer::Publish as usize] = None;
        self.keep_server_informed(&tables);
        hall.peers.retain(|(key, _)| !self.online.strangers.contains(key));
        hall.requests.retain(|(key, _)| !self.online.strangers.contains(key));
        self.note_contacts(&hall, &tables);
        let tables = tables.into_iter().map(|game| self.table(game)).collect();
        Arc::new(View {
            key: self.profile.identity.key(),
            folder: self.profile.folder.clone(),
            settings: effective_settings(&self.profile, &self.options),
            nearby: self.neighbours(&hall),
            hall,
            tables,
            online: OnlineView {
                is_busy: !self.online.requests.is_empty(),
                ..self.online.view.clone()
            },
            archive: self.archive_view(),
            local: self.profile.local.clone(),
            finished: self.games.finished().clone(),
            is_finished_listed: self.games.are_all_listed(),
            invitation: self.network.as_ref().map(|network| network.invitation()),
            interfaces: self.interfaces.clone(),
            joining: self.joining.clone(),
            checkup: self.checkup.clone(),
            problems: self.profile.problems.clone(),
        })
    }

    fn note_contacts(&mut self, hall: &HallView, tables: &[TableView]) {
        let contacts = &mut self.profile.contacts;
        for (key, presence) in &hall.peers {
            let address = self.network.as_ref().and_then(|network| network.address_of(*key));
            contacts.meet(*key, &presence.name, address, now());
        }
        for table in tables {
            table
                .seat
                .into_iter()
                .for_each(|seat| contacts.play(table.header.players[seat.other()].key));
        }
        if contacts.is_unsaved() {
            // An opponent's address is what resumes a game after a crash, so it does not wait.
            let delay = if tables.is_empty() { CONTACTS_SAVE_DELAY } else { Duration::ZERO };
            self.set_timer(Timer::SaveContacts, delay);
        }
    }

    fn neighbours(&self, hall: &HallView) -> Vec<Neighbour> {
        let present =
            hall.peers.iter().map(|(key, p)| (*key, &p.name, p.is_bot, Ok(p.status.clone())));
        let incompatible = self.network.iter().flat_map(|network| network.incompatible());
        let incompatible = incompatible.filter(|(key, ..)| self.node.welcomes(*key));
        let incompatible = incompatible.map(|(key, name, is_newer)| {
            let mismatch = if is_newer { Mismatch::WeNeedUpdate } else { Mismatch::TheyNeedUpdate };
            (key, name, false, Err(mismatch))
        });
        let neighbours = present.chain(incompatible).map(|(key, name, is_bot, status)| Neighbour {
            key,
            name: name.clone(),
            is_bot,
            status,
            record: self.games.record_against(key),
            has_new_key: self.profile.contacts.has_borrowed_name(key),
        });
        let mut neighbours: Vec<_> = neighbours.collect();
        neighbours.sort_by_cached_key(|neighbour| {
            (neighbour.name.as_str().to_lowercase(), neighbour.key)
        });
        neighbours
    }

    fn table(&mut self, mut game: TableView) -> Table {
        let settings = &self.profile.settings;
        game.chat.retain(|line| {
            !settings.muted.contains_key(&line.author)
                && !settings.blocked.contains_key(&line.author)
        });
        let Some(seat) = game.seat else {
            return Table {
                file: self.keep_watched(game.id),
                game,
                series: Record::default(),
                rating: None,
                catching_up: None,
            };
        };
        if let Some(log) = self.node.log(game.id) {
            self.games.list(log);
        }
        let mut series = match game.header.origin {
            Origin::Follows(last) => self.games.series(last),
            Origin::Hall | Origin::Paired(_) => Record::default(),
        };
        game.outcome.into_iter().for_each(|outcome| series.add(outcome, seat));
        Table {
            file: self.games.path(game.id),
            rating: self.online.ratings.get(&game.id).copied(),
            catching_up: self.node.catching_up(game.id),
            game,
            series,
        }
    }

    /// Saves a watched game once it has an outcome, and again when more of it arrives.
    fn keep_watched(&mut self, game: GameId) -> PathBuf {
        let path = self.profile.folder.join("watched").join(format!("{game}.wuzi"));
        if let Some(log) = self.node.log(game).filter(|log| log.outcome().is_some())
            && self.kept_watched.replace((game, log.items().len())) != self.kept_watched
        {
            let saved = disk::save(&path, &file::write(log));
            self.report(saved);
        }
        path
    }
}
