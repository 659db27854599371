use std::{fmt, net::IpAddr, str::FromStr};

use url::{Host, Url};

use super::ApiError;

/// Where `wuzi-server` listens unless it is told otherwise.
const SERVER_PORT: u16 = 29_480;

/// Where a server's API is. Typed without a scheme, an address that is plainly local means HTTP and
/// any other HTTPS. Typed without a port, it may be at the scheme's or at Wuzi's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress {
    pub(super) url: Url,
    otherwise: Option<Box<Url>>,
}

impl FromStr for ServerAddress {
    type Err = ApiError;

    fn from_str(text: &str) -> Result<Self, ApiError> {
        // Chinese input methods type these for a colon and a dot.
        let text = text.trim().replace('：', ":").replace('。', ".");
        let (scheme, rest) =
            text.split_once("://").map_or((None, &*text), |(s, rest)| (Some(s), rest));
        let parse = |scheme: &str| {
            Url::parse(&format!("{scheme}://{rest}")).map_err(|_| ApiError::BadAddress)
        };
        let is_local = match parse("https")?.host().ok_or(ApiError::BadAddress)? {
            Host::Domain(name) => !name.contains('.') || name.ends_with(".local"),
            Host::Ipv4(ip) => is_private(ip.into()),
            Host::Ipv6(ip) => is_private(ip.into()),
        };
        let mut url = parse(scheme.unwrap_or(if is_local { "http" } else { "https" }))?;
        let has_extras = !url.username().is_empty()
            || url.password().is_some()
            || url.query().is_some()
            || url.fragment().is_some();
        if has_extras || !["http", "https"].contains(&url.scheme()) {
            return Err(ApiError::BadAddress);
        }
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        // A URL forgets its scheme's own port, so the other scheme is asked too.
        let has_port = parse("http")?.port().or(parse("https")?.port()).is_some();
        let mut at_own_port = url.clone();
        Ok(match at_own_port.set_port(Some(SERVER_PORT)) {
            Ok(()) if !has_port && is_local && scheme.is_none() => {
                Self { url: at_own_port, otherwise: Some(url.into()) }
            }
            Ok(()) if !has_port => Self { url, otherwise: Some(at_own_port.into()) },
            _ => Self { url, otherwise: None },
        })
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.url.as_str().trim_end_matches('/'))
    }
}

impl ServerAddress {
    /// Whether what is sent to it can be read on the way.
    pub fn is_plain(&self) -> bool {
        self.url.scheme() == "http"
    }

    /// Where to look if no Wuzi server is here.
    pub(super) fn otherwise(&self) -> Option<Self> {
        Some(Self { url: *self.otherwise.clone()?, otherwise: None })
    }

    pub(super) fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default().trim_matches(['[', ']'])
    }
}

pub(super) fn is_private(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => {
            // 100.64.0.0/10 is not routed on the internet. Tailscale and carriers use it.
            let is_shared = matches!(ip.octets(), [100, 64..128, ..]);
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || is_shared
        }
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_with_or_without_scheme_and_slash() {
        for (typed, meant) in [
            (" 192.168.1.5：29480/ ", "http://192.168.1.5:29480"),
            ("localhost:443", "http://localhost:443"),
            ("[fd00::1]:80", "http://[fd00::1]"),
            ("HTTPS://10.0.0.1//", "https://10.0.0.1"),
            ("Wuzi.example/play/", "https://wuzi.example/play"),
            ("192.0.2.1:29480", "https://192.0.2.1:29480"),
            ("100。101。2。3:29480", "http://100.101.2.3:29480"),
            ("100.128.0.1:29480", "https://100.128.0.1:29480"),
        ] {
            assert_eq!(typed.parse::<ServerAddress>().unwrap().to_string(), meant);
        }
        for (typed, first, second) in [
            ("10.77.0.4", "http://10.77.0.4:29480", Some("http://10.77.0.4")),
            ("http://desk", "http://desk", Some("http://desk:29480")),
            ("wuzi.example", "https://wuzi.example", Some("https://wuzi.example:29480")),
            ("10.77.0.4:80", "http://10.77.0.4", None),
            ("wuzi.example:443", "https://wuzi.example", None),
        ] {
            let address: ServerAddress = typed.parse().unwrap();
            let otherwise = address.otherwise().map(|other| other.to_string());
            assert_eq!((&*address.to_string(), otherwise.as_deref()), (first, second));
        }
        for typed in ["", "ftp://a.example", "a b", "https://me:pw@a.example", "a.example:99999"] {
            assert_eq!(typed.parse::<ServerAddress>(), Err(ApiError::BadAddress), "{typed}");
        }
    }
}
