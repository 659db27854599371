//! One player: a key, a folder, a node and a swarm. It only routes between the parts.

mod feeds;
mod front;
mod succession;

use std::{
    collections::VecDeque,
    ops::ControlFlow::{self, Break, Continue},
    sync::Arc,
    time::Duration,
};

use feeds::Feeds;
pub(crate) use front::Front;
use succession::Succession;
use wuzi_protocol::{Denied, Identity, Node, Nonce, Role, Status, TableView, Time};

use crate::{
    Command, GameView, Options, Problem, Profile, Update, View,
    clock::{self, now},
    mdns::Mdns,
    net::{Family, Interest, NetEvent, Network, Topic},
    parts::{
        Effect, Effects, NetOrder, archive::Archive, computer::Computer, doctor::Doctor,
        explorer::Explorer, games::Games, hall::Hall, local::Local, online::Online,
        problems::Problems, settings::Configuration, tell, training::Training,
    },
    profile::Home,
};

/// How long a peer's change may wait to be shown, so that a busy hall or a burst of messages makes
/// one view, and a message is on its way before any is built.
const VIEW_DELAY: Duration = Duration::from_millis(20);
/// The same for live boards and the hall's chat, of which a large hall brings many a second.
const FEED_DELAY: Duration = Duration::from_millis(100);

pub(crate) struct Player {
    home: Home,
    front: Front,
    node: Node,
    /// Nothing if it could not start.
    network: Option<Network>,
    refresh_at: Option<Time>,
    has_sent: bool,
    configuration: Configuration,
    problems: Problems,
    hall: Hall,
    feeds: Feeds,
    games: Games,
    online: Online,
    archive: Archive,
    explorer: Explorer,
    local: Local,
    computer: Computer,
    training: Training,
    doctor: Doctor,
}

impl Player {
    pub(crate) fn open(
        profile: Profile,
        options: Options,
        front: Front,
        mdns: &Mdns,
        family: &Family,
    ) -> Self {
        let Profile { home, settings, account, contacts, local, mut problems, .. } = profile;
        // Under the profile's key, an observer would pass for the player come back to their game.
        let identity = match options.role {
            Role::Observer => Identity::from_secret(rand::random()),
            Role::Person | Role::Bot => home.identity.clone(),
        };
        let (folder, keys) = (&home.folder, home.keys());
        let configuration = Configuration::new(folder, settings, options.clone());
        let settings = configuration.view();
        let network = Network::start(&identity, options.port, settings.interfaces.clone(), mdns);
        let mut network = network.inspect_err(|error| {
            let port = options.port.map_or("any port".into(), |port| format!("port {port}"));
            problems.push(Problem::NoNetwork(format!("cannot listen on {port}: {error}")));
        });
        if let (Ok(network), Some(_)) = (&mut network, &options.guest_of) {
            network.join_family(family);
        }
        let feeds = Feeds::open(&home, &identity, settings, &options);
        let node_profile = wuzi_protocol::Profile {
            identity,
            name: settings.name.clone(),
            role: options.role,
            in_hall: !settings.invisible,
            blocked: settings.blocked.keys().copied().collect(),
        };
        let mut player = Self {
            front,
            node: Node::new(node_profile, Nonce(rand::random()), now()),
            network: network.ok(),
            refresh_at: None,
            has_sent: false,
            problems: Problems::new(problems),
            hall: Hall::new(folder, home.key(), contacts, &options),
            feeds,
            games: Games::new(folder, keys.clone(), !options.without_games),
            online: Online::new(folder, home.key(), account, options.role),
            archive: Archive::new(folder, keys),
            explorer: Explorer::new(folder),
            local: Local::new(folder, local),
            computer: Computer::new(options.autoplay),
            training: Training::new(folder),
            doctor: Doctor::default(),
            configuration,
            home,
        };
        player.carry_out(player.configuration.open());
        let effects = player.games.open(now());
        player.carry_out(effects);
        player.carry_out(player.hall.open());
        player.keep_parts_informed();
        player
    }

