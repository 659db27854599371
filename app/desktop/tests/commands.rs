//! The `wuzi` program as a script would run it, on loopback alone.

use std::{
    fs,
    net::TcpListener,
    path::Path,
    process::{Command, Output, Stdio},
};

use serde_json::Value;

const LOG: &str = "../../core/protocol/tests/fixtures/v1.wuzi";

fn wuzi(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wuzi"));
    command.args(arguments.split_whitespace());
    command
}

fn on_loopback(arguments: &str, profile: &Path) -> Command {
    let mut command = wuzi(arguments);
    command
        .args([
            "--json",
            "--interface",
            &wuzi_client::Options::loopback().interfaces[0],
            "--profile",
        ])
        .arg(profile);
    command.stdout(Stdio::piped());
    command
}

#[track_caller]
fn lines(output: Output) -> Vec<Value> {
    assert!(output.status.success(), "{output:?}");
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

#[track_caller]
fn check_fails(command: &mut Command, message: &str) {
    let output = command.output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)) && error.contains(message), "{output:?}");
}

#[test]
fn two_bots_play_two_games_and_report_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let host = format!("bot --games 2 --name host-{port} --port {port}");
    let guest = format!(
        "bot --games 2 --challenge HOST-{port} --connect 127.0.0.1:{port} --rule standard --clock 5+3"
    );
    let bots = [host, guest]
        .map(|bot| on_loopback(&bot, &folder.path().join(bot.len().to_string())).spawn().unwrap());
    let [host, guest] = bots.map(|bot| lines(bot.wait_with_output().unwrap()));
    let events = |lines: &[Value], name| {
        lines.iter().filter(|line| line["event"] == name).cloned().collect::<Vec<_>>()
    };

    assert_eq!((&guest[0]["colour"], &guest[1]["path"]), (&"black".into(), &"direct".into()));
    assert_eq!(events(&host, "move"), events(&guest, "move"));
    assert_eq!(events(&guest, "finished").len(), 2);
    for (ours, theirs) in events(&host, "finished").iter().zip(events(&guest, "finished")) {
        let report =
            lines(wuzi("verify --json").arg(ours["file"].as_str().unwrap()).output().unwrap());
        assert_eq!((&report[0]["head"], &report[0]["rule"]), (&theirs["head"], &"standard".into()));
        assert_eq!(report[0]["certified"], true);
    }
}

#[cfg(unix)]
#[test]
fn a_bot_declines_a_board_that_its_engine_refuses() {
    use std::io::{BufRead, BufReader};

    let folder = tempfile::tempdir().unwrap();
    let engine = folder.path().join("engine");
    let script = "#!/bin/sh\nwhile read -r line; do case $line in
        'START 15'|RESTART) echo OK;; START*) echo ERROR size;; BEGIN) echo 7,7;; esac; done";
    // Written by a child: a file that this process held open could still be busy when it is run.
    let write = r#"echo "$1" > "$0" && chmod +x "$0""#;
    Command::new("sh").args(["-c", write]).arg(&engine).arg(script).status().unwrap();

    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut host =
        on_loopback(&format!("bot --name h{port} --port {port}"), &folder.path().join("h"));
    let mut host = host.arg("--engine").arg(engine).stderr(Stdio::piped()).spawn().unwrap();
    let guest = format!("bot --challenge h{port} --connect 127.0.0.1:{port} --size 19");
    let guest = on_loopback(&guest, &folder.path().join("g")).spawn().unwrap();
    let complaint = BufReader::new(host.stderr.take().unwrap()).lines().next();
    for mut bot in [host, guest] {
        bot.kill().and_then(|()| bot.wait()).unwrap();
    }
    assert!(complaint.unwrap().unwrap().contains("a game is declined"));
}

#[test]
fn verify_reports_a_valid_log() {
    let report = &lines(wuzi("verify --json").arg(LOG).output().unwrap())[0];
    let expected =
        serde_json::json!({"moves": 9, "winner": "black", "reason": "five", "certified": true});
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(field, value)| assert_eq!(&report[field], value));
}

#[test]
fn verify_names_what_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let (mut bytes, file) = (fs::read(LOG).unwrap(), folder.path().join("game.wuzi"));
    let in_last_entry = bytes.len() - 110;
    bytes[in_last_entry] ^= 1;
    fs::write(&file, bytes).unwrap();
    check_fails(wuzi("verify").arg(&file), "item 15 (entry 12) is invalid: bad signature");
    check_fails(&mut wuzi("verify Cargo.toml"), "does not start as a Wuzi game log");
    check_fails(&mut wuzi("verify missing.wuzi"), "missing.wuzi");
}

