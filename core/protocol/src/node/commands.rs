//! What a node does for its own player.

use wuzi_rules::Seat;

use super::{Node, Watch, context};
use crate::{
    Act, ChatText, Denied, GameId, Name, PlayerKey, Purpose, Status, Terms, Time, log::Invalid,
    wire::Message,
};

/// What a player asks of their [`Node`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Takes another nickname. Games in progress keep the old one.
    Rename(Name),
    /// Enters the hall, or leaves it and all but one's opponents.
    SetInHall(bool),
    /// Blocks a player, or lifts the block.
    SetBlocked(PlayerKey, bool),
    /// `seat` is the challenger's.
    Challenge {
        /// Whom to ask.
        peer: PlayerKey,
        /// The terms to offer.
        terms: Terms,
        /// The seat to take.
        seat: Seat,
    },
    /// Waits in a room for anyone to join.
    OpenRoom {
        /// The terms to offer.
        terms: Terms,
        /// The seat to take.
        seat: Seat,
    },
    /// Enters the room of this host.
    JoinRoom(PlayerKey),
    /// Waits for anyone who seeks the same terms.
    Seek(Terms),
    /// Asks for a new game after a finished one, with the seats swapped.
    Rematch(GameId),
    /// Withdraws the request, the search or the room.
    Withdraw,
    /// Accepts this player's request.
    Accept(PlayerKey),
    /// Turns this player's request down.
    Decline(PlayerKey),
    /// Watches the game that this player is in.
    Watch(PlayerKey),
    /// Acts in one of the player's own games.
    Act(GameId, Act),
    /// Writes in the chat of a game that is played or watched.
    Say(GameId, ChatText),
    /// Gets up from a finished or watched game.
    Leave(GameId),
}

impl Node {
    /// Carries out a command, or says why not.
    pub fn command(&mut self, command: Command, now: Time) -> Result<(), Denied> {
        self.now = now;
        let result = self.carry_out(command);
        self.advance();
        result
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Denied> {
        let now = self.now;
        match command {
            Command::Challenge { terms, .. }
            | Command::OpenRoom { terms, .. }
            | Command::Seek(terms)
                if !terms.is_valid() =>
            {
                return Err(Invalid::BadHeader.into());
            }
            Command::OpenRoom { .. } | Command::Seek(_) | Command::Watch(_) if !self.in_hall => {
                return Err(Denied::OutsideHall);
            }
            Command::Rename(name) => self.hall.rename(name),
            Command::SetInHall(true) => self.in_hall = true,
            Command::SetInHall(false) => {
                self.in_hall = false;
                self.hall.withdraw();
                self.watch = None;
            }
            Command::SetBlocked(peer, true) => _ = self.blocked.insert(peer),
            Command::SetBlocked(peer, false) => _ = self.blocked.remove(&peer),
            Command::Challenge { peer, terms, seat } => {
                self.hall.ask(peer, terms, seat, Purpose::Challenge, now)?;
            }
            Command::OpenRoom { terms, seat } => {
                self.hall.open_room(terms, seat)?;
                self.watch = None;
            }
            Command::JoinRoom(host) => self.hall.ask_to_join(host, now)?,
            Command::Seek(terms) => {
                self.hall.seek(terms, now)?;
                self.watch = None;
            }
            Command::Rematch(id) => {
                let game = &self.tables[self.table(id).ok_or(Denied::Gone)?].game;
                let (terms, seat) = (game.log().header().terms, game.seat().other());
                self.hall.ask(game.opponent(), terms, seat, Purpose::Rematch(id), now)?;
            }
            Command::Withdraw => self.hall.withdraw(),
            Command::Accept(peer) => {
                let header = self.hall.accept(peer, now)?;
                self.sign_up(header, None)?;
            }
            Command::Decline(peer) => self.hall.decline(peer, now),
            Command::Watch(player) => self.start_watching(player)?,
            Command::Act(id, act) => {
                let index = self.table(id).ok_or(Denied::Gone)?;
                // A claimed game may be taken up again, but not beside another.
                let resumes =
                    matches!(act, Act::Play(_)) && !self.tables[index].game.occupies_seat();
                if resumes && self.hall.is_playing() {
                    return Err(Denied::Busy);
                }
                self.tables[index].game.act(act, context!(self))?;
            }
            Command::Say(game, text) => self.say(game, text)?,
            Command::Leave(game) => self.leave(game)?,
        }
        Ok(())
    }

    fn start_watching(&mut self, player: PlayerKey) -> Result<(), Denied> {
        if self.hall.is_playing() {
            return Err(Denied::Busy);
        }
        let status = self.hall.presence_of(player).map(|presence| &presence.status);
        let Some(Status::Playing(Some(table))) = status else { return Err(Denied::Gone) };
        if table.opponent == self.key {
            return Err(Denied::NotNow);
        }
        let watch = Watch::new(table.game, [player, table.opponent], self.now);
        // They may not have noticed that an earlier visit ended.
        for player in watch.players {
            self.out.send(player, Message::Resend(watch.game));
        }
        self.hall.withdraw();
        self.watch = Some(watch);
        Ok(())
    }

    fn say(&mut self, game: GameId, text: ChatText) -> Result<(), Denied> {
        let seated = self.table(game).map(|index| &self.tables[index].game);
        let name = seated
            .map_or(self.hall.name(), |own| &own.log().header().players[own.seat()].name)
            .clone();
        let by_spectator = seated.is_none();
        let (author, now) = ((self.key, name), self.now);
        self.chat_mut(game).ok_or(Denied::Gone)?.write(author, by_spectator, text, now)
    }

    fn leave(&mut self, game: GameId) -> Result<(), Denied> {
        self.watch.take_if(|watch| watch.game == game);
        let Some(index) = self.table(game) else { return Ok(()) };
        if self.tables[index].game.occupies_seat() {
            return Err(Denied::Busy);
        }
        self.tables[index].is_open = false;
        if self.hall.asking().is_some_and(|(_, request)| request.purpose == Purpose::Rematch(game))
        {
            self.hall.withdraw();
        }
        Ok(())
    }
}
