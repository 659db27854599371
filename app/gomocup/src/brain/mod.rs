//! Wuzi's engine, answering a manager.

mod settings;

use std::{
    io::{self, Read, Write},
    sync::mpsc,
    time::{Duration, Instant},
};

use clap::Parser;
use settings::Settings;
use wuzi_engine::{Analysis, Engine, Level, Options, Query, Stop, Style};
use wuzi_rules::{Board, Choice, Colour, Game, Move, Opening, Point, Setup, Size, Verdict};

use crate::text;

/// An `END` this soon after the line before is part of a script, which gets all its answers.
const SCRIPT_GAP: Duration = Duration::from_millis(20);
const MAX_QUEUED_LINES: usize = 1024;
/// Yixin-Board sends these unasked, and expects no answer.
const UNANSWERED: [&str; 5] =
    ["YXSTOP", "YXSHOWINFO", "YXHASHCLEAR", "YXBLOCKRESET", "YXBLOCKPATHRESET"];

/// Wuzi's Gomoku engine. It speaks the Gomocup protocol on standard input and output.
#[derive(Parser)]
#[command(name = "pbrain-wuzi", version)]
pub struct Flags {
    /// Threads to search with, until INFO thread_num says otherwise
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: usize,
    /// Play at one of the app's levels, from 1 to 8, and not at full strength
    #[arg(long, value_name = "N")]
    level: Option<Level>,
    /// Fixes the engine's random choices
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

type Answer = Result<String, String>;

struct Brain {
    level: Option<Level>,
    seed: u64,
    settings: Settings,
    engine: Option<(Options, Engine)>,
    size: Option<Size>,
    /// In the order of play, each with whether it is the brain's own.
    stones: Vec<(Point, bool)>,
    asked_at: Instant,
    /// Raised when the manager wants this answer at once.
    stop: Stop,
}

/// Answers commands until `END` or the end of the input.
pub fn serve(
    flags: Flags,
    input: impl Read + Send + 'static,
    mut output: impl Write,
) -> io::Result<()> {
    let (ended, (sender, lines)) = (Stop::default(), mpsc::sync_channel(MAX_QUEUED_LINES));
    let interrupt = ended.clone();
    std::thread::Builder::new().spawn(move || {
        let (mut last, mut stop) = (Instant::now(), Stop::default());
        text::lines(input).try_for_each(|line| {
            let is_end = line.eq_ignore_ascii_case("END") && last.elapsed() > SCRIPT_GAP;
            if is_end {
                interrupt.raise();
            }
            if is_end || line.eq_ignore_ascii_case("YXSTOP") {
                std::mem::take(&mut stop).raise();
            }
            // A full queue makes this wait, which is no gap in the script.
            sender.send((line, stop.clone())).inspect(|()| last = Instant::now())
        })
    })?;
    let mut brain = Brain {
        level: flags.level,
        seed: flags.seed.unwrap_or_else(rand::random),
        settings: Settings::new(flags.threads),
        engine: None,
        size: None,
        stones: Vec::new(),
        asked_at: Instant::now(),
        stop: Stop::default(),
    };
    while let Ok((line, stop)) = lines.recv() {
        let (command, rest) = text::split(&line);
        let mut list = Vec::new();
        match command.as_str() {
            "END" => break,
            "INFO" => {
                brain.settings.take(rest);
                continue;
            }
            _ if UNANSWERED.contains(&&*command) => continue,
            "BOARD" | "YXBOARD" | "YXBLOCK" | "SWAP2BOARD" => {
                let Some(lines) = read_list(&lines) else { break };
                list = lines;
            }
            _ => {}
        }
        (brain.asked_at, brain.stop) = (Instant::now(), stop);
        let answer = brain.answer(&command, rest, &list);
        brain.settings.charge(brain.asked_at.elapsed());
        if ended.is_raised() {
            break;
        }
        let answer = answer.unwrap_or_else(|why| format!("ERROR {why}"));
        if !answer.is_empty() {
            writeln!(output, "{answer}")?;
            output.flush()?;
        }
    }
    Ok(())
}

/// The lines up to `DONE`, or nothing if the manager ends first.
fn read_list(lines: &mpsc::Receiver<(String, Stop)>) -> Option<Vec<String>> {
    let mut list = Vec::new();
    loop {
        let (line, _) = lines.recv().ok().filter(|(line, _)| !line.eq_ignore_ascii_case("END"))?;
        if line.eq_ignore_ascii_case("DONE") {
            return Some(list);
        } else if list.len() <= Size::MAX.area() {
            // One more than a board holds is enough to be refused.
            list.push(line);
        }
    }
}

/// A line that managers show to their user.
fn describe(analysis: &Analysis, asked_at: Instant) -> String {
    let score = analysis.score();
    let outlook = match (score.wins_in(), score.loses_in()) {
        (Some(plies), _) => format!("win in {plies}"),
        (_, Some(plies)) => format!("loss in {plies}"),
        _ => format!("chance {:.0}%", 100.0 * score.chance()),
    };
    let (depth, nodes, time) = (analysis.depth, analysis.nodes, asked_at.elapsed().as_millis());
    format!("MESSAGE depth {depth}, {outlook}, nodes {nodes}, time {time} ms\n")
}

impl Brain {
    fn answer(&mut self, command: &str, rest: &str, list: &[String]) -> Answer {
        match command {
            "ABOUT" => Ok(format!(
                r#"name="Wuzi", version="{}", author="The Wuzi authors""#,
                env!("CARGO_PKG_VERSION")
            )),
            "START" | "RECTSTART" => {
                let (width, height) =
                    rest.split_once(',').or(rest.split_once(' ')).unwrap_or((rest, rest));
                if width.trim() != height.trim() {
                    return Err("the board must be square".into());
                }
                self.start(width.trim().parse::<Size>().map_err(|error| error.to_string())?)
            }
            "RESTART" => self.start(self.size()?),
            "BEGIN" => self.play(),
            "TURN" => {
                let point = self.empty_point(rest, &self.stones)?;
                self.stones.push((point, false));
                self.play()
            }
            "BOARD" => {
                self.stones = self.read_stones(list)?;
                self.play()
            }
            "YXBOARD" => {
                self.stones = self.read_stones(list)?;
                Ok(String::new())
            }
            "YXSHOWFORBID" => self.forbidden(),
            "YXNBEST" => self.play(),
            "TAKEBACK" => {
                let point = text::read_point(rest, self.size()?);
                let place = self.stones.iter().position(|(stone, _)| Some(*stone) == point);
                self.stones.remove(place.ok_or("there is no stone to take back there")?);
                Ok("OK".into())
            }
            "SWAP2BOARD" => self.swap2(list),
            _ => Ok(format!("UNKNOWN command {}", text::excerpt(command))),
        }
    }

