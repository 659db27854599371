use std::{
    fmt,
    io::{self, IsTerminal},
    num::{NonZeroU64, NonZeroUsize},
    path::PathBuf,
};

use anyhow::Context;
use clap::Args;
use serde::Serialize;
use wuzi_client::{ComputerPlayer, Contents, REVIEW_NODES};
use wuzi_engine::{ForcedWin, Grade, Proof, Review, Reviewed, Slip, Stop, Tactic};
use wuzi_records::Record;
use wuzi_rules::Colour;

use super::{
    output::{NamedFoul, Output},
    show::Reading,
};

const BAR_WIDTH: usize = 20;

#[derive(Args)]
pub(crate) struct Options {
    file: PathBuf,
    /// Review only this game of a collection, counting from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// Positions to search for each move; more is slower and surer
    #[arg(long, value_name = "N", default_value_t = NonZeroU64::new(REVIEW_NODES).unwrap())]
    nodes: NonZeroU64,
    /// Let this Gomocup program name the best moves
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Win {
    line: Vec<String>,
    decided_by: Tactic,
    trap: Option<NamedFoul>,
}

impl Win {
    fn new(win: Option<&ForcedWin>, proof: Option<&Proof>) -> Option<Self> {
        Some(Self {
            line: win?.line.iter().map(ToString::to_string).collect(),
            decided_by: win?.decided_by,
            trap: proof?.trap.map(NamedFoul),
        })
    }
}

impl fmt::Display for Win {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.trap {
            Some(NamedFoul(foul)) => write!(f, "a forced win by a trap on {foul}")?,
            None => write!(f, "a forced win by {}", self.decided_by)?,
        }
        write!(f, " ({})", self.line.join(" "))
    }
}

#[derive(Serialize)]
struct Trap {
    point: String,
    forbidden: NamedFoul,
}

#[derive(Serialize)]
struct Graded {
    game: usize,
    number: usize,
    colour: Colour,
    point: String,
    grade: Grade,
    /// After the move.
    black_chance: f64,
    cost: f64,
    better: Option<String>,
    makes: Option<Tactic>,
    ignores: Option<Tactic>,
    missed_win: Option<Win>,
    allowed_win: Option<Win>,
    lost_the_game: bool,
    opening: bool,
    forbidden: Option<NamedFoul>,
    trapped: bool,
    traps: Option<Trap>,
    slip: Option<Slip>,
    moment: bool,
    /// The mover's, over the whole game.
    accuracy: Option<f64>,
}

fn rounded(share: f32) -> f64 {
    (f64::from(share) * 1000.0).round() / 1000.0
}

impl Graded {
    fn all(game: usize, review: &Review, losing_move: Option<usize>) -> Vec<Self> {
        let moments = review.moments();
        let graded = |(place, it): (usize, &Reviewed)| Self {
            game,
            number: place + 1,
            colour: it.colour,
            point: it.played.to_string(),
            grade: it.grade,
            black_chance: rounded(it.black_chances()[1]),
            cost: rounded(it.chances[0] - it.chances[1]),
            better: it.better.map(|point| point.to_string()),
            makes: it.made,
            ignores: it.ignored,
            missed_win: Win::new(it.missed.as_ref(), it.missed_proof.as_ref()),
            allowed_win: Win::new(it.allowed.as_ref(), it.allowed_proof.as_ref()),
            lost_the_game: losing_move == Some(place),
            opening: it.is_opening,
            forbidden: it.foul.map(NamedFoul),
            trapped: it.was_trapped,
            traps: it
                .traps
                .map(|(point, foul)| Trap { point: point.to_string(), forbidden: NamedFoul(foul) }),
            slip: it.slip,
            moment: moments.contains(&place),
            accuracy: review.accuracy(it.colour).map(rounded),
        };
        review.moves.iter().enumerate().map(graded).collect()
    }
}

