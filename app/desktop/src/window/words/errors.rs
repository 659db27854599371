//! What went wrong, in the player's language.

use tr::tr;
use wuzi_client::{ApiError, BundleError, Finding, ImportReport, OpenError, Problem};
use wuzi_protocol::{BadText, Decline, Denied, Notice, OfferKind, log::Invalid};
use wuzi_records::{Fault, MAX_FILE_BYTES, ReadError, Warning};
use wuzi_rules::{Move, Refusal};

use super::{action, dotted, foul, when};

/// What happened, and what to do.
pub(in crate::window) fn api_error(error: &ApiError) -> (String, String) {
    match error {
        ApiError::BadAddress => (
            tr!("That is no server address"),
            tr!("Type one such as wuzi.example.org or 192.168.1.5:29480."),
        ),
        ApiError::Insecure => (
            tr!("Plain HTTP would show your password to the internet"),
            tr!("Use the server's https:// address."),
        ),
        ApiError::Unreachable(_) => finding(Finding::NoServer),
        ApiError::Certificate(why) => {
            (tr!("The server's certificate cannot be trusted"), tr!("Tell its operator: {}", why))
        }
        ApiError::UnknownAuthority => finding(Finding::Certificate),
        ApiError::Proxy { proxy, .. } => {
            (tr!("The proxy {} does not let Wuzi through", proxy), finding(Finding::Proxy).1)
        }
        ApiError::NotWuzi => (
            tr!("What answered is not a Wuzi server"),
            tr!("Check the address, and whether it needs https://."),
        ),
        ApiError::BadPairing => (
            tr!("The server signed something other than you asked for"),
            tr!("Log in again, or tell its operator."),
        ),
        ApiError::Replaced => {
            (tr!("This account began to search somewhere else"), tr!("Search again to take over."))
        }
        ApiError::Declined => (tr!("Your challenge was declined."), String::new()),
        ApiError::Refused { code, message, .. } => match &**code {
            "bad_username" => (
                tr!("That name cannot be used"),
                tr!(
                    "Use 1 to 32 letters, digits or Chinese characters, with - _ or . if you like."
                ),
            ),
            "bad_password" => {
                (tr!("That password cannot be used"), tr!("Choose one of 8 to 256 characters."))
            }
            "name_taken" => {
                (tr!("That name is taken"), tr!("Choose another, or log in if it is yours."))
            }
            "wrong_credentials" => (
                tr!("The name or the password is wrong"),
                tr!("Check both. If you are new here, choose Register."),
            ),
            "not_logged_in" => (tr!("Your login has ended"), tr!("Log in again.")),
            "banned" => (tr!("This account is banned"), tr!("Ask the server's operator.")),
            "too_many" => (tr!("Too many attempts"), tr!("Try again in 15 minutes at most.")),
            "disk_full" => (tr!("The server's disk is full"), tr!("Ask the server's operator.")),
            "registration_closed" => {
                (tr!("This server takes no new accounts"), tr!("Ask the server's operator."))
            }
            "bad_invitation" => (
                tr!("This server needs an unused invitation"),
                tr!("Paste the link from its operator as the server, or type its code."),
            ),
            "seek_gone" => (tr!("That player or request is gone."), String::new()),
            "list_full" => (tr!("That list is full"), tr!("Take someone off it first.")),
            "no_such_friend" | "no_such_player" => (
                tr!("No other account has that name"),
                tr!("Check how your friend's name is spelt."),
            ),
            "in_match" => (
                tr!("This account is playing somewhere else"),
                tr!("Finish the game in progress first."),
            ),
            _ => (
                tr!("The server refused"),
                message.chars().filter(|c| !c.is_control()).take(300).collect(),
            ),
        },
    }
}

pub(in crate::window) fn bad_text(error: BadText) -> String {
    match error {
        BadText::Empty => tr!("Type something first."),
        BadText::TooLong(limit) => tr!("That is too long: the limit is {} characters.", limit),
    }
}

