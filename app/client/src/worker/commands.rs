//! What the client does for its front.

use std::{net::SocketAddr, time::Duration};

use wuzi_protocol::{Command as NodeCommand, Denied, Role, Status, log::Invalid};
use wuzi_rules::TimeControl;

use super::{Timer, Worker, effective_settings};
use crate::{
    Command, Destination, Joining, LocalCommand, LocalGame, ServerAddress, ServerCheck, Setting,
    Source, Update,
    net::Patient,
    now,
    profile::disk::{self, Durability},
};

const JOIN_PATIENCE: Duration = Duration::from_secs(6);
const CHECKUP_TIME: Duration = Duration::from_secs(4);

impl Worker {
    pub(super) fn on_command(&mut self, command: Command) {
        match command {
            Command::Node(command) => self.command_node(command),
            Command::Local(command) => self.on_local(command),
            Command::Online(command) => self.on_online_command(command),
            Command::Set(setting) => self.change(setting),
            Command::Join(destination) => self.join(destination),
            Command::CheckNetwork(server) => self.begin_checkup(server),
            // It comes here only if it was refused.
            Command::RenewKey => {}
            Command::Archive(command) => self.on_archive_command(command),
            Command::DismissProblem => {
                _ = self.profile.problems.drain(..self.profile.problems.len().min(1))
            }
        }
        self.publish_now();
    }

    pub(super) fn on_local(&mut self, command: LocalCommand) {
        if matches!(
            command,
            LocalCommand::New(..) | LocalCommand::Against(..) | LocalCommand::Restart
        ) {
            self.shelve_local_game();
        } else if self.profile.local.is_none() {
            return;
        }
        let blank = || LocalGame::new(Default::default(), TimeControl::None, now());
        let result = self.profile.local.get_or_insert_with(blank).apply(command, now());
        if let Err(refusal) = result {
            (self.publish)(Update::Denied(Invalid::Illegal(refusal).into()));
        }
        let path = self.profile.folder.join(LocalGame::FILE);
        let saved = disk::save_json(&path, &self.profile.local, Durability::Synced);
        self.report(saved);
        if self.profile.local.as_ref().is_some_and(|local| local.running_clock().is_none()) {
            self.shelve_local_game();
        }
        self.publish_now();
    }

    fn shelve_local_game(&mut self) {
        let local = self.profile.local.as_ref().filter(|local| !local.game().moves().is_empty());
        if let Some((started, record)) =
            local.map(|local| (local.started(), local.record(&self.profile.settings.name)))
        {
            self.shelve(Source::Local, started.0, &record);
        }
    }

    pub(super) fn tell_network_of_settings(&mut self) {
        let settings = effective_settings(&self.profile, &self.options);
        if let Some(network) = &mut self.network {
            let is_listed = !settings.invisible && self.options.role != Role::Observer;
            network.set_name(is_listed.then_some(settings.name));
            network.set_interfaces(settings.interfaces);
            network.set_discovering(!settings.invisible && !self.options.without_discovery);
        }
        self.list_interfaces();
    }

    pub(super) fn list_interfaces(&mut self) {
        self.interfaces = self.network.iter().flat_map(|network| network.interfaces()).collect();
        self.publish_soon();
    }

    pub(super) fn on_looked_up(&mut self, addresses: &[SocketAddr]) {
        match &mut self.network {
            Some(network) if !addresses.is_empty() => network.join(None, addresses),
            _ => self.set_joining(Joining::UnknownHost),
        }
    }

    pub(super) fn set_joining(&mut self, joining: Joining) {
        self.timers[Timer::JoinVerdict as usize] =
            (joining == Joining::Trying).then(|| now() + JOIN_PATIENCE);
        self.joining = Some(joining);
        self.publish_soon();
    }

    fn begin_checkup(&mut self, server: Option<ServerAddress>) {
        let account = &self.profile.account;
        let own = account.session.as_ref().and_then(|_| account.server.parse().ok());
        (self.checkup, self.server_checks) = Default::default();
        if let Some(server) = server.or(own) {
            self.server_checks.spawn(ServerCheck::of(server));
        }
        self.network.iter_mut().for_each(|network| network.try_every_way());
        self.set_timer(Timer::Checkup, CHECKUP_TIME);
    }

