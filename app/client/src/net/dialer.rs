//! Whom to dial, where, and when to try again.

use std::{collections::BTreeMap, net::SocketAddr, time::Duration};

use wuzi_protocol::{PlayerKey, Time};

use super::{address::is_dialable, interfaces::Interfaces};

const MAX_TARGETS: usize = 512;
/// libp2p dials eight at once.
const MAX_ADDRESSES: usize = 8;
const FIRST_RETRY: Duration = Duration::from_millis(400);
/// Each try is a new handshake, because one that is under way backs off for seconds.
const EAGER_RETRY: Duration = Duration::from_millis(800);
const TYPED_RETRY: Duration = Duration::from_secs(3);
const SLOWEST_RETRY: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Player(PlayerKey),
    /// Whoever is at an address that the user typed.
    Address(SocketAddr),
}

#[derive(Debug, Default)]
pub(super) struct Lead {
    /// Likeliest first, and of those the newest.
    pub(super) addresses: Vec<SocketAddr>,
    /// Whether mDNS lists it now.
    pub(super) is_heard: bool,
    pub(super) is_typed: bool,
    /// Whether a QUIC handshake with it has succeeded, whichever connection became the link.
    pub(super) has_udp: bool,
    pub(super) last_error: Option<String>,
    pub(super) attempts: u32,
    tried_at: Time,
    not_before: Time,
}

impl Lead {
    fn due_at(&self, is_urgent: bool) -> Time {
        let slowest = match (is_urgent, self.is_typed) {
            (true, _) => EAGER_RETRY,
            (_, true) => TYPED_RETRY,
            _ => SLOWEST_RETRY,
        };
        let wait = self.attempts.checked_sub(1).map(|tries| FIRST_RETRY * (1 << tries.min(10)));
        (self.tried_at + wait.unwrap_or_default().min(slowest)).max(self.not_before)
    }
}

/// How much the app wants a link to a target just now.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Interest {
    None,
    Normal,
    Urgent,
}

#[derive(Default)]
pub(super) struct Dialer {
    leads: BTreeMap<Target, Lead>,
}

impl Dialer {
    pub(super) fn leads(&self) -> impl Iterator<Item = (Target, &Lead)> {
        self.leads.iter().map(|(target, lead)| (*target, lead))
    }

    pub(super) fn lead(&mut self, target: Target) -> Option<&mut Lead> {
        self.leads.get_mut(&target)
    }

    pub(super) fn forget(&mut self, target: Target) -> Option<Lead> {
        self.leads.remove(&target)
    }

    /// A new address is tried at `at`, whatever became of the old ones.
    pub(super) fn learn(
        &mut self,
        target: Target,
        addresses: &[SocketAddr],
        at: Time,
        interfaces: &Interfaces,
    ) -> &mut Lead {
        if self.leads.len() >= MAX_TARGETS && !self.leads.contains_key(&target) {
            let hopeless = self.leads.iter().max_by_key(|(_, lead)| lead.attempts);
            if let Some(hopeless) = hopeless.map(|(target, _)| *target) {
                self.leads.remove(&hopeless);
            }
        }
        let lead = self.leads.entry(target).or_insert(Lead { not_before: at, ..Lead::default() });
        let known = lead.addresses.clone();
        let new = addresses.iter().filter(|at| is_dialable(at.ip()) && !known.contains(at));
        lead.addresses.splice(..0, new.copied());
        lead.addresses.sort_by_cached_key(|at| interfaces.rank(at.ip()));
        lead.addresses.truncate(MAX_ADDRESSES);
        if lead.addresses != known {
            lead.attempts = 0;
        }
        lead
    }

    pub(super) fn mark_gone(&mut self, key_prefix: &str) {
        for (target, lead) in &mut self.leads {
            lead.is_heard &=
                !matches!(target, Target::Player(key) if format!("{key:.32}") == key_prefix);
        }
    }

    pub(super) fn hurry(&mut self) {
        self.leads.values_mut().for_each(|lead| lead.attempts = 0);
    }

    pub(super) fn deadline(&self, interest: impl Fn(Target) -> Interest) -> Option<Time> {
        self.leads().filter_map(|(target, lead)| due_at(lead, interest(target))).min()
    }

    /// Each target to dial now, with its addresses and the number of earlier attempts.
    pub(super) fn take_due(
        &mut self,
        interest: impl Fn(Target) -> Interest,
        now: Time,
    ) -> Vec<(Target, Vec<SocketAddr>, u32)> {
        let is_due =
            |target, lead: &Lead| due_at(lead, interest(target)).is_some_and(|at| at <= now);
        let due = self.leads.iter_mut().filter(|(target, lead)| is_due(**target, lead));
        due.map(|(target, lead)| {
            lead.tried_at = now;
            lead.attempts += 1;
            (*target, lead.addresses.clone(), lead.attempts - 1)
        })
        .collect()
    }
}

fn due_at(lead: &Lead, interest: Interest) -> Option<Time> {
    (interest != Interest::None).then(|| lead.due_at(interest == Interest::Urgent))
}
