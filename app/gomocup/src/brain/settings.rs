//! What the manager has said with `INFO`.

use std::time::Duration;

use wuzi_engine::{Level, Limits, Options};
use wuzi_rules::Rule;

use crate::text;

/// The time left is shared out as if this many moves remained.
const MOVES_TO_PLAN_FOR: u32 = 16;
/// The table that a search can fill grows with its time, and a larger one is only slower.
const BASE_MEMORY: usize = 24 << 20;
const MEMORY_PER_MILLISECOND: usize = 16 << 10;

pub(super) struct Settings {
    pub(super) rule: Rule,
    turn: Duration,
    /// The table is sized for this, so that a clock which runs down does not empty it at each move.
    longest_turn: Option<Duration>,
    /// Nothing means no limit, as for those below.
    whole_match: Option<Duration>,
    left: Option<Duration>,
    memory: Option<usize>,
    nodes: Option<u64>,
    threads: usize,
}

impl Settings {
    pub(super) fn new(threads: usize) -> Self {
        let turn = Duration::from_secs(5);
        Self {
            rule: Rule::Freestyle,
            turn,
            longest_turn: None,
            whole_match: None,
            left: None,
            memory: None,
            nodes: None,
            threads,
        }
    }

    /// `INFO` is never answered, so what cannot be understood is ignored.
    pub(super) fn take(&mut self, info: &str) {
        let (key, value) = text::split(info);
        let Ok(value) = value.parse::<i64>() else { return };
        let amount = value.max(0).unsigned_abs();
        let limit = (amount > 0).then_some(amount);
        match key.as_str() {
            "RULE" => self.rule = text::read_rule(value),
            "TIMEOUT_TURN" => {
                self.turn = Duration::from_millis(amount);
                self.longest_turn = self.longest_turn.max(Some(self.turn));
            }
            "TIMEOUT_MATCH" => {
                let whole = limit.map_or(Duration::MAX, Duration::from_millis);
                if self.whole_match.replace(whole).is_some_and(|old| old != whole) {
                    self.left = None;
                }
            }
            "TIME_LEFT" => self.left = Some(Duration::from_millis(amount)),
            "MAX_MEMORY" => self.memory = limit.and_then(|bytes| bytes.try_into().ok()),
            "MAX_NODE" => self.nodes = limit,
            "THREAD_NUM" => self.threads = amount.try_into().unwrap_or(1),
            _ => {}
        }
    }

    pub(super) fn start_game(&mut self) {
        self.left = None;
    }

    /// For a manager that never says how much time is left.
    pub(super) fn charge(&mut self, spent: Duration) {
        self.left = self.time_left().map(|left| left.saturating_sub(spent));
    }

    fn time_left(&self) -> Option<Duration> {
        self.left.or(self.whole_match).filter(|_| self.whole_match != Some(Duration::MAX))
    }

    /// The limits for a move that was asked for `spent` ago.
    pub(super) fn limits(&self, spent: Duration) -> Limits {
        let allowed =
            self.time_left().map_or(self.turn, |left| self.turn.min(left / MOVES_TO_PLAN_FOR));
        // For the pipe, and for the scheduler on a busy machine.
        let margin = (allowed / 16).clamp(Duration::from_millis(5), Duration::from_millis(200));
        Limits { nodes: self.nodes, time: Some(allowed.saturating_sub(margin + spent)) }
    }

    pub(super) fn options(&self, level: Option<Level>, seed: u64) -> Options {
        let turn = self.longest_turn.unwrap_or(self.turn);
        let milliseconds = turn.min(Duration::from_secs(15)).as_millis() as usize;
        let useful = (BASE_MEMORY + MEMORY_PER_MILLISECOND * milliseconds)
            .saturating_add(self.threads.saturating_mul(4 << 20));
        let wanted = match level {
            Some(level) if level != Level::MAX => level.options(seed),
            _ => Options { threads: self.threads, memory: useful, seed },
        };
        Options { memory: wanted.memory.min(self.memory.unwrap_or(usize::MAX)), ..wanted }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn milliseconds(infos: &[&str]) -> u128 {
        let mut settings = Settings::new(1);
        infos.iter().for_each(|info| settings.take(info));
        settings.limits(Duration::ZERO).time.unwrap().as_millis()
    }

    #[test]
    fn zero_means_at_once_for_a_turn_and_no_limit_for_a_match() {
        assert_eq!(milliseconds(&["timeout_turn 0"]), 0);
        assert_eq!(milliseconds(&["timeout_turn 160", "timeout_match 0", "time_left 0"]), 150);
        assert_eq!(milliseconds(&["timeout_match 2560"]), 150);
        assert_eq!(milliseconds(&["timeout_match 90000", "TIME_LEFT 2560"]), 150);
        assert_eq!(milliseconds(&["timeout_match 90000", "time_left -20"]), 0);
    }

    #[test]
    fn a_new_limit_for_the_match_replaces_what_was_left_of_the_old() {
        let before = ["timeout_match 90000", "time_left 1280"];
        assert_eq!(milliseconds(&[&before[..], &["timeout_match 90000"]].concat()), 75);
        assert_eq!(milliseconds(&[&before[..], &["timeout_match 2560"]].concat()), 150);
    }

    #[test]
    fn a_shorter_turn_keeps_the_engine_and_a_level_keeps_its_own() {
        let mut settings = Settings::new(4);
        settings.take("timeout_turn 2000");
        let before = settings.options(None, 7);
        settings.take("timeout_turn 1234");
        assert_eq!((settings.options(None, 7), before.threads), (before, 4));
        assert_eq!(settings.options(Some(Level::GENTLE), 7), Level::GENTLE.options(7));
    }
}
