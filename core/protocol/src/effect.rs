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
        /// Whose file.
        game: GameId,
        /// It has been verified.
        item: Item,
    },
    /// Delete the file of a game whose header was never countersigned.
    Discard(GameId),
    /// Remember this for [`crate::Node::restore`].
    NoteTurn {
        /// The game in progress.
        game: GameId,
        /// When its current turn began.
        turn: TurnStart,
    },
    /// The game is over and the opponent holds all of it: it need not be restored again.
    Archive(GameId),
    /// A peer speaks of a game that is not in memory: answer with [`crate::Node::recalled`].
    Recall {
        /// The game to look for.
        game: GameId,
        /// Who spoke of it.
        peer: PlayerKey,
    },
    /// Send over the link, if there is one. A lost message is said again on the next.
    Send {
        /// The peer.
        to: PlayerKey,
        /// What to tell them.
        message: Message,
    },
    /// Close every connection to the peer. The node has already forgotten them.
    Drop {
        /// Whose connections.
        peer: PlayerKey,
        /// Why.
        reason: DropReason,
    },
    /// Tell the player.
    Notify(Notice),
}

/// Why a node ended a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropReason {
    /// It stopped answering heartbeats.
    Silent,
    /// It flooded or sent rubbish: keep it away for a while.
    Abusive,
    /// It is blocked, or this player has left the hall.
    Unwelcome,
}

/// Something to tell the player once.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// This player's request for a game came to nothing.
    RequestDeclined {
        /// Who was asked.
        by: Name,
        /// Their answer.
        reason: Decline,
    },
    /// The other side withdrew or vanished between accepting and starting.
    StartFailed {
        /// Who it was to be against.
        opponent: Name,
    },
    /// The opponent said no to this player's offer.
    OfferDeclined(OfferKind),
    /// Moves were taken back, by agreement.
    TakenBack {
        /// In which game.
        game: GameId,
        /// How many, counting both players'.
        plies: u8,
    },
    /// Neither player of the game to be watched has room.
    TooManySpectators,
    /// A peer sent an item that no log can hold.
    ItemRefused {
        /// Who sent it.
        from: PlayerKey,
        /// What is wrong with it.
        reason: Invalid,
    },
}

/// Why the player's own command was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Denied {
    /// It would break the rules or the terms.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The player is in a game.
    #[error("finish the game in progress first")]
    Busy,
    /// The player, request or game that it names is no longer there.
    #[error("that player or request is gone")]
    Gone,
    /// The player is invisible.
    #[error("enter the hall first")]
    OutsideHall,
    /// It does not apply as things stand.
    #[error("that is not possible now")]
    NotNow,
    /// It comes too soon after the last.
    #[error("wait {seconds} s before asking again")]
    CoolingDown {
        /// What is left of the wait, rounded up.
        seconds: u32,
    },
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
