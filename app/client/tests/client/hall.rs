use tempfile::tempdir;
use wuzi_client::{Colours, Command, Host, Options, Setting};
use wuzi_protocol::{Command as NodeCommand, Status, Terms};
use wuzi_rules::Seat;

use crate::front::Front;

const WIN: &str = "h8 a1 h9 a2 h10 a3 h11 a4 h12";

/// The challenger's seat in a game that is then played to its end, and left.
fn challenge(ada: &mut Front, bo: &mut Front) -> Seat {
    ada.client.send(Command::Challenge(bo.view.key));
    bo.wait(|view| !view.hall.requests.is_empty());
    bo.client.send(NodeCommand::Accept(ada.view.key));
    for front in [&mut *ada, bo] {
        front.wait(|view| !view.tables.is_empty());
    }
    let (game, seat) = (ada.view.tables[0].game.id, ada.view.tables[0].game.seat.unwrap());
    ada.play(bo, WIN);
    for front in [ada, bo] {
        front.client.send(NodeCommand::Leave(game));
        front.wait(|view| view.tables.is_empty());
    }
    seat
}

#[test]
fn colours_alternate_whoever_challenges_unless_one_is_chosen() {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut ada, mut bo) = (Front::start(home.path(), "ada"), Front::start(away.path(), "bo"));
    ada.meet(&mut bo);
    let first = challenge(&mut ada, &mut bo);
    assert_eq!(challenge(&mut ada, &mut bo), first.other());
    assert_eq!(challenge(&mut bo, &mut ada), first.other());

    let mut preferences = ada.view.settings.preferences.clone();
    preferences.colours = if first == Seat::First { Colours::Black } else { Colours::White };
    ada.client.send(Setting::Preferences(preferences));
    assert_eq!(challenge(&mut ada, &mut bo), first);
    ada.tell(Command::OpenRoom(Terms::default()));
    assert!(
        matches!(ada.view.hall.status, Status::Hosting { host_seat, .. } if host_seat == first)
    );
}

#[test]
fn a_rematch_is_shown_to_the_opponent_and_followed_by_a_spectator() {
    let (host, homes) = (Host::start().unwrap(), [(); 3].map(|()| tempdir().unwrap()));
    let [mut ada, mut bo, mut cy] = [(0, "ada"), (1, "bo"), (2, "cy")]
        .map(|(at, name)| Front::on(&host, homes[at].path(), name, Options::loopback()));
    ada.start_game(&mut bo);
    cy.meet(&mut ada);
    cy.wait(|view| matches!(view.nearby[0].status, Ok(Status::Playing(Some(_)))));
    cy.tell(NodeCommand::Watch(ada.view.key));
    ada.play(&mut bo, WIN);
    cy.wait(|view| view.tables.iter().any(|table| table.game.is_final));

    let first = ada.view.tables[0].game.id;
    ada.tell(NodeCommand::Rematch(first));
    bo.wait(|view| view.tables[0].is_rematch_offered);
    assert!(!ada.view.tables[0].is_rematch_offered);
    bo.client.send(NodeCommand::Accept(ada.view.key));
    ada.wait(|view| view.tables.len() == 2);
    let second = ada.view.tables[1].game.id;
    cy.wait(|view| view.tables.iter().any(|table| table.game.id == second));
    assert!(homes[2].path().join(format!("watched/{first}.wuzi")).exists());
}

#[test]
fn a_player_leaves_a_host_and_the_others_play_on() {
    let (host, homes) = (Host::start().unwrap(), [(); 3].map(|()| tempdir().unwrap()));
    let start = |at: usize, name| Front::on(&host, homes[at].path(), name, Options::loopback());
    let (mut ada, mut bo, mut cy) = (start(0, "ada"), start(1, "bo"), start(2, "cy"));
    ada.start_game(&mut bo);
    cy.meet(&mut ada);
    let key = cy.view.key;
    drop(cy);
    ada.wait(|view| view.neighbour(key).is_none());
    ada.play(&mut bo, "h8 i9");
    assert_eq!(start(2, "cy").view.key, key);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root"]
fn the_players_of_a_host_are_each_announced_and_heard() {
    const INSIDE: &str = "WUZI_IN_NAMESPACE";
    // It multicasts, so it runs itself again in a network of its own.
    if std::env::var_os(INSIDE).is_none() {
        let network = r#"ip link set lo up && ip link add lan type veth peer name far &&
            ip addr add 10.9.0.1/24 dev lan && ip link set lan up && ip link set far up && exec "$@""#;
        let mut again = std::process::Command::new("unshare");
        again.args(["--net", "sh", "-c", network, "sh"]).arg(std::env::current_exe().unwrap());
        let status =
            again.args(["--ignored", "each_announced_and_heard"]).env(INSIDE, "1").status();
        return assert!(status.unwrap().success());
    }
    let (hosts, homes) =
        ([(); 2].map(|()| Host::start().unwrap()), [(); 4].map(|()| tempdir().unwrap()));
    let start = |host: usize, at: usize| {
        Front::on(&hosts[host], homes[at].path(), &format!("p{at}"), Options::default())
    };
    let mut fronts = [start(0, 0), start(0, 1), start(1, 2)];
    fronts.iter_mut().for_each(|front| front.wait(|view| view.nearby.len() == 2));
    let threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
    let names =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("comm")).ok());
    assert_eq!(names.filter(|name| name.starts_with("mDNS")).count(), hosts.len());

    fronts[0] = start(1, 3);
    for front in &mut fronts[..2] {
        front.wait(|view| {
            view.nearby.len() == 2 && view.nearby.iter().all(|it| it.name.as_str() != "p0")
        });
    }
}