#[test]
fn bad_options_are_explained() {
    let folder = tempfile::tempdir().unwrap();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    for (arguments, message) in [
        ("bot --clock fast", "MINUTES+SECONDS"),
        ("bot --size 21", "9 to 20"),
        ("bot --connect a:b", "an address such as"),
        ("nearby --wait=-1", "negative"),
        ("nearby --interface nonesuch", "no interface named"),
        (&format!("bot --port {}", taken.local_addr().unwrap().port()), "cannot listen on port"),
    ] {
        check_fails(&mut on_loopback(arguments, folder.path()), message);
    }
}

#[test]
fn show_referees_each_game_and_goes_on_past_a_bad_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("two.txt"), "f8a1g8a3h9a5h10a7\nf8a1g8a3h9a5h10a7h8\n").unwrap();
    let output = wuzi("show --json --rule renju missing two.txt")
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    let shown = lines(Output { status: Default::default(), ..output });
    assert!(shown[0]["file"] == "missing" && shown[0]["error"].is_string());
    let verdict = |game: &Value| {
        serde_json::json!([game["winner"], game["reason"], game["forbidden"]]).to_string()
    };
    assert_eq!(
        [verdict(&shown[1]), verdict(&shown[2])],
        [r#"[null,null,["h8"]]"#, r#"["white","forbidden",[]]"#]
    );
}

#[test]
fn convert_writes_what_the_extension_names() {
    let folder = tempfile::tempdir().unwrap();
    let show = |file: &Path| {
        lines(wuzi("show --json").arg(file).output().unwrap()).remove(0)["moves"].clone()
    };
    let convert = |name: &str| {
        let file = folder.path().join(name);
        lines(wuzi("convert").arg(LOG).arg(&file).output().unwrap());
        file
    };
    for name in ["game.sgf", "game.PSQ", "game.txt"] {
        assert_eq!(show(&convert(name)), show(Path::new(LOG)));
    }
    assert!(fs::read(convert("game.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(fs::read(convert("game.svg")).unwrap().starts_with(b"<svg"));
    check_fails(wuzi("convert").arg(LOG).arg(folder.path().join("game.doc")), "must end in");
}

#[test]
fn review_grades_each_move_and_names_the_one_that_lost() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.txt");
    fs::write(&file, "e8d8f8b2g8c2h9o15h10d2a15e2f2a2").unwrap();
    let moves = lines(wuzi("review --json --nodes 5000").arg(&file).output().unwrap());
    let losing: Vec<_> = moves.iter().filter(|graded| graded["lost_the_game"] == true).collect();
    assert_eq!((moves.len(), losing.len()), (14, 1));
    assert_eq!((&losing[0]["point"], &losing[0]["grade"]), (&"a15".into(), &"blunder".into()));
    assert_eq!(losing[0]["missed_win"]["decided_by"], "four_three");
    check_fails(wuzi("review --engine no-such-engine").arg(&file), "cannot be started");
    check_fails(
        &mut on_loopback("bot --engine no-such-engine", folder.path()),
        "cannot be started",
    );
    check_fails(&mut wuzi("bot --level 9"), "from 1 to 8");
}

#[test]
fn review_leaves_swap2_stones_ungraded_and_sums_the_game_up() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.txt");
    let game = "[GameType \"61,15\"]\n\n1. a1 h8 2. o1 black 3. i8 a15 4. j8 o15 5. k8 l8 6. g8";
    fs::write(&file, game).unwrap();
    let moves = lines(wuzi("review --json --nodes 2000").arg(&file).output().unwrap());
    for (place, graded) in moves.iter().enumerate() {
        assert_eq!(graded["opening"], place < 3);
        assert!(place >= 3 || graded["grade"] == "good" && graded["lost_the_game"] == false);
    }
    assert!(moves[0]["accuracy"].as_f64().unwrap() < moves[1]["accuracy"].as_f64().unwrap());
    let text = wuzi("review --nodes 2000").arg(&file).output().unwrap().stdout;
    assert!(String::from_utf8(text).unwrap().contains("Accuracy: black "));
}

#[test]
fn show_gives_a_files_result_beside_what_the_moves_decide() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.txt");
    fs::write(&file, "{[C5][ada][bo][和棋];B(H,8);\nW(I,9)}").unwrap();
    let shown = &lines(wuzi("show --json").arg(&file).output().unwrap())[0];
    assert_eq!((&shown["winner"], &shown["result"]), (&Value::Null, &"draw".into()));
    let text = wuzi("show").arg(&file).output().unwrap().stdout;
    assert!(String::from_utf8(text).unwrap().contains("the file says a draw"));
}

