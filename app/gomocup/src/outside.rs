//! Runs someone else's engine. Whatever it does, asking it ends in a legal move or a named fault.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use wuzi_engine::{Query, Stop};
use wuzi_rules::{Point, Rule, Size, Verdict};

use crate::text;

/// Time to load weights at the start, and to run over on a move.
const START_PATIENCE: Duration = Duration::from_secs(15);
const ABOUT_PATIENCE: Duration = Duration::from_secs(2);
const RESTART_PATIENCE: Duration = Duration::from_secs(1);
/// Some engines ignore a command that comes right after their move, as if still thinking.
const RESTART_PAUSE: Duration = Duration::from_millis(20);
const MOVE_GRACE: Duration = Duration::from_secs(3);
const END_PATIENCE: Duration = Duration::from_millis(200);
const STOP_POLL: Duration = Duration::from_millis(10);
const MEMORY_BYTES: u64 = 350 << 20;
const MAX_QUEUED_LINES: usize = 256;

/// Why an outside engine gave no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineFault {
    /// The program did not start, for the system's reason.
    #[error("it cannot be started: {0}")]
    CannotStart(String),
    /// Its process or its output ended.
    #[error("it has crashed or quit")]
    Crashed,
    /// It took too long.
    #[error("it has not answered in time")]
    Silent,
    /// It answered with this error.
    #[error("it refused: {0}")]
    Refused(String),
    /// It answered with this move, which the position does not allow.
    #[error("it played an illegal move, {0}")]
    Illegal(String),
}

/// The program runs from the first question on, and is started afresh after a fault.
pub struct OutsideEngine {
    program: PathBuf,
    running: Option<((Size, Rule), Process)>,
}

struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    /// Whether it numbers the rules as Yixin does. Only Renju differs.
    is_yixin: bool,
}

impl OutsideEngine {
    /// Starts nothing yet.
    pub fn new(program: &Path) -> Self {
        Self { program: program.into(), running: None }
    }

    /// The program's move, or nothing if `stop` came first. `listen` hears what it says meanwhile.
    pub fn best_point(
        &mut self,
        query: &Query,
        time: Duration,
        stop: &Stop,
        mut listen: impl FnMut(String),
    ) -> Result<Option<Point>, EngineFault> {
        let terms @ (size, rule) = (query.board.size(), query.rule);
        // It goes back only after a good answer, so a late one is never taken for the next.
        let kept =
            self.running.take().filter(|(held, process)| *held == terms && process.restart(stop));
        let process = match kept {
            Some((_, process)) => process,
            None => {
                let mut process = Process::start(&self.program)
                    .map_err(|error| EngineFault::CannotStart(error.to_string()))?;
                process.send(format!("START {}", size.get()));
                if process.expect(is_ready, START_PATIENCE, stop, &mut listen)?.is_none() {
                    return Ok(None);
                }
                process.is_yixin = rule == Rule::Renju && process.says_it_is_yixin(stop);
                process.send(format!("INFO max_memory {MEMORY_BYTES}"));
                process.send("INFO timeout_match 0".into());
                process
            }
        };
        let number = if process.is_yixin { text::YIXIN_RENJU } else { text::write_rule(rule) };
        process.send(format!("INFO rule {number}"));
        process.send(format!("INFO timeout_turn {}", time.as_millis()));
        process.send(format!("INFO time_left {}", i32::MAX));
        board_lines(query).into_iter().for_each(|line| process.send(line));

        let is_move = |line: &str| is_point(suggestion(line).unwrap_or(line));
        let Some(line) = process.expect(is_move, time + MOVE_GRACE, stop, &mut listen)? else {
            return Ok(None);
        };
        let answer = suggestion(&line).unwrap_or(&line);
        let point = text::read_point(answer, size)
            .ok_or_else(|| EngineFault::Illegal(text::excerpt(answer)))?;
        let is_foul =
            || matches!(rule.judge(&query.board, point, query.turn), Some(Verdict::Forbidden(_)));
        if query.board.get(point).is_some() || is_foul() {
            return Err(EngineFault::Illegal(point.to_string()));
        }
        if suggestion(&line).is_some() {
            // It waits for this. Its echo is passed over while the next question awaits an `OK`.
            process.send(format!("PLAY {}", text::write_point(point, size)));
        }
        self.running = Some((terms, process));
        Ok(Some(point))
    }
}

