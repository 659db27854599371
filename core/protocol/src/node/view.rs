//! What a node shows its player.

use wuzi_rules::Seat;

use super::{Link, Node, Seated, Watch};
use crate::{
    Absence, CatchingUp, ChatLine, ChatPause, GameId, Name, OfferView, PlayerKey, Presence,
    Request, RunningClock, Status, Time,
    log::{Action, Claim, GameState, Header, Log, Outcome},
};

/// The hall as one player sees it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HallView {
    /// What others are told that this player is doing.
    pub status: Status,
    /// When this player's search for a quick match began.
    pub seeking_since: Time,
    /// Who is present, in order of key.
    pub peers: Vec<(PlayerKey, Presence)>,
    /// The request that this player holds out, and to whom.
    pub asking: Option<(PlayerKey, Request)>,
    /// Requests that await this player's answer.
    pub requests: Vec<(PlayerKey, Request)>,
}

/// A game that both players have signed up to, played or watched here.
#[derive(Clone, Debug, PartialEq)]
pub struct TableView {
    /// The game's id.
    pub id: GameId,
    /// Its terms and players.
    pub header: Header,
    /// Nothing for a spectator.
    pub seat: Option<Seat>,
    /// How it stands.
    pub position: GameState,
    /// Each entry's writer and action; the first has sequence number 1.
    pub line: Vec<(Seat, Action)>,
    /// How it ended, by the items held so far.
    pub outcome: Option<Outcome>,
    /// Whether the outcome can no longer give way to more play.
    pub is_final: bool,
    /// Whether the game is over and the opponent holds all of it.
    pub is_settled: bool,
    /// Until the server that paired the game has ruled, its result is provisional.
    pub awaits_ruling: bool,
    /// Whether the game goes on, or awaits an answer to a claim.
    pub is_running: bool,
    /// Whose time is passing, if anyone's.
    pub clock: Option<RunningClock>,
    /// To each seat; there is none to oneself.
    pub links: [Option<Link>; 2],
    /// The offers that await an answer.
    pub offers: OfferView,
    /// Set while the opponent is away.
    pub absence: Option<Absence>,
    /// When this player may claim the game if nothing changes, and on what ground.
    pub next_claim: Option<(Time, Claim)>,
    /// Whether the opponent's claim awaits an answer: resigning, or playing on.
    pub is_claimed_against: bool,
    /// The opponent reports much less thinking time than was seen to pass.
    pub times_look_false: bool,
    /// Who is watching.
    pub spectators: Vec<Name>,
    /// Oldest first. Players see spectators' lines only once the game is over.
    pub chat: Vec<ChatLine>,
    /// Until when this player must wait to write again.
    pub chat_pause: ChatPause,
}

impl Node {
    /// The hall as it is now.
    pub fn hall_view(&self) -> HallView {
        let owned = |(peer, request): (PlayerKey, &Request)| (peer, request.clone());
        HallView {
            status: self.hall.status().clone(),
            seeking_since: self.hall.seeking_since(),
            peers: self.hall.present().map(|(key, presence)| (key, presence.clone())).collect(),
            asking: self.hall.asking().map(owned),
            requests: self.hall.pending().map(owned).collect(),
        }
    }

    /// The games that the player has not left or that are unsettled, oldest first, then any watched.
    pub fn table_views(&self) -> Vec<TableView> {
        let shown = |table: &&Seated| {
            table.game.log().has_started() && (table.is_open || !table.game.is_settled())
        };
        let played = self.tables.iter().filter(shown).map(|table| self.played_view(table));
        played.chain(self.watch.as_ref().and_then(|watch| self.watched_view(watch))).collect()
    }

    /// The wait of a game that was restored, until its opponent or its server has been heard.
    pub fn catching_up(&self, game: GameId) -> Option<CatchingUp> {
        self.tables[self.table(game)?].game.catching_up()
    }

    /// Whether the player's clock stands still to catch up, which a [`crate::TurnNote`] records.
    #[doc(hidden)]
    pub fn clock_stands(&self, game: GameId) -> bool {
        self.table(game).is_some_and(|index| self.tables[index].game.standing_at().is_some())
    }

    fn played_view(&self, table: &Seated) -> TableView {
        let game = &table.game;
        let is_final = game.log().is_final();
        TableView {
            seat: Some(game.seat()),
            is_settled: game.is_settled(),
            is_running: game.occupies_seat(),
            clock: game.running_clock(),
            offers: game.offers(),
            absence: game.absence(),
            next_claim: game.next_claim(),
            is_claimed_against: game.is_claimed_against(),
            times_look_false: game.times_look_false(),
            chat: table.chat.lines().filter(|line| is_final || !line.by_spectator).collect(),
            chat_pause: table.chat.pause(),
            ..self.log_view(game.log())
        }
    }

    fn watched_view(&self, watch: &Watch) -> Option<TableView> {
        let view = self.log_view(watch.log.as_ref().filter(|log| log.has_started())?);
        let clock = RunningClock { seat: view.position.writer(), since: watch.turn.at };
        Some(TableView {
            clock: view.is_running.then_some(clock),
            chat: watch.chat.lines().collect(),
            chat_pause: watch.chat.pause(),
            ..view
        })
    }

    fn log_view(&self, log: &Log) -> TableView {
        let link = |seat: Seat| Some(self.links.get(&log.header().players[seat].key)?.link);
        let spectators =
            self.hall.present().filter(|(_, p)| p.status == Status::Watching(log.id()));
        TableView {
            links: Seat::BOTH.map(link),
            spectators: spectators.map(|(_, presence)| presence.name.clone()).collect(),
            ..TableView::of(log)
        }
    }
}

impl TableView {
    /// A log as a stranger sees it.
    pub fn of(log: &Log) -> Self {
        Self {
            id: log.id(),
            header: log.header().clone(),
            seat: None,
            position: log.position().clone(),
            line: log.line().into_iter().map(|(by, entry)| (by, entry.action.clone())).collect(),
            outcome: log.outcome(),
            is_final: log.is_final(),
            is_settled: false,
            awaits_ruling: log.awaits_ruling(),
            is_running: log.outcome().is_none(),
            clock: None,
            links: [None; 2],
            offers: OfferView::default(),
            absence: None,
            next_claim: None,
            is_claimed_against: false,
            times_look_false: false,
            spectators: Vec::new(),
            chat: Vec::new(),
            chat_pause: ChatPause::default(),
        }
    }

    /// Whether this player is to write the next entry.
    pub fn is_my_turn(&self) -> bool {
        !self.is_final && self.seat == Some(self.position.writer())
    }
}
