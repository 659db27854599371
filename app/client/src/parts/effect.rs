//! What one part asks of the front, the node, the network or another part.

use std::{net::SocketAddr, path::PathBuf};

use wuzi_protocol::{Command, Feed, Name, PlayerKey, Time, TurnStart, log::Log, wire::Message};

use crate::{
    LocalCommand, LocalGame, Problem, Update,
    account::tasks::Located,
    net::{Network, Topic},
};

/// To be carried out in order.
pub(crate) type Effects = Vec<Effect>;

pub(crate) enum Effect {
    Tell(Update),
    /// Publish a view without delay.
    Refresh,
    Report(Problem),
    /// That folder takes writes again.
    SavingWorks(PathBuf),
    Node(Command),
    /// Have the node take up a stored game.
    Restore(Box<Log>, Option<TurnStart>),
    Net(NetOrder),
    ListInterfaces,
    /// A checkup has waited long enough for answers.
    Examine,
    Local(LocalCommand),
    /// List a local game in the archive, as it now stands.
    Shelve(Box<LocalGame>),
    /// The local game that started then was deleted.
    Unshelve(Time),
    /// The local game that started then was deleted from the archive.
    WithdrawLocal(Time),
    /// That deletion was undone.
    ReturnLocal(Time),
    /// Open a log for the front.
    Show(Box<Log>),
    /// A server holds more of a settled game.
    Amend(Box<Log>),
    /// Give the server the finished games that its history lacks.
    RemindServer,
    /// Let the tournaments do what is due, now that the node has been heard out.
    AdvanceTournaments,
}

pub(crate) enum NetOrder {
    Send(PlayerKey, Message),
    Tell(PlayerKey, Topic, Vec<u8>),
    Disconnect(PlayerKey),
    DisconnectAll,
    Ban(PlayerKey),
    Configure { name: Option<Name>, interfaces: Vec<String>, is_discovering: bool },
    Remember(PlayerKey, SocketAddr),
    Join(Option<PlayerKey>, Vec<SocketAddr>),
    LookForTwin(Vec<SocketAddr>),
    RetryAll,
    TryEveryWay,
    SitAtRelay(Option<Located>),
    RouteTo(PlayerKey, Located),
    ForgetStranger(PlayerKey),
}

impl NetOrder {
    pub(crate) fn carry_out(self, network: &mut Network) {
        match self {
            Self::Send(to, message) => network.send(to, &message),
            Self::Tell(to, topic, frame) => network.tell(to, topic, frame),
            Self::Disconnect(peer) => network.disconnect(peer),
            Self::DisconnectAll => network.disconnect_all(),
            Self::Ban(peer) => network.ban(peer),
            Self::Configure { name, interfaces, is_discovering } => {
                network.set_name(name);
                network.set_interfaces(interfaces);
                network.set_discovering(is_discovering);
            }
            Self::Remember(peer, address) => network.remember(peer, address),
            Self::Join(peer, addresses) => network.join(peer, &addresses),
            Self::LookForTwin(addresses) => network.look_for_twin(&addresses),
            Self::RetryAll => network.retry_all(),
            Self::TryEveryWay => network.try_every_way(),
            Self::SitAtRelay(relay) => network.sit_at_relay(relay),
            Self::RouteTo(peer, relay) => network.route_to(peer, relay),
            Self::ForgetStranger(peer) => network.forget_stranger(peer),
        }
    }
}

pub(crate) fn tell(update: Update) -> Effects {
    vec![Effect::Tell(update)]
}

/// Sends all that a feed has to say.
pub(crate) fn frames_of(feed: &mut impl Feed, topic: Topic) -> Effects {
    let frames = std::iter::from_fn(|| feed.next_frame());
    frames.map(|(to, frame)| Effect::Net(NetOrder::Tell(to, topic, frame))).collect()
}

/// Nothing, unless it is a problem.
pub(crate) fn report(result: Result<(), Problem>) -> Effects {
    result.err().into_iter().map(Effect::Report).collect()
}
