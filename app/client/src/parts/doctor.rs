//! This machine's interfaces, and the checkup of its network.

use std::{sync::Arc, time::Duration};

use tokio::task::JoinSet;
use wuzi_protocol::{Name, PlayerKey, Time};

use super::{Effect, Effects, NetOrder, next_done};
use crate::{
    Checkup, Interface, ServerAddress, ServerCheck,
    net::{Network, Patient},
};

/// How long players are given to answer.
const CHECKUP_TIME: Duration = Duration::from_secs(4);

#[derive(Default)]
pub(crate) struct Doctor {
    interfaces: Vec<Interface>,
    checkup: Option<Arc<Checkup>>,
    listens_until: Option<Time>,
    server_checks: JoinSet<ServerCheck>,
    server: Option<ServerCheck>,
}

impl Doctor {
    pub(crate) fn begin(&mut self, server: Option<ServerAddress>, now: Time) -> Effects {
        (self.checkup, self.server, self.server_checks) = Default::default();
        if let Some(server) = server {
            self.server_checks.spawn(ServerCheck::of(server));
        }
        self.listens_until.get_or_insert(now + CHECKUP_TIME);
        vec![Effect::Net(NetOrder::TryEveryWay)]
    }

    pub(crate) async fn next(&mut self) -> ServerCheck {
        next_done(&mut self.server_checks).await
    }

    pub(crate) fn handle(&mut self, server: ServerCheck) -> Effects {
        self.server = Some(server);
        self.listens_until.is_none().then_some(Effect::Examine).into_iter().collect()
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.listens_until
    }

    pub(crate) fn tick(&mut self, now: Time) -> Effects {
        let has_listened = self.listens_until.take_if(|until| *until <= now).is_some();
        let is_ready = has_listened && self.server_checks.is_empty();
        is_ready.then_some(Effect::Examine).into_iter().collect()
    }

    pub(crate) fn examine(
        &mut self,
        network: Option<&Network>,
        key: PlayerKey,
        is_invisible: bool,
        known_as: impl Fn(PlayerKey) -> Option<Name>,
    ) {
        let patient = Patient { key, is_invisible, server: self.server.take() };
        self.checkup = network.map(|network| network.check_up(patient, known_as).into());
        let findings = self.checkup.as_ref().map(|checkup| &checkup.findings);
        tracing::info!(?findings, "checked the network");
    }

    pub(crate) fn list_interfaces(&mut self, network: Option<&Network>) {
        self.interfaces = network.map(Network::interfaces).unwrap_or_default();
    }

    pub(crate) fn interfaces(&self) -> &[Interface] {
        &self.interfaces
    }

    pub(crate) fn checkup(&self) -> Option<Arc<Checkup>> {
        self.checkup.clone()
    }
}