    /// Returns what the next player needs, if the profile has been given another key.
    pub(crate) async fn run(mut self) -> Option<(Profile, Options, Front)> {
        let succession = loop {
            let deadline = [
                self.node.deadline(),
                self.feeds.deadline(),
                self.parts_deadline(),
                self.refresh_at,
            ];
            let deadline = deadline.into_iter().flatten().min();
            let effects = tokio::select! {
                command = self.front.next() => match command {
                    Some(command) => match self.on_command(command).await {
                        Continue(effects) => shown(effects),
                        Break(succession) => break Some(succession),
                    },
                    None => break None,
                },
                event = next_event(&mut self.network, &self.node) => self.on_net_event(event),
                event = self.hall.next() => shown(self.hall.handle(event)),
                event = self.games.next() => shown(self.games.handle(event)),
                event = self.online.next() => shown(self.online.handle(event, &mut self.node, now())),
                event = self.archive.next() => shown(self.archive.handle(event)),
                () = self.explorer.next() => shown(Effects::new()),
                done = self.feeds.tournaments.next() => shown(self.feeds.tournaments.handle(done, now())),
                event = self.feeds.ladders.next() => self.feeds.ladders.handle(event),
                () = self.computer.next() => shown(self.computer.tick(now())),
                event = self.training.next() => shown(self.training.handle(event)),
                event = self.doctor.next() => shown(self.doctor.handle(event)),
                () = clock::until(deadline) => self.on_deadline(),
            };
            self.carry_out(effects);
            if std::mem::take(&mut self.has_sent) {
                // Lets the messages leave before anything else is done.
                tokio::task::yield_now().await;
            }
            if self.node.take_changed() {
                self.refresh_within(VIEW_DELAY);
            }
            if self.refresh_at.is_some_and(|at| at <= now()) {
                self.refresh();
            }
        };
        let port = self.network.as_ref().map(|network| network.invitation().port);
        let (mut profile, options, mut front) = self.close().await;
        succession?.carry_out(&mut profile, &mut front);
        succession::wait_for_port(port.filter(|_| options.port != Some(0))).await;
        Some((profile, options, front))
    }

    /// Lets the parts act on how things now stand, then publishes that.
    pub(crate) fn refresh(&mut self) {
        self.keep_parts_informed();
        self.refresh_at = self.node.take_changed().then(|| now() + VIEW_DELAY);
        let view = Arc::new(self.view());
        self.front.tell(Update::View(view));
    }

    pub(crate) fn view(&self) -> View {
        let hall = self.node.hall_view();
        let tables = self.node.table_views();
        View {
            key: self.home.key(),
            folder: self.home.folder.clone(),
            settings: self.configuration.view().clone(),
            tables: tables.into_iter().map(|game| self.game_view(game)).collect(),
            hall: self.hall.view(self.online.without_own_offer(hall, &self.node)),
            nearby: self.hall.nearby().clone(),
            live: self.feeds.live.view(),
            hall_chat: self.feeds.chat.view(),
            ladders: self.feeds.ladders.view(),
            tournaments: self.feeds.tournaments.view(),
            are_tournaments_listed: self.feeds.tournaments.are_all_listed(),
            online: self.online.view(),
            archive: self.archive.view(),
            explored: self.explorer.view(),
            local: self.local.on_board().cloned(),
            unfinished: self.local.unfinished().clone(),
            can_undelete_local: self.local.can_undelete(),
            computer: self.computer.view(),
            training: self.training.view(),
            finished: self.games.finished().clone(),
            is_finished_listed: self.games.are_all_listed(),
            invitation: self.network.as_ref().map(Network::invitation),
            interfaces: self.doctor.interfaces().to_vec(),
            joining: self.hall.joining(),
            checkup: self.doctor.checkup(),
            problems: self.problems.view(),
            commands_taken: self.front.commands_taken(),
        }
    }

    fn game_view(&self, mut game: TableView) -> GameView {
        game.chat.retain(|line| !self.configuration.silences(line.author));
        GameView {
            file: self.games.file_of(&game),
            series: self.games.series(&game),
            rating: self.online.rating_of(game.id),
            is_broadcast: self.online.is_broadcast(game.id),
            catching_up: self.node.catching_up(game.id),
            is_rematch_offered: self.hall.is_rematch_offered(game.id)
                || self.online.is_rematch_offered(&game),
            game,
        }
    }

    fn keep_parts_informed(&mut self) {
        let (hall, tables, now) = (self.node.hall_view(), self.node.table_views(), now());
        let (node, network) = (&self.node, self.network.as_ref());
        let has_relay = network.is_some_and(Network::has_relay);
        let mut effects = self.games.observe(node, &tables);
        let is_stored = self.games.is_all_stored();
        effects.extend(self.online.observe(node, &hall, &tables, is_stored, has_relay, now));
        let about = |peer| (self.games.tally_against(peer), self.feeds.hosts.of(peer));
        effects.extend(self.hall.observe(node, &hall, &tables, network, about, now));
        let preferences = &self.configuration.view().preferences;
        self.computer.observe(node, &tables, self.local.on_board(), preferences, now);
        let is_off = self.computer.view().is_off;
        self.training.observe(is_off, self.games.finished(), &self.archive.view());
        self.explorer.observe(self.archive.view(), self.games.finished(), is_off);
        let (peers, settings) = (&self.hall.view(hall).peers, self.configuration.view());
        let finished = self.games.finished();
        effects.extend(self.feeds.observe(&mut self.node, settings, peers, &tables, finished, now));
        self.carry_out(effects);
        self.feeds.tournaments.refresh_view();
    }

