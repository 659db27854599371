use std::{collections::HashMap, path::PathBuf, time::Duration};

use anyhow::Context;
use clap::Args;
use wuzi_client::{
    Autoplay, ComputerPlayer, Destination, OnlineCommand, OnlineView, Opponent, Update, View, now,
};
use wuzi_engine::Level;
use wuzi_protocol::{
    Act, Command, GameId, Hash, Name, Notice, Role, Status, TableView, Terms, Time, Title,
    log::{Proposal, Reason},
};
use wuzi_rules::{Seat, Setup};

use super::{
    account::{self, Login},
    connection::{Connection, Wake},
    event::entrant::{Duty, Entrant},
    follower::{Event, Follower},
    output::{Output, warn},
    terms,
};
use crate::cli::PlayerArgs;

/// How long to leave it after asking for a game, or acting in one, to no effect.
const ASK_AGAIN: Duration = Duration::from_secs(2);

#[derive(Args)]
pub(crate) struct Options {
    /// Look for a quick match
    #[arg(long, conflicts_with = "challenge")]
    seek: bool,
    /// Challenge this player, once they appear, and play nobody else
    #[arg(long, value_name = "NICKNAME", conflicts_with = "server")]
    challenge: Option<Name>,
    /// Enter the tournament or ladder with this title, once it appears; exit when it is closed
    #[arg(long, value_name = "TITLE", conflicts_with = "server")]
    event: Option<Title>,
    /// Dial this address or invitation, without discovery
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<Destination>,
    /// Exit after this many games, once each result is settled
    #[arg(long, value_name = "N")]
    games: Option<u32>,
    /// How well to play, from 1 to 8
    #[arg(long, value_name = "N", default_value_t)]
    level: Level,
    /// Let this Gomocup program choose the moves
    #[arg(long, value_name = "PATH", conflicts_with = "level")]
    engine: Option<PathBuf>,
    /// Take at least this long over each move
    #[arg(long, value_name = "MS", default_value_t = 0)]
    pace: u32,
    #[command(flatten)]
    terms: terms::Options,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    account: account::Options,
    /// Challenge this account and play nobody else; if it has asked first, play on its terms
    #[arg(long, value_name = "NAME", requires = "server")]
    friend: Option<String>,
}

struct Seated {
    follower: Follower,
    /// The position last acted on, how, and when to try again if that has changed nothing.
    acted: Option<(Hash, std::mem::Discriminant<Act>, Time)>,
}

struct Bot<'a> {
    options: &'a Options,
    connection: Connection,
    tables: HashMap<GameId, Seated>,
    /// The client makes the moves with it. Here it is only tried out.
    computer: ComputerPlayer,
    login: Option<Login>,
    entrant: Option<Entrant>,
    duty: Duty,
    /// The last ticket that challenged it online.
    answered: Option<u64>,
    finished: u32,
    ask_at: Time,
    wake_at: Option<Time>,
}

pub(crate) fn run(player: &PlayerArgs, options: &Options) -> anyhow::Result<()> {
    let login = Login::new(&options.account)?;
    let computer = ComputerPlayer::new(
        options.engine.clone().map_or(Opponent::Level(options.level), Opponent::Program),
    );
    // An engine that cannot play at all should say so before anyone sits down with it.
    computer.try_out(options.terms.size, options.terms.rule).context("the engine failed")?;
    let (profile, client) = player.open()?;
    let autoplay = Some(Autoplay {
        player: computer.clone(),
        pace: Duration::from_millis(options.pace.into()),
    });
    let client = wuzi_client::Options {
        role: Role::Bot,
        without_discovery: login.is_some(),
        autoplay,
        enters: options.event.clone(),
        ..client
    };
    let entrant =
        options.event.clone().map(|title| Entrant::new(title, profile.folder(), options.output));
    let connection = Connection::open(profile, client, options.connect.as_ref())?;
    let (tables, ask_at) = Default::default();
    let mut bot = Bot {
        options,
        connection,
        tables,
        computer,
        login,
        entrant,
        duty: Duty::Free,
        answered: None,
        finished: 0,
        ask_at,
        wake_at: None,
    };
    loop {
        bot.look()?;
        if options.games.is_some_and(|games| bot.finished >= games) {
            return Ok(());
        }
        if let Some(entrant) =
            bot.entrant.as_ref().filter(|_| bot.duty == Duty::Done && !bot.is_busy())
        {
            return Ok(entrant.tell_close(&bot.connection.view)?);
        }
        match bot.connection.wait(bot.wake_at.take())? {
            Wake::Interrupted => return Ok(()),
            Wake::Told(update) => bot.hear(update)?,
            Wake::Look => {}
        }
    }
}

