//! What a page says once.

use serde_json::{Value, json};
use wuzi_client::{Update, ladder, tournament::Refused};
use wuzi_protocol::{BadText, Decline, Denied, Notice, OfferKind};

pub(crate) fn news(update: &Update) -> Option<Value> {
    match update {
        Update::Denied(denied) => Some(denial(*denied)),
        Update::Notice(told) => notice(told),
        Update::Opened(Err(_)) => Some(denial(Denied::Gone)),
        Update::TournamentRefused(Refused::Busy) => Some(denial(Denied::Busy)),
        Update::TournamentRefused(Refused::TooLate | Refused::Over) => {
            Some(json!({ "kind": "too_late" }))
        }
        Update::TournamentRefused(Refused::Full) | Update::LadderRefused(ladder::Refused::Full) => {
            Some(json!({ "kind": "crowded" }))
        }
        Update::TournamentRefused(_) | Update::LadderRefused(_) => Some(denial(Denied::NotNow)),
        _ => None,
    }
}

pub(crate) fn denial(denied: Denied) -> Value {
    match denied {
        Denied::Busy => json!({ "kind": "busy" }),
        Denied::Gone => json!({ "kind": "gone" }),
        Denied::CoolingDown { seconds } => json!({ "kind": "wait", "count": seconds }),
        Denied::Invalid(_) | Denied::OutsideHall | Denied::NotNow => json!({ "kind": "not_now" }),
    }
}

pub(crate) fn bad_text(fault: BadText) -> Value {
    match fault {
        BadText::Empty => json!({ "kind": "empty" }),
        BadText::TooLong(limit) => json!({ "kind": "too_long", "count": limit }),
    }
}

fn notice(notice: &Notice) -> Option<Value> {
    Some(match notice {
        Notice::RequestDeclined { by, reason } => {
            let kind = match reason {
                Decline::No | Decline::TooSoon => "declined",
                Decline::Busy => "they_are_busy",
                Decline::Gone => "they_left",
            };
            json!({ "kind": kind, "name": by.as_str() })
        }
        Notice::StartFailed { opponent } => {
            json!({ "kind": "they_left", "name": opponent.as_str() })
        }
        Notice::OfferDeclined(OfferKind::Takeback) => json!({ "kind": "no_takeback" }),
        Notice::OfferDeclined(OfferKind::Draw) => json!({ "kind": "no_draw" }),
        Notice::OfferDeclined(OfferKind::Restart) => json!({ "kind": "no_restart" }),
        Notice::TakenBack { plies, .. } => json!({ "kind": "taken_back", "count": plies }),
        Notice::TooManySpectators => json!({ "kind": "no_room_to_watch" }),
        Notice::ItemRefused { .. } => return None,
    })
}