#[test]
fn solve_answers_for_each_position_that_a_file_sets_up() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("problems.sgf");
    let twos = "(;GM[4]SZ[15]AB[fh][gh][hf][hg]AW[aa][oa]PL[B])";
    let trap = "(;GM[4]SZ[15]RU[Renju]AB[fh][gh][hf][hg][mm]AW[jj][kk][ll]PL[W])";
    fs::write(&file, [twos, trap, "(;GM[4]SZ[15];B[hh])"].concat()).unwrap();
    let solve =
        |options| lines(wuzi(&format!("solve --json {options}")).arg(&file).output().unwrap());
    let results =
        |options| solve(options).iter().map(|it| it["result"].clone()).collect::<Vec<_>>();
    assert_eq!(results(""), ["win", "win", "none"]);
    assert_eq!(results("--fours"), ["none", "win", "none"]);
    assert_eq!(results("--nodes 1 --game 1"), ["unknown"]);
    let trapped = &solve("--game 2")[0];
    assert_eq!((&trapped["game"], &trapped["trap"]), (&2.into(), &"double_three".into()));
    assert_eq!(trapped["line"], serde_json::json!(["i7", "h8"]));
    check_fails(wuzi("solve --game 4").arg(&file), "only 3 games");
}

#[test]
fn it_describes_itself_to_a_shell_and_to_man() {
    let script = wuzi("--completions bash").output().unwrap().stdout;
    assert!(String::from_utf8(script).unwrap().contains("--challenge"));
    let folder = tempfile::tempdir().unwrap();
    assert!(wuzi("--man-pages").arg(folder.path()).status().unwrap().success());
    assert!(fs::read_to_string(folder.path().join("wuzi-review.1")).unwrap().contains("nodes"));
}

