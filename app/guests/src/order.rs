//! All that a page can ask for. None of it names a file, a program, an address or an account, and
//! none reaches any player but the guest's own.

#![allow(missing_docs, reason = "it is open to the fuzzer alone")]

use serde::Deserialize;
use serde_json::{Value, json};
use wuzi_client::{
    ArchiveCommand, Command, Computer, GameRef, LadderCommand, LocalCommand, Opponent, Setting,
    TournamentCommand, View, tournament::LegId,
};
use wuzi_engine::Level;
use wuzi_protocol::{Act, Command as Node, Denied, EventId, GameId, OfferKind, PlayerKey, Terms};
use wuzi_rules::{Choice, Game, Move, Seat, Setup};

use crate::scene;

/// It looks at some hundreds of positions for a move, on one thread.
pub(crate) const TOP_LEVEL: u8 = 5;
/// Past this a guest starts no more, so that none can fill the host's disk.
const MAX_GAMES: usize = 1000;
const MAX_MUTED: usize = 100;

/// A page's message, as JSON.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Ping,
    /// Asks to be admitted under this nickname.
    Knock(String),
    Unknock,
    Order(Order),
}

/// What a guest asks of their player. A seat that is left out is drawn by lot.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Order {
    Rename(String),
    Challenge {
        peer: PlayerKey,
        terms: Terms,
        seat: Option<Seat>,
    },
    Seek(Terms),
    JoinRoom(PlayerKey),
    Withdraw,
    Accept(PlayerKey),
    Decline(PlayerKey),
    Watch(PlayerKey),
    FollowLive(bool),
    Rematch(GameId),
    Leave(GameId),
    /// With no game, in the hall.
    Say {
        game: Option<GameId>,
        text: String,
    },
    Mute {
        peer: PlayerKey,
        is_on: bool,
    },
    PlayComputer {
        level: Level,
        setup: Setup,
        seat: Option<Seat>,
    },
    /// With no game, in the one against the computer. `turn` is the table's, as the page saw it.
    Act {
        game: Option<GameId>,
        turn: usize,
        deed: Deed,
    },
    /// Names a game of the history.
    Replay(String),
    Enter {
        event: EventId,
        is_on: bool,
    },
    Ready {
        event: EventId,
        leg: LegId,
        is_on: bool,
    },
    JoinLadder {
        event: EventId,
        is_on: bool,
    },
}

/// What a player does at a table.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Point(String),
    Choose(Choice),
    Pass,
    Resign,
    Takeback,
    Draw,
    Restart,
    Answer(bool),
    Claim,
}

impl Order {
    /// What it takes from the guest's allowance. The dear ones use the disk or the engine.
    pub(crate) fn cost(&self) -> u32 {
        match self {
            Self::Rename(_) | Self::Mute { .. } | Self::PlayComputer { .. } => 10,
            Self::Replay(_) | Self::Watch(_) | Self::Challenge { .. } | Self::Seek(_) => 10,
            Self::Enter { .. } | Self::JoinLadder { .. } => 20,
            Self::Act { game: None, .. } | Self::Ready { .. } => 3,
            _ => 1,
        }
    }

