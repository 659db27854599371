//! The client's thread: it feeds the node, carries out its effects, and publishes views.

mod account;
mod archive;
mod commands;
mod effects;
mod online;
mod publish;

use std::{collections::VecDeque, net::SocketAddr, sync::Arc, time::Duration};

use tokio::{sync::mpsc, task::JoinSet};
use wuzi_protocol::{GameId, Identity, Node, Nonce, Role, Time, log::Item};

use crate::{
    Checkup, Command, Interface, Joining, LocalCommand, Options, Problem, Profile, ServerCheck,
    Settings, Update, View,
    clock::{self, now},
    net::{Interest, NetEvent, Network},
    profile::{Findings, Games, Unsettled},
};

/// How long a change may wait to be shown, so that a busy hall or a burst of messages makes one
/// view, and a message is on its way before any is built.
const VIEW_DELAY: Duration = Duration::from_millis(20);
/// Going through many stored games waits until the launch is over.
const SURVEY_DELAY: Duration = Duration::from_millis(250);
const MAX_PROBLEMS: usize = 100;

#[derive(Clone, Copy)]
enum Timer {
    Publish,
    RetrySave,
    SaveContacts,
    JoinVerdict,
    Checkup,
    SearchAgain,
    Survey,
}

impl Timer {
    const ALL: [Self; 7] = [
        Self::Publish,
        Self::RetrySave,
        Self::SaveContacts,
        Self::JoinVerdict,
        Self::Checkup,
        Self::SearchAgain,
        Self::Survey,
    ];
}

pub(crate) struct Worker {
    profile: Profile,
    options: Options,
    games: Games,
    surveys: JoinSet<Findings>,
    node: Node,
    network: Option<Network>,
    online: online::Online,
    archive: archive::Archive,
    publish: Box<dyn FnMut(Update) + Send>,
    timers: [Option<Time>; Timer::ALL.len()],
    /// Items that the disk refused. Nothing is sent until it has taken them.
    unsaved: VecDeque<(GameId, Item)>,
    /// The watched game as last written to disk, and how many items it had.
    kept_watched: Option<(GameId, usize)>,
    lookups: JoinSet<Vec<SocketAddr>>,
    joining: Option<Joining>,
    interfaces: Vec<Interface>,
    checkup: Option<Arc<Checkup>>,
    server_checks: JoinSet<ServerCheck>,
}

/// What a worker starts from: the last is how it publishes.
pub(crate) type Parts = (Profile, Options, Box<dyn FnMut(Update) + Send>);

impl Worker {
    pub(crate) fn new((mut profile, options, publish): Parts) -> Self {
        // Under the profile's key, an observer would pass for the player come back to their game.
        let identity = match options.role {
            Role::Observer => Identity::from_secret(rand::random()),
            Role::Person | Role::Bot => profile.identity.clone(),
        };
        let settings = effective_settings(&profile, &options);
        let network =
            Network::start(&identity, options.port, settings.interfaces).inspect_err(|error| {
                let port = options.port.map_or("any port".into(), |port| format!("port {port}"));
                profile
                    .problems
                    .push(Problem::NoNetwork(format!("cannot listen on {port}: {error}")));
            });
        let games = Games::new(&profile.folder, profile.keys());
        let node_profile = wuzi_protocol::Profile {
            identity,
            name: settings.name,
            role: options.role,
            in_hall: !settings.invisible,
            blocked: settings.blocked.into_keys().collect(),
        };
        Self {
            node: Node::new(node_profile, Nonce(rand::random()), now()),
            network: network.ok(),
            profile,
            options,
            games,
            surveys: JoinSet::new(),
            online: Default::default(),
            archive: Default::default(),
            publish,
            timers: Default::default(),
            unsaved: VecDeque::new(),
            kept_watched: None,
            lookups: JoinSet::new(),
            joining: None,
            interfaces: Vec::new(),
            checkup: None,
            server_checks: JoinSet::new(),
        }
    }

    /// Returns what the next worker needs, if the profile has been given a new key.
    pub(crate) async fn run(
        mut self,
        commands: &mut mpsc::UnboundedReceiver<Command>,
    ) -> Option<Parts> {
        let has_new_key = loop {
            let local = self.profile.local.as_ref().and_then(|local| local.deadline());
            let deadline =
                self.timers.into_iter().chain([self.node.deadline(), local]).flatten().min();
            tokio::select! {
                command = commands.recv() => match command {
                    Some(Command::RenewKey) if self.renew_key() => break true,
                    Some(command) => self.on_command(command),
                    None => break false,
                },
                event = next_event(&mut self.network, &self.node) => self.on_net_event(event),
                Some(Ok(addresses)) = self.lookups.join_next() => self.on_looked_up(&addresses),
                Some(news) = self.online.news.1.recv() => self.on_news(news),
                Some(Ok(answer)) = self.online.requests.join_next() => self.on_answer(answer),
                Some(Ok(reminded)) = self.online.reminders.join_next() => self.on_reminded(reminded),
                Some(Ok(findings)) = self.surveys.join_next() => self.on_surveyed(findings),
                Some(_) = self.online.errands.join_next() => {}
                Some(Ok(check)) = self.server_checks.join_next(), if self.timers[Timer::Checkup as usize].is_none() => {
                    self.finish_checkup(Some(check));
                }
                Some(Ok(done)) = self.archive.jobs.join_next() => self.on_archive_done(done),
                () = clock::until(deadline) => self.on_deadline(),
            }
            if self.carry_out_effects() {
                // Lets the messages leave before anything else is done.
                tokio::task::yield_now().await;
            }
            if self.node.take_changed() {
                self.publish_soon();
            }
            if self.timers[Timer::Publish as usize].is_some_and(|at| at <= now()) {
                self.publish_view();
            }
        };
        let parts = self.close().await;
        has_new_key.then_some(parts)
    }

