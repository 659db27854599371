//! `wuzi event run`: the client does the directing, and this prints how it goes.

use std::{path::Path, time::Duration};

use anyhow::{bail, ensure};
use clap::Args;
use wuzi_client::{
    Destination, LadderCommand, TournamentCommand, Update, now,
    tournament::{Conduct, Plan, Stage, TournamentView},
};
use wuzi_protocol::{Command, EventId, PlayerKey, Role, Time, Title};

use super::{
    copy::{self, Contents},
    lines::{Herald, Line},
    plan,
};
use crate::{
    cli::PlayerArgs,
    commands::{
        connection::{Connection, Wake},
        output::{Output, warn},
    },
};

/// A director who comes back to a closed tournament stays this long for entrants who lack its end.
const TIME_TO_BE_FOUND: Duration = Duration::from_secs(5);
/// An entrant who is present and never takes the last postings holds the director up no longer.
const LONGEST_FAREWELL: Duration = Duration::from_secs(60);

#[derive(Args)]
pub(crate) struct Options {
    #[command(flatten)]
    plan: plan::Options,
    /// Dial this address or invitation as well
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<Destination>,
    #[command(flatten)]
    output: Output,
}

pub(super) fn run(player: &PlayerArgs, options: &Options) -> anyhow::Result<()> {
    let (title, output) = (&options.plan.title, options.output);
    let tournament = options.plan.tournament()?;
    options.plan.warnings().into_iter().for_each(warn);
    let (profile, client) = player.open()?;
    ensure!(
        !profile.is_extra() || copy::titled(profile.asked_for_folder(), title).is_empty(),
        "another Wuzi has this profile open, with \"{title}\" in it"
    );
    let folder = profile.folder().to_owned();
    let earlier = earlier(&folder, profile.key(), title, tournament.as_ref())?;
    let client = wuzi_client::Options { role: Role::Bot, ..client };
    let mut director = Director {
        connection: Connection::open(profile, client, options.connect.as_ref())?,
        output,
    };
    let id = match (earlier, tournament.clone()) {
        (Some(id), _) => Some(id),
        (None, Some((plan, conduct))) => {
            director.create(TournamentCommand::Create { plan, conduct, plays: false }.into())?
        }
        (None, None) => {
            let create =
                LadderCommand::Create { title: title.clone(), plays: false, admits_bots: true };
            director.create(create.into())?
        }
    };
    let Some(id) = id else { return Ok(()) };
    output.print(&Line::created(id, title, earlier.is_some()))?;
    match tournament {
        Some(_) => director.direct(id, &folder, earlier.is_some()),
        None => director.host_ladder(id),
    }
}

/// The event that this command made when it was run before.
fn earlier(
    folder: &Path,
    own: PlayerKey,
    title: &Title,
    asked: Option<&(Plan, Conduct)>,
) -> anyhow::Result<Option<EventId>> {
    for copy in copy::titled(folder, title) {
        let (id, is_as_asked) = match copy {
            Contents::Tournament(dossier) => {
                let TournamentView { id, plan, director, .. } = dossier.view();
                if director.key != own {
                    continue;
                }
                let is_like =
                    |asked: &Plan| Plan { title: plan.title.clone(), ..asked.clone() } == plan;
                (id, asked.is_some_and(|(asked, _)| is_like(asked)))
            }
            Contents::Ladder(ledger) if ledger.founder() == own => (ledger.id(), asked.is_none()),
            Contents::Ladder(_) => continue,
        };
        ensure!(
            is_as_asked,
            "this profile has run \"{title}\" with other options: give the same ones to resume it, or another title"
        );
        return Ok(Some(id));
    }
    Ok(None)
}

struct Director {
    connection: Connection,
    output: Output,
}

impl Director {
    /// Nothing if it is interrupted first.
    fn create(&mut self, command: wuzi_client::Command) -> anyhow::Result<Option<EventId>> {
        self.connection.client.send(command);
        loop {
            match self.wait(None)? {
                Wake::Told(Update::EventCreated(id)) => return Ok(Some(id)),
                Wake::Told(Update::TournamentRefused(why)) => bail!(why),
                Wake::Told(Update::LadderRefused(why)) => bail!(why),
                Wake::Interrupted => return Ok(None),
                _ => {}
            }
        }
    }

    fn direct(&mut self, id: EventId, folder: &Path, is_resumed: bool) -> anyhow::Result<()> {
        let mut herald = Herald::new(self.output);
        let found_by = now() + if is_resumed { TIME_TO_BE_FOUND } else { Duration::ZERO };
        let mut closed_at = None;
        loop {
            let (view, mut deadline) = (self.connection.view.clone(), None);
            if let Some(tournament) = view.tournaments.iter().find(|it| it.id == id) {
                for entrant in &tournament.entrants {
                    herald.tell_entrant(entrant.key, &entrant.name)?;
                }
                herald.tell(tournament)?;
                ensure!(tournament.stage != Stage::Cancelled, "that tournament was cancelled");
                if tournament.stage == Stage::Closed {
                    let patience = *closed_at.get_or_insert(now()) + LONGEST_FAREWELL;
                    let leave_at = if tournament.is_held_by_all { found_by } else { patience };
                    if leave_at <= now() {
                        return Ok(self.output.print(&Line::closed(tournament, folder))?);
                    }
                    deadline = Some(leave_at);
                }
            }
            if let Wake::Interrupted = self.wait(deadline)? {
                warn("stopped; the same command resumes the tournament");
                return Ok(());
            }
        }
    }

    fn host_ladder(&mut self, id: EventId) -> anyhow::Result<()> {
        self.connection.client.send(LadderCommand::InviteAlways(id));
        let mut herald = Herald::new(self.output);
        while !matches!(self.wait(None)?, Wake::Interrupted) {
            let ladder = self.connection.view.ladders.iter().find(|ladder| ladder.id == id);
            for row in ladder.iter().flat_map(|ladder| &ladder.rows) {
                herald.tell_entrant(row.key, &row.name)?;
            }
        }
        Ok(())
    }

    /// The director plays no games, and says so to whoever asks for one.
    fn wait(&mut self, deadline: Option<Time>) -> anyhow::Result<Wake> {
        for &(asker, _) in &self.connection.view.hall.requests {
            self.connection.client.send(Command::Decline(asker));
        }
        self.connection.wait(deadline)
    }
}
