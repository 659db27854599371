//! All that a front shows of its guests, as one value.

use std::{
    net::{IpAddr, SocketAddr},
    path::PathBuf,
};

use serde::Serialize;
use wuzi_protocol::{Name, PlayerKey, Time};

use crate::{GuestId, Link};

/// The default is off.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GuestsView {
    /// Whether guests are being served.
    pub is_on: bool,
    /// One for each address that is listened on, the likeliest first.
    pub links: Vec<Link>,
    /// Whether whoever has the link is let in unasked.
    pub admits_all: bool,
    /// Oldest first.
    pub waiting: Vec<Knock>,
    /// In order of admission.
    pub guests: Vec<Guest>,
    /// When it was turned on.
    pub since: Time,
    /// Whether another machine has got through since then.
    pub is_reached: bool,
    /// What may be in the way until one has, the likeliest first.
    pub obstacles: Vec<Obstacle>,
    /// What is wrong.
    pub trouble: Option<Trouble>,
}

impl GuestsView {
    /// How many guests are in a signed game.
    pub fn playing(&self) -> usize {
        self.guests.iter().filter(|guest| guest.is_playing).count()
    }

    /// How many have a page open.
    pub fn connected(&self) -> usize {
        self.guests.iter().filter(|guest| guest.attendance == Attendance::Connected).count()
    }
}

/// Someone's request to be admitted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Knock {
    /// Four digits, which their page shows too.
    pub number: u16,
    /// The nickname that they chose.
    pub name: Name,
    /// Where they are.
    pub address: IpAddr,
}

/// Someone who was admitted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guest {
    /// What commands name them by.
    pub id: GuestId,
    /// Their nickname.
    pub name: Name,
    /// Their player's, while it runs.
    pub key: Option<PlayerKey>,
    /// Whether they are there.
    pub attendance: Attendance,
    /// Whether they are in a signed game.
    pub is_playing: bool,
}

/// Whether a guest is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Attendance {
    /// A page is open.
    Connected,
    /// No page is, as with a locked phone, but their player is still in the hall.
    Away,
    /// Their player has left. They can come back with no new admission.
    Gone,
}

/// Why nobody may have got through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    /// This one is certain.
    #[error("This computer serves no network, so the link works only here.")]
    NoNetwork,
    /// So is this.
    #[error("This network's addresses are not private, so nothing is served on it.")]
    PublicNetwork,
    /// One is up.
    #[error("A VPN is active and may hide the local network.")]
    Vpn,
    /// Nothing here can tell.
    #[error("The phone may be on another Wi-Fi, or on mobile data.")]
    OtherWifi,
    /// Nor this.
    #[error("A firewall on this computer may block TCP port {port}.")]
    Firewall {
        /// The one to allow.
        port: u16,
    },
    /// It is left out while other computers are in the hall.
    #[error("The Wi-Fi may keep its devices apart (client isolation): use another, or a hotspot.")]
    ClientIsolation,
}

/// Something that keeps guests from being served as they should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each has its message")]
pub enum Trouble {
    #[error("cannot listen on {address}: {reason}")]
    CannotListen { address: SocketAddr, reason: String },
    #[error("cannot save {file}: {reason}")]
    CannotSave { file: PathBuf, reason: String },
    #[error("the list of guests was damaged and is kept as {file}; they must be admitted again")]
    Damaged { file: PathBuf },
    #[error("cannot use {file}, which is left untouched: {reason}")]
    Unreadable { file: PathBuf, reason: String },
    #[error("cannot start a player for {name}: {reason}")]
    CannotSeat { name: Name, reason: String },
}
