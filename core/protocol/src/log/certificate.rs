//! A certified log with most of its signatures left out.
//!
//! Each entry holds the hash of the one before, so a player who signs one stands by all before it.
//! Their last signature therefore proves what all of theirs do.

use ed25519_dalek::Signature;
use serde::{Deserialize, Serialize};
use wuzi_rules::Seat;

use super::{Action, Entry, Header, Invalid, Item, Log, Outcome, Reason, Statement, StatementKind};
use crate::Signed;

/// Proves a hall game's outcome with about five signatures. Its encoding never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certificate {
    header: Header,
    /// On the header, by seat.
    signatures: [Signature; 2],
    /// The action and time of each entry before the signed ones.
    steps: Vec<(Action, u32)>,
    /// The rest of the line, which has the last entry of each player.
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
        let (steps, rest) = line.split_at(Seat::BOTH.into_iter().filter_map(last_of).min()?);
        let signed = |(_, entry): &(_, &Entry)| signed_entries().find(|it| it.body == **entry);

        let signature = |wanted| {
            log.items.iter().find_map(|item| match item {
                Item::Header { seat, header } if *seat == wanted => Some(header.signature()),
                _ => None,
            })
        };
        let kind = |seat| match outcome.reason {
            Reason::Fork => None,
            Reason::Resignation => Some(StatementKind::Resignation),
            _ => (outcome.winner != Some(seat)).then_some(StatementKind::Seal),
        };
        let statement = |seat| {
            log.items.iter().find_map(|item| match item {
                Item::Statement(it) if it.body.seat == seat && Some(it.body.kind) == kind(seat) => {
                    Some(it.clone())
                }
                _ => None,
            })
        };
        Some(Self {
            header: log.header.clone(),
            signatures: [signature(Seat::First)?, signature(Seat::Second)?],
            steps: steps.iter().map(|(_, entry)| (entry.action.clone(), entry.spent_ms)).collect(),
            entries: rest.iter().map(|entry| signed(entry).cloned()).collect::<Option<_>>()?,
            rival: rivals.next().cloned(),
            statements: Seat::BOTH.map(statement),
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
        for seat in Seat::BOTH {
            let header = Signed::with_signature(self.header.clone(), self.signatures[seat]);
            log.insert_header(seat, &header)?;
        }
        let mut has_unsigned = [false; 2];
        for (action, spent_ms) in self.steps.iter().cloned() {
            has_unsigned[log.position.writer()] = true;
            let (seq, after) = (log.position.seq + 1, log.position.head);
            log.insert_vouched(&Entry { seq, after, action, spent_ms })?;
        }
        for entry in &self.entries {
            // Only a signature further down the same line stands for the steps.
            if entry.body.after != log.position.head {
                return Err(Invalid::Gap);
            }
            has_unsigned[log.position.writer()] = false;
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
        }
        let outcome = log.outcome().filter(|it| it.certified && has_unsigned == [false; 2]);
        outcome.ok_or(Invalid::Uncertified)
    }
}