    fn size(&self) -> Result<Size, String> {
        self.size.ok_or_else(|| "send START first".into())
    }

    fn start(&mut self, size: Size) -> Answer {
        self.size = Some(size);
        self.stones.clear();
        self.settings.start_game();
        self.engine.iter_mut().for_each(|(_, engine)| engine.forget());
        Ok("OK".into())
    }

    fn empty_point(&self, text: &str, stones: &[(Point, bool)]) -> Result<Point, String> {
        match text::read_point(text, self.size()?) {
            None => Err(format!("{} is not a point on the board", text::excerpt(text))),
            Some(point) if stones.iter().any(|(stone, _)| *stone == point) => {
                Err(format!("{} is occupied", text::excerpt(text)))
            }
            Some(point) => Ok(point),
        }
    }

    fn read_stones(&self, list: &[String]) -> Result<Vec<(Point, bool)>, String> {
        let mut stones = Vec::new();
        for line in list {
            let (point, is_own) =
                match line.rsplit_once(',').map(|(point, field)| (point, field.trim())) {
                    Some((point, "1")) => (point, true),
                    Some((point, "2")) => (point, false),
                    _ => return Err(format!("{} is not x,y,1 or x,y,2", text::excerpt(line))),
                };
            stones.push((self.empty_point(point, &stones)?, is_own));
        }
        Ok(stones)
    }

