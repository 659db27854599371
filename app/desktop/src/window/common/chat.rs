//! Sending a line of chat, in a game or in the hall.

use wuzi_client::now;
use wuzi_protocol::{BadText, ChatPause, ChatText};

use super::adapter::Context;
use crate::window::{action::Action, words};

/// Says whether the line was taken, so that a refused one stays in its field.
pub(in crate::window) fn say(
    cx: &Context,
    text: &str,
    pause: ChatPause,
    send: impl FnOnce(ChatText) -> Action,
) -> bool {
    let refusal = match (text.parse(), pause.check(now())) {
        (Err(BadText::Empty), _) => return true,
        (Err(error), _) => words::bad_text(error),
        (_, Err(denied)) => words::denied(denied),
        (Ok(line), Ok(())) => {
            cx.send(send(line));
            return true;
        }
    };
    cx.toast(refusal);
    false
}
