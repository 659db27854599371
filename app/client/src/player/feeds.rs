//! The parts that each speak on a topic of their own. They all hear of the same links and company.

use std::sync::Arc;

use bytes::Bytes;
use wuzi_ladder::Own;
use wuzi_protocol::{Company, Identity, Node, PlayerKey, Presence, Role, TableView, Time};

use crate::{
    Options, Settings, Summary,
    net::Topic,
    parts::{
        Effects, chat::Chat, hosts::Hosts, ladders::Ladders, live::Live, tournaments::Tournaments,
    },
    profile::Home,
};

pub(super) struct Feeds {
    pub(super) hosts: Hosts,
    pub(super) live: Live,
    pub(super) chat: Chat,
    pub(super) ladders: Ladders,
    pub(super) tournaments: Tournaments,
}

impl Feeds {
    pub(super) fn open(
        home: &Home,
        identity: &Identity,
        settings: &Settings,
        options: &Options,
    ) -> Self {
        let (folder, name) = (&home.folder, &settings.name);
        let is_bot = options.role == Role::Bot;
        let own = Own { identity: identity.clone(), name: name.clone(), is_bot };
        Self {
            hosts: Hosts::new(options.guest_of.clone()),
            live: Live::new(home.key()),
            chat: Chat::new(folder, home.key()),
            ladders: Ladders::open(folder, own, options),
            tournaments: Tournaments::open(folder, identity.clone(), name, options),
        }
    }

    pub(super) fn linked(&mut self, peer: PlayerKey, now: Time) -> Effects {
        self.ladders.linked(peer);
        let effects = [
            self.live.linked(peer, now),
            self.chat.linked(peer, now),
            self.tournaments.linked(peer, now),
            self.hosts.linked(peer),
        ];
        effects.into_iter().flatten().collect()
    }

    pub(super) fn unlinked(&mut self, peer: PlayerKey, now: Time) {
        self.live.unlinked(peer, now);
        self.chat.unlinked(peer, now);
        self.ladders.unlinked(peer);
        self.tournaments.unlinked(peer, now);
        self.hosts.unlinked(peer);
    }

    pub(super) fn hear(
        &mut self,
        peer: PlayerKey,
        topic: Topic,
        frame: Bytes,
        now: Time,
    ) -> Effects {
        match topic {
            Topic::Live => self.live.hear(peer, &frame, now),
            Topic::Chat => self.chat.hear(peer, &frame, now),
            Topic::Tournament => self.tournaments.hear(peer, &frame, now),
            Topic::Ladder => {
                self.ladders.hear(peer, frame);
                Effects::new()
            }
            Topic::Guest => self.hosts.hear(peer, &frame),
        }
    }

    pub(super) fn observe(
        &mut self,
        node: &mut Node,
        settings: &Settings,
        peers: &[(PlayerKey, Presence)],
        tables: &[TableView],
        finished: &Arc<Vec<Summary>>,
        now: Time,
    ) -> Effects {
        let company = Company {
            is_in_hall: !settings.invisible,
            peers,
            is_blocked: &|key| settings.blocked.contains_key(&key),
            is_muted: &|key| settings.muted.contains_key(&key),
        };
        self.ladders.observe(company, &settings.name, tables, finished);
        let mut effects = self.live.observe(company, tables, now);
        effects.extend(self.chat.observe(company, node, now));
        effects.extend(self.tournaments.observe(company, &settings.name, tables, now));
        effects
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        let deadlines =
            [self.live.deadline(), self.ladders.deadline(), self.tournaments.deadline()];
        deadlines.into_iter().flatten().min()
    }

    pub(super) fn tick(&mut self, now: Time) -> Effects {
        self.ladders.tick(now);
        let mut frames = self.live.tick(now);
        frames.extend(self.tournaments.tick(now));
        frames
    }

    pub(super) async fn close(&mut self, node: &mut Node, now: Time) -> Effects {
        let mut effects = self.chat.keep_transcripts(node, now);
        effects.extend(self.ladders.close().await);
        effects
    }
}
