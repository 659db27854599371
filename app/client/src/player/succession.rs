//! What happens to a profile between one player and the next. A connection's key is the player's,
//! so another key needs another swarm.

use std::{
    io,
    net::{Ipv4Addr, UdpSocket},
    path::PathBuf,
    time::Duration,
};

use wuzi_protocol::PlayerKey;

use super::Front;
use crate::{Bundle, BundleError, Profile, Update};

/// QUIC holds a port for three round trips after its last connection, and guesses a second for one
/// that it has not measured.
const PORT_PATIENCE: Duration = Duration::from_secs(5);
const PORT_POLL: Duration = Duration::from_millis(20);

pub(super) enum Succession {
    NewKey,
    Import(Box<Bundle>),
}

impl Succession {
    /// Refuses what it can before the player is ended for it.
    pub(super) async fn import(
        file: PathBuf,
        key: PlayerKey,
        replace: bool,
        is_playing: bool,
    ) -> Result<Self, BundleError> {
        if is_playing {
            return Err(BundleError::Busy);
        }
        let read = tokio::task::spawn_blocking(move || Bundle::read(&file)).await;
        let bundle = read.map_err(io::Error::other)??;
        bundle.check_key(key, replace)?;
        Ok(Self::Import(bundle.into()))
    }

    pub(super) fn carry_out(self, profile: &mut Profile, front: &mut Front) {
        match self {
            Self::NewKey => {
                let renewed = profile.renew_key();
                profile.problems.extend(renewed.err());
            }
            Self::Import(bundle) => {
                front.tell(Update::ProfileImported(profile.import(&bundle, true)));
            }
        }
    }
}

/// Lets the last player's sockets close, so that the next is found where they were.
pub(super) async fn wait_for_port(port: Option<u16>) {
    let Some(port) = port else { return };
    let is_held = || {
        let bound = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, port));
        bound.is_err_and(|error| error.kind() == io::ErrorKind::AddrInUse)
    };
    let _ = tokio::time::timeout(PORT_PATIENCE, async {
        while is_held() {
            tokio::time::sleep(PORT_POLL).await;
        }
    })
    .await;
}
