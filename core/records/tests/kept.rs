//! What a file says beside its moves is understood, and is still there once it is saved.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use wuzi_records::{
    Info, MAX_FILE_BYTES, Mark, ReadError, Record, Score, Symmetry, parse, psq, sgf,
};
use wuzi_rules::{Choice, Colour, Game, Move, Opening, Point, Rule, Setup, Size, TimeControl};

#[track_caller]
fn one(text: impl AsRef<[u8]>) -> Record {
    parse(text.as_ref(), "", None).unwrap().remove(0)
}

#[track_caller]
fn assert_saved(text: impl AsRef<[u8]>, parts: &str) {
    let saved = sgf(&one(text));
    parts.split('|').for_each(|part| assert!(saved.contains(part), "{part} in {saved}"));
    assert_eq!(sgf(&one(&saved)), saved);
}

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

fn rif(rule: &str, game: &str) -> String {
    format!(
        r#"<database><rules><rule id="1" {rule}/></rules>
        <games><game rule="1" {game}><move>h8 i9</move></game></games></database>"#
    )
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn an_sgf_keeps_every_property() {
    assert_saved(
        "(;RU[Soosyrv-8]RE[W+Resign]BR[2d]RO[3]TM[5400]GC[close]C[see 2]PlaCe[Tartu]5A[g7]MINE[a\\]][b]
        ;BL[5391]B[hh]TR[aa]SQ[bb:cc]TR[dd];W[hg]AR[aa:bb]TE[1](;B[jf]N[Kansei])(;N[idle]))",
        "RU[Soosyrv-8]|RE[W+Resign]|BR[2d]|RO[3]|TM[5400]|GC[close]C[see 2]|PC[Tartu]|FIVEA[g7]|\
        MINE[a\\]][b]|;B[hh]BL[5391]SQ[bb:cc]TR[aa][dd]|AR[aa:bb]TE[1]|B[jf]N[Kansei]|(;N[idle])",
    );
    assert_saved("(;RU[Japanese]RE[抓禁]CP[Cup];B[hh])", "RU[Japanese]|RE[抓禁]|CP[Cup]");
}

#[test]
fn a_files_words_give_way_to_an_edit() {
    let mut record = one("(;RU[Free Renju]RE[B+R]GC[old];B[hh])");
    (record.info.rule, record.info.score) = (Some(Rule::Caro), Some(Score::Draw));
    record.notes_mut(Record::ROOT).comment = "new".into();
    assert_eq!(sgf(&record), "(;GM[4]FF[4]CA[UTF-8]SZ[15]RU[Caro]RE[0]C[new];B[hh])\n");
}

