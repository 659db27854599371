//! libp2p's relay, with a say in whom a circuit may lead to. Its own limiters see only the caller.

use std::{
    collections::HashMap,
    task::{Context, Poll},
};

use either::Either;
use futures::{
    FutureExt, StreamExt,
    future::{AbortHandle, Abortable, BoxFuture},
    stream::FuturesUnordered,
};
use libp2p::{
    Multiaddr, PeerId,
    core::{Endpoint, transport::PortUse},
    relay,
    swarm::{
        ConnectionDenied, ConnectionId, FromSwarm, NetworkBehaviour, THandler, THandlerInEvent,
        THandlerOutEvent, ToSwarm,
    },
};

/// libp2p does not export the type of its handler's events, so it is named by where it stands.
trait Left {
    type Type;
}

impl<L, R> Left for Either<L, R> {
    type Type = L;
}

type Event = THandlerOutEvent<relay::Behaviour>;
type HandlerEvent = <Event as Left>::Type;

/// Whether the first peer may have a circuit to the second.
type Check = Box<dyn Fn(PeerId, PeerId) -> BoxFuture<'static, bool> + Send>;
type Checked = Option<(PeerId, ConnectionId, Event)>;

pub(super) struct Gate {
    relay: relay::Behaviour,
    check: Check,
    checks: FuturesUnordered<Abortable<BoxFuture<'static, Checked>>>,
    /// A connection has one request checked at a time, the latest.
    last_checks: HashMap<ConnectionId, AbortHandle>,
}

impl Gate {
    pub(super) fn new(relay: relay::Behaviour, check: Check) -> Self {
        Self { relay, check, checks: FuturesUnordered::new(), last_checks: HashMap::new() }
    }
}

impl NetworkBehaviour for Gate {
    type ConnectionHandler = THandler<relay::Behaviour>;
    type ToSwarm = relay::Event;

    fn handle_established_inbound_connection(
        &mut self,
        connection: ConnectionId,
        peer: PeerId,
        local: &Multiaddr,
        remote: &Multiaddr,
    ) -> Result<THandler<Self>, ConnectionDenied> {
        self.relay.handle_established_inbound_connection(connection, peer, local, remote)
    }

    fn handle_established_outbound_connection(
        &mut self,
        connection: ConnectionId,
        peer: PeerId,
        address: &Multiaddr,
        role: Endpoint,
        port: PortUse,
    ) -> Result<THandler<Self>, ConnectionDenied> {
        self.relay.handle_established_outbound_connection(connection, peer, address, role, port)
    }

    fn on_swarm_event(&mut self, event: FromSwarm) {
        if let FromSwarm::ConnectionClosed(closed) = event {
            self.last_checks.remove(&closed.connection_id).inspect(AbortHandle::abort);
        }
        self.relay.on_swarm_event(event);
    }

    fn on_connection_handler_event(
        &mut self,
        peer: PeerId,
        connection: ConnectionId,
        event: Event,
    ) {
        let Either::Left(HandlerEvent::CircuitReqReceived { inbound_circuit_req, .. }) = &event
        else {
            return self.relay.on_connection_handler_event(peer, connection, event);
        };
        // A request that is dropped closes its stream, which the caller takes for a refusal.
        let check = (self.check)(peer, inbound_circuit_req.dst());
        let checked = check.map(move |is_allowed| is_allowed.then_some((peer, connection, event)));
        let (checked, abort) = futures::future::abortable(checked.boxed());
        self.last_checks.insert(connection, abort).inspect(AbortHandle::abort);
        self.checks.push(checked);
    }

    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<ToSwarm<relay::Event, THandlerInEvent<Self>>> {
        while let Poll::Ready(Some(checked)) = self.checks.poll_next_unpin(cx) {
            if let Ok(Some((peer, connection, event))) = checked {
                self.relay.on_connection_handler_event(peer, connection, event);
            }
        }
        self.relay.poll(cx)
    }
}
