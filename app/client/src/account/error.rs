//! Why a request to a server came to nothing.

use std::error::Error;

/// Each says what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ApiError {
    #[error("That is no server address. Type one such as wuzi.example.org or 192.168.1.5:29480.")]
    BadAddress,
    #[error(
        "Plain HTTP would show your password to the internet. Use the server's https:// address."
    )]
    Insecure,
    #[error("The server does not answer ({0}). Check its address and your connection.")]
    Unreachable(String),
    #[error("The server's certificate cannot be trusted ({0}). Tell its operator.")]
    Certificate(String),
    #[error(
        "The server's certificate is from an authority that this computer does not know. If your \
         company inspects HTTPS, add its certificate authority to the system's, or on Linux name it in SSL_CERT_FILE."
    )]
    UnknownAuthority,
    #[error(
        "The proxy {proxy} does not let Wuzi through ({cause}). Check the system's proxy settings, \
         or HTTPS_PROXY and NO_PROXY."
    )]
    Proxy { proxy: String, cause: String },
    #[error(
        "What answered is not a Wuzi server. Check the address, and whether it needs https://."
    )]
    NotWuzi,
    #[error(
        "The server signed something other than was asked for. Log in again, or tell its operator."
    )]
    BadPairing,
    #[error("This account began to search somewhere else. Search again to take over.")]
    Replaced,
    #[error("The challenge was declined.")]
    Declined,
    #[error("{message}")]
    Refused { status: u16, code: String, message: String },
}

impl ApiError {
    /// The server's name for a refusal, or else nothing.
    pub fn code(&self) -> &str {
        if let Self::Refused { code, .. } = self { code } else { "" }
    }

    /// Whether it is another player's doing, and nothing for this one to put right.
    pub fn is_news(&self) -> bool {
        *self == Self::Declined || self.code() == "seek_gone"
    }

    /// Whether the server itself has said no. Even a bad certificate may be a hotel's login page.
    pub fn is_final(&self) -> bool {
        matches!(self, Self::Refused { .. }) && !self.is_transient()
    }

    /// Whether the same request may work later.
    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::Unreachable(_)
                | Self::Proxy { .. }
                | Self::NotWuzi
                | Self::Refused { status: 408 | 429 | 500.., .. }
        )
    }
}

impl From<reqwest::Error> for ApiError {
    fn from(error: reqwest::Error) -> Self {
        let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        // reqwest gives TLS failures no kind of their own.
        if cause.contains("UnknownIssuer") || cause.contains("No CA certificates") {
            Self::UnknownAuthority
        } else if cause.to_lowercase().contains("certificate") {
            Self::Certificate(cause)
        } else {
            Self::Unreachable(cause)
        }
    }
}