impl Bot<'_> {
    fn hear(&mut self, update: Update) -> anyhow::Result<()> {
        let view = &self.connection.view;
        match (update, &mut self.login) {
            (Update::Notice(Notice::RequestDeclined { .. }), _) => self.ask_at = now() + ASK_AGAIN,
            (Update::Ticket(number), _) => self.options.output.print(&Event::Ticket { number })?,
            (Update::LoggedIn, Some(login)) => login.succeeded(),
            (Update::OnlineFailed(error), Some(login)) => {
                login.failed(
                    &error,
                    &view.online,
                    view.tables.iter().any(|table| table.game.is_running),
                )?;
            }
            _ => {}
        }
        Ok(())
    }

    fn look(&mut self) -> anyhow::Result<()> {
        if let Some(login) = &mut self.login {
            login.ask_if_due(&self.connection.client);
            self.wake_at = login.deadline();
        }
        let view = self.connection.view.clone();
        if let Some(entrant) = &mut self.entrant {
            self.duty = entrant.follow(&view)?;
            self.wake_at = entrant.deadline();
        }
        self.tables.retain(|id, _| view.tables.iter().any(|table| table.game.id == *id));
        for table in &view.tables {
            let game = &table.game;
            // A game claimed before this run has been reported, unless it comes back to life.
            let is_dormant = !game.is_final && !game.is_running && !game.is_my_turn();
            if let Some(seat) =
                game.seat.filter(|_| !self.tables.contains_key(&game.id) && !is_dormant)
            {
                let follower = Follower::start(self.options.output, game, seat)?;
                self.tables.insert(game.id, Seated { follower, acted: None });
                self.ask_at = Time::default();
            }
            let Some(Seated { follower, .. }) = self.tables.get_mut(&game.id) else { continue };
            let was_finished = follower.is_finished();
            follower.follow(table)?;
            let (is_finished, deadline) = (follower.is_finished(), follower.deadline());
            if is_finished && !was_finished {
                self.finished +=
                    u32::from(game.outcome.is_some_and(|end| {
                        !matches!(end.reason, Reason::Aborted | Reason::Restarted)
                    }));
                self.connection.client.send(Command::Leave(game.id));
            }
            deadline.into_iter().for_each(|at| self.wake_by(at));
            if table.catching_up.is_none() {
                self.answer_or_claim(game);
            }
        }
        view.computer.fault.clone().map_or(Ok(()), Err).context(
            "the engine failed; the game is kept, and goes on when the bot is started again",
        )?;
        self.find_game(&view);
        Ok(())
    }

    fn answer_or_claim(&mut self, game: &TableView) {
        let act = if let Some(offer) = game.offers.received {
            Some((now(), Act::Answer { accept: offer != Proposal::Draw }))
        } else {
            game.next_claim.filter(|_| !game.is_my_turn()).map(|(at, _)| (at, Act::Claim))
        };
        let (Some((at, act)), Some(seated)) = (act, self.tables.get_mut(&game.id)) else {
            return;
        };
        let (head, kind) = (game.position.head, std::mem::discriminant(&act));
        let repeat = seated.acted.filter(|done| (done.0, done.1) == (head, kind));
        let mut due = repeat.map_or(at, |(.., again)| again.max(at));
        if due <= now() {
            due = now() + ASK_AGAIN;
            seated.acted = Some((head, kind, due));
            self.connection.client.send(Command::Act(game.id, act));
        }
        self.wake_by(due);
    }

    fn find_game(&mut self, view: &View) {
        let options = self.options;
        if self.is_busy() || options.games.is_some_and(|games| self.finished >= games) {
            return;
        }
        let wanted = |key| {
            let name = view.neighbour(key).map(|neighbour| &neighbour.name);
            options.challenge.as_ref().is_none_or(|wanted| name.is_some_and(|name| name.is(wanted)))
        };
        let is_free = self.duty == Duty::Free;
        if let Some(&(asker, ref request)) = view.hall.requests.first() {
            let can_play = || self.can_play(request.terms.setup);
            let answer = if wanted(asker) && self.login.is_none() && is_free && can_play() {
                Command::Accept
            } else {
                Command::Decline
            };
            return self.connection.client.send(answer(asker));
        }
        if !is_free || view.hall.status != Status::Free || view.hall.asking.is_some() {
            return;
        }
        if self.answer_challenge(&view.online) {
            return;
        }
        let usual = if self.login.is_some() { Terms::online() } else { Terms::default() };
        let terms = options.terms.terms(usual);
        let is_available =
            |status: &Result<Status, _>| !matches!(status, Err(_) | Ok(Status::Playing(_)));
        let rival =
            view.nearby.iter().find(|other| wanted(other.key) && is_available(&other.status));
        let ask: wuzi_client::Command = match rival.filter(|_| options.challenge.is_some()) {
            Some(rival) => Command::Challenge { peer: rival.key, terms, seat: Seat::First }.into(),
            None => match &self.login {
                Some(login) if login.is_in() && view.online.search.is_none() => {
                    OnlineCommand::Search { terms, friend: options.friend.clone() }.into()
                }
                None if options.seek => Command::Seek(terms).into(),
                _ => return,
            },
        };
        if self.ask_at <= now() {
            self.connection.client.send(ask);
            self.ask_at = now() + ASK_AGAIN;
        }
        self.wake_by(self.ask_at);
    }

    fn can_play(&self, Setup { size, rule, .. }: Setup) -> bool {
        let complain = |fault: &_| {
            warn(format_args!("a game is declined, because the engine failed: {fault}"))
        };
        self.computer.try_out(size, rule).inspect_err(complain).is_ok()
    }

    /// Says whether there is one. A friend's is met by the bot's own.
    fn answer_challenge(&mut self, online: &OnlineView) -> bool {
        let is_waiting = online.search.as_ref().is_some_and(|search| search.accepts.is_none());
        let challenge = online.lobby.friends.challenges.first();
        let Some(seek) = challenge.filter(|_| is_waiting && self.options.friend.is_none()) else {
            return false;
        };
        if self.answered.replace(seek.ticket) != Some(seek.ticket) {
            self.connection.client.send(match self.can_play(seek.terms.setup) {
                true => OnlineCommand::Accept(seek.clone().into()),
                false => OnlineCommand::Decline(seek.ticket),
            });
        }
        true
    }

    fn is_busy(&self) -> bool {
        self.tables.values().any(|seated| !seated.follower.is_finished())
    }

    fn wake_by(&mut self, time: Time) {
        self.wake_at = Some(self.wake_at.map_or(time, |earlier| earlier.min(time)));
    }
}
