//! What the player is told about their last move in a puzzle or a lesson.

use tr::tr;
use wuzi_client::{ArchiveCommand, Language};
use wuzi_engine::Tactic;
use wuzi_records::{Info, Record};
use wuzi_rules::{Colour, Move, Point, Verdict};
use wuzi_train::{
    Ask, Attempt, Day, Drill, Flaw, Goal, Hint, Outcome, Progress, Puzzle, Refutation, Stage,
    Subject, TrainAct,
};
use wuzi_ui::Tone;

use crate::window::{
    action::Prompt,
    words::{self, dotted, sentences, when},
};

fn name(point: Point) -> String {
    words::action(Move::Place(point))
}

fn rival(attempt: &Attempt) -> String {
    words::colour(attempt.start().turn.other())
}

pub(super) fn of(
    drill: &Drill,
    progress: &Progress,
    language: Language,
    today: Day,
) -> Option<Prompt> {
    let attempt = &drill.attempt;
    let prompt = match attempt.stage() {
        Stage::Choosing => choosing(attempt)?,
        Stage::Checking(_) => Prompt::new(Tone::Plain, tr!("Checking your move…")),
        Stage::Revealing => Prompt::new(Tone::Plain, tr!("Finding the solution…")),
        Stage::Refuted(refutation) => refuted(attempt, refutation),
        Stage::Revealed(line) => {
            let names: Vec<_> = line.iter().copied().map(name).collect();
            Prompt::new(Tone::Warning, tr!("The solution: {}", names.join(" ")))
                .detail(tr!("The numbers on the board give its order."))
        }
        Stage::Solved => solved(drill, progress, language, today),
    };
    // The solver is a click away there, so it is offered only once nothing is left to find.
    let is_over = matches!(attempt.stage(), Stage::Solved | Stage::Revealed(_));
    Some(match drill.subject.puzzle().filter(|_| is_over) {
        Some(puzzle) => prompt.answer(
            tr!("Analyse this position"),
            ArchiveCommand::OpenText(wuzi_records::sgf(&record(puzzle))),
        ),
        None => prompt,
    })
}

fn record(puzzle: &Puzzle) -> Record {
    let mut record = Record::new(puzzle.size, Info { rule: Some(puzzle.rule), ..Info::default() });
    let notes = record.notes_mut(Record::ROOT);
    notes.setup = puzzle.start().board.stones().map(|(at, colour)| (at, Some(colour))).collect();
    notes.to_move = Some(puzzle.to_move);
    record
}

fn choosing(attempt: &Attempt) -> Option<Prompt> {
    if let Some((point, foul)) = attempt.refused() {
        let why = tr!("{} is forbidden to Black: {}.", name(point), words::foul(foul));
        return Some(Prompt::new(Tone::Warning, why));
    }
    if let Some(hint) = attempt.hint() {
        return Some(Prompt::new(Tone::Warning, hinted(attempt, hint)).detail(match hint {
            Hint::Point(_) => String::new(),
            Hint::Threat(Some(line)) if line.len() > 1 => tr!(
                "The numbered stones show what happens if you do nothing. Another hint shows the move."
            ),
            _ => tr!("Another hint shows the move."),
        }));
    }
    match (attempt.ask(), attempt.played()) {
        (Ask::TakeColour(_), _) => Some(
            Prompt::new(Tone::Plain, tr!("Choose your colour"))
                .answer(tr!("Take Black"), TrainAct::Take(Colour::Black))
                .answer(tr!("Take White"), TrainAct::Take(Colour::White)),
        ),
        (Ask::SetOut, _) | (_, []) => None,
        (ask, [.., reply]) => {
            let title = tr!("Good. {} answers at {}.", rival(attempt), name(*reply));
            Some(Prompt::new(Tone::Good, title).detail(match ask {
                Ask::Defend => tr!("You are still under threat. Go on defending."),
                _ => tr!("Go on until you have five."),
            }))
        }
    }
}

fn hinted(attempt: &Attempt, hint: &Hint) -> String {
    match hint {
        Hint::Shape(Some(tactic)) => tr!("Look for a move that makes {}.", words::tactic(*tactic)),
        Hint::Shape(None) if Tactic::facing(&attempt.position()).is_some() => {
            tr!("First answer the threat. Your attack can wait one move.")
        }
        Hint::Shape(None) => tr!("Look for a quiet move that prepares two threats."),
        Hint::Threat(line) => match line.iter().flatten().next() {
            Some(&point) => {
                tr!("{} threatens to win, beginning at {}.", rival(attempt), name(point))
            }
            None => tr!("Finding the threat…"),
        },
        Hint::Point(point) => tr!("Play {}.", name(*point)),
    }
}

