//! `pbrain-wuzi`, as a manager meets it.

use std::{
    io::Write,
    process::{Command, Stdio},
};

fn lines(script: &[u8]) -> Vec<String> {
    let mut brain = Command::new(env!("CARGO_BIN_EXE_pbrain-wuzi"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    brain.stdin.take().unwrap().write_all(&[b"INFO max_node 3000\n", script].concat()).unwrap();
    let output = brain.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

fn answers(script: &[u8]) -> Vec<String> {
    lines(script).into_iter().filter(|line| !line.starts_with("MESSAGE ")).collect()
}

#[track_caller]
fn check(script: &str, beginnings: &[&str]) {
    let answers = answers(script.replace(';', "\r\n").as_bytes());
    assert_eq!(answers.len(), beginnings.len(), "{answers:?}");
    assert!(
        answers.iter().zip(beginnings).all(|(answer, beginning)| answer.starts_with(beginning)),
        "{answers:?}"
    );
}

#[test]
fn it_answers_each_command_once_and_info_never() {
    check(
        "INFO timeout_turn 0;ABOUT;start 20;;BEGIN;TAKEBACK 10,9;RESTART;PLAY 1,1;RECTSTART 9,9;END;BEGIN;",
        &["name=\"Wuzi\"", "OK", "10,9", "OK", "OK", "UNKNOWN", "OK"],
    );
}

#[test]
fn it_plays_in_yixin_board() {
    let two_twos = "5,7,1;0,0,2;6,7,1;0,2,2;7,5,1;0,4,2;7,6,1;0,6,2;done;yxshowforbid";
    check(
        &format!(
            "yxshowinfo;START 15 15;yxhashclear;yxboard;{two_twos};INFO rule 2;yxshowforbid;start 15 20;"
        ),
        &["OK", "FORBID .", "FORBID 0707.", "ERROR"],
    );
    let four = "0,0,1;5,9,2;1,0,1;5,10,2;2,0,1;5,12,2;3,0,1;";
    check(&format!("start 15 15;yxboard;{four}done;turn 9,9;"), &["OK", "4,0"]);
}

#[test]
fn yxstop_ends_only_the_search_that_is_under_way() {
    let endless = "INFO max_node -1\nINFO timeout_turn 100000000\nstart 15 15\nturn 7,7\nyxstop\n";
    let lines = lines(format!("{endless}INFO max_node 3000\nstart 15 15\nturn 7,7\n").as_bytes());
    let answers: Vec<_> = lines.iter().filter(|line| !line.starts_with("MESSAGE ")).collect();
    assert!(answers.len() == 4 && answers[1].contains(','), "{lines:?}");
    assert!(lines[lines.len() - 2].contains("nodes 3000,"), "{lines:?}");
}

#[test]
fn a_message_describes_each_search() {
    let lines = lines(b"START 15\nTURN 7,7\n");
    assert!(
        lines[1].starts_with("MESSAGE depth ") && lines[1].contains("nodes 3000,"),
        "{lines:?}"
    );
    assert_eq!(lines.len(), 3);
}

#[test]
fn field_1_is_its_own_stone_and_rows_count_from_the_top() {
    let stones = "0,0,1;5,9,2;1,0,1;5,10,2;2,0,1;5,11,2;3,0,1;5,12,2;";
    check(&format!("START 15;BOARD;{stones}DONE;"), &["OK", "4,0"]);
    check(&format!("START 15;BOARD;14,14,2;{stones}DONE;"), &["OK", "4,0"]);
}

#[test]
fn the_rule_mask_decides_whether_six_wins() {
    let board =
        "BOARD;0,0,1;7,7,2;1,0,1;7,8,2;2,0,1;7,9,2;4,0,1;7,10,2;5,0,1;14,14,2;7,11,1;14,12,2;DONE;";
    for (mask, answer) in [(0, "3,0"), (1, "7,6"), (4, "7,6")] {
        check(&format!("INFO rule {mask};START 15;{board}"), &["OK", answer]);
    }
}

#[test]
fn bad_input_gets_an_error_and_play_goes_on() {
    check(
        "BEGIN;START 8;START x;START 15;TURN 15,0;TURN -1,3;TAKEBACK 1,1;BOARD;1,1,1;1,1,2;DONE;BOARD;1,1;DONE;BEGIN;TURN 7,7;",
        &[
            "ERROR", "ERROR", "ERROR", "OK", "ERROR", "ERROR", "ERROR", "ERROR", "ERROR", "7,7",
            "ERROR",
        ],
    );
    let junk = [&[0xff; 20_000][..], b"\nSTART 15\n"].concat();
    assert_eq!(answers(&junk).last().unwrap(), "OK");
}

#[test]
fn it_plays_swap2_from_either_side() {
    assert_eq!(answers(b"START 15\nSWAP2BOARD\nDONE\n")[1].split(' ').count(), 3);
    check("START 15;SWAP2BOARD;7,7;0,0;7,8;DONE;", &["OK", "SWAP"]);
    check("START 15;SWAP2BOARD;7,7;0,0;7,8;14,0;8,8;DONE;", &["OK", "SWAP"]);
    assert!(
        answers(b"START 15\nSWAP2BOARD\n0,0\n7,7\n14,14\nDONE\n")[1]
            .split_once(',')
            .is_some_and(|(_, y)| y.parse::<u8>().is_ok())
    );
    check("START 15;SWAP2BOARD;7,7;DONE;SWAP2BOARD;7,7;7,7;1,1;DONE;", &["OK", "ERROR", "ERROR"]);
}