    pub(crate) fn open(&mut self) -> Arc<View> {
        self.tell_network_of_settings();
        self.resume_session();
        if !self.options.without_games {
            let unsettled = self.games.open(&mut self.profile.problems);
            self.restore(unsettled);
            if self.games.are_few() {
                self.on_surveyed(self.games.survey().run());
            } else {
                self.set_timer(Timer::Survey, SURVEY_DELAY);
            }
        }
        if let Some(network) = &mut self.network {
            self.profile.contacts.addresses().for_each(|(peer, at)| network.remember(peer, at));
        }
        self.profile.problems.iter().for_each(|problem| tracing::warn!(?problem));
        self.view()
    }

    fn on_surveyed(&mut self, findings: Findings) {
        let unsettled = self.games.adopt(findings, &mut self.profile.problems);
        self.profile.problems.truncate(MAX_PROBLEMS);
        self.restore(unsettled);
        self.remind_server_of_lost_games();
        self.publish_now();
    }

    fn restore(&mut self, unsettled: Vec<Unsettled>) {
        for (log, turn) in unsettled {
            tracing::info!(game = ?log.id(), entries = log.position().seq, "took up a game");
            self.node.restore(log, turn, now());
            self.carry_out_effects();
        }
    }

    async fn close(mut self) -> Parts {
        self.node.flush(now());
        self.carry_out_effects();
        self.save_contacts();
        if self.profile.local.as_ref().is_some_and(|local| local.deadline().is_some()) {
            self.on_local(LocalCommand::SetPaused(true));
        }
        self.close_archive();
        self.online.close().await;
        if let Some(network) = self.network {
            network.shut_down().await;
        }
        (self.profile, self.options, self.publish)
    }

    fn on_net_event(&mut self, event: NetEvent) {
        match event {
            NetEvent::Connected(peer, path) => {
                tracing::info!(?peer, ?path, "linked");
                self.node.connected(peer, path, now());
            }
            NetEvent::Disconnected(peer) => {
                tracing::info!(?peer, "unlinked");
                self.node.disconnected(peer, now());
            }
            NetEvent::SameKey => self.report(Err(Problem::SameKey)),
            NetEvent::Message(peer, message) => self.node.receive(peer, message, now()),
            NetEvent::Rubbish(peer, fault) => (self.publish)(Update::Rubbish(peer, fault)),
            NetEvent::Reached(peer) => self.set_joining(Joining::Reached(peer)),
            NetEvent::Changed => self.list_interfaces(),
        }
    }

    fn on_deadline(&mut self) {
        let now = now();
        self.node.tick(now);
        if self
            .profile
            .local
            .as_ref()
            .and_then(|local| local.deadline())
            .is_some_and(|at| at <= now)
        {
            // Any command first lets a flag fall that is due.
            self.on_local(LocalCommand::SetPaused(false));
        }
        for timer in Timer::ALL {
            if self.timers[timer as usize].take_if(|at| *at <= now).is_some() {
                match timer {
                    Timer::Publish => self.publish_view(),
                    Timer::RetrySave => self.retry_save(),
                    Timer::SaveContacts => self.save_contacts(),
                    Timer::JoinVerdict => self.set_joining(Joining::NoAnswer),
                    Timer::Checkup if self.server_checks.is_empty() => self.finish_checkup(None),
                    Timer::Checkup => {}
                    Timer::SearchAgain => self.search_again(),
                    Timer::Survey => {
                        let survey = self.games.survey();
                        self.surveys.spawn_blocking(|| survey.run());
                    }
                }
            }
        }
    }

    /// Sets a timer, unless it is already set for sooner.
    fn set_timer(&mut self, timer: Timer, delay: Duration) {
        let slot = &mut self.timers[timer as usize];
        *slot = slot.iter().copied().chain([now() + delay]).min();
    }

    fn publish_soon(&mut self) {
        self.set_timer(Timer::Publish, VIEW_DELAY);
    }

    pub(crate) fn publish_now(&mut self) {
        self.set_timer(Timer::Publish, Duration::ZERO);
    }

    fn report(&mut self, result: Result<(), Problem>) {
        let problems = &mut self.profile.problems;
        if let Err(problem) = result
            && !problems.contains(&problem)
            && problems.len() < MAX_PROBLEMS
        {
            tracing::warn!(?problem);
            problems.push(problem);
            self.publish_soon();
        }
    }

    fn save_contacts(&mut self) {
        if self.profile.contacts.is_unsaved() {
            let saved = self.profile.contacts.save(&self.profile.folder);
            self.report(saved);
        }
    }
}

fn effective_settings(profile: &Profile, options: &Options) -> Settings {
    let mut settings = profile.settings.clone();
    settings.name = options.name.clone().unwrap_or(settings.name);
    settings.invisible &= options.role == Role::Person && !options.without_games;
    if !options.interfaces.is_empty() {
        settings.interfaces.clone_from(&options.interfaces);
    }
    settings
}

async fn next_event(network: &mut Option<Network>, node: &Node) -> NetEvent {
    let Some(network) = network else { return std::future::pending().await };
    let companions = node.companions();
    let interest = |peer| match (node.welcomes(peer), companions.contains(&peer)) {
        (false, _) => Interest::None,
        (true, false) => Interest::Normal,
        (true, true) => Interest::Urgent,
    };
    network.next(interest).await
}
