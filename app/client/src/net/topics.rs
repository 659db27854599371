//! The protocols beside `/wuzi`. Whoever has something to say on one opens a stream that runs one
//! way, on the link's own connection. A peer that declines it, as 0.1.0 does, keeps its link.

use std::{
    collections::VecDeque,
    convert::Infallible,
    future::{Ready, ready},
    task::{Context, Poll},
};

use bytes::Bytes;
use libp2p::{
    InboundUpgrade, Multiaddr, OutboundUpgrade, PeerId, Stream,
    core::{Endpoint, UpgradeInfo, transport::PortUse},
    swarm::{
        ConnectionDenied, ConnectionId, FromSwarm, NetworkBehaviour, NotifyHandler, OneShotHandler,
        THandlerInEvent, THandlerOutEvent, ToSwarm,
    },
};
use tokio::sync::mpsc;
use wuzi_ladder::Ladders;
use wuzi_protocol::{HallTalk, LiveFeed};
use wuzi_tournament::Tournaments;

use crate::parts::hosts::Hosts;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    Live,
    Chat,
    Ladder,
    Tournament,
    Guest,
}

impl Topic {
    pub(super) fn max_frame_bytes(self) -> usize {
        match self {
            Self::Live => LiveFeed::MAX_FRAME_BYTES,
            Self::Chat => HallTalk::MAX_FRAME_BYTES,
            Self::Ladder => Ladders::MAX_FRAME_BYTES,
            Self::Tournament => Tournaments::MAX_FRAME_BYTES,
            Self::Guest => Hosts::MAX_FRAME_BYTES,
        }
    }
}

/// The protocol's name.
impl AsRef<str> for Topic {
    fn as_ref(&self) -> &str {
        match self {
            Self::Live => LiveFeed::PROTOCOL,
            Self::Chat => HallTalk::PROTOCOL,
            Self::Ladder => Ladders::PROTOCOL,
            Self::Tournament => Tournaments::PROTOCOL,
            Self::Guest => Hosts::PROTOCOL,
        }
    }
}

#[derive(Debug)]
pub(super) enum TopicStream {
    Inbound(Topic, Stream),
    /// With the frames that wait to be written to it.
    Outbound(Topic, Stream, mpsc::Receiver<Bytes>),
}

#[derive(Clone, Default)]
pub(super) struct Accept;

impl UpgradeInfo for Accept {
    type Info = Topic;
    type InfoIter = [Topic; 5];

    fn protocol_info(&self) -> Self::InfoIter {
        [Topic::Live, Topic::Chat, Topic::Ladder, Topic::Tournament, Topic::Guest]
    }
}

impl InboundUpgrade<Stream> for Accept {
    type Output = TopicStream;
    type Error = Infallible;
    type Future = Ready<Result<TopicStream, Infallible>>;

    fn upgrade_inbound(self, stream: Stream, topic: Topic) -> Self::Future {
        ready(Ok(TopicStream::Inbound(topic, stream)))
    }
}

/// If the peer declines, this is dropped, which closes the queue.
#[derive(Debug)]
pub(super) struct Open(Topic, mpsc::Receiver<Bytes>);

impl UpgradeInfo for Open {
    type Info = Topic;
    type InfoIter = [Topic; 1];

    fn protocol_info(&self) -> [Topic; 1] {
        [self.0]
    }
}

impl OutboundUpgrade<Stream> for Open {
    type Output = TopicStream;
    type Error = Infallible;
    type Future = Ready<Result<TopicStream, Infallible>>;

    fn upgrade_outbound(self, stream: Stream, topic: Topic) -> Self::Future {
        ready(Ok(TopicStream::Outbound(topic, stream, self.1)))
    }
}

type Handler = OneShotHandler<Accept, Open, TopicStream>;

#[derive(Default)]
pub(super) struct Topics(VecDeque<ToSwarm<(ConnectionId, TopicStream), Open>>);

impl Topics {
    pub(super) fn open(
        &mut self,
        (peer_id, connection): (PeerId, ConnectionId),
        topic: Topic,
        queue: mpsc::Receiver<Bytes>,
    ) {
        let (handler, event) = (NotifyHandler::One(connection), Open(topic, queue));
        self.0.push_back(ToSwarm::NotifyHandler { peer_id, handler, event });
    }
}

impl NetworkBehaviour for Topics {
    type ConnectionHandler = Handler;
    type ToSwarm = (ConnectionId, TopicStream);

    fn handle_established_inbound_connection(
        &mut self,
        _: ConnectionId,
        _: PeerId,
        _: &Multiaddr,
        _: &Multiaddr,
    ) -> Result<Handler, ConnectionDenied> {
        Ok(Handler::default())
    }

    fn handle_established_outbound_connection(
        &mut self,
        _: ConnectionId,
        _: PeerId,
        _: &Multiaddr,
        _: Endpoint,
        _: PortUse,
    ) -> Result<Handler, ConnectionDenied> {
        Ok(Handler::default())
    }

    fn on_swarm_event(&mut self, _: FromSwarm) {}

    fn on_connection_handler_event(
        &mut self,
        _: PeerId,
        connection: ConnectionId,
        opened: THandlerOutEvent<Self>,
    ) {
        self.0.extend(opened.ok().map(|stream| ToSwarm::GenerateEvent((connection, stream))));
    }

    fn poll(&mut self, _: &mut Context<'_>) -> Poll<ToSwarm<Self::ToSwarm, THandlerInEvent<Self>>> {
        self.0.pop_front().map_or(Poll::Pending, Poll::Ready)
    }
}
