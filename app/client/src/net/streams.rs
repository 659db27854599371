//! Gives each connection one stream, and says which connection it is on. libp2p-stream picks among
//! a peer's connections at random, which after an address change or a hole punch is the wrong one.

use std::{
    collections::VecDeque,
    task::{Context, Poll},
};

use libp2p::{
    Multiaddr, PeerId, Stream, StreamProtocol,
    core::{Endpoint, transport::PortUse, upgrade::ReadyUpgrade},
    swarm::{
        ConnectionDenied, ConnectionId, FromSwarm, NetworkBehaviour, OneShotHandler,
        OneShotHandlerConfig, SubstreamProtocol, THandlerInEvent, THandlerOutEvent, ToSwarm,
    },
};

/// Carries no version: the first frame does, so that any two versions can at least be introduced.
const PROTOCOL: StreamProtocol = StreamProtocol::new("/wuzi");

type Handler = OneShotHandler<ReadyUpgrade<StreamProtocol>, ReadyUpgrade<StreamProtocol>, Stream>;

#[derive(Debug)]
pub(super) struct NewStream {
    pub(super) connection: ConnectionId,
    pub(super) stream: Stream,
}

pub(super) struct Streams {
    own_id: PeerId,
    opened: VecDeque<NewStream>,
}

impl Streams {
    pub(super) fn new(own_id: PeerId) -> Self {
        Self { own_id, opened: VecDeque::new() }
    }

    /// The lower id opens the stream, since after a hole punch both sides have dialled.
    fn handler(&self, peer: PeerId) -> Handler {
        let listen = SubstreamProtocol::new(ReadyUpgrade::new(PROTOCOL), ());
        let mut handler = Handler::new(listen, OneShotHandlerConfig::default());
        if self.own_id < peer {
            handler.send_request(ReadyUpgrade::new(PROTOCOL));
        }
        handler
    }
}

impl NetworkBehaviour for Streams {
    type ConnectionHandler = Handler;
    type ToSwarm = NewStream;

    fn handle_established_inbound_connection(
        &mut self,
        _: ConnectionId,
        peer: PeerId,
        _: &Multiaddr,
        _: &Multiaddr,
    ) -> Result<Handler, ConnectionDenied> {
        Ok(self.handler(peer))
    }

    fn handle_established_outbound_connection(
        &mut self,
        _: ConnectionId,
        peer: PeerId,
        _: &Multiaddr,
        _: Endpoint,
        _: PortUse,
    ) -> Result<Handler, ConnectionDenied> {
        Ok(self.handler(peer))
    }

    fn on_swarm_event(&mut self, _: FromSwarm) {}

    fn on_connection_handler_event(
        &mut self,
        _: PeerId,
        connection: ConnectionId,
        opened: THandlerOutEvent<Self>,
    ) {
        // A connection that gets no stream closes as idle.
        self.opened.extend(opened.ok().map(|stream| NewStream { connection, stream }));
    }

    fn poll(&mut self, _: &mut Context<'_>) -> Poll<ToSwarm<NewStream, THandlerInEvent<Self>>> {
        self.opened
            .pop_front()
            .map_or(Poll::Pending, |new| Poll::Ready(ToSwarm::GenerateEvent(new)))
    }
}
