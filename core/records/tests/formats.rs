use encoding_rs::{
    BIG5, EUC_KR, GBK, ISO_2022_JP, ISO_8859_2, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252,
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};
use wuzi_records::{
    Fault, Info, ReadError, Record, Score, Warning, WriteError, diagram, move_string, parse, psq,
    read, sgf,
};
use wuzi_rules::{Colour, Foul, Move, Rule, Size, Verdict};

const PLAYOK: &str = "[Site \"PlayOK\"]\n[Black \"first\"]\n[White \"second\"]\n[Result \"1-0\"]\n[GameType \"61,15\"]\n\n";
const RIF: &str = r#"<?xml version="1.0"?><database><rules><rule id="1" name="Gomoku - Swap 2"><info>R&D</info></rule></rules>
    <players><player id="7" name="Ann &amp;" surname="Õis"/></players><tournaments><tournament id="2" name="Cup" start="2001-02-03"/></tournaments>
    <games><game id="1" tournament="2" rule="1" black="7" white="8" bresult="0.5"><move>h8 i9 j10</move><info>a &lt; b</info></game>
    <game id="2" rule="5" bresult="0"><move/></game></games></database>"#;

#[track_caller]
fn one(bytes: impl AsRef<[u8]>, extension: &str) -> Record {
    read(bytes.as_ref(), extension, None).unwrap().remove(0)
}

