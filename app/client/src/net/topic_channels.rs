//! The frames of each topic on one connection, in and out.

use std::{collections::BTreeMap, time::Duration};

use bytes::Bytes;
use futures::{SinkExt, StreamExt};
use libp2p::{Stream, swarm::ConnectionId};
use tokio::{sync::mpsc, task::JoinSet};
use wuzi_protocol::PlayerKey;

use super::{
    NetEvent, Network,
    channel::{Report, Reports, framed},
    peer_id,
    topics::{Topic, TopicStream},
};

/// A peer who writes faster is made to wait, so that a flood costs a game nothing.
const READ_EVERY: Duration = Duration::from_millis(100);
/// A peer who lets this many pile up unread misses the next ones.
const MAX_QUEUED_FRAMES: usize = 64;

/// Dropping this ends its streams.
#[derive(Default)]
pub(super) struct TopicChannels {
    queues: BTreeMap<Topic, mpsc::Sender<Bytes>>,
    /// A peer gets one stream for each topic. It lies here unread until they have said hello.
    inbound: BTreeMap<Topic, Option<Stream>>,
    tasks: JoinSet<()>,
}

impl Network {
    /// The frame is lost if there is no link, or the peer declines the topic.
    pub(crate) fn tell(&mut self, peer: PlayerKey, topic: Topic, frame: Vec<u8>) {
        if let Some(sibling) = self.sibling_linked_to(peer) {
            return sibling.send(peer, |own| NetEvent::Topic(own, topic, frame.into()));
        }
        let (Some((id, link)), Some(peer_id)) = (self.links.current_mut(peer), peer_id(peer))
        else {
            return;
        };
        let queue = link.topics.queues.entry(topic).or_insert_with(|| {
            let (sender, queue) = mpsc::channel(MAX_QUEUED_FRAMES);
            self.swarm.behaviour_mut().topics.open((peer_id, id), topic, queue);
            sender
        });
        let _ = queue.try_send(frame.into());
    }

    pub(super) fn on_topic_stream(&mut self, id: ConnectionId, stream: TopicStream) {
        let Some(connection) = self.links.connections.get_mut(&id) else { return };
        match stream {
            TopicStream::Outbound(topic, stream, queue) => {
                connection.topics.tasks.spawn(write(topic, stream, queue));
            }
            TopicStream::Inbound(topic, stream) => {
                connection.topics.inbound.entry(topic).or_insert(Some(stream));
                self.read_topics(id);
            }
        }
    }

    /// A link is announced before any frame that came by it.
    pub(super) fn read_topics(&mut self, id: ConnectionId) {
        let greeted = self.links.connections.get_mut(&id).filter(|c| c.hello().is_some());
        let Some(channels) = greeted.map(|connection| &mut connection.topics) else { return };
        for (&topic, waiting) in &mut channels.inbound {
            if let Some(stream) = waiting.take() {
                channels.tasks.spawn(read(id, topic, stream, self.reports.0.clone()));
            }
        }
    }
}

async fn write(topic: Topic, stream: Stream, mut queue: mpsc::Receiver<Bytes>) {
    let mut sink = framed(stream, topic.max_frame_bytes());
    while let Some(frame) = queue.recv().await
        && sink.send(frame).await.is_ok()
    {}
}

async fn read(connection: ConnectionId, topic: Topic, stream: Stream, reports: Reports) {
    let mut source = framed(stream, topic.max_frame_bytes());
    while let Some(Ok(frame)) = source.next().await {
        let _ = reports.send((connection, Report::Topic(topic, frame.freeze()))).await;
        tokio::time::sleep(READ_EVERY).await;
    }
}
