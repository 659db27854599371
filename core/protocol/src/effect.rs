use crate::{
    Decline, GameId, Name, OfferKind, PlayerKey, TurnStart,
    log::{Invalid, Item},
    wire::Message,
};

/// Work for a node's driver. Effects must be carried out in order, and none may be once a `Store`
/// has failed: a signature that is sent and then forgotten makes an honest player fork.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Append to the game's file, durably.
    Store {
        game: GameId,
        item: Item,
    },
    /// Delete the file of a game whose header was never countersigned.
    Discard(GameId),
    /// Remember this for [`crate::Node::restore`].
    NoteTurn {
        game: GameId,
        turn: TurnStart,
    },
    /// The game is over and the opponent holds all of it: it need not be restored again.
    Archive(GameId),
    /// A peer speaks of a game that is not in memory: answer with [`crate::Node::recalled`].
    Recall {
        game: GameId,
        peer: PlayerKey,
    },
    Send {
        to: PlayerKey,
        message: Message,
    },
    /// Close every connection to the peer. The node has already forgotten them.
    Drop {
        peer: PlayerKey,
        reason: DropReason,
    },
    Notify(Notice),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropReason {
    Silent,
    /// It flooded or sent rubbish: keep it away for a while.
    Abusive,
    /// It is blocked, or this player has left the hall.
    Unwelcome,
}

/// Something to tell the player once.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    RequestDeclined {
        by: Name,
        reason: Decline,
    },
    /// The other side withdrew or vanished between accepting and starting.
    StartFailed {
        opponent: Name,
    },
    OfferDeclined(OfferKind),
    TakenBack {
        game: GameId,
        plies: u8,
    },
    TooManySpectators,
    ItemRefused {
        from: PlayerKey,
        reason: Invalid,
    },
}

/// Why the player's own command was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Denied {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("finish the game in progress first")]
    Busy,
    #[error("that player or request is gone")]
    Gone,
    #[error("enter the hall first")]
    OutsideHall,
    #[error("that is not possible now")]
    NotNow,
    #[error("wait {seconds} s before asking again")]
    CoolingDown { seconds: u32 },
}

#[derive(Debug, Default)]
pub(crate) struct Outbox(pub(crate) std::collections::VecDeque<Effect>);

impl Outbox {
    pub(crate) fn push(&mut self, effect: Effect) {
        self.0.push_back(effect);
    }

    pub(crate) fn send(&mut self, to: PlayerKey, message: Message) {
        self.push(Effect::Send { to, message });
    }

    pub(crate) fn send_items(&mut self, to: PlayerKey, game: GameId, items: &[Item]) {
        for batch in items.chunks(crate::wire::MAX_ITEMS_PER_MESSAGE) {
            self.send(to, Message::Items { game, items: batch.to_vec() });
        }
    }

    pub(crate) fn notify(&mut self, notice: Notice) {
        self.push(Effect::Notify(notice));
    }
}