    /// The engine, made anew if the settings call for another, and how it is to spend `1 / parts`
    /// of the time that is left for this answer.
    fn engine(&mut self, parts: u32) -> (&mut Engine, Style) {
        let options = self.settings.options(self.level, self.seed);
        self.engine.take_if(|(held, _)| *held != options);
        let (_, engine) = self.engine.get_or_insert_with(|| (options, Engine::new(options)));
        let limits = self.settings.limits(self.asked_at.elapsed());
        let style = self.level.map_or(Style::best(limits), Level::style);
        (engine, style.within(limits.time.unwrap_or_default() / parts))
    }

    /// The board, and the colour that the brain has to move.
    fn position(&self) -> Result<(Board, Colour), String> {
        let own = self.stones.iter().filter(|(_, is_own)| *is_own).count();
        let is_black = match (self.stones.len() - own).checked_sub(own) {
            Some(0) => true,
            Some(1) => false,
            // Someone has passed, and Black moved first.
            _ => self.stones[0].1,
        };
        let turn = if is_black { Colour::Black } else { Colour::White };
        let mut board = Board::new(self.size()?);
        for &(point, is_own) in &self.stones {
            board.set(point, Some(if is_own { turn } else { turn.other() }));
        }
        Ok((board, turn))
    }

    /// Each point as two digits for either coordinate.
    fn forbidden(&self) -> Answer {
        let ((board, turn), size) = (self.position()?, self.size()?);
        let is_foul = |&point: &Point| {
            matches!(self.settings.rule.judge(&board, point, turn), Some(Verdict::Forbidden(_)))
        };
        let digits = |point: Point| format!("{:02}{:02}", point.column, size.get() - 1 - point.row);
        Ok(format!(
            "FORBID {}.",
            board.empty_points().filter(is_foul).map(digits).collect::<String>()
        ))
    }

    fn play(&mut self) -> Answer {
        let ((board, turn), size) = (self.position()?, self.size()?);
        let mut query = Query::new(board.clone(), self.settings.rule, turn);
        query.last = self.stones.last().map(|(point, _)| *point);
        let (stop, asked_at) = (self.stop.clone(), self.asked_at);
        let (engine, style) = self.engine(1);
        // The protocol has no pass, so Black must move even if only fouls are left.
        let mut message = String::new();
        let point = engine
            .best_point(query, style, &stop, |analysis| message = describe(analysis, asked_at))
            .or(board.empty_points().next())
            .ok_or("the board is full")?;
        self.stones.push((point, true));
        Ok(message + &text::write_point(point, size))
    }

    fn swap2(&mut self, list: &[String]) -> Answer {
        let (size, stop) = (self.size()?, self.stop.clone());
        if ![0, 3, 5].contains(&list.len()) {
            return Err("SWAP2BOARD takes 0, 3 or 5 stones".into());
        }
        let mut game = Game::new(Setup {
            rule: self.settings.rule,
            size,
            opening: Opening::Swap2,
            passing: false,
        });
        for (place, line) in list.iter().enumerate() {
            let added = (place == 3).then_some(Move::Choose(Choice::AddTwo));
            let stone = Move::Place(self.empty_point(line, &[])?);
            added
                .into_iter()
                .chain([stone])
                .try_for_each(|action| game.play(action))
                .map_err(|_| format!("{} is occupied", text::excerpt(line)))?;
        }

        let (seat, mut placed) = (game.seat_to_act(), Vec::new());
        let mut steps_left = if list.is_empty() { 3 } else { 2 };
        while game.seat_to_act() == seat {
            let (engine, style) = self.engine(steps_left.max(1));
            steps_left = steps_left.saturating_sub(1);
            let action = engine.choose(&game, style, &stop).ok_or("the game is over")?;
            game.play(action).map_err(|refusal| refusal.to_string())?;
            placed.extend(action.point().map(|point| text::write_point(point, size)));
        }
        // After three stones the colours are still open, and the manager will send BOARD.
        self.stones = game
            .moves()
            .iter()
            .filter_map(|action| action.point())
            .map(|point| (point, game.board().get(point) == Some(game.colour_of(seat))))
            .collect();
        Ok(if placed.is_empty() { "SWAP".into() } else { placed.join(" ") })
    }
}
