//! One stream as a long-lived channel of length-prefixed frames.

use std::{io, time::Duration};

use bytes::{Bytes, BytesMut};
use futures::{SinkExt, Stream, StreamExt};
use libp2p::swarm::ConnectionId;
use tokio::sync::mpsc;
use tokio_util::{
    codec::{Framed, LengthDelimitedCodec, LengthDelimitedCodecError},
    compat::{Compat, FuturesAsyncReadCompatExt},
};
use wuzi_protocol::{
    Malformed,
    wire::{Hello, MAX_FRAME_BYTES, Message},
};

use super::Topic;

const HELLO_PATIENCE: Duration = Duration::from_secs(10);
/// A peer who lets this many frames pile up unread is dropped.
const MAX_QUEUED_FRAMES: usize = 1024;

pub(super) enum Report {
    Greeted(Hello),
    Message(Message),
    Topic(Topic, Bytes),
    Closed(Option<Malformed>),
}

pub(super) type Reports = mpsc::Sender<(ConnectionId, Report)>;

pub(super) fn framed(
    stream: libp2p::Stream,
    max_frame_bytes: usize,
) -> Framed<Compat<libp2p::Stream>, LengthDelimitedCodec> {
    LengthDelimitedCodec::builder().max_frame_length(max_frame_bytes).new_framed(stream.compat())
}

/// Dropping the returned sender sends what is queued and ends the stream. `Closed` follows when the
/// peer has ended theirs.
pub(super) fn spawn(
    connection: ConnectionId,
    stream: libp2p::Stream,
    hello: &Hello,
    reports: Reports,
) -> mpsc::Sender<Bytes> {
    let (mut sink, source) = framed(stream, MAX_FRAME_BYTES).split();
    let (sender, mut queue) = mpsc::channel(MAX_QUEUED_FRAMES);
    let hello = futures::stream::iter([Bytes::from(hello.encode())]);
    let write = async move {
        let mut frames =
            hello.chain(futures::stream::poll_fn(move |cx| queue.poll_recv(cx))).map(Ok);
        if sink.send_all(&mut frames).await.is_ok() {
            let _ = sink.close().await;
        }
        std::future::pending().await
    };
    tokio::spawn(async move {
        let fault = tokio::select! {
            ended = read(connection, source, &reports) => ended.err(),
            never = write => never,
        };
        let _ = reports.send((connection, Report::Closed(fault))).await;
    });
    sender
}

async fn read(
    connection: ConnectionId,
    mut source: impl Stream<Item = io::Result<BytesMut>> + Unpin,
    reports: &Reports,
) -> Result<(), Malformed> {
    let first = tokio::time::timeout(HELLO_PATIENCE, next_frame(&mut source)).await;
    let Some(frame) = first.unwrap_or(Ok(None))? else { return Ok(()) };
    let hello = Hello::decode(&frame)?;
    let is_compatible = hello.is_compatible();
    let _ = reports.send((connection, Report::Greeted(hello))).await;
    while let Some(frame) = next_frame(&mut source).await? {
        if !is_compatible {
            return Err(Malformed::Undecodable);
        }
        let _ = reports.send((connection, Report::Message(Message::decode(&frame)?))).await;
    }
    Ok(())
}

async fn next_frame(
    source: &mut (impl Stream<Item = io::Result<BytesMut>> + Unpin),
) -> Result<Option<BytesMut>, Malformed> {
    match source.next().await {
        Some(Err(error))
            if error.get_ref().is_some_and(|e| e.is::<LengthDelimitedCodecError>()) =>
        {
            Err(Malformed::Oversized)
        }
        frame => Ok(frame.and_then(Result::ok)),
    }
}