    /// A command that changes the key ends this player, for another to take over.
    async fn on_command(&mut self, command: Command) -> ControlFlow<Succession, Effects> {
        let (settings, now) = (self.configuration.view(), now());
        let colours = settings.preferences.colours;
        let is_playing = || matches!(self.node.hall_view().status, Status::Playing(_));
        Continue(match command {
            Command::Node(command) => vec![Effect::Node(command)],
            Command::Local(command) => vec![Effect::Local(command)],
            Command::Online(command) => {
                self.online.command(command, settings.online_terms.private, &mut self.node, now)
            }
            Command::Computer(command) => {
                self.computer.command(*command, self.local.on_board());
                Effects::new()
            }
            Command::Train(command) => self.training.command(command),
            Command::Archive(command) => self.archive.command(command, &self.node, now),
            Command::Explorer(command) => {
                self.explorer.command(command);
                Effects::new()
            }
            Command::Ladder(command) => {
                self.feeds.ladders.command(command, settings.preferences.language);
                Effects::new()
            }
            Command::Tournament(command) => {
                self.feeds.tournaments.command(command, settings.preferences.language, now)
            }
            Command::Set(setting) => self.configuration.change(setting),
            Command::Challenge(peer) => {
                let seat = colours.seat(self.games.last_seat_against(peer));
                let terms = settings.terms;
                vec![Effect::Node(wuzi_protocol::Command::Challenge { peer, terms, seat })]
            }
            Command::OpenRoom(terms) => {
                let seat = colours.seat(None);
                vec![Effect::Node(wuzi_protocol::Command::OpenRoom { terms, seat })]
            }
            Command::FollowLive(is_on) => self.feeds.live.follow(is_on, now),
            Command::SayInHall(text) => {
                self.feeds.chat.say_in_hall(settings.name.clone(), text, now)
            }
            Command::Join(_) if settings.invisible => tell(Update::Denied(Denied::OutsideHall)),
            Command::Join(destination) => self.hall.join(destination, now),
            Command::CheckNetwork(server) => {
                self.doctor.begin(server.or_else(|| self.online.server()), now)
            }
            Command::ExportProfile(file) => {
                let effects = self.hall.save();
                self.archive.export_profile(file);
                effects
            }
            // A game in progress needs the key that it began with.
            Command::RenewKey if is_playing() => tell(Update::Denied(Denied::Busy)),
            Command::RenewKey => return Break(Succession::NewKey),
            Command::ImportProfile { file, replace } => {
                match Succession::import(file, self.home.key(), replace, is_playing()).await {
                    Ok(succession) => return Break(succession),
                    Err(error) => tell(Update::ProfileImported(Err(error))),
                }
            }
            Command::DismissProblem => {
                self.problems.dismiss_first();
                Effects::new()
            }
        })
    }

    fn on_net_event(&mut self, event: NetEvent) -> Effects {
        match event {
            NetEvent::Connected(peer, path) => {
                tracing::info!(?peer, ?path, "linked");
                self.hall.linked(peer, path);
                self.node.connected(peer, path, now());
                return self.feeds.linked(peer, now());
            }
            NetEvent::Disconnected(peer) => {
                tracing::info!(?peer, "unlinked");
                self.node.disconnected(peer, now());
                self.feeds.unlinked(peer, now());
            }
            NetEvent::Message(peer, mut message) => {
                self.online.take_offer(peer, &mut message, &self.node);
                let is_stored = self.games.is_all_stored();
                if self.feeds.tournaments.overhear(peer, &message, &mut self.node, is_stored, now())
                {
                    self.node.receive(peer, message, now());
                }
            }
            NetEvent::Topic(peer, topic, frame) => {
                if matches!(topic, Topic::Live | Topic::Chat) {
                    self.refresh_within(FEED_DELAY);
                }
                return self.feeds.hear(peer, topic, frame, now());
            }
            NetEvent::SameKey => return vec![Effect::Report(Problem::SameKey)],
            NetEvent::BadFrame(peer, fault) => return tell(Update::BadFrame(peer, fault)),
            NetEvent::Reached(peer) => {
                self.hall.reached(peer);
                self.refresh_within(VIEW_DELAY);
            }
            NetEvent::Changed => return vec![Effect::ListInterfaces],
        }
        Effects::new()
    }

