use rand::{RngExt, SeedableRng, rngs::StdRng};
use wuzi_engine::{Engine, Limits, Options, Stop};
use wuzi_records::{Info, Mark, NodeId, Record, Score, Symmetry, sgf};
use wuzi_rules::{Colour, Game, Move, Point, Rule, Setup};
use wuzi_study::{
    MAX_UNDONE_EDITS, Proposal, Sign, Study,
    StudyAct::{self, *},
    copied, drawn_tree, losing_move, moves_at, pasted, query_at, reviewed_nodes,
};

fn points(text: &str) -> Vec<Point> {
    text.split_whitespace().map(|point| point.parse().unwrap()).collect()
}

fn game_of(setup: Setup, moves: &str) -> Game {
    let mut game = Game::new(setup);
    points(moves).into_iter().for_each(|point| game.play(Move::Place(point)).unwrap());
    game
}

fn study_of(moves: &str) -> Study {
    Study::new(Record::of_game(&game_of(Setup::default(), moves), Info::default()), None)
}

fn play(point: &str) -> StudyAct {
    Play(Move::Place(point.parse().unwrap()))
}

fn apply(study: &mut Study, acts: impl IntoIterator<Item = StudyAct>) {
    acts.into_iter().for_each(|act| study.apply(act));
}

/// Such as `h8 (i9 j10) (a1{why?})`.
fn tree(record: &Record, node: NodeId) -> String {
    let mut text = record.step(node).map(|(_, action)| action.to_string()).unwrap_or_default();
    if let Some(notes) = record.notes(node).filter(|notes| !notes.comment.is_empty()) {
        text += &format!("{{{}}}", notes.comment);
    }
    match &record.children(node).map(|child| tree(record, child)).collect::<Vec<_>>()[..] {
        [only] => text += &format!(" {only}"),
        several => text.extend(several.iter().map(|line| format!(" ({line})"))),
    }
    text.trim().into()
}

fn saved(study: &Study) -> String {
    tree(&study.own_record(), Record::ROOT)
}