#[test]
fn other_formats_keep_what_sgf_has_room_for() {
    let playok = "[BlackElo \"1624\"]\n[WhiteElo \"2201\"]\n[TimeControl \"420\"]\n[Time \"17:12\"]\n\
        [B \"x\"]\n[GameType \"61,15\"]\n1. a1 b1 2. c1 black";
    assert_saved(playok, "BR[2201]|WR[1624]|TM[420]|TIME[17:12]|XXB[x]|ON[Swap2]|CHOICE[3:swap]");
    let game = r#"round="2" swap="R" alt="i8" btime="55""#;
    assert_saved(rif(r#"name="Sakata""#, game), "ON[Sakata]|RO[2]|SW[R]|FIVEA[i8]|BTIME[55]");
    assert_saved("{[C5][a][b][弃权];B(H,8)MARK[1];W(I,9)}", "RE[弃权]|B[hh]MARK[1]");
    assert_saved(b"\xffRenLib\xff............\x78\x50", "B[hh]HO[1]");
    let timed = "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,7,120\r\n-1\r\n";
    assert_eq!(psq(&one(sgf(&one(timed)))).unwrap(), timed);
}

#[test]
fn a_game_keeps_its_opening_rule_choices_and_clock() {
    let stone = |name| Move::Place(point(name));
    let [keep, swap, add_two] = [Choice::Keep, Choice::Swap, Choice::AddTwo].map(Move::Choose);
    let [declare, offer] = [Choice::Declare(1), Choice::Offer(point("g7"))].map(Move::Choose);
    let three = ["h8", "h9", "j10"].map(stone);
    for (opening, rest, clock) in [
        (Opening::Free, vec![], "none"),
        (Opening::Swap2, vec![swap, stone("a1")], "5+3"),
        (Opening::Swap2, vec![add_two, stone("a1"), stone("a2"), keep, stone("a3")], "30/move"),
        (Opening::Soosyrv8, vec![swap, stone("a1"), declare, swap, offer, stone("g7")], "10+0"),
    ] {
        let played = [&three[..], &rest].concat();
        let mut game = Game::new(Setup { opening, rule: Rule::Renju, ..Setup::default() });
        played.iter().for_each(|&action| game.play(action).unwrap());
        let clock: TimeControl = clock.parse().unwrap();
        let mut record = Record::of_game(&game, Info::default());
        record.set_conditions(opening, played.clone(), clock);

        let read = one(sgf(&record)).conditions();
        assert_eq!((read.opening, read.clock), (Some(opening), clock));
        assert_eq!(read.opening_moves, Some(game.opening_moves()));
        let mut rebuilt = game.moves().to_vec();
        read.choices.iter().rev().for_each(|&(at, it)| rebuilt.insert(at, Move::Choose(it)));
        assert_eq!(rebuilt, played);
    }
}

#[test]
fn a_file_says_how_many_stones_its_opening_rule_governed() {
    let playok = |kind, moves| format!("[GameType \"{kind},15\"]\n{moves}");
    for (text, moves) in [
        (playok(61, "1. a1 b1 2. c1 white 3. -- d1 4. e1 f1"), Some(3)),
        (playok(61, "1. a1 b1 2. c1 d1 3. e1 -- 4. black f1"), Some(5)),
        (playok(60, "1. a1 b1"), Some(0)),
        (rif(r#"name="Gomoku - Long Pro""#, ""), Some(3)),
        ("(;RU[Gomoku swap-2];B[hh])".into(), Some(5)),
        ("(;RU[Yamaguchi];B[hh])".into(), Some(5)),
        ("(;5A[g7];B[hh])".into(), Some(5)),
        ("(;RU[Free Renju];B[hh])".into(), Some(0)),
        ("(;RU[Renju]ON[Kagetsu];B[hh])".into(), None),
    ] {
        assert_eq!(one(&text).conditions().opening_moves, moves, "{text}");
    }
}

#[test]
fn a_rule_is_told_from_its_opening() {
    for (names, rule) in [
        ("Free Renju|renju (free)|Standard Renju|Renju Swap2|連珠|RIF|4", Rule::Renju),
        ("Free|Free Gomoku|Freestyle Swap2|无禁手连珠|free-style|0", Rule::Freestyle),
        ("Gomoku|Swap2|Standard, free opening|1", Rule::Standard),
        ("Free Caro|8", Rule::Caro),
    ] {
        for name in names.split('|') {
            assert_eq!(one(format!("(;RU[{name}];B[hh])")).info.rule, Some(rule), "{name}");
        }
    }
    for (attributes, rule) in [
        (r#"name="Swap" category="2""#, Rule::Standard),
        (r#"name="Taraguchi" category="2""#, Rule::Standard),
        (r#"name="Free" category="1""#, Rule::Renju),
        (r#"name="Swap2" category="1""#, Rule::Renju),
        (r#"name="Gomoku - Pro""#, Rule::Standard),
    ] {
        assert_eq!(one(rif(attributes, "")).rule(), rule, "{attributes}");
    }
}

#[test]
fn a_contest_game_is_renju_however_it_is_wrapped() {
    let text = "{[C5][ada][bo][和棋][2024.8.1][club];B(H,8);W(I,9);B(J,8);W(I,7)}";
    for (at, _) in text.char_indices().skip_while(|&(at, _)| at < 4) {
        let record = one(format!("{}\r\n{}", &text[..at], &text[at..]));
        let read = (record.final_position().moves.len(), record.info.score, record.rule());
        assert_eq!(read, (4, Some(Score::Draw), Rule::Renju), "{at}");
    }
    let won = one(text.replace("和棋", "后手胜"));
    assert_eq!(won.info.score, Some(Score::Win(Colour::White)));
}

#[test]
fn contest_games_are_found_among_other_text() {
    let game = "{[C5][ada][bo][和棋];B(H,8);W(I,\t9)}";
    let text = format!("[Round 1]\n```\n{game}{game}\n```\nPlayed; see (a1).\nRound 2: {game}");
    let games = parse(text.as_bytes(), "txt", None).unwrap();
    assert_eq!(games, [one(game), one(game), one(game)]);
    assert_eq!((games[0].final_position().moves.len(), &*games[0].info.black), (2, "ada"));
}

#[test]
fn a_gzipped_file_is_read_within_the_limit() {
    let text = rif(r#"name="RIF""#, "");
    let whole = packed(text.as_bytes());
    assert_eq!(one(&whole), one(&text));
    let cut = parse(&whole[..whole.len() / 2], "gz", None);
    assert!(matches!(cut, Err(ReadError::Gzip(_))), "{cut:?}");
    let huge = packed(&vec![b' '; 1 << 20]).repeat(4000);
    assert_eq!(parse(&huge, "gz", None), Err(ReadError::TooManyBytes(MAX_FILE_BYTES)));
}

#[test]
fn turning_moves_everything_that_names_a_point() {
    let start = one("(;AB[aa]5A[A15,b1]CHOICE[4:offer a15];B[ba]LB[ca:x]TR[aa:ba]AR[ba:aa]N[aa])");
    let mut record = start.clone();
    record.turn(Symmetry::QUARTER_TURN);
    assert_saved(
        sgf(&record),
        "AB[oa]|FIVEA[O15,a14]|CHOICE[4:offer o15]|B[ob]|LB[oc:x]|TR[oa:ob]|AR[ob:oa]|N[aa]",
    );
    for symmetry in Symmetry::all() {
        let mut record = start.clone();
        record.turn(symmetry);
        record.turn(symmetry.inverse());
        assert_eq!(record, start);
    }
}

#[test]
fn a_point_has_one_mark() {
    let (mut record, size) = (one("(;TR[aa:ba]CR[zz])"), Size::default());
    let root = record.properties_mut(Record::ROOT);
    root.set_mark(point("a15"), Some(Mark::Cross), size);
    assert_eq!(root.marks(size), [(point("a15"), Mark::Cross), (point("b15"), Mark::Triangle)]);
    root.set_mark(point("b15"), None, size);
    assert_saved(sgf(&record), "SZ[15]CR[zz]MA[aa])");
}

#[test]
fn the_turn_among_set_up_stones_is_given_or_implied() {
    for (text, colour) in [
        ("(;AB[aa][bb]AW[cc])", Colour::White),
        ("(;AB[aa][bb]AW[cc]PL[B])", Colour::Black),
        ("(;AB[aa][bb]AW[cc];B[dd])", Colour::Black),
        ("(;AB[aa]AW[cc];W[dd])", Colour::White),
        ("(;AB[aa:ac])", Colour::Black),
    ] {
        assert_eq!(one(text).position(Record::ROOT).to_move, colour, "{text}");
    }
}