fn is_point(text: &str) -> bool {
    text.contains(',') && text.chars().all(|c| c.is_ascii_digit() || ", -".contains(c))
}

/// The move that an engine proposes, and leaves to its manager to play.
fn suggestion(line: &str) -> Option<&str> {
    let (word, rest) = text::split(line);
    (word == "SUGGEST").then_some(rest)
}

fn is_ready(line: &str) -> bool {
    line.eq_ignore_ascii_case("OK")
}

/// The stones in an order that they could have been played in, which Renju engines rely on.
fn board_lines(query: &Query) -> Vec<String> {
    let mut counts = [0; 2];
    let mut stones: Vec<_> = query.board.stones().collect();
    if stones.is_empty() {
        return vec!["BEGIN".into()];
    }
    stones.sort_by_key(|(point, _)| Some(*point) == query.last);
    let mut numbered: Vec<_> = stones
        .into_iter()
        .map(|(point, colour)| {
            counts[colour as usize] += 1;
            (counts[colour as usize], colour, point)
        })
        .collect();
    numbered.sort();
    let stones = numbered.into_iter().map(|(_, colour, point)| {
        let field = if colour == query.turn { 1 } else { 2 };
        format!("{},{field}", text::write_point(point, query.board.size()))
    });
    ["BOARD".into()].into_iter().chain(stones).chain(["DONE".into()]).collect()
}

impl Process {
    fn start(program: &Path) -> std::io::Result<Self> {
        // Engines look for their weights and settings beside themselves.
        let found = std::path::absolute(program).ok().filter(|path| path.is_file());
        let mut command = Command::new(found.as_deref().unwrap_or(program));
        if let Some(folder) = found.as_deref().and_then(Path::parent) {
            command.current_dir(folder);
        }
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, to_write) = mpsc::channel::<String>();
        let (read, output) = mpsc::sync_channel(MAX_QUEUED_LINES);
        let process = Self { child, input, output, is_yixin: false };
        let (mut stdin, stdout) = pipes.ok_or(std::io::ErrorKind::BrokenPipe)?;
        // Either pipe can block for ever, so each has a thread.
        std::thread::Builder::new().spawn(move || {
            to_write.into_iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
        })?;
        std::thread::Builder::new()
            .spawn(move || text::lines(stdout).try_for_each(|line| read.send(line)))?;
        Ok(process)
    }

    /// An engine need not say who it is, so no answer to this is a fault.
    fn says_it_is_yixin(&self, stop: &Stop) -> bool {
        self.send("ABOUT".into());
        let is_answer = |line: &str| !is_ready(line) && text::split(line).0 != "DEBUG";
        let Ok(Some(about)) = self.expect(is_answer, ABOUT_PATIENCE, stop, &mut |_| {}) else {
            return false;
        };
        let about = about.to_lowercase();
        let name = about.split_once("name").map_or(&*about, |(_, rest)| rest);
        name.trim_start_matches([' ', '=', '"']).starts_with("yixin")
    }

    /// Many engines add the stones of `BOARD` to those that they hold, and not all can clear them.
    fn restart(&self, stop: &Stop) -> bool {
        std::thread::sleep(RESTART_PAUSE);
        self.send("RESTART".into());
        let is_answer = |line: &str| is_ready(line) || text::split(line).0 == "UNKNOWN";
        let answer = self.expect(is_answer, RESTART_PATIENCE, stop, &mut |_| {});
        matches!(answer, Ok(Some(line)) if is_ready(&line))
    }

    fn send(&self, line: String) {
        // If the program has gone, waiting for its answer says so.
        let _ = self.input.send(line + if cfg!(windows) { "\r\n" } else { "\n" });
    }

    fn expect(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        patience: Duration,
        stop: &Stop,
        listen: &mut impl FnMut(String),
    ) -> Result<Option<String>, EngineFault> {
        let start = Instant::now();
        while !stop.is_raised() {
            if start.elapsed() > patience {
                return Err(EngineFault::Silent);
            }
            let line = match self.output.recv_timeout(STOP_POLL) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Err(EngineFault::Crashed),
            };
            match text::split(&line) {
                (word, rest) if word == "ERROR" => {
                    return Err(EngineFault::Refused(text::excerpt(rest)));
                }
                (word, rest) if word == "MESSAGE" => listen(text::excerpt(rest)),
                _ if is_wanted(&line) => return Ok(Some(line)),
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("END".into());
        let _ = self.expect(|_| false, END_PATIENCE, &Stop::default(), &mut |_| {});
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
