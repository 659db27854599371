use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver},
    time::Instant,
};

use serde_json::Value;

use crate::{PATIENCE, poll, program};

/// A child whose lines of output can be waited for. It is killed when dropped.
pub struct Process {
    child: Child,
    lines: Receiver<(Value, Instant)>,
    /// All that has been read so far, each with the time that it was printed.
    pub seen: Vec<(Value, Instant)>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self::with_input(command, Stdio::null())
    }

    /// For one that [`Process::type_line`] writes to.
    pub fn interactive(command: &mut Command) -> Self {
        Self::with_input(command, Stdio::piped())
    }

    fn with_input(command: &mut Command, input: Stdio) -> Self {
        let mut child = command
            .stdin(input)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let parse = |line: String| serde_json::from_str(&line).unwrap_or(Value::String(line));
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send((parse(line), Instant::now())))
        });
        Self { child, lines, seen: Vec::new() }
    }

    pub fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    #[track_caller]
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => self.seen.push(line),
                Err(why) => panic!(
                    "{why} after {:#?}",
                    self.seen.iter().map(|(line, _)| line.to_string()).collect::<Vec<_>>()
                ),
            }
            if let Some((line, _)) = self.seen.last().filter(|(line, _)| wanted(line)) {
                return line.clone();
            }
        }
    }

    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        self.wait_for(|line| line["event"] == name)
    }

    /// What has been printed and not yet read.
    pub fn take_lines(&mut self) -> Vec<Value> {
        self.take_timed_lines().into_iter().map(|(line, _)| line).collect()
    }

    /// The same, each with the time that it was printed.
    pub fn take_timed_lines(&mut self) -> Vec<(Value, Instant)> {
        self.lines.try_iter().collect()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// When the line that was last waited for was printed.
    pub fn printed_at(&self) -> Instant {
        self.seen.last().unwrap().1
    }

    #[track_caller]
    pub fn exit_status(&mut self) -> ExitStatus {
        poll("a process to exit", || self.child.try_wait().unwrap())
    }

    /// Asks it to stop, as Ctrl-C or a service manager would.
    pub fn terminate(&mut self) {
        self.signal("TERM");
        assert!(self.exit_status().success());
    }

    pub fn signal(&self, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -{name} {}", self.id())]).status().unwrap();
    }

    /// Waits for two bots to finish one game, and checks that both hold the same certified log.
    #[track_caller]
    pub fn check_same_result(&mut self, other: &mut Self) -> Value {
        let [first, second] = [self, other].map(|bot| {
            let finished = bot.event("finished");
            let verified = Self::verify(finished["file"].as_str().unwrap());
            assert_eq!(finished["certified"], true, "{finished}");
            for field in ["game", "winner", "reason", "certified", "head"] {
                assert_eq!(finished[field], verified[field]);
            }
            assert!(bot.exit_status().success());
            verified
        });
        assert_eq!(first, second);
        first
    }

    #[track_caller]
    pub fn verify(file: impl AsRef<std::ffi::OsStr>) -> Value {
        Self::spawn(Command::new(program("wuzi")).args(["verify", "--json"]).arg(file))
            .wait_for(|_| true)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
