//! Rules, results and errors in the player's language.

use std::time::Duration;

use chrono::{DateTime, Local};
use tr::tr;
use wuzi_client::{ApiError, Finding, Language, Problem, Record};
use wuzi_protocol::{
    BadText, Decline, Denied, Notice, OfferKind, Terms,
    log::{Invalid, Reason},
};
use wuzi_rules::{Colour, Move, Refusal, Rule, TimeControl};

/// Slint's half of this needs a window to exist already.
pub(super) fn select(language: Language) {
    let is_chinese = match language {
        Language::System => sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")),
        Language::English => false,
        Language::Chinese => true,
    };
    let _ = slint::select_bundled_translation(if is_chinese { "zh_CN" } else { "" });
    // `from_vec_u8` ignores its bytes. `from_path` takes what is no file's name as the content.
    match is_chinese.then(|| tr::PoTranslator::from_path(wuzi_ui::CHINESE.as_ref())) {
        Some(Ok(translator)) => tr::set_translator!(translator),
        _ => tr::unset_translator!(),
    }
}

pub(super) fn dotted(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

pub(super) fn when(condition: bool, text: String) -> String {
    if condition { text } else { String::new() }
}

pub(super) fn colour(colour: Colour) -> String {
    match colour {
        Colour::Black => tr!("Black"),
        Colour::White => tr!("White"),
    }
}

pub(super) fn action(action: Move) -> String {
    action.point().map_or_else(|| tr!("Pass"), |point| point.to_string().to_uppercase())
}

pub(super) fn rule(rule: Rule) -> String {
    match rule {
        Rule::Freestyle => tr!("Freestyle"),
        Rule::Standard => tr!("Standard"),
    }
}

pub(super) fn rule_hint(rule: Rule) -> String {
    match rule {
        Rule::Freestyle => tr!("Five or more in a row wins."),
        Rule::Standard => tr!("Exactly five in a row wins."),
    }
}

pub(super) fn minutes(seconds: u32) -> String {
    if seconds.is_multiple_of(60) { tr!("{} min", seconds / 60) } else { tr!("{} s", seconds) }
}

pub(super) fn terms(terms: &Terms) -> String {
    let clock = match terms.clock {
        TimeControl::None => String::new(),
        TimeControl::Fischer { base_seconds, increment_seconds } => {
            format!("{} + {}", minutes(base_seconds), tr!("{} s", increment_seconds))
        }
        TimeControl::PerMove { seconds } => tr!("{} s a move", seconds),
    };
    dotted([
        rule(terms.setup.rule),
        format!("{0}×{0}", terms.setup.size.get()),
        clock,
        when(!terms.setup.passing, tr!("no passing")),
        when(!terms.takebacks, tr!("no takebacks")),
        when(terms.private, tr!("private")),
        when(
            terms.grace() != Terms::default().grace(),
            tr!("{} s to reconnect", terms.grace_seconds),
        ),
    ])
}

/// No online game has takebacks, so that goes without saying.
pub(super) fn online_terms(chosen: &Terms) -> String {
    dotted([
        if chosen.can_be_rated() { tr!("Rated") } else { tr!("Unrated") },
        terms(&Terms { takebacks: true, ..*chosen }),
    ])
}

/// Rounded up, so that a clock reads 0:00 only when it has fallen.
pub(super) fn clock(left: Duration) -> String {
    match left.as_millis().div_ceil(1000) {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

pub(super) fn date(seconds: u64) -> String {
    let instant = seconds.try_into().ok().and_then(|seconds| DateTime::from_timestamp(seconds, 0));
    let Some(then) = instant.map(|instant| instant.with_timezone(&Local)) else {
        return String::new();
    };
    match (Local::now().date_naive() - then.date_naive()).num_days() {
        0 => then.format("%H:%M").to_string(),
        1 => tr!("yesterday"),
        _ => then.date_naive().to_string(),
    }
}

pub(super) fn record(record: Record) -> String {
    let Record { wins, losses, draws } = record;
    let score = match wins.cmp(&losses) {
        _ if record == Record::default() => return String::new(),
        std::cmp::Ordering::Greater => tr!("you lead {}–{}", wins, losses),
        std::cmp::Ordering::Less => tr!("you trail {}–{}", wins, losses),
        std::cmp::Ordering::Equal => tr!("level at {}–{}", wins, losses),
    };
    dotted([score, when(draws > 0, tr!("{} drawn", draws))])
}

pub(super) fn reason(reason: Reason) -> String {
    match reason {
        Reason::Five => tr!("Five in a row"),
        Reason::FullBoard => tr!("The board is full"),
        Reason::TwoPasses => tr!("Both players passed"),
        Reason::Agreement => tr!("By agreement"),
        Reason::Time => tr!("Time ran out"),
        Reason::Resignation => tr!("By resignation"),
        Reason::Fork => tr!("The loser signed two different moves for one turn"),
        Reason::Abandoned => tr!("The loser left the game"),
        Reason::Disputed => tr!("A claim is disputed"),
        Reason::Aborted => tr!("Aborted before both had moved"),
        Reason::Restarted => tr!("Restarted by agreement"),
    }
}

pub(super) fn result_against(name: &str, has_won: Option<bool>, reason: Reason) -> String {
    match has_won {
        Some(true) => tr!("Won against {}", name),
        Some(false) => tr!("Lost to {}", name),
        None if reason.is_result() => tr!("Drew with {}", name),
        None => tr!("No result against {}", name),
    }
}

pub(super) fn rating_change([before, after]: [i32; 2]) -> String {
    tr!("Rating {}", format!("{after} ({:+})", after.saturating_sub(before)))
}

/// What happened, and what to do.
pub(super) fn api_error(error: &ApiError) -> (String, String) {
    match error {
        ApiError::BadAddress => (
            tr!("That is no server address"),
            tr!("Type one such as wuzi.example.org or 192.168.1.5:29480."),
        ),
        ApiError::Insecure => (
            tr!("Plain HTTP would show your password to the internet"),
            tr!("Use the server's https:// address."),
        ),
        ApiError::Unreachable(_) => (
            tr!("The server does not answer"),
            tr!("Check its address and your connection. Local and nearby games still work."),
        ),
        ApiError::Certificate(why) => {
            (tr!("The server's certificate cannot be trusted"), tr!("Tell its operator: {}", why))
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
            "wrong_credentials" => {
                (tr!("The name or the password is wrong"), tr!("Check both and try again."))
            }
            "not_logged_in" => (tr!("Your login has ended"), tr!("Log in again.")),
            "banned" => (tr!("This account is banned"), tr!("Ask the server's operator.")),
            "too_many" => (tr!("Too many attempts"), tr!("Try again in 15 minutes at most.")),
            "no_such_friend" => (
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

pub(super) fn bad_text(error: BadText) -> String {
    match error {
        BadText::Empty => tr!("Type something first."),
        BadText::TooLong(limit) => tr!("That is too long: the limit is {} characters.", limit),
    }
}

pub(super) fn denied(denied: Denied) -> String {
    match denied {
        Denied::Invalid(Invalid::Illegal(Refusal::Occupied(point))) => {
            tr!("{} is taken.", action(Move::Place(point)))
        }
        Denied::Invalid(Invalid::Illegal(Refusal::GameOver)) => tr!("The game is over."),
        Denied::Invalid(Invalid::Illegal(Refusal::NothingToUndo)) => {
            tr!("There is no move to take back.")
        }
        Denied::Invalid(Invalid::OutOfTurn) => tr!("It is not your turn."),
        Denied::Invalid(_) | Denied::NotNow => tr!("That is not possible now."),
        Denied::Busy => tr!("Finish the game in progress first."),
        Denied::Gone => tr!("That player or request is gone."),
        Denied::OutsideHall => tr!("Enter the hall first."),
        Denied::CoolingDown { seconds } => tr!("Wait {} s before trying again.", seconds),
    }
}

pub(super) fn notice(notice: &Notice) -> String {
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
pub(super) fn problem(problem: &Problem) -> (String, String) {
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
    }
}

/// The likely cause, and its remedy.
pub(super) fn finding(finding: Finding) -> (String, String) {
    match finding {
        Finding::OutsideHall => (tr!("You are outside the hall"), tr!("Enter the hall first.")),
        Finding::NoNetwork => (
            tr!("No network is in use"),
            tr!("Connect to one, or choose other interfaces in Settings."),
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
