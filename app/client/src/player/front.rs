//! A player's line to its front.

use tokio::sync::mpsc::UnboundedReceiver;

use crate::{Command, Update};

pub(crate) struct Front {
    commands: UnboundedReceiver<Command>,
    commands_taken: u64,
    publish: Box<dyn FnMut(Update) + Send>,
}

impl Front {
    pub(crate) fn new(
        commands: UnboundedReceiver<Command>,
        publish: Box<dyn FnMut(Update) + Send>,
    ) -> Self {
        Self { commands, commands_taken: 0, publish }
    }

    /// Gives nothing once the front has gone.
    pub(super) async fn next(&mut self) -> Option<Command> {
        self.commands.recv().await.inspect(|_| self.commands_taken += 1)
    }

    pub(super) fn commands_taken(&self) -> u64 {
        self.commands_taken
    }

    pub(super) fn tell(&mut self, update: Update) {
        (self.publish)(update);
    }
}