#[test]
fn a_profile_moves_to_another_folder_and_replaces_no_key_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, other, file] =
        ["old", "new", "other", "ada.wuzi-profile"].map(|name| folder.path().join(name));
    let run = |arguments, profile: &Path| lines(on_loopback(arguments, profile).output().unwrap());
    let import = |arguments: &str, profile: &Path, file: &Path| {
        let mut command = on_loopback(&format!("profile import {arguments}"), profile);
        command.arg(file);
        command
    };
    check_fails(on_loopback("profile export", &old).arg(&file), "there is no profile");
    let key = run("profile new-key --name ada", &old)[0]["key"].clone();
    fs::create_dir(old.join("archive")).unwrap();
    fs::copy(LOG, old.join("archive/import-1.wuzi")).unwrap();
    fs::write(old.join("archive/import-2.sgf"), "(;GM[4]PB[a\u{1b}c];B[hh])").unwrap();
    lines(on_loopback("profile export", &old).arg(&file).output().unwrap());

    check_fails(on_loopback("profile export", &old).arg(old.join("key")), "own files");

    check_fails(&mut import("", &new, Path::new(LOG)), "not a profile");
    let imported = &lines(import("", &new, &file).output().unwrap())[0];
    assert_eq!((&imported["name"], &imported["key"]), (&"ada".into(), &key));
    let games = run("games", &new);
    let rows =
        games.iter().map(|game| serde_json::json!([game["moves"], game["winner"], game["signed"]]));
    let mut rows: Vec<_> = rows.map(|row| row.to_string()).collect();
    rows.sort();
    assert_eq!(rows, ["[1,null,false]", r#"[9,"black",true]"#]);
    let text = wuzi("games --profile").arg(&new).output().unwrap().stdout;
    assert!(!text.is_empty() && !text.contains(&0x1b));

    run("profile new-key", &other);
    check_fails(&mut import("", &other, &file), "--replace");
    assert_eq!(run("games", &other).len(), 0);
    assert_eq!(lines(import("--replace", &other, &file).output().unwrap())[0]["key"], key);
}

#[test]
fn a_tournament_is_told_in_words_and_names_stay_text_in_its_exports() {
    let folder = tempfile::tempdir().unwrap();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let title = format!("<b>{port}");
    let run = format!("event run --title {title} --format round-robin --players 2 --port {port}");
    let director = on_loopback(&run, &folder.path().join("desk")).spawn().unwrap();
    let bots = ["=1+1", "小明"].map(|name| {
        let bot = format!("bot --level 1 --event {title} --name {name} --connect 127.0.0.1:{port}");
        on_loopback(&bot, &folder.path().join(name.len().to_string())).spawn().unwrap()
    });
    let closed = lines(director.wait_with_output().unwrap()).pop().unwrap();
    for bot in bots {
        assert_eq!(
            lines(bot.wait_with_output().unwrap()).pop().unwrap()["standings"],
            closed["standings"]
        );
    }

    let file = closed["file"].as_str().unwrap();
    let shown = String::from_utf8(wuzi("event show").arg(file).output().unwrap().stdout).unwrap();
    assert!(shown.contains("round 1: 小明 (black) against =1+1 (white): "), "{shown}");
    for (name, expected) in
        [("a.csv", ",'=1+1,"), ("a.html", "<h1>&lt;b&gt;"), ("a.sgf", "PB[小明]")]
    {
        let out = folder.path().join(name);
        assert_eq!(
            lines(wuzi("event export --json").arg(file).arg(&out).output().unwrap()).len(),
            1
        );
        assert!(fs::read_to_string(out).unwrap().contains(expected), "{name}");
    }
}

#[test]
fn an_event_command_that_cannot_work_says_why() {
    let folder = tempfile::tempdir().unwrap();
    wuzi_client::Profile::open(Some(folder.path()), None).unwrap();
    for (arguments, message) in [
        ("event run --title T --format swiss", "--players"),
        ("event run --title T --format swiss --players 65", "2..=64"),
        ("event run --title T --format swiss --players 4 --rounds 0", "1..=20"),
        ("event run --title T --format cup --players 4", "round-robin"),
        ("event run --title= --format ladder", "it is empty"),
        ("event show", "--title"),
        ("event show missing.wuzi-event", "missing.wuzi-event"),
        (&format!("event show {LOG}"), "does not start as a Wuzi tournament or ladder does"),
        ("event show --title T", "no event called"),
        ("event export --title T out.csv", "no event called"),
        ("bot --event T --server 127.0.0.1:1 --user ada", "cannot be used with"),
    ] {
        check_fails(&mut on_loopback(arguments, folder.path()), message);
    }
}

#[test]
fn puzzles_are_listed_and_found_in_a_file() {
    let run = |arguments: &str| lines(wuzi(arguments).output().unwrap());
    let (all, today) = (run("puzzles --json"), run("puzzles --json --today"));
    assert!(all.len() >= 3_000 && today.len() == 1 && all.contains(&today[0]));
    for field in ["id", "rule", "black", "white", "to_move", "rating", "line"] {
        assert!(all.iter().all(|puzzle| !puzzle[field].is_null()), "{field}");
    }

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.txt");
    fs::write(&file, "a1g8c1h8o15i8o13").unwrap();
    let found = lines(wuzi("puzzles --json --from").arg(&file).output().unwrap());
    let gist =
        |puzzle: &Value| format!("{} {}", puzzle["to_move"], puzzle["goal"]).replace('"', "");
    assert_eq!(found.iter().map(gist).collect::<Vec<_>>(), ["black defend", "white win"]);
    assert_eq!(found[1]["white"], serde_json::json!(["g8", "h8", "i8"]));
    check_fails(wuzi("puzzles --from").arg(folder.path().join("missing.sgf")), "missing.sgf");
}

#[test]
fn explore_counts_replies_across_files_orders_and_symmetries() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.txt"), "black h8 h9 j10 a1\nwhite j10 h9 h8 a1\n").unwrap();
    fs::write(folder.path().join("b.sgf"), "(;RU[Renju]RE[0];B[hh];W[ih];B[jj];W[aa])").unwrap();
    let explore = |arguments| {
        let mut command = wuzi(&format!("explore {arguments} --json --in a.txt b.sgf"));
        command.current_dir(folder.path());
        command
    };
    let rows = |arguments| lines(explore(arguments).output().unwrap());
    assert_eq!(
        rows("h8h9j10"),
        [serde_json::json!({"point": "a1", "games": 3, "black": 1, "white": 1, "draws": 1})]
    );
    assert_eq!(rows("h8")[0]["games"], 2);
    assert_eq!(rows("h8h9j10 --rule caro")[0]["games"], 2);
    assert_eq!(rows("a1"), [] as [Value; 0]);
    check_fails(&mut explore("h8h8"), "move 2 (h8) is on an occupied point");
    check_fails(&mut explore("t20"), "t20 is off the 15x15 board");
    check_fails(&mut explore("hello"), "is not a line of moves");
    check_fails(&mut explore("h8 --in lost.sgf"), "lost.sgf");
}