    fn parts_deadline(&self) -> Option<Time> {
        let deadlines = [
            self.hall.deadline(),
            self.games.deadline(),
            self.online.deadline(),
            self.archive.deadline(),
            self.local.deadline(),
            self.computer.deadline(),
            self.doctor.deadline(),
        ];
        deadlines.into_iter().flatten().min()
    }

    fn on_deadline(&mut self) -> Effects {
        let now = now();
        self.node.tick(now);
        // Nothing that they do in their own time is shown here.
        let frames = self.feeds.tick(now);
        if self.parts_deadline().is_none_or(|at| at > now) {
            return frames;
        }
        self.online.tick(now);
        self.archive.tick(now);
        let effects = [
            frames,
            self.hall.tick(now),
            self.games.tick(now),
            self.local.tick(now),
            self.computer.tick(now),
            self.doctor.tick(now),
        ];
        shown(effects.into_iter().flatten().collect())
    }

    /// Carries out these effects, and the node's, and all that follow from them, in order.
    fn carry_out(&mut self, effects: Effects) {
        let mut queue = VecDeque::from(effects);
        loop {
            let mut next = self.games.take_effects(&mut self.node, now());
            if next.is_empty() {
                let Some(effect) = queue.pop_front() else { return };
                next = self.route(effect);
            }
            next.into_iter().rev().for_each(|effect| queue.push_front(effect));
        }
    }

    fn route(&mut self, effect: Effect) -> Effects {
        let now = now();
        match effect {
            Effect::Tell(update) => self.front.tell(update),
            Effect::Refresh => self.refresh_within(Duration::ZERO),
            Effect::Report(problem) => {
                self.problems.add(problem);
                self.refresh_within(VIEW_DELAY);
            }
            Effect::SavingWorks(folder) => self.problems.forget_failed_saves(&folder),
            Effect::Node(command) => {
                if let Err(denied) = self.node.command(command, now) {
                    return tell(Update::Denied(denied));
                }
            }
            Effect::Restore(log, turn) => self.node.restore(*log, turn, now),
            Effect::Net(order) => {
                self.has_sent |= matches!(order, NetOrder::Send(..));
                if let Some(network) = &mut self.network {
                    order.carry_out(network);
                }
            }
            Effect::ListInterfaces => {
                self.doctor.list_interfaces(self.network.as_ref());
                self.refresh_within(VIEW_DELAY);
            }
            Effect::Examine => {
                let (key, settings) = (self.home.asked_for_key(), self.configuration.view());
                let known_as = |key| self.hall.name_of(key).cloned();
                self.doctor.examine(self.network.as_ref(), key, settings.invisible, known_as);
            }
            Effect::Local(command) => return self.local.command(command, now),
            Effect::Shelve(game) => {
                return self.archive.shelve_local(&game, &self.configuration.stored().name);
            }
            Effect::Unshelve(started) => return self.archive.unshelve_local(started),
            Effect::WithdrawLocal(started) => return self.local.withdraw(started, now),
            Effect::ReturnLocal(started) => return self.local.bring_back(started),
            Effect::Show(log) => return self.archive.show(*log),
            Effect::Amend(log) => return self.games.amend(&log),
            Effect::AdvanceTournaments => {
                let is_stored = self.games.is_all_stored();
                let effects = self.feeds.tournaments.advance(&mut self.node, is_stored, now);
                if self.feeds.tournaments.has_changed() {
                    self.refresh_within(FEED_DELAY);
                }
                return effects;
            }
            Effect::RemindServer => self.online.remind_of_lost(self.games.finished(), &self.node),
        }
        Effects::new()
    }

    fn refresh_within(&mut self, delay: Duration) {
        self.refresh_at = self.refresh_at.into_iter().chain([now() + delay]).min();
    }

    async fn close(mut self) -> (Profile, Options, Front) {
        self.node.flush(now());
        let fed = self.feeds.close(&mut self.node, now()).await;
        let effects = [fed, self.hall.save(), self.local.pause(now())];
        self.carry_out(effects.into_iter().flatten().collect());
        self.archive.close().await.into_iter().for_each(|game| self.games.discard(game));
        self.computer.close().await;
        let account = self.online.close().await;
        if let Some(network) = self.network {
            network.shut_down().await;
        }
        let (settings, options) = self.configuration.close();
        let profile = Profile {
            home: self.home,
            settings,
            account,
            contacts: self.hall.close(),
            local: self.local.close(),
            problems: self.problems.view(),
            is_new: false,
        };
        (profile, options, self.front)
    }
}

/// What the front asked for, or has been waiting for, is shown without delay.
fn shown(mut effects: Effects) -> Effects {
    effects.push(Effect::Refresh);
    effects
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