fn moves(record: &Record) -> String {
    record.final_position().moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// One game, h8 i9 j10, in every format that is read.
fn samples() -> Vec<(Vec<u8>, &'static str)> {
    let texts = [
        "h8i9j10",
        "My game\n\nblack H8, I9, J10\n",
        "1. h8 i9 2. j10",
        "１．ｈ８　ｉ９ 2．j10",
        "(;GM[4]PB[ada]);B[hh];W[ig]));B[jf])",
        "{[C5][a][b][和棋];B(H,8);W(I,9);\nB（J，10）}",
        "\n(;SZ[15];B[hh];W[ig];B[jf];)",
        "(;GM[5]5A[g7，i9]PW[[club]name];B[hh](;W[ig];B[jf])(;)(;W[aa]))",
        "(;GaMe[1]C[all in one]B[hh]W[ig]B[jf])",
        "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7\n10,6,120\nA.zip\nB.zip\n-1\n1,Renju\n",
        "15\n15\n3\n7 7\n6 8\n5 9\n",
        &format!("{PLAYOK}1. h8 i9 2.\nj10 white 3. -- 1-0"),
        RIF,
        "{[C5][甲][乙][先手胜][2020 某地][比赛];B(H,8);W(I,9);B(J,10)}",
    ];
    let lib =
        [b"\xffRenLib\xff\x03\x04", &[0xff; 10][..], b"\x00\x00\x78\x00\x69\x80\x5a\x40\x68\x40"]
            .concat();
    let binary =
        [(lib, "lib"), (b"\x78\x00\x69\x00\x5a\x00".into(), "LIB"), (vec![3, 112, 98, 84], "pos")];
    texts.into_iter().map(|text| (text.into(), "txt")).chain(binary).collect()
}

#[test]
fn every_format_is_read_however_its_text_was_saved() {
    for (bytes, extension) in samples() {
        let mut saved = vec![bytes.clone()];
        if let Some(text) = str::from_utf8(&bytes).ok().filter(|_| extension == "txt") {
            saved.push(format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n")).into());
            saved.push(text.replace('\n', "\r").into());
            saved.push(
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            );
        }
        for bytes in saved {
            let record = one(&bytes, extension);
            assert_eq!(
                (&*moves(&record), &*record.warnings),
                ("h8 i9 j10", &[][..]),
                "{}",
                bytes.escape_ascii()
            );
        }
    }
    assert_eq!(moves(&one("A\nB\n10,10,703\n9,9,31\n", "rec")), "k10 j11");
}

#[test]
fn names_and_comments_are_readable_whatever_charset_is_claimed() {
    // In GBK, 乗 ends in a backslash and 乚 in a closing bracket. In Shift-JIS, 表 ends in a backslash.
    for (claim, encoding, name) in [
        ("", GBK, "黑方选手乗乚"),
        ("", GBK, "小明"),
        ("CA[UTF-8]", GBK, "★I wrote these notes for the club. ".repeat(12).trim()),
        ("CA[nonsense]", GBK, "小明"),
        ("CA[gb2312]", UTF_8, "小明"),
        ("CA[UTF-16]", UTF_8, "小明"),
        ("CA[ISO-8859-1]", WINDOWS_1252, "Anaïs"),
        ("FF[4] ca [ iso-8859-2 ]", ISO_8859_2, "Łukasz"),
        ("CA[Shift_JIS]", SHIFT_JIS, "名人の表"),
        ("CA[ISO-2022-JP]", ISO_2022_JP, "名人の表"),
        ("CA[Big5]", BIG5, "連珠"),
        ("CA[EUC-KR]", EUC_KR, "오목"),
        ("CA[windows-1251]", WINDOWS_1251, "Павел"),
    ] {
        let record = one(encoding.encode(&format!("(;PB[{name}]{claim};B[hh]C[{name}])")).0, "sgf");
        assert_eq!((&*record.info.black, &*moves(&record)), (name, "h8"));
    }
    let games =
        [("UTF-8", UTF_8, "Anaïs"), ("latin-1", WINDOWS_1252, "René"), ("cp932", SHIFT_JIS, "表")];
    let joined = games.map(|(claim, encoding, name)| {
        encoding.encode(&format!("(;CA[{claim}]PB[{name}];B[hh])\n")).0.to_vec()
    });
    let collection = read(&joined.concat(), "sgf", None).unwrap();
    assert!(collection.iter().map(|game| &game.info.black).eq(games.map(|(.., name)| name)));
    let latin = RIF.replace("version=\"1.0\"", "version=\"1.0\" encoding='ISO-8859-1'");
    assert_eq!(one(WINDOWS_1252.encode(&latin).0, "rif").info.black, "Ann & Õis");
    let comment = GBK.encode("花月\u{8}黑棋必胜\0").0;
    let record = one([b"\x78\x49\x00\x01", &*comment, b"A\0"].concat(), "lib");
    assert_eq!(
        record.notes(record.children(Record::ROOT).next().unwrap()).unwrap().comment,
        "花月\n黑棋必胜"
    );
    assert_eq!(
        record.notes(Record::ROOT).unwrap().labels,
        [(Size::default().centre(), "A".into())]
    );
}

fn games(text: &str) -> Vec<String> {
    let games = read(text.as_bytes(), "txt", None).unwrap();
    assert!(games.iter().all(|game| game.warnings.is_empty()), "{text}");
    games.iter().map(moves).collect()
}

#[test]
fn a_list_is_one_game_however_it_is_numbered_spaced_or_broken() {
    for text in [
        "1. h8 i9\n2. h9 i8\n3. h10 h7\n",
        "Club night\n1.h8 i9\n\nA quiet reply follows\n2.h9 i8\n\n3.h10 h7 1-0",
        "1 h8\n2 i9\n3 h9\n4 i8\n5 h10\n6 h7",
        "1) h8, i9\n2) h9, i8\n3) h10, h7",
        "1. h8\n1... i9\n2. h9\n2... i8\n3. h10\n3... h7",
        "1. h8 i9 2. h9\ni8 3.\nh10 h7",
        "1.\nh8 i9\n2.\nh9 i8\n3.\nh10 h7",
        "1. h8 i9 h9 i8\n5. h10 h7",
        "1 - h8-i9\n2 - h9-i8\n3 - h10-h7",
        "黑1：H8　白2：I9\n黑3：H9　白4：I8\n黑5：H10　白6：H7",
        "1、h8 i9\n2、h9 i8\n3、h10 h7",
        "h8\ni9\nh9\ni8\nh10\nh7",
        "h8i9\n\nh9i8\n\nh10h7",
        "h8 i9 h9\ni8\nh10 h7",
        "Moves: 1. h8 i9 2. h9! i8?\n3. h10 h7",
        "Black h8\nWhite i9\nBlack h9\nWhite i8\nBlack h10\nWhite h7",
        "[1] B h8\n[2] W i9\n[3] B h9\n[4] W i8\n[5] B h10\n[6] W h7",
        "①h8 -> ②i9 -> h9/i8/h10/h7",
        "(;GM[4];B[hh];W[ig];B[hg];W[ih];B[hf];W[hi])\nBetter was B[gg] here.",
    ] {
        assert_eq!(games(text), ["h8 i9 h9 i8 h10 h7"], "{text}");
    }
    for (flawed, kept) in [
        ("1. h8 i9\n2. z99 i8\n3. h10 h7", "h8 i9"),
        ("h8 i9\nh9 hh\nf7 f6", "h8 i9 h9"),
        ("1. h8 i9   4. e7 e6\n2. h9 h10", "h8 i9"),
    ] {
        let record = one(flawed, "txt");
        assert_eq!((&*moves(&record), record.warnings.len()), (kept, 1));
    }
}

#[test]
fn a_list_of_games_is_not_taken_for_one() {
    for (text, second) in [
        ("h8i9j10\nh8h9h10", "h8 h9 h10"),
        ("h8i9j10\ng7f6e5", "g7 f6 e5"),
        ("h8 i9 j10\ng7 i9 e5", "g7 i9 e5"),
        ("h8 i9 j10\na1 a2 a3", "a1 a2 a3"),
        ("1. h8 i9 j10\n2. h8 h9 h10", "h8 h9 h10"),
        ("1. h8 i9\n2. j10\n1. g7 g8\n2. g9", "g7 g8 g9"),
        ("h8\ni9\nj10\n\nh8\nh9\nh10", "h8 h9 h10"),
        ("(;GM[4];B[hh];W[ig];B[jf])\n;GM[4];B[hh];W[hg])", "h8 h9"),
        ("10. h8 i9 j10\n20. h8 h9 h10", "h8 h9 h10"),
        ("black h8 i9 j10\nwhite g7 g8 g9", "g7 g8 g9"),
    ] {
        assert_eq!(games(text), ["h8 i9 j10", second], "{text}");
    }
    assert_eq!(games("(;;B[hh])\n; the next is short\n(;;B[aa])"), ["h8", "a15"]);
}

#[test]
fn the_limit_that_was_passed_is_named() {
    for (text, limit) in [
        ("(;".repeat(3000), "2000 levels"),
        ("a1\n".repeat(1_000_001), "1000000 games"),
        (format!("(;SZ[20]AB{})", "[aa:tt]".repeat(12_501)), "5000000 nodes"),
        (" ".repeat((128 << 20) + 1), "128 MiB"),
    ] {
        assert!(
            parse(text.as_bytes(), "", None).unwrap_err().to_string().ends_with(limit),
            "{limit}"
        );
    }
}

#[test]
fn an_empty_first_variation_ends_the_main_line() {
    let record = one("(;;B[hh](;)(;W[ig]))", "sgf");
    assert_eq!((moves(&record), moves(&one(sgf(&record), "sgf"))), ("h8".into(), "h8".into()));
}

#[test]
fn playok_names_seats_and_not_colours() {
    for (body, expected, black) in [
        ("1. a1 b1 2. c1 black 3. d1 -- 4. e1", "a1 b1 c1 d1 pass e1", "second"),
        ("1. a1 b1 2. c1 white 3. -- d1", "a1 b1 c1 d1", "first"),
        ("1. a1 b1 2. c1 d1 3. e1 -- 4. black f1", "a1 b1 c1 d1 e1 f1", "first"),
        ("1. a1 b1 2. c1 d1 3. e1 -- 4. white -- 5. f1", "a1 b1 c1 d1 e1 f1", "second"),
    ] {
        let record = one(format!("{PLAYOK}{body}"), "txt");
        let winner = if black == "first" { Colour::Black } else { Colour::White };
        assert_eq!(
            (&*moves(&record), &*record.info.black, record.info.score),
            (expected, black, Some(Score::Win(winner)))
        );
    }
}

#[test]
fn a_rif_game_is_joined_to_its_tables() {
    let games = read(RIF.as_bytes(), "rif", None).unwrap();
    let (black, event, date) = ("Ann & Õis".into(), "Cup".into(), "2001-02-03".into());
    assert_eq!(
        games[0].info,
        Info {
            rule: Some(Rule::Standard),
            black,
            white: String::new(),
            event,
            date,
            score: Some(Score::Draw)
        }
    );
    assert_eq!((games[1].rule(), &*moves(&games[1])), (Rule::Renju, ""));
}

#[test]
fn a_bad_move_is_named_and_the_game_kept_up_to_it() {
    let h8 = Size::default().centre();
    for (text, fault) in [
        ("(;;B[hh];W[ig];B[k];W[aa])", Fault::Corrupt("k".into())),
        ("(;;B[hh];W[ig];B[hh];W[aa])", Fault::Occupied(h8)),
        ("h8 i9 z99 a1", Fault::Corrupt("z99".into())),
        ("Piskvorky 15x15, 1:1, 0\n8,8\n9,7\n0,99", Fault::Corrupt("0,99".into())),
    ] {
        let record = one(text, "");
        assert_eq!(
            (&*moves(&record), &*record.warnings),
            ("h8 i9", &[Warning { number: 3, fault }][..])
        );
    }
    let small = read(b"a1 b2 t20", "", Some(Size::MIN)).unwrap();
    assert_eq!(small[0].warnings[0].fault, Fault::OffBoard("t20".parse().unwrap()));
    assert_eq!(one("a1 b2\nt20 a1", "").size, Size::MAX);
}

#[test]
fn a_forbidden_move_loses_even_if_the_record_plays_on() {
    let mut record = one("f8 a1 g8 a3 h9 a5 h10 a7 h8 a9 h7 a11 h6", "");
    assert_eq!(record.final_position().end.unwrap().winner, Colour::Black);
    record.info.rule = Some(Rule::Renju);
    let end = record.final_position().end.unwrap();
    assert_eq!((end.winner, end.verdict), (Colour::White, Verdict::Forbidden(Foul::DoubleThree)));
}

#[test]
fn other_files_are_refused_by_name() {
    for (bytes, extension, error) in [
        (&b" \r\n"[..], "sgf", ReadError::Empty),
        (b"!<arch>\n/ 0 0", "lib", ReadError::OtherKind),
        (b"A4 paper, please", "txt", ReadError::OtherKind),
        (b". . X .\n. O . .\n", "pos", ReadError::OtherKind),
        (b"<html><p>h8</p></html>", "rif", ReadError::OtherKind),
        (b"[Event \"Chess\"]\n\n1. e4 e5", "pgn", ReadError::OtherKind),
        (b"(;GM[3];W[e4])", "sgf", ReadError::OtherGame(3)),
        (b"(;SZ[25])", "sgf", ReadError::BoardSize("25x25".into())),
        ("(;".repeat(3000).as_bytes(), "sgf", ReadError::TooLarge),
    ] {
        assert_eq!(read(bytes, extension, None), Err(error));
    }
}

fn random_tree(seed: u64) -> Record {
    let mut random = StdRng::seed_from_u64(seed);
    let info = Info {
        rule: Some(Rule::ALL[seed as usize % 4]),
        black: "[小明] \\".into(),
        score: Some(Score::Draw),
        ..Info::default()
    };
    let mut record = Record::new(random.random_range(9..=20).try_into().unwrap(), info);
    let mut nodes = vec![Record::ROOT];
    for _ in 0..40 {
        let parent = nodes[nodes.len() - 1 - random.random_range(0..nodes.len().min(3))];
        let at = record.position(parent);
        let point = at.board.empty_points().choose(&mut random).unwrap();
        nodes.push(record.add(parent, Some((at.to_move, Move::Place(point)))));
        if random.random_bool(0.2) {
            record.notes_mut(parent).comment = "a [b] \\ c:\n好(;".into();
            record.notes_mut(parent).labels.push((point, "甲]".into()));
        }
    }
    record
}

#[test]
fn every_written_format_reads_back() {
    for seed in 0..100 {
        let record = random_tree(seed);
        let again = one(sgf(&record), "sgf");
        assert_eq!((sgf(&again), &again.info), (sgf(&record), &record.info), "seed {seed}");
        assert_eq!(one(psq(&record).unwrap(), "psq").final_position(), record.final_position());
        let string = move_string(&record, None).unwrap();
        assert_eq!(
            moves(&read(string.as_bytes(), "", Some(record.size)).unwrap()[0]),
            moves(&record)
        );
        assert!(
            diagram(&record.final_position())
                .contains(&format!(">{}</text>\n", record.final_position().moves.len()))
        );
    }
}

#[test]
fn what_a_format_cannot_hold_is_not_dropped_silently() {
    let puzzle = one("(;AB[aa:bb]AW[hh]PL[W];W[cc];B[])", "sgf");
    assert_eq!(one(sgf(&puzzle), "sgf").final_position(), puzzle.final_position());
    assert_eq!(
        (
            puzzle.position(Record::ROOT).board.stones().count(),
            puzzle.position(Record::ROOT).to_move
        ),
        (5, Colour::White)
    );
    assert_eq!(move_string(&puzzle, None), Err(WriteError::NotAlternating));
    assert_eq!(psq(&one("h8passi9", "")), Err(WriteError::Pass));
}

#[test]
fn whatever_survives_damage_can_be_written_and_read_again() {
    let mut random = StdRng::seed_from_u64(0);
    for (mut bytes, extension) in samples().into_iter().cycle().take(10_000) {
        let at = random.random_range(0..bytes.len());
        if random.random() {
            bytes[at] = random.random()
        } else {
            bytes.truncate(at)
        }
        for record in read(&bytes, extension, None).unwrap_or_default() {
            assert_eq!(one(sgf(&record), "sgf").final_position(), record.final_position());
        }
    }
}
