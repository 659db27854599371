use wuzi_protocol::{EventId, GameId, PlayerKey, Terms};
use wuzi_scoring::{Leg, Next};

use super::*;
use crate::*;

const NAMES: [&str; 3] = ["=1+1", "<script>小明", "Lee, \"Bo\""];

/// A tournament that is played to its end by the rule that the earlier entrant wins, except that the
/// last one forfeits to the first.
fn played(format: Format, legs: u8) -> TournamentView {
    let mut sheet = Sheet { is_active: vec![true; NAMES.len()], ..Sheet::new(format, legs, 1) };
    while let (Next::Rounds(rounds), 0..4) = (sheet.next(), sheet.rounds.len()) {
        sheet.add_round(&rounds[0]);
        for encounter in &mut sheet.rounds.last_mut().unwrap().encounters {
            let winner = encounter.players.into_iter().min();
            let is_played = encounter.players.contains(&1);
            encounter.legs.fill(if is_played {
                Leg::Played { winner }
            } else {
                Leg::Forfeited { winner }
            });
        }
    }
    view_of(sheet, &NAMES)
}

fn view_of(sheet: Sheet, names: &[&str]) -> TournamentView {
    let (terms, key) = (Terms::default(), PlayerKey([0; 32]));
    let encounter_view = |round, board, encounter: &wuzi_scoring::Encounter| {
        let legs = encounter.legs.iter().enumerate().map(|(leg, result)| {
            let seats = encounter.seats(leg);
            let state = match *result {
                Leg::Pending => LegState::Playing,
                Leg::Played { winner } => {
                    LegState::Over { winner, by: Source::Log, black: seats[0] }
                }
                Leg::Forfeited { winner } => {
                    LegState::Over { winner, by: Source::Forfeit, black: seats[0] }
                }
            };
            let (id, is_playoff) = (LegId { round, board, leg }, leg >= sheet.legs.into());
            LegView { id, game: GameId([0; 32]), seats, terms, is_playoff, replays: 0, state }
        });
        let wuzi_scoring::Progress { score, is_over, .. } = sheet.progress(encounter);
        EncounterView { players: encounter.players, legs: legs.collect(), score, is_over }
    };
    let rounds = sheet.rounds.iter().enumerate().map(|(index, round)| {
        let encounters = round.encounters.iter().enumerate();
        let encounters = encounters.map(|(board, it)| encounter_view(index, board, it)).collect();
        RoundView { encounters, byes: round.byes.clone(), is_by_hand: false }
    });
    let entrants = names.iter().zip(&sheet.is_active).map(|(name, is_active)| EntrantView {
        key,
        name: name.parse().unwrap(),
        is_bot: false,
        is_withdrawn: !is_active,
        is_present: true,
        is_late: false,
    });
    let plan =
        Plan { title: "Cup <b>".parse().unwrap(), format: sheet.format, terms, legs: sheet.legs };
    let director = Person { key, name: "Di".parse().unwrap() };
    let what = Decided::Verdict(
        LegId { round: 0, board: 0, leg: 0 },
        Verdict::Correct { winner: Some(1) },
    );
    let reason = Some("<img src=x>".parse().unwrap());
    TournamentView {
        id: EventId([0; 32]),
        plan,
        date: 1_800_000_000,
        decisions: vec![DecisionView { date: 0, by: director.name.clone(), what, reason }],
        director,
        is_director_present: true,
        stage: Stage::Closed,
        is_paused: false,
        rounds_planned: sheet.rounds_planned(),
        countdown: None,
        entrants: entrants.collect(),
        rounds: rounds.collect(),
        standings: sheet.standings(),
        alarms: Vec::new(),
        strays: Vec::new(),
        replaced: Vec::new(),
        own: OwnPart::default(),
        desk: None,
        is_kept: true,
        is_held_by_all: true,
        sheet,
    }
}

fn text(kind: Kind, view: &TournamentView, language: Language) -> String {
    String::from_utf8(write(kind, view, &[], language).unwrap()).unwrap()
}

#[test]
fn csv_has_a_row_for_each_entrant_and_no_formula() {
    let csv = text(Kind::Csv, &played(Format::Swiss { rounds: 2 }, 1), Language::English);
    let expected = [
        "\u{feff}Rank,Name,Points,Wins,Draws,Losses,Buchholz cut 1,Buchholz,Sonneborn-Berger,Round 1,Round 2",
        r#"1,'=1+1,2,2,0,0,1,2,2,<script>小明 (1–0),"Lee, ""Bo"" (1–0)""#,
        "2,<script>小明,1,1,0,1,2,3,1,'=1+1 (0–1),bye",
        r#"3,"Lee, ""Bo""",1,1,0,1,1,2,1,bye,'=1+1 (0–1)"#,
    ];
    assert_eq!(csv.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn trf_has_a_round_for_each_leg_and_its_columns_in_place() {
    let trf = text(Kind::Trf, &played(Format::Swiss { rounds: 2 }, 2), Language::English);
    let players = trf.lines().filter(|line| line.starts_with("001"));
    let from_points: Vec<String> = players.map(|line| line.chars().skip(80).collect()).collect();
    let expected = [
        " 4.0    1     2 b 1     2 w 1     3 w +     3 b +",
        " 2.0    2     1 w 0     1 b 0  0000 - U  0000 - U",
        " 2.0    3  0000 - U  0000 - U     1 b -     1 w -",
    ];
    assert_eq!(from_points, expected);
    assert!(
        trf.starts_with("012 Cup <b>\r\n042 2027/01/15\r\n062 3\r\n") && trf.contains("142 4\r\n")
    );
}

#[test]
fn trf_refuses_a_score_that_would_shift_its_columns() {
    let mut view = played(Format::Arena { minutes: 1 }, 1);
    assert!(write(Kind::Trf, &view, &[], Language::English).is_ok());
    view.standings[0].points = Points::whole(100);
    assert_eq!(write(Kind::Trf, &view, &[], Language::English), Err(Unfit::ScoreTooHigh));
}

#[test]
fn a_page_shows_what_its_format_calls_for_and_nobodys_text_is_markup() {
    let cases = [
        (Format::Swiss { rounds: 3 }, ["Cross table", "对阵表"]),
        (Format::RoundRobin { cycles: 1, is_league: false }, ["Direct encounter", "直胜"]),
        (Format::Knockout, ["Final", "决赛"]),
        (Format::Arena { minutes: 5 }, ["Arena, 5 min", "擂台赛"]),
    ];
    for (format, expected) in cases {
        for (language, expected) in [Language::English, Language::Chinese].into_iter().zip(expected)
        {
            let page = text(Kind::Html, &played(format, 2), language);
            assert!(page.contains(expected) && page.contains("&lt;script&gt;小明"), "{page}");
            assert!(page.contains("“&lt;img src=x&gt;”"));
            assert!(
                !["<script", "<img", "Cup <b>", "href", "url("].iter().any(|it| page.contains(it))
            );
        }
    }
}

#[test]
fn a_tournament_that_has_not_started_is_exported_but_has_no_games() {
    let mut view = view_of(Sheet::new(Format::Knockout, 1, 0), &[]);
    (view.stage, view.decisions) = (Stage::Entering, Vec::new());
    assert!(text(Kind::Html, &view, Language::English).contains("It has not started."));
    assert_eq!(text(Kind::Csv, &view, Language::English).lines().count(), 1);
    assert!(text(Kind::Trf, &view, Language::English).contains("062 0"));
    assert_eq!(write(Kind::Sgf, &view, &[], Language::English), Err(Unfit::NoGames));
}
