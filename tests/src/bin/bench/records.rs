//! Reading records, and the archive, on games that the engine plays for the purpose.

use std::{fs, path::Path, process::Command, time::Duration};

use slint::{ComponentHandle, LogicalPosition, platform::WindowEvent};
use wuzi_client::ArchiveCommand;
use wuzi_engine::{Engine, Level, Stop};
use wuzi_records::{Info, Record};
use wuzi_rules::{Game, Rule, Setup};
use wuzi_tests::program;
use wuzi_ui::{FrameUi, GamesUi, ScreenKind};

use crate::{drawing::Canvas, latency::Front, report, timed};

const DISTINCT_GAMES: usize = 500;
/// Times itself, so that Python's start is not counted.
const SGFMILL: &str = "import sys, time
from sgfmill import sgf, sgf_grammar
start = time.perf_counter()
trees = sgf_grammar.parse_sgf_collection(open(sys.argv[1], 'rb').read())
[[node.get_move() for node in sgf.Sgf_game.from_coarse_game_tree(tree).get_main_sequence()] for tree in trees]
print(time.perf_counter() - start)";

/// Renju games of 25 to 90 moves, each under names of its own.
pub fn write_collection(path: &Path, count: usize) {
    let level = Level::default();
    let mut engine = Engine::new(level.options(0));
    let games = std::iter::repeat_with(|| {
        let mut game = Game::new(Setup { rule: Rule::Renju, ..Setup::default() });
        while let Some(action) = engine
            .choose(&game, level.style(), &Stop::default())
            .filter(|_| game.moves().len() < 90)
        {
            game.play(action).unwrap();
        }
        game
    });
    let games: Vec<Game> =
        games.filter(|game| game.moves().len() >= 25).take(DISTINCT_GAMES).collect();
    let text = (0..count).zip(games.iter().cycle()).map(|(number, game)| {
        let (black, white) = (format!("棋手 {number}"), format!("Player {}", number % 997));
        wuzi_records::sgf(&Record::of_game(
            game,
            Info {
                black,
                white,
                event: "Office cup".into(),
                date: "2026-01-01".into(),
                ..Info::default()
            },
        ))
    });
    fs::write(path, text.collect::<String>()).unwrap();
    println!(
        "{count} games of {} moves on average",
        games.iter().map(|game| game.moves().len()).sum::<usize>() / DISTINCT_GAMES
    );
}

pub fn reading() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.sgf");
    for count in [10_000, 100_000] {
        write_collection(&file, count);
        let read = || {
            let games = wuzi_client::read_games(&file, None).unwrap().games;
            assert!(
                games.iter().filter(|game| game.final_position().end.is_some()).count() > count / 2
            );
        };
        let own = report("read and refereed", (0..5).map(|_| timed(read)));
        let mut show = Command::new("/usr/bin/time");
        show.args(["-f", "%e s and %M KB"])
            .arg(program("wuzi"))
            .args(["show", "--json"])
            .arg(&file)
            .stdout(std::process::Stdio::null());
        print!(
            "wuzi show --json: {}",
            String::from_utf8_lossy(&show.output().expect("install GNU time").stderr)
        );
        if count == 10_000 {
            let printed =
                Command::new("python3").args(["-c", SGFMILL]).arg(&file).output().unwrap().stdout;
            let theirs = Duration::from_secs_f64(
                String::from_utf8_lossy(&printed).trim().parse().expect("pip install sgfmill"),
            );
            println!(
                "sgfmill parsing them: {theirs:.2?}, which is {:.0}x",
                theirs.div_duration_f64(own)
            );
        }
    }
}

pub fn archive() {
    const GAMES: usize = 100_000;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.sgf");
    write_collection(&file, GAMES);
    let front = Front::start("importer", None);
    let import = timed(|| {
        front.client.send(ArchiveCommand::ImportFiles(vec![file]));
        front.wait(|view| view.archive.volumes.is_some());
    });
    println!("importing them: {import:.2?}");
    let profile = front.stop();

    let (mut openings, mut frames) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        let mut canvas = Canvas::open(profile.path());
        let shell = canvas.shell.clone();
        let games = shell.window().global::<GamesUi>();
        openings.push(timed(|| {
            shell.window().global::<FrameUi>().invoke_went(ScreenKind::Games);
            canvas.wait(|| games.get_row_count() == GAMES as i32);
            canvas.draw();
        }));
        frames.extend((0..40).map(|_| {
            let scroll = WindowEvent::PointerScrolled {
                position: LogicalPosition::new(500.0, 400.0),
                delta_x: 0.0,
                delta_y: -9000.0,
            };
            timed(|| {
                shell.window().window().dispatch_event(scroll);
                canvas.draw();
            })
        }));
        assert!(games.get_first_row() > 100);
    }
    report("a click on Games to its first full frame", openings);
    report("a frame of scrolling, with every row new", frames);
}
