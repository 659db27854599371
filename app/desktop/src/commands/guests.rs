use std::{
    fmt::{self, Write as _},
    io::{self, IsTerminal},
    net::{IpAddr, SocketAddr},
    sync::{Arc, mpsc},
    time::Duration,
};

use anyhow::bail;
use clap::Args;
use serde::Serialize;
use wuzi_client::now;
use wuzi_guests::{
    Attendance, GuestCommand, Guests, GuestsView, Inviter, Obstacle, QrCode, Setup, Term,
};

use super::output::{Output, warn};
use crate::cli::PlayerArgs;

/// How long nobody may have come before the likely causes are named.
const ADVICE_AFTER: Duration = Duration::from_secs(45);
const ANSWERS: &str =
    "type a guest's number to admit them, or: refuse NUMBER, all, remove ID, renew";

#[derive(Args)]
pub(crate) struct Options {
    /// Serve the page here [default: this machine's private addresses, on port 8015 or last time's]
    #[arg(long, value_name = "ADDR:PORT")]
    listen: Option<SocketAddr>,
    /// Admit whoever has the link. Otherwise type the number that their page shows, and Enter
    #[arg(long)]
    admit_all: bool,
    /// Print one JSON object per line, as it does anyway outside a terminal
    #[arg(long)]
    json: bool,
}

enum Wake {
    View(Arc<GuestsView>),
    Typed(String),
    Interrupted,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event<'a> {
    Serving {
        url: &'a str,
        others: Vec<&'a str>,
        #[serde(skip)]
        code: &'a QrCode,
    },
    Waiting {
        number: u16,
        name: &'a str,
        address: IpAddr,
    },
    Guest {
        id: String,
        name: &'a str,
        attendance: Attendance,
        playing: bool,
    },
    Removed {
        id: String,
        name: &'a str,
    },
}

pub(crate) fn run(player: &PlayerArgs, options: &Options) -> anyhow::Result<()> {
    let (profile, client) = player.open()?;
    if profile.is_extra() {
        warn(format_args!("the profile is in use; hosting from {}", profile.folder().display()));
    }
    let output = Output { json: options.json || !io::stdout().is_terminal() };
    let (sender, wakes) = mpsc::channel();
    let interrupter = sender.clone();
    ctrlc::set_handler(move || _ = interrupter.send(Wake::Interrupted))?;
    // A script's background job would be suspended for reading its terminal.
    if !(options.admit_all && output.json && io::stdin().is_terminal()) {
        let typist = sender.clone();
        std::thread::spawn(move || {
            io::stdin()
                .lines()
                .map_while(Result::ok)
                .try_for_each(|it| typist.send(Wake::Typed(it)))
        });
    }
    let stored = profile.settings();
    let interfaces =
        if client.interfaces.is_empty() { &stored.interfaces } else { &client.interfaces };
    let inviter = Inviter::alone(client.name.unwrap_or(stored.name.clone()), interfaces.clone());
    let setup = Setup {
        listen: options.listen,
        player_port: client.port,
        term: Term::ThisRun { admits_all: options.admit_all },
        ..Setup::new(profile.folder())
    };
    let guests = Guests::open(setup, inviter, move |view| _ = sender.send(Wake::View(view)))?;
    let (mut view, mut advice_at) = (Arc::<GuestsView>::default(), Some(now() + ADVICE_AFTER));
    loop {
        match wakes.recv_timeout(advice_at.map_or(Duration::MAX, |at| at.since(now()))) {
            Ok(Wake::View(new)) => {
                match new.trouble.as_ref().filter(|_| new.trouble != view.trouble) {
                    Some(trouble) if view.links.is_empty() && new.links.is_empty() => {
                        bail!("{trouble}")
                    }
                    trouble => trouble.into_iter().for_each(warn),
                }
                changes(&view, &new).iter().try_for_each(|event| output.print(event))?;
                let is_local =
                    matches!(new.obstacles[..], [Obstacle::NoNetwork | Obstacle::PublicNetwork]);
                if is_local && advice_at.take().is_some() && options.listen.is_none() {
                    new.obstacles.iter().for_each(warn);
                }
                view = new;
            }
            Ok(Wake::Typed(line)) => match command(&line, &view) {
                Some(command) => guests.send(command),
                None => warn(ANSWERS),
            },
            Err(mpsc::RecvTimeoutError::Timeout) => {
                advice_at = None;
                if !view.obstacles.is_empty() {
                    let causes = view.obstacles.iter().map(|cause| format!("\n  {cause}"));
                    warn(format_args!("nobody has got through yet.{}", causes.collect::<String>()));
                }
            }
            Ok(Wake::Interrupted) | Err(_) => return Ok(()),
        }
    }
}