fn refuted(attempt: &Attempt, Refutation { line, flaw }: &Refutation) -> Prompt {
    let (rival, reply) = (rival(attempt), line.get(1).copied().map(name).unwrap_or_default());
    let shown = || when(line.len() > 2, tr!("The numbered stones show how."));
    let asked = match attempt.ask() {
        Ask::Make(tactic) | Ask::WinBy(tactic) => words::tactic(tactic),
        Ask::FindFoul(foul) => words::foul(foul),
        _ => String::new(),
    };
    let why = match *flaw {
        Flaw::Parried { is_proved: true } => {
            tr!("{} answers at {}, and your attack is over.", rival, reply)
        }
        Flaw::Parried { is_proved: false } => {
            tr!("{} answers at {}, and no forced win can be found after that.", rival, reply)
        }
        Flaw::Slow => tr!("That may win in the end, but find a way that leaves no choice."),
        Flaw::Loses(Tactic::Five) if line.len() == 2 => tr!("{} makes five at {}.", rival, reply),
        Flaw::Loses(tactic) => {
            sentences([tr!("{} now wins with {}.", rival, words::tactic(tactic)), shown()])
        }
        Flaw::Trapped(foul) => sentences([
            tr!("White makes a four whose only block is {}.", words::foul(foul)),
            shown(),
        ]),
        Flaw::OtherShape(Some(made)) => {
            tr!("That makes {}. This exercise asks for {}.", words::tactic(made), asked)
        }
        Flaw::OtherShape(None) => tr!("That does not make {}.", asked),
        Flaw::OtherFoul(Some(foul)) => {
            tr!("That makes {}. This exercise asks for {}.", words::foul(foul), asked)
        }
        Flaw::OtherFoul(None) => tr!("Black may play there. Look for {}.", asked),
        Flaw::OtherColour => tr!("That side loses. Whose stones work together?"),
    };
    Prompt::new(Tone::Bad, tr!("Not that one")).detail(why.trim().into())
}

fn solved(drill: &Drill, progress: &Progress, language: Language, today: Day) -> Prompt {
    let puzzle = match &drill.subject {
        Subject::Exercise(lesson, place) => {
            let is_last = place + 1 == lesson.exercises.len();
            let title = if is_last { tr!("Right! The lesson is finished.") } else { tr!("Right!") };
            let moral = words::spoken_in(language, lesson.exercises[*place].moral);
            return Prompt::new(Tone::Good, title).detail(moral);
        }
        Subject::Daily(puzzle, _) | Subject::Rated(puzzle, _) | Subject::Again(puzzle, _) => puzzle,
    };
    let attempt = &drill.attempt;
    let title = match drill.noted.map(|(outcome, _)| outcome) {
        Some(Outcome::Failed) => tr!("Solved in the end"),
        Some(Outcome::Helped) => tr!("Solved, with a hint"),
        _ => tr!("Solved!"),
    };
    let moves = attempt.played().len() / 2 + 1;
    let end = attempt.position();
    let ending =
        attempt.played().last().map(|&at| (at, end.rule.judge(&end.board, at, end.turn.other())));
    let due = progress.comebacks(today).into_iter().find(|comeback| comeback.id == puzzle.id());
    let how = match ending {
        _ if puzzle.goal == Goal::Defend => {
            Some(tr!("{} has no win by threes and fours now.", rival(attempt)))
        }
        Some((at, Some(Verdict::Forbidden(foul)))) => {
            Some(tr!("Black cannot block at {}: it is {}.", name(at), words::foul(foul)))
        }
        Some((_, None)) => Some(tr!(
            "That wins too, but only after a long fight. {} was quicker at the start.",
            name(puzzle.line[0])
        )),
        _ => (moves > puzzle.moves())
            .then(|| tr!("You took {} moves, where {} are enough.", moves, puzzle.moves())),
    };
    let remarks = [
        how,
        matches!(drill.subject, Subject::Daily(..)).then(|| {
            tr!("Your streak: {n} day." | "Your streak: {n} days." % progress.streak(today))
        }),
        due.map(|comeback| words::comes_back(comeback.due, today)),
    ];
    let themes = puzzle.themes.iter().map(words::puzzle_theme);
    Prompt::new(Tone::Good, dotted([title].into_iter().chain(themes)))
        .detail(sentences(remarks.into_iter().flatten()))
}
