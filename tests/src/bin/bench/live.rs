//! What following the hall's games costs.

use std::time::{Duration, Instant};

use wuzi_client::{Command, Host, View};
use wuzi_rules::Point;
use wuzi_tests::{Lab, Process, Screen};

use crate::{
    crowd::{self, GAMES, Member, PLAYERS},
    usage,
};

const MOVES: u8 = 10;
/// Quick, for people.
const PACE: Duration = Duration::from_secs(3);

/// The real window, left on its home screen.
pub fn window() {
    let mut lab = Lab::default();
    let pace = PACE.as_millis();
    let bots = (0..6).flat_map(|game| {
        let rival = lab.host(&format!("white{game}")).run(&format!("bot --pace {pace}"));
        let options = format!("bot --pace {pace} --clock 10+5 --challenge white{game}");
        let mut bot = lab.host(&format!("black{game}")).run(&options);
        bot.event("started");
        [bot, rival]
    });
    let _bots: Vec<Process> = bots.collect();
    let screen = Screen::default();
    let window = screen.launch(&lab.host("ada"));
    screen.wait_for_first_frame();
    // Not the launch's own work.
    std::thread::sleep(Duration::from_secs(5));
    let cpu = usage::busiest(&[window.id()], Duration::from_secs(20));
    println!("idle window with six games live: {cpu:.2}% of a core");
}

/// A client alone on its thread, linked to everyone. They are linked only to it and their opponents.
pub fn large_hall() {
    let (own_host, crowd_host) = (Host::start().unwrap(), Host::start().unwrap());
    let mut follower = Member::join(&own_host, "follower");
    let mut crowd = crowd::gather(&crowd_host);
    crowd.iter_mut().for_each(|member| member.meet(&follower));
    let all_show = |moves: u8| {
        move |view: &View| {
            let boards = view.live.iter().filter_map(|game| game.board.as_ref());
            boards.filter(|board| board.moves == usize::from(moves)).count() == GAMES
        }
    };
    follower.client.send(Command::FollowLive(true));
    follower.wait(all_show(0));

    let (start, used) = (Instant::now(), follower.cpu_time);
    for column in 0..MOVES {
        for pair in crowd::pairs(&mut crowd) {
            pair[usize::from(column % 2)].play(column.into(), Point::new(column, 0));
            std::thread::sleep(PACE / GAMES as u32);
        }
    }
    follower.wait(all_show(MOVES));
    let cpu = 100.0 * (follower.cpu_time - used).div_duration_f64(start.elapsed());
    println!("a client following {GAMES} games among {PLAYERS} players: {cpu:.2}% of a core");
}