fn command(line: &str, view: &GuestsView) -> Option<GuestCommand> {
    let waiting = |text: &str| {
        text.parse().ok().filter(|number| view.waiting.iter().any(|it| it.number == *number))
    };
    match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["all"] => Some(GuestCommand::AdmitAll(true)),
        ["renew"] => Some(GuestCommand::RenewLink),
        [number] | ["admit", number] => waiting(number).map(GuestCommand::Admit),
        ["refuse", number] => waiting(number).map(GuestCommand::Refuse),
        ["remove", id] => {
            let id = id.parse().ok().filter(|id| view.guests.iter().any(|it| it.id == *id));
            id.map(GuestCommand::Remove)
        }
        _ => None,
    }
}

fn changes<'a>(old: &'a GuestsView, new: &'a GuestsView) -> Vec<Event<'a>> {
    let serving =
        new.links.split_first().filter(|_| old.links != new.links).map(|(best, others)| {
            let others = others.iter().map(|link| &*link.url).collect();
            Event::Serving { url: &best.url, others, code: &best.code }
        });
    let knocks = new.waiting.iter().filter(|knock| !old.waiting.contains(knock)).map(|knock| {
        Event::Waiting { number: knock.number, name: knock.name.as_str(), address: knock.address }
    });
    let state = |view: &'a GuestsView, id| {
        let guest = view.guests.iter().find(|guest| guest.id == id)?;
        Some((&guest.name, guest.attendance, guest.is_playing))
    };
    let changed = new.guests.iter().filter(|guest| state(old, guest.id) != state(new, guest.id));
    let changed = changed.map(|guest| Event::Guest {
        id: guest.id.to_string(),
        name: guest.name.as_str(),
        attendance: guest.attendance,
        playing: guest.is_playing,
    });
    let removed = old.guests.iter().filter(|guest| state(new, guest.id).is_none());
    let removed =
        removed.map(|it| Event::Removed { id: it.id.to_string(), name: it.name.as_str() });
    serving.into_iter().chain(knocks).chain(changed).chain(removed).collect()
}

impl fmt::Display for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Serving { url, others, code } => {
                draw(code, f)?;
                write!(f, "Scan the code, or open {url}")?;
                others.iter().try_for_each(|url| write!(f, "\n  or, on another network, {url}"))
            }
            Self::Waiting { number, name, address } => {
                write!(
                    f,
                    "{name} at {address} asks to join. If their page shows {number}, type it."
                )
            }
            Self::Guest { id, name, attendance, playing } => {
                let state = match attendance {
                    Attendance::Connected if *playing => "playing",
                    Attendance::Connected => "connected",
                    Attendance::Away => "away",
                    Attendance::Gone => "gone",
                };
                write!(f, "{name} ({id}) is {state}")
            }
            Self::Removed { id, name } => write!(f, "{name} ({id}) was removed"),
        }
    }
}

/// Two modules to a character, in black on white whatever the terminal's own colours are.
fn draw(code: &QrCode, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    const MARGIN: usize = 4;
    // Windows' older console shows the colours' codes as text unless it is asked.
    anstyle_query::windows::enable_ansi_colors();
    let side = code.side() + 2 * MARGIN;
    let is_dark = |x: usize, y: usize| code.is_dark(x.wrapping_sub(MARGIN), y.wrapping_sub(MARGIN));
    for row in (0..side).step_by(2) {
        f.write_str("\x1b[38;5;16;48;5;231m")?;
        for column in 0..side {
            f.write_char(match [is_dark(column, row), is_dark(column, row + 1)] {
                [true, true] => '█',
                [true, false] => '▀',
                [false, true] => '▄',
                [false, false] => ' ',
            })?;
        }
        f.write_str("\x1b[0m\n")?;
    }
    Ok(())
}
