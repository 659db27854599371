//! What comes of the forms that the player fills in.

use std::path::Path;

use tr::tr;
use wuzi_client::{ArchiveCommand, BadDestination, Command, LocalCommand, OnlineCommand, Setting};
use wuzi_protocol::{Command as NodeCommand, Name, api::Secret};

use super::{State, or_by_lot};
use crate::window::{
    intent::{Draft, Field, Submission, TermsFor},
    words,
};

/// As many as fit in the form for a new game.
const MAX_ENGINES: usize = 4;

impl State {
    pub(super) fn adopt(&mut self, draft @ Draft { purpose, terms, seat, .. }: Draft) {
        self.dialog = None;
        match purpose {
            TermsFor::Local => {
                return self.client.send(LocalCommand::New(terms.setup, terms.clock));
            }
            TermsFor::Online => return self.client.send(Setting::OnlineTerms(terms)),
            TermsFor::Computer(rival) => return self.play_computer(draft, rival),
            TermsFor::Challenges => {}
            TermsFor::Room => {
                self.client.send(NodeCommand::OpenRoom { terms, seat: or_by_lot(seat) })
            }
        }
        self.client.send(Setting::Terms(terms));
        let colours = seat.map_or(wuzi_client::Colours::Alternate, |seat| match seat {
            wuzi_rules::Seat::First => wuzi_client::Colours::Black,
            wuzi_rules::Seat::Second => wuzi_client::Colours::White,
        });
        self.carry_out(self.preferring(|preferences| preferences.colours = colours));
    }

    fn add_engine(&mut self) -> Result<(), String> {
        // Windows copies a path with quotes around it.
        let typed = Path::new(self.typed(Field::Engine).trim().trim_matches('"'));
        let program = std::path::absolute(typed).ok().filter(|path| path.is_file());
        let program = program
            .ok_or_else(|| tr!("There is no such file. Give the path of the engine's program."))?;
        if !self.preferences.engines.contains(&program) {
            if self.preferences.engines.len() >= MAX_ENGINES {
                return Err(tr!("Wuzi keeps up to {} engines. Remove one first.", MAX_ENGINES));
            }
            self.carry_out(self.preferring(|preferences| preferences.engines.push(program)));
        }
        self.typed.remove(&Field::Engine);
        Ok(())
    }

    pub(super) fn submit(&mut self, submission: Submission) -> Result<(), String> {
        let secret = |field| Secret(self.typed(field).into());
        match submission {
            Submission::LogIn | Submission::Register => self.client.send(OnlineCommand::LogIn {
                server: self.typed(Field::Server).into(),
                username: self.typed(Field::Username).into(),
                password: secret(Field::Password),
                register: submission == Submission::Register,
            }),
            Submission::ChangePassword => self.client.send(OnlineCommand::ChangePassword {
                password: secret(Field::Password),
                new_password: secret(Field::NewPassword),
            }),
            Submission::DeleteAccount => {
                self.client
                    .send(OnlineCommand::DeleteAccount { password: secret(Field::Password) });
            }
            Submission::Search => {
                let friend = Some(self.typed(Field::Friend).trim().to_owned())
                    .filter(|name| !name.is_empty());
                self.client
                    .send(OnlineCommand::Search { terms: self.view.settings.online_terms, friend });
            }
            Submission::Nothing => {}
            Submission::Open => {
                self.client.send(ArchiveCommand::OpenText(self.typed(Field::Pasted).into()))
            }
            Submission::AddEngine => self.add_engine()?,
            Submission::Export => self.export()?,
            Submission::Rename => {
                let name: Name = self.typed(Field::Nickname).parse().map_err(words::bad_text)?;
                self.client.send(Setting::Name(name));
                self.typed.remove(&Field::Nickname);
                self.toast(tr!("Your nickname is saved."));
            }
            Submission::Join => {
                let destination = self.typed(Field::Destination).parse().map_err(|error| match error {
                    BadDestination::Invitation => {
                        tr!("This invitation is incomplete. Copy all of it again.")
                    }
                    BadDestination::Address => {
                        tr!("Paste an invitation, or type an address such as 192.168.1.20:29455.")
                    }
                })?;
                self.client.send(Command::Join(destination));
            }
        }
        Ok(())
    }
}
