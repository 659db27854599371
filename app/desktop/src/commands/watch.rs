use std::time::Duration;

use anyhow::bail;
use clap::Args;
use wuzi_client::{Destination, Update, now};
use wuzi_protocol::{Command, Name, Notice, Status};

use super::{
    connection::{Connection, Wake},
    follower::Follower,
    output::Output,
};
use crate::cli::PlayerArgs;

/// Both players may be restarting. After this long, they have left.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Args)]
pub(crate) struct Options {
    /// The player to follow, once they appear and begin a game
    nickname: Name,
    /// Dial this address or invitation, without discovery
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<Destination>,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(player: &PlayerArgs, options: &Options) -> anyhow::Result<()> {
    let (profile, client) = player.open()?;
    let client = wuzi_client::Options { without_games: true, ..client };
    let mut connection = Connection::open(profile, client, options.connect.as_ref())?;
    let (mut asked, mut follower, mut alone_since) = (None, None::<Follower>, None);
    loop {
        let view = connection.view.clone();
        view.hall
            .requests
            .iter()
            .for_each(|(asker, _)| connection.client.send(Command::Decline(*asker)));
        if let Some(table) = view.tables.last() {
            let seat = asked
                .and_then(|(player, _)| table.game.header.seat_of(player))
                .unwrap_or(wuzi_rules::Seat::First);
            let follower = match &mut follower {
                Some(follower) => follower,
                empty => empty.insert(Follower::start(options.output, &table.game, seat)?),
            };
            follower.follow(table)?;
            if follower.is_finished() {
                return Ok(());
            }
            alone_since = (table.game.links == [None; 2]).then(|| alone_since.unwrap_or(now()));
        } else if matches!(view.hall.status, Status::Watching(_)) {
            alone_since.get_or_insert(now());
        } else {
            let playing = view.nearby.iter().find_map(|other| match &other.status {
                Ok(Status::Playing(Some(table))) if other.name.is(&options.nickname) => {
                    Some((other.key, table.game))
                }
                _ => None,
            });
            if let Some((player, _)) = playing.filter(|_| playing != asked) {
                connection.client.send(Command::Watch(player));
                asked = playing;
            }
        }
        let gives_up = alone_since.map(|since| since + PATIENCE);
        if gives_up.is_some_and(|at| at <= now()) {
            bail!("both players have left the game unfinished");
        }
        match connection.wait(follower.as_ref().and_then(Follower::deadline).or(gives_up))? {
            Wake::Interrupted => return Ok(()),
            Wake::Told(Update::Notice(Notice::TooManySpectators)) => {
                bail!("that game has all the spectators it can take")
            }
            Wake::Look | Wake::Told(_) => {}
        }
    }
}
