//! What waits to be sent to one peer, and how much work that peer may still cause.

use std::{collections::VecDeque, time::Duration};

use wuzi_protocol::Time;

use super::{Tournaments, message::Message};

/// A peer reads ten frames a second, so more would only queue up in front of the news.
const FRAME_EVERY: Duration = Duration::from_millis(110);
/// What is dropped past this is asked for again.
const MAX_QUEUED_BYTES: usize = 1 << 20;
const MAX_MESSAGES_SENT_AT_ONCE: usize = 128;
/// How far ahead of the clock a peer's debt may run before they go unheard.
const CREDIT: Duration = Duration::from_secs(3);
/// Debt is repaid at a second a second, so this is the rate at which one peer's bytes are verified.
const BYTES_PER_MILLI: usize = 400;

#[derive(Default)]
pub(super) struct Outlet {
    queue: VecDeque<Vec<u8>>,
    free_at: Time,
    status_at: Option<Time>,
    pub(super) wants_their_status: bool,
    /// Whether the last status had a bulletin, which the next must then at least take back.
    pub(super) has_spoken: bool,
    repaid_at: Time,
}

impl Outlet {
    pub(super) fn send(&mut self, frame: Vec<u8>) {
        if self.queue.iter().map(Vec::len).sum::<usize>() + frame.len() <= MAX_QUEUED_BYTES {
            self.queue.push_back(frame);
        }
    }

    pub(super) fn owe_status(&mut self, by: Time) {
        self.status_at = Some(self.status_at.map_or(by, |earlier| earlier.min(by)));
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        let due = if self.queue.is_empty() { self.status_at? } else { self.free_at };
        Some(due.max(self.free_at))
    }

    /// Whether a status is due and can go out now. It is then no longer owed.
    pub(super) fn take_status_due(&mut self, now: Time) -> bool {
        self.free_at <= now && self.status_at.take_if(|at| *at <= now).is_some()
    }

    pub(super) fn next_frame(&mut self, now: Time) -> Option<Vec<u8>> {
        if now < self.free_at {
            return None;
        }
        let mut frame = self.queue.pop_front()?;
        for _ in 1..MAX_MESSAGES_SENT_AT_ONCE {
            let space = Tournaments::MAX_FRAME_BYTES.saturating_sub(frame.len());
            let Some(next) = self.queue.pop_front_if(|next| next.len() <= space) else { break };
            frame.extend(next);
        }
        self.free_at = now + FRAME_EVERY;
        Some(frame).filter(|frame| frame.len() <= Tournaments::MAX_FRAME_BYTES)
    }

    pub(super) fn tell(&mut self, message: &Message) {
        self.send(message.to_frame());
    }

    pub(super) fn has_credit(&self, now: Time) -> bool {
        self.repaid_at <= now + CREDIT
    }

    pub(super) fn charge(&mut self, work: Duration, now: Time) {
        self.repaid_at = self.repaid_at.max(now) + work;
    }

    pub(super) fn charge_bytes(&mut self, bytes: usize, now: Time) {
        self.charge(Duration::from_millis(1 + (bytes / BYTES_PER_MILLI) as u64), now);
    }
}
