//! The least that a move can cost: one signature, a durable write, a bare libp2p message over QUIC,
//! one check and another durable write.

use std::{
    io::Write,
    sync::mpsc,
    time::{Duration, Instant},
};

use futures::{AsyncReadExt, AsyncWriteExt, StreamExt};
use libp2p::{
    Multiaddr, StreamProtocol, Swarm, SwarmBuilder, identity::Keypair, swarm::SwarmEvent,
};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

const PROTOCOL: StreamProtocol = StreamProtocol::new("/floor");
const BODY: [u8; 40] = [7; 40];

pub struct Floor {
    go: UnboundedSender<()>,
    done: mpsc::Receiver<Instant>,
}

impl Floor {
    pub fn start() -> Self {
        let (signer, receiver) = (Keypair::generate_ed25519(), Keypair::generate_ed25519());
        let (public, peer) = (signer.public(), receiver.public().to_peer_id());
        let ((go, mut orders), (finish, done)) = (unbounded_channel(), mpsc::channel());
        let (announce, address) = mpsc::channel::<Multiaddr>();
        on_own_thread(async move {
            let (mut swarm, mut file) = (swarm(receiver), tempfile::tempfile().unwrap());
            let mut incoming = swarm.behaviour().new_control().accept(PROTOCOL).unwrap();
            swarm.listen_on("/ip4/127.0.0.1/udp/0/quic-v1".parse().unwrap()).unwrap();
            tokio::spawn(swarm.for_each(move |event| {
                if let SwarmEvent::NewListenAddr { address, .. } = event {
                    announce.send(address).unwrap();
                }
                async {}
            }));
            let (mut stream, mut signature) = (incoming.next().await.unwrap().1, [0; 64]);
            while stream.read_exact(&mut signature).await.is_ok() {
                assert!(public.verify(&BODY, &signature));
                file.write_all(&signature).and_then(|()| file.sync_data()).unwrap();
                finish.send(Instant::now()).unwrap();
            }
        });
        let address = address.recv().unwrap();
        on_own_thread(async move {
            let (mut swarm, mut file) = (swarm(signer.clone()), tempfile::tempfile().unwrap());
            let mut control = swarm.behaviour().new_control();
            swarm.dial(address.with_p2p(peer).unwrap()).unwrap();
            tokio::spawn(swarm.for_each(|_| async {}));
            let mut stream = control.open_stream(peer, PROTOCOL).await.unwrap();
            while orders.recv().await.is_some() {
                let signature = signer.sign(&BODY).unwrap();
                file.write_all(&signature).and_then(|()| file.sync_data()).unwrap();
                stream.write_all(&signature).await.unwrap();
                stream.flush().await.unwrap();
            }
        });
        Self { go, done }
    }

    pub fn time_message(&mut self) -> Duration {
        let start = Instant::now();
        self.go.send(()).unwrap();
        self.done.recv().unwrap() - start
    }
}

fn swarm(keypair: Keypair) -> Swarm<libp2p_stream::Behaviour> {
    let builder = SwarmBuilder::with_existing_identity(keypair).with_tokio().with_quic();
    let Ok(builder) = builder.with_behaviour(|_| libp2p_stream::Behaviour::new());
    builder.build()
}

fn on_own_thread(task: impl Future<Output = ()> + Send + 'static) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::spawn(move || runtime.block_on(task));
}