    pub(super) fn finish_checkup(&mut self, server: Option<ServerCheck>) {
        let patient = Patient {
            key: self.profile.asked_for_key(),
            is_invisible: effective_settings(&self.profile, &self.options).invisible,
            server,
        };
        let known_as = |key| self.profile.contacts.name(key).cloned();
        self.checkup =
            self.network.as_ref().map(|network| network.check_up(patient, known_as).into());
        tracing::info!(findings = ?self.checkup.as_ref().map(|checkup| &checkup.findings), "checked the network");
        self.publish_now();
    }

    /// Says whether the profile has a new key. A game in progress needs the old one.
    pub(super) fn renew_key(&mut self) -> bool {
        if matches!(self.node.hall_view().status, Status::Playing(_)) {
            (self.publish)(Update::Denied(Denied::Busy));
            return false;
        }
        let renewed = self.profile.renew_key();
        let is_renewed = renewed.is_ok();
        self.report(renewed);
        is_renewed
    }

    fn command_node(&mut self, command: NodeCommand) {
        if let Err(denied) = self.node.command(command, now()) {
            (self.publish)(Update::Denied(denied));
        }
    }

    fn change(&mut self, setting: Setting) {
        let settings = &mut self.profile.settings;
        let for_node = match setting {
            Setting::Name(name) => {
                self.options.name = None;
                settings.name = name.clone();
                Some(NodeCommand::Rename(name))
            }
            Setting::Preferences(preferences) => {
                settings.preferences = preferences;
                None
            }
            Setting::Invisible(invisible) => {
                settings.invisible = invisible;
                Some(NodeCommand::SetInHall(!invisible))
            }
            Setting::Interfaces(interfaces) => {
                self.options.interfaces.clear();
                settings.interfaces = interfaces;
                None
            }
            Setting::Terms(terms) => {
                settings.terms = terms;
                None
            }
            Setting::OnlineTerms(terms) => {
                settings.online_terms = terms;
                None
            }
            Setting::Muted(key, name) => {
                settings.muted.remove(&key);
                settings.muted.extend(name.map(|name| (key, name)));
                None
            }
            Setting::Blocked(key, name) => {
                settings.blocked.remove(&key);
                settings.blocked.extend(name.map(|name| (key, name)));
                self.network.iter_mut().for_each(|network| network.retry_all());
                Some(NodeCommand::SetBlocked(key, settings.blocked.contains_key(&key)))
            }
        };
        for_node.into_iter().for_each(|command| self.command_node(command));
        let saved = self.profile.settings.save(&self.profile.folder);
        self.report(saved);
        self.tell_network_of_settings();
    }

    fn join(&mut self, destination: Destination) {
        if effective_settings(&self.profile, &self.options).invisible {
            return (self.publish)(Update::Denied(Denied::OutsideHall));
        }
        self.set_joining(Joining::Trying);
        self.lookups.abort_all();
        match destination {
            Destination::Invitation(own) if own.key == self.profile.identity.key() => {
                let addresses: Vec<SocketAddr> =
                    own.ips.iter().map(|&ip| (ip, own.port).into()).collect();
                self.network.iter_mut().for_each(|network| network.look_for_twin(&addresses));
                self.set_joining(Joining::OwnInvitation);
            }
            Destination::Invitation(to) => {
                let addresses: Vec<SocketAddr> =
                    to.ips.iter().map(|&ip| (ip, to.port).into()).collect();
                self.network.iter_mut().for_each(|network| network.join(Some(to.key), &addresses));
            }
            Destination::Host(host, port) => {
                self.lookups.spawn(async move {
                    tokio::net::lookup_host((host, port))
                        .await
                        .into_iter()
                        .flatten()
                        .take(8)
                        .collect()
                });
            }
        }
    }
}