fn shown(study: &Study) -> String {
    let moves = study.record().position(study.node()).moves;
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_game_opens_at_its_end_and_a_tree_at_its_root() {
    let mut study = study_of("h8 i9 j10");
    assert_eq!(shown(&study), "h8 i9 j10");
    apply(&mut study, [Jump(1), play("a1")]);
    assert_eq!(Study::new(study.own_record(), None).node(), Record::ROOT);
}

#[test]
fn moving_about_stops_at_the_ends_and_is_no_edit() {
    let mut study = study_of("h8 i9 j10");
    for (act, expected) in [
        (Step(i32::MIN), ""),
        (Prune, ""),
        (play("h8"), "h8"),
        (play("h8"), "h8"),
        (Play(Move::Place(Point::new(15, 0))), "h8"),
        (Step(i32::MAX), "h8 i9 j10"),
        (Jump(2), "h8 i9"),
        (NextVariation, "h8 i9"),
        (Promote, "h8 i9"),
        (Comment(String::new()), "h8 i9"),
        (SetRule(Rule::Freestyle), "h8 i9"),
        (Go(study_of("a1 a2 a3 a4").node()), "h8 i9"),
        (Undo, "h8 i9"),
    ] {
        study.apply(act.clone());
        assert_eq!((&*shown(&study), study.revision()), (expected, 0), "{act:?}");
    }
}

#[test]
fn variations_are_added_visited_in_turn_and_promoted() {
    let mut study = study_of("h8 i9 j10");
    apply(&mut study, [Jump(1), play("a1"), NextVariation]);
    assert_eq!((&*saved(&study), &*shown(&study)), ("h8 (i9 j10) (a1)", "h8 i9"));
    apply(&mut study, [NextVariation, Promote]);
    assert_eq!(saved(&study), "h8 (a1) (i9 j10)");
}

#[test]
fn a_deleted_line_comes_back_in_its_place_with_its_comments() {
    let mut study = study_of("h8 i9 j10");
    apply(&mut study, [Comment("good".into()), Jump(1), play("a1"), NextVariation, Prune]);
    assert_eq!((&*saved(&study), &*shown(&study)), ("h8 a1", "h8"));
    study.apply(Undo);
    assert_eq!((&*saved(&study), &*shown(&study)), ("h8 (i9 j10{good}) (a1)", "h8 i9"));
    study.apply(Redo);
    assert_eq!((&*saved(&study), study.can_redo()), ("h8 a1", false));
}

#[test]
fn a_comment_is_undone_as_it_was_typed_in_one_go() {
    let mut study = study_of("h8");
    let typing = |texts: [&str; 2]| texts.map(|text| Comment(text.into()));
    apply(&mut study, typing(["o", "ok"]));
    apply(&mut study, [Step(-1), Step(1)]);
    apply(&mut study, typing(["ok!", "ok!?"]));
    assert_eq!(study.revision(), 4);
    for (act, expected) in [(Undo, "h8{ok}"), (Undo, "h8"), (Redo, "h8{ok}"), (Redo, "h8{ok!?}")] {
        study.apply(act);
        assert_eq!(saved(&study), expected);
    }
}

#[test]
fn setting_the_rule_is_an_edit_and_undoing_it_restores_the_opening() {
    let game =
        game_of(Setup { opening: "pro".parse().unwrap(), ..Setup::default() }, "h8 h9 h11 a1");
    let mut study = Study::new(Record::of_game(&game, Info::default()), Some(&game));
    study.apply(SetRule(Rule::Renju));
    assert_eq!((study.revision(), study.opening_moves()), (1, 5));
    study.apply(Undo);
    assert_eq!((study.record().rule(), study.opening_moves()), (Rule::Freestyle, 3));
}

#[test]
fn only_so_many_edits_are_remembered() {
    let mut study = study_of("h8");
    for number in 0..=MAX_UNDONE_EDITS {
        apply(&mut study, [Comment(number.to_string()), Step(0)]);
    }
    apply(&mut study, vec![Undo; MAX_UNDONE_EDITS + 1]);
    assert_eq!(saved(&study), "h8{0}");
}

#[test]
fn a_played_out_line_stays_only_if_it_is_built_on() {
    let mut study = study_of("h8 i9");
    let (first, end) = (study.line()[1], study.node());
    apply(&mut study, [PlayOut(first, points("a1 a2 h8 a3")), Step(9)]);
    assert_eq!((&*shown(&study), &*saved(&study)), ("h8 a1 a2", "h8 i9"));
    assert_eq!((study.left_at(), study.revision()), (Some(end), 0));
    study.apply(Go(end));
    assert_eq!(tree(study.record(), Record::ROOT), "h8 i9");

    apply(&mut study, [PlayOut(first, points("a1 a2")), Step(2), play("b1")]);
    assert_eq!(saved(&study), "h8 (i9) (a1 a2 b1)");
    study.apply(Undo);
    assert_eq!((&*shown(&study), &*saved(&study)), ("h8", "h8 i9"));
}

#[test]
fn a_review_outlasts_a_look_at_a_variation_but_not_its_own_moves() {
    let mut study = study_of("h8 i9 j10");
    let game = study.line()[1..].to_vec();
    apply(&mut study, [Review { anew: false }, Jump(1), play("a1"), Review { anew: false }, Prune]);
    assert_eq!(study.reviewed(), Some(&game[..]));
    apply(&mut study, [play("b1"), Review { anew: true }]);
    assert_eq!(study.reviewed(), Some(&[game[0], study.node()][..]));
    study.apply(Undo);
    assert_eq!(study.reviewed(), None);
}

#[test]
fn only_an_open_position_that_came_from_play_can_be_continued() {
    let study = study_of("h8 a1 h9 a2 h10 a3 h11 a4 h12");
    assert_eq!(study.continuation(study.node()), None);
    assert_eq!(study.continuation(study.line()[2]).unwrap().moves().len(), 2);
    let mut record = study.own_record();
    record.notes_mut(Record::ROOT).setup.push((Point::new(3, 3), Some(Colour::White)));
    assert_eq!(Study::new(record, None).continuation(Record::ROOT), None);
}

#[test]
fn the_losing_move_is_named_unless_its_maker_won() {
    let mut record = study_of("h8 h9 i8 i9 j8 a1 k8 g8 l8").own_record();
    let nodes = reviewed_nodes(&record, record.line_from(Record::ROOT));
    let moves = moves_at(&record, &nodes);
    assert_eq!(moves[5].0.board, query_at(&record, nodes[4]).board);
    let mut engine = Engine::new(Options::default());
    let review = engine.review(&moves, Limits::nodes(2000), &Stop::default(), |_, _, _| None);
    let review = review.unwrap();
    let place = losing_move(&review, &record, &nodes).unwrap();
    assert_eq!(review.moves[place].colour, Colour::White);
    record.info.score = Some(Score::Win(Colour::White));
    assert_eq!(losing_move(&review, &record, &nodes), None);
}

fn nodes_saved(study: &Study) -> String {
    sgf(&study.own_record()).split_once("RU[Freestyle]").unwrap().1.replace('\n', "")
}

#[test]
fn any_position_can_be_set_up_with_either_side_to_move() {
    let ([a1, a2, h8], white) = (points("a1 a2 h8").try_into().unwrap(), Some(Colour::White));
    let mut study = study_of("");
    apply(&mut study, [SetStone(a1, white), SetStone(a2, white), Erase(a2)]);
    apply(&mut study, [SetTurn(Colour::White), play("h8")]);
    assert_eq!(nodes_saved(&study), "AW[ao]PL[W];W[hh])");

    apply(&mut study, [Erase(h8), SetStone(a1, Some(Colour::Black)), SetStone(h8, white)]);
    assert_eq!(nodes_saved(&study), "AW[ao]PL[W];W[hh];AB[ao]PL[B])");
    apply(&mut study, [Jump(0), SetStone(h8, white)]);
    assert_eq!(nodes_saved(&study), "AW[ao]PL[W](;W[hh];AB[ao]PL[B])(;AW[hh]PL[W]))");
    assert_eq!(copied(study.record(), study.node()).split_once("AW").unwrap().1, "[ao][hh]PL[W])");
}

#[test]
fn signs_are_drawn_replaced_erased_and_turned() {
    let (mut study, [h8, i9]) = (study_of("h8 i9"), points("h8 i9").try_into().unwrap());
    let label = |text: &str| Some(Sign::Label(text.into()));
    apply(&mut study, [SetSign(h8, label("A")), SetSign(i9, label(" 好棋好棋"))]);
    assert_eq!(Sign::next_letter(study.record(), study.node()), label("B"));
    apply(&mut study, [SetSign(h8, Some(Sign::Mark(Mark::Square))), Turn(Symmetry::MIRROR)]);
    assert_eq!(nodes_saved(&study), ";B[hh];W[gg]LB[gg:好棋好]SQ[hh])");
    apply(&mut study, [Undo, Erase(i9), Erase(h8)]);
    assert_eq!(nodes_saved(&study), ";B[hh];W[ig])");
}

#[test]
fn pasted_moves_go_on_from_here_or_start_over() {
    let (mut study, size) = (study_of("h8 i9"), Setup::default().size);
    let paste = |text| Paste(pasted(text, size).unwrap());
    apply(&mut study, [paste("3. J10 K11"), paste("h8i9a1a2")]);
    assert_eq!(saved(&study), "h8 i9 (j10 k11) (a1 a2)");
    assert_eq!(copied(study.record(), study.node()), "h8i9a1a2");
    study.apply(Undo);
    assert_eq!(saved(&study), "h8 i9 j10 k11");
    for text in ["", "Dear Ada", "h8 t20", "h8 h8", "(;;B[hh]C[mine])", "h8i9j10\nh8h9h10"] {
        assert_eq!(pasted(text, size), None, "{text}");
    }
}

#[test]
fn a_tried_stone_is_not_kept() {
    let mut study = study_of("h8 i9");
    let end = study.node();
    apply(&mut study, points("a1 h8 a2").into_iter().map(Try));
    assert_eq!((&*shown(&study), study.left_at()), ("h8 i9 a1 a2", Some(end)));
    apply(&mut study, [Step(-1), Try(Point::new(1, 1)), Turn(Symmetry::MIRROR)]);
    assert_eq!((&*shown(&study), &*saved(&study)), ("h8 g9 o1 n2", "h8 g9"));
}

#[test]
fn later_variations_are_drawn_nearer_to_their_line() {
    let mut study = study_of("a1 a2 a3 a4");
    apply(&mut study, [Jump(1), play("b2"), play("b3"), Jump(1), play("c2"), play("a2")]);
    apply(&mut study, [Jump(0), Step(3), play("d4")]);
    let proposal = Proposal { from: study.line()[1], line: points("a2 a3 e4") };
    let mut lanes = vec![vec![".".to_owned(); 5]; 5];
    for knot in drawn_tree(study.record(), &study.line(), study.node(), Some(&proposal)) {
        lanes[knot.lane][knot.column] = knot.step.map_or("*".into(), |(_, it)| it.to_string());
    }
    assert_eq!(
        lanes.iter().map(|lane| lane.join(" ")).collect::<Vec<_>>(),
        ["* a1 a2 a3 a4", ". . . . e4", ". . . . d4", ". . b2 b3 .", ". . c2 a2 ."]
    );
}

#[test]
fn a_large_tree_is_drawn_around_the_player_with_no_knot_on_another() {
    let (mut random, mut record) = (StdRng::seed_from_u64(0), study_of("").own_record());
    let mut nodes = vec![Record::ROOT];
    for _ in 0..5000 {
        let parent = nodes[nodes.len() - 1 - random.random_range(0..nodes.len().min(12))];
        nodes.push(record.add(parent, Some((Colour::Black, Move::Pass))));
    }
    for &here in nodes.iter().step_by(250) {
        let knots = drawn_tree(&record, &record.path_to(here), here, None);
        let places: std::collections::HashSet<_> =
            knots.iter().map(|k| (k.column, k.lane)).collect();
        assert!(places.len() == knots.len() && knots.len() <= 240);
        assert!(knots.iter().any(|knot| knot.node == Some(here)));
        for knot in &knots[1..] {
            assert!(places.contains(&(knot.column - 1, knot.parent_lane.unwrap())));
        }
    }
}

fn random_act(random: &mut StdRng, visited: &[NodeId]) -> StudyAct {
    let node = visited[random.random_range(0..visited.len())];
    let [one, two] = [(); 2].map(|()| Point::new(random.random_range(0..6), 0));
    match random.random_range(0..23) {
        0 => Review { anew: random.random() },
        1 => Go(node),
        2 | 3 => PlayOut(node, vec![one, two]),
        4 | 5 => Step(random.random_range(-2..3)),
        6 => NextVariation,
        7 => Comment(one.to_string()),
        8 => Promote,
        9 => Prune,
        10 => SetRule(Rule::ALL[random.random_range(0..4)]),
        11 => Undo,
        12 => Redo,
        13 => Try(one),
        14 => Paste(vec![Move::Place(one), Move::Place(two)]),
        15 => SetStone(one, Some(Colour::White)),
        16 => SetTurn(Colour::Black),
        17 => SetSign(one, Some(Sign::Mark(Mark::Circle))),
        18 => SetSign(one, Some(Sign::Label(two.to_string()))),
        19 => Erase(one),
        20 => Turn(Symmetry::all()[random.random_range(0..8)]),
        _ => Play(Move::Place(one)),
    }
}

#[test]
fn any_run_of_acts_can_be_undone_and_redone() {
    let state = |study: &Study| sgf(&study.own_record());
    for seed in 0..500 {
        let (mut random, mut study) = (StdRng::seed_from_u64(seed), study_of("h8 i9"));
        let (start, mut visited) = (state(&study), study.line());
        for _ in 0..60 {
            let (before, revision) = (state(&study), study.revision());
            study.apply(random_act(&mut random, &visited));
            assert!(study.revision() > revision || state(&study) == before, "seed {seed}");
            assert!(study.line().iter().all(|&node| study.record().contains(node)), "seed {seed}");
            visited.push(study.node());
        }
        let read = wuzi_records::parse(state(&study).as_bytes(), "", None).unwrap();
        assert_eq!(read[0].warnings, [], "seed {seed}");
        apply(&mut study, vec![Redo; 60]);
        let end = state(&study);
        apply(&mut study, vec![Undo; 60]);
        assert_eq!(state(&study), start, "seed {seed}");
        apply(&mut study, vec![Redo; 60]);
        assert_eq!(state(&study), end, "seed {seed}");
    }
}
