//! Who is asking, and from where.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr, SocketAddr},
    sync::{Arc, Mutex, PoisonError},
};

use axum::{
    extract::{ConnectInfo, FromRequestParts},
    http::{HeaderMap, header::AUTHORIZATION, request::Parts},
};

use super::Server;
use crate::{
    error::{Error, Result},
    store::{AccountId, Login},
    wall_clock,
};

/// Far above what a game needs, for each account in each process.
const MAX_REQUESTS_PER_SECOND: u32 = 200;

/// The current second, and each account's requests in it.
#[derive(Default)]
pub struct Pace(Mutex<(u64, HashMap<AccountId, u32>)>);

impl Pace {
    pub(super) fn check(&self, account: AccountId) -> Result<()> {
        let (second, counts) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(second, wall_clock().0 / 1000) != *second {
            counts.clear();
        }
        let count = counts.entry(account).or_default();
        *count += 1;
        if *count > MAX_REQUESTS_PER_SECOND { Err(Error::TooMany { seconds: 1 }) } else { Ok(()) }
    }
}

impl FromRequestParts<Arc<Server>> for Login {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self> {
        let header =
            parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let (_, token) = header
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or(Error::NotLoggedIn)?;
        let login = server.store.login(token.trim()).await?;
        server.pace.check(login.account).map(|()| login)
    }
}

/// The caller's address. For IPv6 it is their /64, all of which is theirs to pick from.
pub struct Origin(pub IpAddr);

impl FromRequestParts<Arc<Server>> for Origin {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self> {
        let ConnectInfo(peer) = ConnectInfo::<SocketAddr>::from_request_parts(parts, server)
            .await
            .map_err(Error::internal)?;
        Ok(Self(origin(peer.ip(), &parts.headers, &server.trusted_proxies)))
    }
}

/// Each proxy appends the address that it saw, so the list is believed from its end for as long as
/// those who wrote it are trusted.
fn origin(peer: IpAddr, headers: &HeaderMap, trusted: &[IpAddr]) -> IpAddr {
    let lists = headers.get_all("x-forwarded-for").iter().map(|value| value.to_str().unwrap_or(""));
    let mut forwarded = lists
        .flat_map(|list| list.split(','))
        .rev()
        .map_while(|ip| ip.trim().parse::<IpAddr>().ok());
    let hops = std::iter::successors(Some(peer), |hop| {
        trusted.contains(&hop.to_canonical()).then(|| forwarded.next())?
    });
    match hops.last().unwrap_or(peer).to_canonical() {
        IpAddr::V6(ip) if !ip.is_loopback() => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forwarded_address_is_believed_only_from_a_trusted_proxy() {
        let check = |peer: &str, header: &str| {
            let headers = HeaderMap::from_iter([(
                "x-forwarded-for".parse().unwrap(),
                header.parse().unwrap(),
            )]);
            origin(peer.parse().unwrap(), &headers, &["10.0.0.1".parse().unwrap()]).to_string()
        };
        assert_eq!(check("192.0.2.7", "192.0.2.8"), "192.0.2.7");
        assert_eq!(check("10.0.0.1", "192.0.2.9, 192.0.2.8"), "192.0.2.8");
        assert_eq!(check("::ffff:10.0.0.1", "2001:db8:1:2:3::4, 10.0.0.1"), "2001:db8:1:2::");
        assert_eq!(check("10.0.0.1", "rubbish"), "10.0.0.1");
    }
}