impl fmt::Display for Graded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.number == 1 {
            writeln!(f, "Game {}, with Black's chance after each move:", self.game)?;
        }
        let bar = "#".repeat((self.black_chance * BAR_WIDTH as f64).round() as usize);
        let grade = match self.opening {
            true => "opening".into(),
            false => format!("{:?}", self.grade).to_lowercase(),
        };
        write!(
            f,
            "{:>3}. {} {:<4} {bar:.<BAR_WIDTH$} {:>3.0}% {grade}",
            self.number,
            self.colour,
            self.point,
            100.0 * self.black_chance
        )?;
        let remarks = [
            self.makes.map(|tactic| format!("makes {tactic}")),
            self.traps.as_ref().map(|Trap { point, forbidden: NamedFoul(foul) }| {
                format!("traps black, whose only block, {point}, is forbidden as {foul}")
            }),
            self.forbidden.map(|NamedFoul(foul)| format!("is forbidden as {foul}")),
            self.trapped.then(|| "white's four forced black onto a forbidden point".into()),
            self.ignores.map(|tactic| format!("leaves {tactic} unanswered")),
            self.missed_win.as_ref().map(|win| format!("misses {win}")),
            self.allowed_win.as_ref().map(|win| format!("allows {win}")),
            self.better
                .as_ref()
                .filter(|_| self.grade > Grade::Good)
                .map(|point| format!("{point} was better")),
            self.lost_the_game.then(|| "this move lost the game".into()),
        ];
        remarks.into_iter().flatten().try_for_each(|remark| write!(f, "; {remark}"))
    }
}

/// What ends a review for a reader. In JSON, each move carries its part of this.
fn summary(moves: &[Graded]) -> String {
    let accuracy = |colour| {
        let own = moves.iter().find(|graded| graded.colour == colour);
        let share = own.and_then(|graded| graded.accuracy);
        share.map_or("not measured".into(), |share| format!("{:.0}%", 100.0 * share))
    };
    let moments = moves.iter().filter(|graded| graded.moment);
    let moments: Vec<_> = moments.map(|it| format!("{}. {}", it.number, it.point)).collect();
    format!(
        "Accuracy: black {}, white {}. Moments that mattered: {}.",
        accuracy(Colour::Black),
        accuracy(Colour::White),
        if moments.is_empty() { "none".into() } else { moments.join(", ") }
    )
}

/// The game with that number, or else every game, each with its number.
pub(super) fn chosen_games(
    games: &[Record],
    wanted: Option<NonZeroUsize>,
) -> anyhow::Result<impl Iterator<Item = (usize, &Record)>> {
    let wanted = wanted.map(usize::from);
    anyhow::ensure!(
        wanted.is_none_or(|number| number <= games.len()),
        "there are only {} games",
        games.len()
    );
    Ok((1..).zip(games).filter(move |(game, _)| wanted.is_none_or(|number| number == *game)))
}

pub(crate) fn run(options: &Options) -> anyhow::Result<()> {
    let file = || options.file.display().to_string();
    let Contents { games, signed } = options.reading.read(&options.file).with_context(file)?;
    let analyst = ComputerPlayer::analyst(options.engine.clone());
    let shows_progress = io::stderr().is_terminal();
    for (game, record) in chosen_games(&games, options.game)? {
        let nodes = wuzi_study::reviewed_nodes(record, record.line_from(Record::ROOT));
        let review = analyst.review(
            &wuzi_study::moves_at(record, &nodes),
            wuzi_study::opening_moves(record, signed.as_ref().map(|table| &table.position.game)),
            options.nodes.get(),
            &Stop::default(),
            |done, total| {
                if shows_progress {
                    eprint!("Reviewing: {done} of {total}\r");
                }
            },
        );
        let review = review.context("the engine failed")?.unwrap_or_default();
        if review.moves.is_empty() {
            super::output::warn(format_args!("game {game} has no moves"));
        }
        let moves = Graded::all(game, &review, wuzi_study::losing_move(&review, record, &nodes));
        moves.iter().try_for_each(|graded| options.output.print(graded))?;
        if !options.output.json && !moves.is_empty() {
            options.output.print(&summary(&moves))?;
        }
    }
    Ok(())
}