pub(in crate::window) fn denied(denied: Denied) -> String {
    match denied {
        Denied::Invalid(Invalid::Illegal(Refusal::Occupied(point))) => {
            tr!("{} is taken.", action(Move::Place(point)))
        }
        Denied::Invalid(Invalid::Illegal(Refusal::GameOver)) => tr!("The game is over."),
        Denied::Invalid(Invalid::Illegal(Refusal::NothingToUndo)) => {
            tr!("There is no move to take back.")
        }
        Denied::Invalid(Invalid::Illegal(Refusal::Forbidden(point, why))) => {
            tr!("{} is forbidden to Black: {}.", action(Move::Place(point)), foul(why))
        }
        Denied::Invalid(Invalid::Illegal(Refusal::OutsideZone(point))) => {
            tr!("The opening rule allows no stone on {}.", action(Move::Place(point)))
        }
        Denied::Invalid(Invalid::Illegal(Refusal::Symmetrical(point))) => {
            tr!("{} mirrors a move that is already offered.", action(Move::Place(point)))
        }
        Denied::Invalid(Invalid::Illegal(Refusal::WrongStep)) => tr!("Make your choice first."),
        Denied::Invalid(Invalid::OutOfTurn) => tr!("It is not your turn."),
        Denied::Invalid(_) | Denied::NotNow => tr!("That is not possible now."),
        Denied::Busy => tr!("Finish the game in progress first."),
        Denied::Gone => tr!("That player or request is gone."),
        Denied::OutsideHall => tr!("Enter the hall first."),
        Denied::CoolingDown { seconds } => tr!("Wait {} s before trying again.", seconds),
    }
}

pub(in crate::window) fn notice(notice: &Notice) -> String {
    match notice {
        Notice::RequestDeclined { by, reason: Decline::No } => tr!("{} declined.", by),
        Notice::RequestDeclined { by, reason: Decline::Busy } => tr!("{} is busy.", by),
        Notice::RequestDeclined { by, reason: Decline::TooSoon } => {
            tr!("{} has only just declined.", by)
        }
        Notice::RequestDeclined { by, reason: Decline::Gone }
        | Notice::StartFailed { opponent: by } => {
            tr!("{} is no longer available.", by)
        }
        Notice::OfferDeclined(OfferKind::Takeback) => tr!("The takeback was declined."),
        Notice::OfferDeclined(OfferKind::Draw) => tr!("The draw was declined."),
        Notice::OfferDeclined(OfferKind::Restart) => tr!("The restart was declined."),
        Notice::TakenBack { plies: 1, .. } => tr!("One move was taken back."),
        Notice::TakenBack { plies, .. } => tr!("{} moves were taken back.", plies),
        Notice::TooManySpectators => tr!("That game has all the spectators it can take."),
        Notice::ItemRefused { reason, .. } => tr!("An invalid message was refused ({}).", reason),
    }
}

/// A headline, and the particulars.
pub(in crate::window) fn problem(problem: &Problem) -> (String, String) {
    match problem {
        Problem::Damaged { file, reason } => (
            tr!("A damaged file was kept, and the rest opened"),
            format!("{}: {reason}", file.display()),
        ),
        Problem::CannotSave { file, reason } => (
            tr!("Cannot save. Free some disk space, or check the folder's permissions"),
            format!("{}: {reason}", file.display()),
        ),
        Problem::NoNetwork(reason) => {
            (tr!("Network play is unavailable. Local games still work"), reason.clone())
        }
        Problem::SameKey => finding(Finding::SameKey),
    }
}

/// The likely cause, and its remedy.
pub(in crate::window) fn finding(finding: Finding) -> (String, String) {
    match finding {
        Finding::OutsideHall => (tr!("You are outside the hall"), tr!("Enter the hall first.")),
        Finding::NoNetwork => (
            tr!("No network is in use"),
            tr!("Connect to one, or choose other interfaces in Settings."),
        ),
        Finding::LinkLocalOnly => (
            tr!("This computer has only IPv6 link-local addresses"),
            tr!("Wuzi needs an IPv4 address, or a routed IPv6 one."),
        ),
        Finding::PeerLinkLocalOnly => (
            tr!("A player has only IPv6 link-local addresses"),
            tr!("Wuzi needs an IPv4 address, or a routed IPv6 one."),
        ),
        Finding::PortInUse => (
            tr!("Another program holds UDP port 5353 for itself"),
            tr!("Discovery needs to share it. Close that program, or join by invitation."),
        ),
        Finding::NoUdp => (
            tr!("This computer allows Wuzi no UDP"),
            tr!("Games use TCP instead. If nobody is found, join by invitation."),
        ),
        Finding::SameKey => (
            tr!("Another computer has a copy of this profile"),
            tr!("The two cannot meet. Give the copy a key of its own: it keeps its games."),
        ),
        Finding::Proxy => (
            tr!("A proxy keeps Wuzi from the server"),
            tr!("Check the system's proxy settings, or HTTPS_PROXY and NO_PROXY."),
        ),
        Finding::Certificate => (
            tr!("The server's certificate cannot be trusted"),
            tr!(
                "If your company inspects HTTPS, add its certificate authority to this computer's."
            ),
        ),
        Finding::NoServer => (
            tr!("The server does not answer"),
            tr!("Check its address and your connection. Local and nearby games still work."),
        ),
        Finding::MulticastBlocked => (
            tr!("Announcements do not get through"),
            tr!(
                "Multicast is blocked, or you are on different subnets. Allow UDP port 5353 in the firewall, or join by invitation."
            ),
        ),
        Finding::NobodyHeard => (
            tr!("Nobody else was heard"),
            tr!(
                "If someone is running Wuzi, a firewall or the Wi-Fi's client isolation may be in the way. Allow Wuzi in the firewall, avoid guest networks, or join by invitation."
            ),
        ),
        Finding::Unreachable => (
            tr!("A player was heard but cannot be reached"),
            tr!(
                "Allow Wuzi's port (UDP and TCP) in both firewalls. On Wi-Fi, client isolation does this too: use another network."
            ),
        ),
        Finding::UdpBlocked => {
            (tr!("UDP is probably blocked"), tr!("Games use TCP instead, and work all the same."))
        }
        Finding::Vpn => (
            tr!("A VPN is active"),
            tr!(
                "It may hide the local network. Allow local traffic in it, or choose only your office interface in Settings."
            ),
        ),
    }
}

