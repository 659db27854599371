//! Other people's engines, good and bad.

use std::{path::Path, time::Duration};

use wuzi_engine::{Query, Stop};
use wuzi_gomocup::{EngineFault, OutsideEngine};
use wuzi_rules::{Game, Move, Point, Rule, Setup};

fn ask(program: &Path, moves: &str, stop: &Stop) -> Result<Option<Point>, EngineFault> {
    let mut game = Game::new(Setup::default());
    moves.split(' ').for_each(|point| game.play(Move::Place(point.parse().unwrap())).unwrap());
    OutsideEngine::new(program).best_point(
        &Query::from(&game),
        Duration::from_millis(50),
        stop,
        |_| stop.raise(),
    )
}

#[test]
fn a_real_engine_is_told_the_position_the_right_way_round() {
    let program = Path::new(env!("CARGO_BIN_EXE_pbrain-wuzi"));
    assert_eq!(ask(program, "a1 h8 a2 h9 a3 h10 a4 h11", &Stop::default()), Ok("a5".parse().ok()));
}

#[test]
fn a_missing_program_cannot_start() {
    assert!(matches!(
        ask(Path::new("no/such/engine"), "h8", &Stop::default()),
        Err(EngineFault::CannotStart(_))
    ));
}

#[cfg(unix)]
#[test]
fn each_way_of_failing_has_its_name() {
    let cases = [
        ("exit 1", Err(EngineFault::Crashed)),
        ("echo 7,7", Err(EngineFault::Illegal("h8".into()))),
        ("echo 99,-1", Err(EngineFault::Illegal("99,-1".into()))),
        (r"printf 'ERROR no\033 way\n'", Err(EngineFault::Refused("no way".into()))),
        ("exec yes DEBUG", Err(EngineFault::Silent)),
        // The test stops the engine when it hears a message.
        ("echo MESSAGE deep; exec sleep 600", Ok(None)),
        (r"printf 'DEBUG 1,2\n\n 0, 0\r\n'", Ok("a15".parse().ok())),
        (r"printf 'DEBUG 1,2\r0,0\r'", Ok("a15".parse().ok())),
        ("echo SUGGEST 7,7", Err(EngineFault::Illegal("h8".into()))),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (number, (on_done, expected)) in cases.into_iter().enumerate() {
        let program = folder.path().join(number.to_string());
        write_engine(&program, &format!("DONE) {on_done};;"));
        assert_eq!(ask(&program, "h8", &Stop::default()), expected, "{on_done}");
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_keeps_its_stones_is_cleared_or_started_afresh() {
    let folder = tempfile::tempdir().unwrap();
    let restarts = ["held=; echo OK", "echo UNKNOWN", "echo ERROR", "exit", ":"];
    for (number, on_restart) in restarts.into_iter().enumerate() {
        let program = folder.path().join(number.to_string());
        let on_done = "echo ${held:-0,0}; held='ERROR occupied'";
        write_engine(&program, &format!("RESTART) {on_restart};; BEGIN|DONE) {on_done};;"));
        let (mut engine, mut game) = (OutsideEngine::new(&program), Game::new(Setup::default()));
        for point in ["h8", "i9"] {
            let answer =
                engine.best_point(&Query::from(&game), Duration::ZERO, &Stop::default(), |_| {});
            assert_eq!(answer, Ok("a15".parse().ok()), "{on_restart}");
            game.play(Move::Place(point.parse().unwrap())).unwrap();
        }
    }
}

#[cfg(unix)]
#[test]
fn each_dialect_plays_renju_move_after_move() {
    let by_rule = |number| {
        format!(
            r#"INFO) case $rest in rule*) rule=$rest;; esac;;
            BEGIN|DONE) [ "$rule" = 'rule {number}' ] && echo 0,0 || echo ERROR $rule;;"#
        )
    };
    let dialects = [
        r#"BEGIN|DONE) echo ${owed:-SUGGEST 0,0}; owed='ERROR no PLAY';; PLAY) owed=; echo $rest;;
        ABOUT) echo UNKNOWN;;"#
            .into(),
        format!(r#"ABOUT) echo 'name="Yixin", version="2017"';; {}"#, by_rule(2)),
        format!(r#"ABOUT) echo 'name="Other", author="not Yixin"';; {}"#, by_rule(4)),
        format!("ABOUT) echo ERROR;; {}", by_rule(4)),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (number, arms) in dialects.into_iter().enumerate() {
        let program = folder.path().join(number.to_string());
        write_engine(&program, &format!("RESTART) echo OK;; {arms}"));
        let mut engine = OutsideEngine::new(&program);
        let mut game = Game::new(Setup { rule: Rule::Renju, ..Setup::default() });
        for point in ["h8", "i9"] {
            let answer =
                engine.best_point(&Query::from(&game), Duration::ZERO, &Stop::default(), |_| {});
            assert_eq!(answer, Ok("a15".parse().ok()), "{arms}");
            game.play(Move::Place(point.parse().unwrap())).unwrap();
        }
    }
}

/// A shell script that answers `START`, and other commands by these arms of a `case`.
#[cfg(unix)]
fn write_engine(program: &Path, arms: &str) {
    let script = format!(
        "#!/bin/sh\nwhile read -r word rest; do case $word in START) echo OK;; {arms} esac; done"
    );
    // Written by a child: a file that this process held open could still be busy when it is run.
    let write = r#"printf '%s\n' "$1" > "$0" && chmod +x "$0""#;
    std::process::Command::new("sh").args(["-c", write]).arg(program).arg(script).status().unwrap();
}
