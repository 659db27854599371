//! The player's node and logs, as tournaments look at them and act on them.

use wuzi_protocol::{GameId, Node, Time, log::Log};

use crate::{
    DiskFailed, Proof, Storage,
    proof::{ending_of, finding_of},
    replica::Replica,
};

/// One of this player's games that ties them to their seat.
#[derive(Clone, Copy)]
pub(crate) struct Running {
    pub(crate) game: GameId,
    pub(crate) is_alone: bool,
}

/// The player's node and files.
pub(crate) struct Tables<'a> {
    pub(crate) node: &'a mut Node,
    pub(crate) storage: &'a mut dyn Storage,
    pub(crate) running: &'a [Running],
    pub(crate) now: Time,
}

impl Tables<'_> {
    /// The list is as old as the last view, and the node may have moved on.
    pub(crate) fn still_running(&self) -> impl Iterator<Item = (&Running, &Log)> {
        let logs = self.running.iter().filter_map(|it| Some((it, self.node.log(it.game)?)));
        logs.filter(|(_, log)| !log.is_final())
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.still_running().next().is_some()
    }
}

/// What the profile holds of a game.
#[derive(PartialEq)]
pub(crate) enum Found {
    Nothing,
    /// This player has signed, and the opponent has yet to.
    Starting,
    Playing {
        is_alone: bool,
    },
    /// With the log to show the director, if it is readable and certifies nothing.
    Ended(Option<Vec<u8>>),
    /// An unfinished log that the node does not have.
    Aside,
}

/// Frees the player of a game that is proven over, or that a verdict has taken the place of.
pub(crate) fn end_settled_games(replica: &Replica, tables: &mut Tables) {
    let (schedule, now) = (&replica.state().schedule, tables.now);
    let running: Vec<GameId> = tables.still_running().map(|(it, _)| it.game).collect();
    for game in running.into_iter().filter(|&game| schedule.place_of(game).is_some()) {
        if let Some(proof) = replica.dossier().proof(game) {
            tables.node.refereed(game, &proof.items(), false, now);
        } else if schedule.leg_of(game).is_none_or(|leg| leg.verdict.is_some())
            && tables.node.log(game).is_some_and(|log| tables.storage.put_aside(log).is_ok())
        {
            // To resign would certify a loss that the verdict may not give.
            tables.node.put_aside(game, now);
        }
    }
}

pub(crate) fn look_at(log: &Log, replica: &mut Replica, tables: &Tables) -> Found {
    if finding_of(log).is_some_and(|finding| !replica.dossier().has_finding(finding))
        && replica.dossier().is_of_here(log.header())
        && tables.storage.has_stored_all_games()
        && let Some(proof) = Proof::of(log)
    {
        replica.submit(proof);
    }
    let is_alone = tables.running.iter().any(|it| it.game == log.id() && it.is_alone);
    match log.outcome() {
        Some(_) => Found::Ended(finding_of(log).is_none().then(|| ending_of(log))),
        None if log.has_started() => Found::Playing { is_alone },
        None => Found::Starting,
    }
}

pub(crate) fn look_on_disk(
    game: GameId,
    is_due: bool,
    replica: &mut Replica,
    tables: &mut Tables,
) -> Found {
    match tables.storage.own_game(game) {
        Ok(None) => Found::Nothing,
        Ok(Some(log)) if log.outcome().is_some() => look_at(&log, replica, tables),
        Ok(Some(log)) if is_due => take_up(log, tables),
        Ok(Some(_)) => Found::Aside,
        Err(DiskFailed) => Found::Ended(None),
    }
}

pub(crate) fn take_up(log: Log, tables: &mut Tables) -> Found {
    if tables.is_busy() || tables.storage.bring_back(&log).is_err() {
        return Found::Aside;
    }
    tables.node.restore(log, None, tables.now);
    Found::Starting
}
