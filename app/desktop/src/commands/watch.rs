use std::time::Duration;

use anyhow::bail;
use clap::Args;
use wuzi_client::{
    Client, Destination, OnlineCommand, Reach, Update, View, lobby::PlayerPage, now,
};
use wuzi_protocol::{Command, GameId, Name, Notice, PlayerKey, Status, api::Username};
use wuzi_rules::Seat;

use super::{
    account::{self, Login},
    connection::{Connection, Wake},
    follower::Follower,
    output::Output,
};
use crate::cli::PlayerArgs;

/// Both players may be restarting. After this long, they have left.
const PATIENCE: Duration = Duration::from_secs(120);
const LOOK_AGAIN: Duration = Duration::from_millis(500);

#[derive(Args)]
pub(crate) struct Options {
    /// The player to follow, once they appear and begin a game
    nickname: Name,
    /// Dial this address or invitation, without discovery
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<Destination>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    account: account::Options,
}

/// Where the player is looked for, and the game of theirs that was last asked for.
enum Source {
    Hall(Option<(PlayerKey, GameId)>),
    Server(Login, Username, Option<GameId>),
}

fn page(view: &View) -> Option<&PlayerPage> {
    view.online.lobby.player.as_ref()?.1.as_ref()?.as_deref().ok()
}

impl Source {
    /// Asks for the player's game, if they have a new one.
    fn look(&mut self, view: &View, nickname: &Name, client: &Client) -> anyhow::Result<()> {
        match self {
            Self::Hall(asked) => {
                let playing = view.nearby.iter().find_map(|other| match &other.status {
                    Ok(Status::Playing(Some(table))) if other.name.is(nickname) => {
                        Some((other.key, table.game))
                    }
                    _ => None,
                });
                if let Some((player, _)) = playing.filter(|_| playing != *asked) {
                    client.send(Command::Watch(player));
                    *asked = playing;
                }
            }
            Self::Server(_, _, asked) => {
                if view.online.lobby.reach == Reach::OldServer {
                    bail!(
                        "this server is too old to show its games: ask its operator to update it"
                    );
                }
                let playing = page(view).and_then(|page| page.member.game);
                if let Some(game) = playing.filter(|_| playing != *asked) {
                    client.send(OnlineCommand::Watch(game));
                    *asked = playing;
                }
            }
        }
        Ok(())
    }
}

pub(crate) fn run(player: &PlayerArgs, options: &Options) -> anyhow::Result<()> {
    let mut source = match Login::new(&options.account)? {
        Some(login) => Source::Server(login, options.nickname.as_str().parse()?, None),
        None => Source::Hall(None),
    };
    let (profile, client) = player.open()?;
    let without_discovery = matches!(source, Source::Server(..));
    let client = wuzi_client::Options { without_games: true, without_discovery, ..client };
    let mut connection = Connection::open(profile, client, options.connect.as_ref())?;
    let (mut follower, mut alone_since, mut look_again_at) = (None::<Follower>, None, None);
    loop {
        let view = connection.view.clone();
        view.hall
            .requests
            .iter()
            .for_each(|(asker, _)| connection.client.send(Command::Decline(*asker)));
        if let Some(table) = view.tables.last() {
            let (header, id) = (&table.game.header, table.game.id);
            let (seat, is_alone) = match &source {
                Source::Hall(asked) => (
                    asked.and_then(|(player, _)| header.seat_of(player)),
                    table.game.links == [None; 2],
                ),
                Source::Server(_, name, _) => (
                    Seat::BOTH.into_iter().find(|&seat| header.players[seat].name.is(name.name())),
                    page(&view).is_none_or(|page| page.member.game != Some(id)),
                ),
            };
            let follower = match &mut follower {
                Some(follower) => follower,
                empty => {
                    let seat = seat.unwrap_or(Seat::First);
                    empty.insert(Follower::start(options.output, &table.game, seat)?)
                }
            };
            follower.follow(table)?;
            if follower.is_finished() {
                return Ok(());
            }
            alone_since = is_alone.then(|| alone_since.unwrap_or(now()));
        } else if matches!(view.hall.status, Status::Watching(_)) {
            alone_since.get_or_insert(now());
        } else {
            alone_since = None;
            source.look(&view, &options.nickname, &connection.client)?;
        }
        let gives_up = alone_since.map(|since| since + PATIENCE);
        if gives_up.is_some_and(|at| at <= now()) {
            bail!("both players have left the game unfinished");
        }
        let mut deadline = follower.as_ref().and_then(Follower::deadline).or(gives_up);
        if let Source::Server(login, name, _) = &mut source {
            // An account that is not there yet may be about to register.
            let is_unknown = matches!(&view.online.lobby.player, Some((_, Some(Err(error)))) if error.is_final());
            if is_unknown && *look_again_at.get_or_insert(now() + LOOK_AGAIN) <= now() {
                look_again_at = None;
                connection.client.send(OnlineCommand::FollowPlayer(Some(name.clone())));
            }
            login.ask_if_due(&connection.client);
            let looks = look_again_at.filter(|_| is_unknown);
            deadline = [deadline, login.deadline(), looks].into_iter().flatten().min();
        }
        match (connection.wait(deadline)?, &mut source) {
            (Wake::Interrupted, _) => return Ok(()),
            (Wake::Told(Update::Notice(Notice::TooManySpectators)), _) => {
                bail!("that game has all the spectators it can take")
            }
            (Wake::Told(Update::LoggedIn), Source::Server(login, name, asked)) => {
                login.succeeded();
                *asked = None;
                connection.client.send(OnlineCommand::FollowPlayer(Some(name.clone())));
            }
            (Wake::Told(Update::OnlineFailed(error)), Source::Server(login, ..)) => {
                login.failed(&error, &view.online, false)?;
            }
            (Wake::Look | Wake::Told(_), _) => {}
        }
    }
}