    /// Fails with the news of why there are none.
    pub fn commands(self, view: &View) -> Result<Vec<Command>, Value> {
        if self.starts_a_game() && scene::games_kept(view) >= MAX_GAMES {
            return Err(json!({ "kind": "too_many_games", "count": MAX_GAMES }));
        }
        let or_lot = |seat: Option<Seat>| seat.unwrap_or(Seat::BOTH[rand::random_range(0..2)]);
        let gone = || scene::denial(Denied::Gone);
        Ok(vec![match self {
            Self::Rename(name) => Setting::Name(name.parse().map_err(scene::bad_text)?).into(),
            Self::Challenge { peer, terms, seat } => {
                Node::Challenge { peer, terms, seat: or_lot(seat) }.into()
            }
            Self::Seek(terms) => Node::Seek(terms).into(),
            Self::JoinRoom(peer) => Node::JoinRoom(peer).into(),
            Self::Withdraw => Node::Withdraw.into(),
            Self::Accept(peer) => Node::Accept(peer).into(),
            Self::Decline(peer) => Node::Decline(peer).into(),
            Self::Watch(peer) => Node::Watch(peer).into(),
            Self::FollowLive(is_on) => Command::FollowLive(is_on),
            Self::Rematch(game) => Node::Rematch(game).into(),
            Self::Leave(game) => Node::Leave(game).into(),
            Self::Say { game, text } => {
                let text = text.parse().map_err(scene::bad_text)?;
                match game {
                    Some(game) => Node::Say(game, text).into(),
                    None => Command::SayInHall(text),
                }
            }
            Self::Mute { peer, is_on: false } => Setting::Muted(peer, None).into(),
            Self::Mute { peer, is_on: true } => {
                let other = view.neighbour(peer).filter(|_| view.settings.muted.len() < MAX_MUTED);
                Setting::Muted(peer, Some(other.ok_or_else(gone)?.name.clone())).into()
            }
            Self::PlayComputer { level, .. } if level.get() > TOP_LEVEL => {
                return Err(scene::denial(Denied::NotNow));
            }
            Self::PlayComputer { level, setup, seat } => {
                let (seat, opponent) = (or_lot(seat).other(), Opponent::Level(level));
                LocalCommand::Against(Computer { seat, opponent }, setup, Vec::new()).into()
            }
            Self::Act { game: Some(id), turn, deed } => {
                let table = view.tables.iter().find(|it| it.game.id == id).ok_or_else(gone)?;
                let position = &table.game.position;
                let act = deed.signed(&position.game, turn == position.seq as usize);
                Node::Act(id, act.map_err(scene::denial)?).into()
            }
            Self::Act { game: None, turn, deed } => {
                let local = view.local.as_ref().ok_or_else(gone)?;
                deed.local(local.game(), turn == local.revision()).map_err(scene::denial)?.into()
            }
            Self::Enter { event, is_on: true } => TournamentCommand::Enter(event).into(),
            Self::Enter { event, is_on: false } => TournamentCommand::Leave(event).into(),
            Self::Ready { event, leg, is_on } => TournamentCommand::Ready(event, leg, is_on).into(),
            Self::JoinLadder { event, is_on: true } => LadderCommand::Join(event).into(),
            Self::JoinLadder { event, is_on: false } => LadderCommand::Leave(event).into(),
            Self::Replay(id) => {
                let signed =
                    id.parse().ok().filter(|id| view.finished.iter().any(|it| it.game == *id));
                let game = signed.map(GameRef::Signed).or(id.parse().ok().map(GameRef::Unsigned));
                ArchiveCommand::Open(game.ok_or_else(gone)?).into()
            }
        }])
    }

    fn starts_a_game(&self) -> bool {
        matches!(
            self,
            Self::Challenge { .. }
                | Self::Seek(_)
                | Self::JoinRoom(_)
                | Self::Accept(_)
                | Self::Rematch(_)
                | Self::PlayComputer { .. }
                | Self::Act { deed: Deed::Restart, .. }
        )
    }
}

impl Deed {
    fn signed(self, game: &Game, is_current: bool) -> Result<Act, Denied> {
        Ok(match self {
            Self::Resign => Act::Resign,
            Self::Takeback => Act::Offer(OfferKind::Takeback),
            Self::Draw => Act::Offer(OfferKind::Draw),
            Self::Restart => Act::Offer(OfferKind::Restart),
            Self::Answer(accept) => Act::Answer { accept },
            Self::Claim => Act::Claim,
            step => Act::Play(step.into_move(game, is_current).ok_or(Denied::NotNow)?),
        })
    }

    fn local(self, game: &Game, is_current: bool) -> Result<LocalCommand, Denied> {
        Ok(match self {
            Self::Resign => LocalCommand::Resign,
            Self::Takeback => LocalCommand::Undo,
            Self::Restart => LocalCommand::Restart,
            step => LocalCommand::Play(step.into_move(game, is_current).ok_or(Denied::NotNow)?),
        })
    }

    /// A move that was chosen in an earlier position, as by a page that slept, is not made.
    fn into_move(self, game: &Game, is_current: bool) -> Option<Move> {
        let action = match self {
            Self::Point(point) => game.move_at(point.parse().ok()?),
            Self::Choose(choice) => Move::Choose(choice),
            Self::Pass => Move::Pass,
            _ => return None,
        };
        is_current.then_some(action)
    }
}
