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
use wuzi_engine::{ForcedWin, Grade, Reviewed, Stop, Tactic};
use wuzi_records::Record;
use wuzi_rules::Colour;

use super::{output::Output, show::Reading};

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
}

impl From<&ForcedWin> for Win {
    fn from(win: &ForcedWin) -> Self {
        Self {
            line: win.line.iter().map(ToString::to_string).collect(),
            decided_by: win.decided_by,
        }
    }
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
}

impl Graded {
    fn new(game: usize, number: usize, reviewed: &Reviewed, lost_the_game: bool) -> Self {
        let rounded = |chance: f32| (f64::from(chance) * 1000.0).round() / 1000.0;
        Self {
            game,
            number,
            colour: reviewed.colour,
            point: reviewed.played.to_string(),
            grade: reviewed.grade,
            black_chance: rounded(reviewed.black_chances()[1]),
            cost: rounded(reviewed.chances[0] - reviewed.chances[1]),
            better: reviewed.better.map(|point| point.to_string()),
            makes: reviewed.made,
            ignores: reviewed.ignored,
            missed_win: reviewed.missed.as_ref().map(Win::from),
            allowed_win: reviewed.allowed.as_ref().map(Win::from),
            lost_the_game,
        }
    }
}

impl fmt::Display for Graded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.number == 1 {
            writeln!(f, "Game {}, with Black's chance after each move:", self.game)?;
        }
        let bar = "#".repeat((self.black_chance * BAR_WIDTH as f64).round() as usize);
        let (colour, grade) = (self.colour.to_string(), format!("{:?}", self.grade).to_lowercase());
        write!(
            f,
            "{:>3}. {colour} {:<4} {bar:.<BAR_WIDTH$} {:>3.0}% {grade}",
            self.number,
            self.point,
            100.0 * self.black_chance
        )?;
        let win = |verb: &str, win: &Win| {
            format!("{verb} a forced win by {} ({})", win.decided_by, win.line.join(" "))
        };
        let remarks = [
            self.makes.map(|tactic| format!("makes {tactic}")),
            self.ignores.map(|tactic| format!("leaves {tactic} unanswered")),
            self.missed_win.as_ref().map(|missed| win("misses", missed)),
            self.allowed_win
                .as_ref()
                .filter(|_| self.ignores.is_none())
                .map(|allowed| win("allows", allowed)),
            self.better
                .as_ref()
                .filter(|_| self.grade > Grade::Good)
                .map(|point| format!("{point} was better")),
            self.lost_the_game.then(|| "this move lost the game".into()),
        ];
        remarks.into_iter().flatten().try_for_each(|remark| write!(f, "; {remark}"))
    }
}

pub(crate) fn run(options: &Options) -> anyhow::Result<()> {
    let file = || options.file.display().to_string();
    let Contents { games, signed } = options.reading.read(&options.file).with_context(file)?;
    let wanted = options.game.map(usize::from);
    anyhow::ensure!(
        wanted.is_none_or(|number| number <= games.len()),
        "there are only {} games",
        games.len()
    );
    let analyst = ComputerPlayer::analyst(options.engine.clone());
    let shows_progress = io::stderr().is_terminal();
    for (game, record) in
        (1..).zip(&games).filter(|(game, _)| wanted.is_none_or(|number| number == *game))
    {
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
        let losing_move = wuzi_study::losing_move(&review, record, &nodes);
        for (place, reviewed) in review.moves.iter().enumerate() {
            options.output.print(&Graded::new(
                game,
                place + 1,
                reviewed,
                losing_move == Some(place),
            ))?;
        }
    }
    Ok(())
}
