//! A certified log with most of its signatures left out.
//!
//! An entry or a statement holds the hash of the entry before it, and is signed within the game's
//! id, which is the hash of the header. So whoever signs one stands by all that leads up to it, and
//! a player's last signature proves what all of theirs do.

use ed25519_dalek::Signature;
use serde::{Deserialize, Serialize};
use wuzi_rules::Seat;

use super::{Action, Entry, Header, Invalid, Item, Log, Outcome, Reason, Statement, StatementKind};
use crate::Signed;

/// Proves a hall game's outcome, usually with two signatures. Its encoding never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certificate {
    header: Header,
    /// By seat: the signature on the header, of a player who has no other here.
    signatures: [Option<Signature>; 2],
    /// The action and time of each entry before the signed ones.
    steps: Vec<(Action, u32)>,
    /// The rest of the line, which has each player's last entry unless their statement follows it.
    entries: Vec<Signed<Entry>>,
    /// Another entry for the last turn, which makes a fork.
    rival: Option<Signed<Entry>>,
    /// By seat: a resignation or a seal, where the outcome rests on one.
    statements: [Option<Signed<Statement>>; 2],
}

impl Certificate {
    /// Nothing unless the log's outcome is certified, and no server paired the game.
    pub fn of(log: &Log) -> Option<Self> {
        let outcome = log.outcome().filter(|it| it.certified && log.header.pairing().is_none())?;
        let statements = Seat::BOTH.map(|seat| concession(log, outcome, seat));
        let signed_entries = || {
            log.items.iter().filter_map(|item| match item {
                Item::Entry(entry) => Some(entry),
                _ => None,
            })
        };
        let mut line = log.line();
        let mut rivals = signed_entries().filter(|entry| entry.body.after == log.position.head);
        line.extend(rivals.next().map(|entry| (log.position.writer(), &entry.body)));

        let last_of = |seat| line.iter().rposition(|(writer, _)| *writer == seat);
        let to_sign = Seat::BOTH.into_iter().filter_map(|seat| {
            let stated_after = statements[seat].map_or(0, |it| seq_before(log, &it.body));
            last_of(seat).filter(|&at| line[at].1.seq > stated_after)
        });
        let (steps, rest) = line.split_at(to_sign.min().unwrap_or(line.len()));
        let signed = |(_, entry): &(_, &Entry)| signed_entries().find(|it| it.body == **entry);
        let signature = |wanted| {
            let is_needed = last_of(wanted).is_none() && statements[wanted].is_none();
            log.items.iter().filter(|_| is_needed).find_map(|item| match item {
                Item::Header { seat, header } if *seat == wanted => Some(header.signature()),
                _ => None,
            })
        };
        Some(Self {
            header: log.header.clone(),
            signatures: Seat::BOTH.map(signature),
            steps: steps.iter().map(|(_, entry)| (entry.action.clone(), entry.spent_ms)).collect(),
            entries: rest.iter().map(|entry| signed(entry).cloned()).collect::<Option<_>>()?,
            rival: rivals.next().cloned(),
            statements: statements.map(Option::<&_>::cloned),
        })
    }

    /// What it says that the players signed up to.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Checks the signatures and replays the rules, by the same code as a whole log.
    pub fn verify(&self) -> Result<Outcome, Invalid> {
        if self.header.pairing().is_some() {
            return Err(Invalid::BadHeader);
        }
        let mut log = Log::new(self.header.clone())?;
        // By seat, the number of an entry: the last that they wrote, and that they stand by.
        let (mut written, mut vouched) = ([Some(0); 2], [None; 2]);
        for seat in Seat::BOTH {
            if let Some(signature) = self.signatures[seat] {
                log.insert_header(seat, &Signed::with_signature(self.header.clone(), signature))?;
                vouched[seat] = Some(0);
            }
        }
        for (action, spent_ms) in self.steps.iter().cloned() {
            let (seq, after) = (log.position.seq + 1, log.position.head);
            written[log.position.writer()] = Some(seq);
            log.insert_vouched(&Entry { seq, after, action, spent_ms })?;
        }
        for entry in &self.entries {
            // Only a signature further down the same line stands for the steps.
            if entry.body.after != log.position.head {
                return Err(Invalid::Gap);
            }
            vouched[log.position.writer()] = Some(entry.body.seq);
            log.insert_entry(entry)?;
        }
        if let Some(rival) = &self.rival {
            if self.entries.last().is_none_or(|last| last.body.after != rival.body.after) {
                return Err(Invalid::Gap);
            }
            log.insert_entry(rival)?;
        }
        for statement in self.statements.iter().flatten() {
            log.insert_statement(statement)?;
            let seat = statement.body.seat;
            vouched[seat] = vouched[seat].max(Some(seq_before(&log, &statement.body)));
        }
        let is_vouched_for = Seat::BOTH.into_iter().all(|seat| vouched[seat] >= written[seat]);
        log.outcome().filter(|it| it.certified && is_vouched_for).ok_or(Invalid::Uncertified)
    }
}

/// The statement by which that seat accepts the outcome, if it took one.
fn concession(log: &Log, outcome: Outcome, seat: Seat) -> Option<&Signed<Statement>> {
    let kind = match outcome.reason {
        Reason::Resignation => StatementKind::Resignation,
        reason if reason == Reason::Fork || outcome.winner == Some(seat) => return None,
        _ => StatementKind::Seal,
    };
    log.items.iter().find_map(|item| match item {
        Item::Statement(it) if it.body.seat == seat && it.body.kind == kind => Some(it),
        _ => None,
    })
}

fn seq_before(log: &Log, statement: &Statement) -> u32 {
    log.entries.get(&statement.after).map_or(0, |written| written.entry.seq)
}
