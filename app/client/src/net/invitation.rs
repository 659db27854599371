//! Ways to name a player whom discovery cannot find.

use std::{
    fmt,
    net::{IpAddr, SocketAddr},
    str::FromStr,
};

use data_encoding::BASE32_NOPAD_NOCASE;
use serde::{Deserialize, Serialize};
use wuzi_protocol::PlayerKey;

use super::DEFAULT_PORT;

const PREFIX: &str = "wuzi1:";
const MAX_TEXT_BYTES: usize = 1024;
pub(super) const MAX_ADDRESSES: usize = 6;

/// A key and where to find it: `wuzi1:` and base 32, which survives chat programs and letter case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    pub key: PlayerKey,
    pub port: u16,
    pub ips: Vec<IpAddr>,
}

impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = postcard::to_stdvec(self).map_err(|_| fmt::Error)?;
        write!(f, "{PREFIX}{}", BASE32_NOPAD_NOCASE.encode(&bytes).to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Invitation(Invitation),
    Host(String, u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadDestination {
    #[error("this invitation is incomplete or mistyped: copy all of it again")]
    Invitation,
    #[error("expected an invitation, or an address such as 192.168.1.20:{DEFAULT_PORT}")]
    Address,
}

impl FromStr for Destination {
    type Err = BadDestination;

    fn from_str(text: &str) -> Result<Self, BadDestination> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(BadDestination::Address);
        }
        // Chinese input methods type these for a colon and a dot.
        let text = text.trim().to_lowercase().replace('：', ":").replace('。', ".");
        if let Some((_, code)) = text.split_once(PREFIX) {
            let code: String = code.chars().filter(char::is_ascii_alphanumeric).collect();
            let bytes = BASE32_NOPAD_NOCASE.decode(code.as_bytes()).unwrap_or_default();
            let invitation =
                postcard::from_bytes(&bytes).map_err(|_| BadDestination::Invitation)?;
            return Ok(Self::Invitation(invitation));
        }
        if let Ok(address) = text.parse::<SocketAddr>() {
            return Ok(Self::Host(address.ip().to_string(), address.port()));
        }
        if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
            return Ok(Self::Host(ip.to_string(), DEFAULT_PORT));
        }
        let (host, port) = match text.split_once(':') {
            Some((host, port)) => (host, port.parse().map_err(|_| BadDestination::Address)?),
            None => (&*text, DEFAULT_PORT),
        };
        let is_host = |c: char| c.is_ascii_alphanumeric() || ".-_".contains(c);
        let is_valid = !host.is_empty() && host.chars().all(is_host);
        is_valid.then(|| Self::Host(host.into(), port)).ok_or(BadDestination::Address)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invitation_survives_being_pasted_carelessly() {
        let ips = vec!["10.0.0.2".parse().unwrap(), "fd00::2".parse().unwrap()];
        let invitation = Invitation { key: PlayerKey([7; 32]), port: 4000, ips };
        let text = invitation.to_string();
        let wrapped = format!("Join me: {}\r\n{}。", &text[..40], &text[40..]);
        for pasted in [text.to_uppercase(), wrapped] {
            assert_eq!(pasted.parse(), Ok(Destination::Invitation(invitation.clone())));
        }
        assert_eq!(text[..70].parse::<Destination>(), Err(BadDestination::Invitation));
    }

    #[test]
    fn addresses_are_read_as_people_type_them() {
        for (text, host, port) in [
            (" 10.0.0.2:4000 ", "10.0.0.2", 4000),
            ("10。0。0。2：4000", "10.0.0.2", 4000),
            ("[fd00::2]:4000", "fd00::2", 4000),
            ("fd00::2", "fd00::2", DEFAULT_PORT),
            ("Desk-12.local", "desk-12.local", DEFAULT_PORT),
        ] {
            assert_eq!(text.parse(), Ok(Destination::Host(host.into(), port)));
        }
        for text in ["", ":1", "desk:99999", "two words", "http://desk"] {
            assert_eq!(text.parse::<Destination>(), Err(BadDestination::Address), "{text}");
        }
    }
}
