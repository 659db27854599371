//! The one line that brings a newcomer to a server.

use std::fmt;

use url::form_urlencoded;

/// `https://wuzi.example.org/#invitation=CODE&from=ada`. A browser opens the server's status page
/// with it, and keeps what follows the `#` to itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ServerLink {
    /// The server's address, not yet checked.
    pub address: String,
    /// The code that lets one player register.
    pub invitation: Option<String>,
    /// The username of whoever sent it, who becomes a friend.
    pub from: Option<String>,
}

impl ServerLink {
    /// Finds the link in a pasted line. Text with none is all address.
    pub fn read(text: &str) -> Self {
        // Lowering ASCII alone keeps every offset.
        let lowered = text.to_ascii_lowercase();
        let start = ["https://", "http://"].into_iter().filter_map(|it| lowered.find(it)).min();
        let link = start.map_or(text.trim(), |start| {
            let ends_link = |c: char| c.is_whitespace() || "<>\"，）”」".contains(c);
            let link = text[start..].split(ends_link).next().unwrap_or_default();
            link.trim_end_matches(['.', ',', ';', '!', ')', '。', '！'])
        });
        let (address, fragment) = link.split_once('#').unwrap_or((link, ""));
        let field = |wanted: &str| {
            let mut fields = form_urlencoded::parse(fragment.as_bytes());
            fields.find(|(name, _)| name == wanted).map(|(_, value)| value.into_owned())
        };
        Self { address: address.into(), invitation: field("invitation"), from: field("from") }
    }
}

impl fmt::Display for ServerLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = [("invitation", &self.invitation), ("from", &self.from)];
        let fields = fields.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        let fragment =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        // A name may end with a dot, which a reader would take for the end of a sentence.
        write!(f, "{}/#{}", self.address.trim_end_matches('/'), fragment.replace('.', "%2E"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_found_in_whatever_line_carries_it() {
        let link = ServerLink {
            address: "https://wuzi.example.org/play/".into(),
            invitation: Some("k3v9-x2".into()),
            from: Some("小明.".into()),
        };
        for line in [
            format!("{link}"),
            format!("\u{feff} {link}\r\n"),
            format!("Play with me: {link}. See you!"),
            format!("来下棋吧：{link}，等你"),
            format!("<{link}>"),
            format!("({link})"),
        ] {
            assert_eq!(ServerLink::read(&line), link, "{line}");
        }
    }

    #[test]
    fn a_bare_address_is_left_as_it_was_typed() {
        for typed in ["wuzi.example.org", "192。168。1。5：29480", "HTTP://[fd00::1]", "a b", ""]
        {
            let bare = ServerLink { address: typed.into(), ..ServerLink::default() };
            assert_eq!(ServerLink::read(typed), bare);
        }
        assert_eq!(ServerLink::read("desk/#invitation=abc").invitation.as_deref(), Some("abc"));
    }
}
