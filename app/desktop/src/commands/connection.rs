//! A client, for a command that waits on it.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use anyhow::bail;
use wuzi_client::{Client, Destination, Joining, Options, Problem, Profile, Update, View, now};
use wuzi_protocol::{Notice, Time};

use super::output::warn;

pub(super) enum Wake {
    /// The view has changed, or the deadline has come.
    Look,
    /// Any other update.
    Told(Update),
    Interrupted,
}

pub(super) struct Connection {
    pub(super) client: Client,
    pub(super) view: Arc<View>,
    updates: mpsc::Receiver<Wake>,
}

impl Connection {
    pub(super) fn open(
        profile: Profile,
        options: Options,
        to: Option<&Destination>,
    ) -> anyhow::Result<Self> {
        if profile.is_extra() && !options.without_games {
            warn(format_args!(
                "the profile is in use; playing from {}",
                profile.folder().display()
            ));
        }
        let (sender, updates) = mpsc::channel();
        let interrupter = sender.clone();
        ctrlc::set_handler(move || _ = interrupter.send(Wake::Interrupted))?;
        let (client, view) =
            Client::start(profile, options, move |update| _ = sender.send(Wake::Told(update)))?;
        if let Some(problem) = view.problems.iter().find(|p| matches!(p, Problem::NoNetwork(_))) {
            bail!("{problem}");
        }
        view.problems.iter().for_each(warn);
        to.into_iter().for_each(|to| client.send(wuzi_client::Command::Join(to.clone())));
        Ok(Self { client, view, updates })
    }

    pub(super) fn wait(&mut self, deadline: Option<Time>) -> anyhow::Result<Wake> {
        let patience = deadline.map_or(Duration::MAX, |deadline| deadline.since(now()));
        match self.updates.recv_timeout(patience) {
            Ok(Wake::Told(Update::View(view))) => self.take(view)?,
            Ok(Wake::Told(Update::Notice(Notice::ItemRefused { from, reason }))) => {
                warn(format_args!("refused an item from {from:.8}: {reason}"));
            }
            Ok(Wake::Told(Update::BadFrame(from, fault))) => {
                warn(format_args!("dropped {from:.8} for a frame: {fault}"))
            }
            Ok(other) => return Ok(other),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => bail!("the client has stopped"),
        }
        Ok(Wake::Look)
    }

    fn take(&mut self, view: Arc<View>) -> anyhow::Result<()> {
        view.problems.iter().filter(|problem| !self.view.problems.contains(problem)).for_each(warn);
        match view.joining.as_ref().filter(|_| view.joining != self.view.joining) {
            Some(Joining::UnknownHost) => bail!("no host has the name given to --connect"),
            Some(Joining::OwnInvitation) => bail!("that invitation is this profile's own"),
            Some(Joining::NoAnswer) => warn("no answer from --connect yet; still trying"),
            _ => {}
        }
        self.view = view;
        Ok(())
    }
}