pub(in crate::window) fn warning(Warning { number, fault }: &Warning) -> String {
    match fault {
        Fault::Corrupt(text) => tr!(
            "Move {} ({}) is corrupt. The game is kept up to there.",
            number,
            text.escape_debug()
        ),
        Fault::Occupied(point) | Fault::OffBoard(point) => {
            tr!(
                "Move {} ({}) is impossible. The game is kept up to there.",
                number,
                action(Move::Place(*point))
            )
        }
    }
}

pub(in crate::window) fn open_error(error: &OpenError) -> String {
    match error {
        OpenError::Record(ReadError::Empty) => tr!("There is nothing to open."),
        OpenError::Record(ReadError::OtherKind | ReadError::OtherGame(_)) => {
            tr!("That is not a Gomoku or Renju record.")
        }
        OpenError::Record(ReadError::BoardSize(size)) => {
            tr!("Its board is {}. Wuzi's are square, with 9 to 20 lines.", size)
        }
        OpenError::Record(ReadError::TooLarge | ReadError::TooManyBytes(_)) => {
            tr!("That file is past the limit of {} MiB.", MAX_FILE_BYTES >> 20)
        }
        OpenError::Record(ReadError::TooManyGames(limit)) => {
            tr!("That file is past the limit of {} games.", limit)
        }
        OpenError::Record(ReadError::TooManyNodes(limit)) => {
            tr!("A game in that file is past the limit of {} nodes.", limit)
        }
        OpenError::Record(ReadError::TooDeep(limit)) => {
            tr!("Its variations are nested past the limit of {} levels.", limit)
        }
        OpenError::Record(_) | OpenError::Log(_) | OpenError::Io(_) => {
            tr!("That file cannot be read: {}", error)
        }
    }
}

pub(in crate::window) fn import_report(report: &ImportReport) -> String {
    let unreadable = report.unreadable.first().map(|(file, why)| {
        tr!(
            "{} unreadable, such as {}: {}",
            report.unreadable.len(),
            file.file_name().unwrap_or_default().display(),
            open_error(why)
        )
    });
    dotted([
        tr!("{n} game imported" | "{n} games imported" % report.added),
        when(report.already_held > 0, tr!("{} already held", report.already_held)),
        when(report.with_warnings > 0, tr!("{} cut short at a bad move", report.with_warnings)),
        unreadable.unwrap_or_default(),
    ])
}

pub(in crate::window) fn bundle_error(error: &BundleError) -> String {
    match error {
        BundleError::OtherKey { name } => tr!("That file holds another player: {}.", name),
        BundleError::NotABundle => tr!("That file is not an exported profile."),
        BundleError::Newer => tr!("That file is from a newer Wuzi. Update this one first."),
        BundleError::Damaged => tr!("That file is damaged. Export the profile again."),
        BundleError::TooLarge => tr!("That file is too large to be a profile."),
        BundleError::Busy => tr!("Finish the game in progress first."),
        BundleError::Io(why) => tr!("That file cannot be read: {}", why),
    }
}
