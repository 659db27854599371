//! Why guests do not get in, in the player's language.

use tr::tr;
use wuzi_guests::{Obstacle, Trouble};

pub(in crate::window) fn obstacle(obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::NoNetwork => {
            tr!("This computer is on no network. Join the Wi-Fi that the phone is on.")
        }
        Obstacle::PublicNetwork => {
            tr!("This network's addresses are public, so guests are not served on it.")
        }
        Obstacle::Vpn => tr!("A VPN on this computer may hide the local network."),
        Obstacle::OtherWifi => tr!("The phone may be on another Wi-Fi, or on mobile data."),
        Obstacle::Firewall { port } => {
            tr!("This computer's firewall may have to allow TCP port {}.", port)
        }
        Obstacle::ClientIsolation => {
            tr!(
                "The Wi-Fi may keep its devices apart (client isolation). A phone's hotspot gets round that."
            )
        }
    }
}

/// What has happened, and the particulars.
pub(in crate::window) fn guest_trouble(trouble: &Trouble) -> (String, String) {
    match trouble {
        Trouble::CannotListen { address, reason } => {
            (tr!("Guests cannot be served at {}", address), reason.clone())
        }
        Trouble::CannotSave { file, reason } => {
            (tr!("The list of guests could not be saved"), format!("{}: {reason}", file.display()))
        }
        Trouble::Damaged { file } => (
            tr!("The list of guests was damaged, so they must be admitted again"),
            file.display().to_string(),
        ),
        Trouble::Unreadable { file, reason } => {
            (tr!("The list of guests could not be read"), format!("{}: {reason}", file.display()))
        }
        Trouble::CannotSeat { name, reason } => {
            (tr!("{} could not be let in", name), reason.clone())
        }
    }
}
