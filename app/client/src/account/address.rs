use std::{fmt, net::IpAddr, str::FromStr};

use url::{Host, Url};

use super::ApiError;

/// Where a server's API is. Typed without a scheme, an address that is plainly local means HTTP and
/// any other HTTPS.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress(pub(super) Url);

impl FromStr for ServerAddress {
    type Err = ApiError;

    fn from_str(text: &str) -> Result<Self, ApiError> {
        let text = text.trim().replace('：', ":");
        let has_scheme = text.contains("://");
        let parse =
            |scheme| Url::parse(&format!("{scheme}{text}")).map_err(|_| ApiError::BadAddress);
        let mut url = parse(if has_scheme { "" } else { "https://" })?;
        let is_local = match url.host().ok_or(ApiError::BadAddress)? {
            Host::Domain(name) => !name.contains('.') || name.ends_with(".local"),
            Host::Ipv4(ip) => is_private(ip.into()),
            Host::Ipv6(ip) => is_private(ip.into()),
        };
        if is_local && !has_scheme {
            url = parse("http://")?;
        }
        let has_extras = !url.username().is_empty()
            || url.password().is_some()
            || url.query().is_some()
            || url.fragment().is_some();
        if has_extras || !["http", "https"].contains(&url.scheme()) {
            return Err(ApiError::BadAddress);
        }
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        Ok(Self(url))
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

impl ServerAddress {
    /// Whether what is sent to it can be read on the way.
    pub fn is_plain(&self) -> bool {
        self.0.scheme() == "http"
    }

    pub(super) fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default().trim_matches(['[', ']'])
    }
}

pub(super) fn is_private(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local(),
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
        ] {
            assert_eq!(typed.parse::<ServerAddress>().unwrap().to_string(), meant);
        }
        for typed in ["", "ftp://a.example", "a b", "https://me:pw@a.example", "a.example:99999"] {
            assert_eq!(typed.parse::<ServerAddress>(), Err(ApiError::BadAddress), "{typed}");
        }
    }
}
