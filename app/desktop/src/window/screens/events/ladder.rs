//! One ladder: its table, and the member who is chosen in it.

use std::{cmp::Ordering, collections::BTreeMap};

use slint::{ComponentHandle, Model, SharedString};
use tr::tr;
use wuzi_client::{
    Command, LadderCommand, View,
    ladder::{LadderRow, LadderView, Membership},
};
use wuzi_protocol::{Name, PlayerKey, Status};
use wuzi_ui::{LadderUi, MainWindow, MemberFace, RankRow, ScoreRow, Tone};

use crate::window::{
    action::{Action, Dialog, FileTask, Prompt, Screen},
    common::{
        adapter::{Adapter, Context, Link},
        events, faces, forms, history,
        models::{held, rebuilt, updated},
    },
    words::{self, dotted, when},
};

#[derive(Default)]
pub(in crate::window::screens) struct LadderPage {
    chosen: Option<PlayerKey>,
    /// The table then holds its order.
    is_pointed_at: bool,
    is_stale: bool,
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<LadderPage>) {
    let ui = window.global::<LadderUi>();
    let on_ladder = |work: fn(&LadderPage, &Context, &LadderView)| {
        link.call(move |page, cx| on_screen(cx).into_iter().for_each(|it| work(page, cx, it)))
    };
    ui.on_joined(on_ladder(|_, cx, ladder| cx.send(LadderCommand::Join(ladder.id))));
    ui.on_left(on_ladder(|_, cx, ladder| cx.send(Dialog::Question(leaving(ladder)))));
    ui.on_invited(on_ladder(|_, cx, ladder| {
        cx.send(LadderCommand::Invite(ladder.id));
        cx.toast(tr!("For ten minutes, everybody on this network can see the ladder and join."));
    }));
    ui.on_exported(on_ladder(|_, cx, ladder| {
        let (id, kinds) = (ladder.id, &["html", "csv", "wuzi-ladder"]);
        cx.send(forms::export(&ladder.title, kinds, move |name| FileTask::ExportLadder(id, name)));
    }));
    ui.on_challenged(on_ladder(|page, cx, _| {
        page.chosen.into_iter().for_each(|key| cx.send(Command::Challenge(key)))
    }));
    ui.on_excluded(on_ladder(|page, cx, ladder| {
        let Some(key) = page.chosen else { return };
        if is_excluded(ladder, key) {
            return cx.send(LadderCommand::Exclude(ladder.id, key, false));
        }
        let question = Prompt::new(Tone::Plain, tr!("Exclude {}?", name(&cx.view, ladder, key)))
            .detail(tr!(
                "None of their games count, and they no longer see the table. You can readmit them."
            ))
            .answer(tr!("Yes, exclude"), LadderCommand::Exclude(ladder.id, key, true));
        cx.send(Dialog::Question(question.answer(tr!("Cancel"), Action::Close).likely()));
    }));
    ui.on_chose(link.call_with(|page, _, key: SharedString| {
        (page.chosen, page.is_stale) = (key.parse().ok(), true)
    }));
    ui.on_pointed_at(link.call_with(|page, _, is_pointed_at| {
        (page.is_pointed_at, page.is_stale) = (is_pointed_at, true)
    }));
}

fn on_screen(cx: &Context) -> Option<&LadderView> {
    let Screen::Ladder(id) = cx.screen else { return None };
    events::ladder(&cx.view, id)
}

fn is_excluded(ladder: &LadderView, key: PlayerKey) -> bool {
    ladder.excluded.iter().any(|(excluded, _)| *excluded == key)
}

fn leaving(ladder: &LadderView) -> Prompt {
    let question = match ladder.membership {
        Membership::Member | Membership::Joining => {
            Prompt::new(Tone::Plain, tr!("Leave this ladder?"))
                .detail(tr!(
                    "Your games so far still count. Later ones do not, unless you join again."
                ))
                .answer(tr!("Yes, leave"), LadderCommand::Leave(ladder.id))
        }
        _ => Prompt::new(Tone::Plain, tr!("Delete your copy?"))
            .detail(tr!("Your own games stay under Games, and other people keep their copies."))
            .answer(tr!("Yes, delete"), LadderCommand::Forget(ladder.id)),
    };
    question.answer(tr!("Cancel"), Action::Close).likely()
}

/// What stands in place of the table while it is empty, and the line that goes with it.
fn remarks(ladder: &LadderView) -> (String, String) {
    match (ladder.membership, ladder.fetching) {
        (Membership::None | Membership::Left, _) => (
            tr!("Only members see the table"),
            tr!(
                "If you join, your games with other members count, and all members get a copy of them. Private games stay private."
            ),
        ),
        (Membership::Excluded, _) => {
            (tr!("The founder has excluded you"), tr!("Your games no longer count."))
        }
        (_, Some((held, known))) => {
            (tr!("Fetching the games…"), tr!("Fetching the games: {} of {}", held, known))
        }
        (Membership::Joining, _) => {
            (tr!("Joining…"), tr!("The table comes from a member on this network."))
        }
        (Membership::Member | Membership::Host, None) => (
            tr!("Nobody has joined yet"),
            tr!("A rating has a ? until its player has met three others."),
        ),
    }
}

fn tone(standing: Ordering) -> Tone {
    match standing {
        Ordering::Greater => Tone::Good,
        Ordering::Less => Tone::Bad,
        Ordering::Equal => Tone::Plain,
    }
}

fn name(view: &View, ladder: &LadderView, key: PlayerKey) -> String {
    ladder.name_of(key).map(|name| view.label(key, name)).unwrap_or_default()
}

/// Those with a row, then for the founder those who have left or were excluded.
fn listed<'a>(view: &View, ladder: &'a LadderView) -> Vec<(PlayerKey, &'a Name)> {
    let mut listed: Vec<_> = ladder.rows.iter().map(|row| (row.key, &row.name)).collect();
    if ladder.founder.0 == view.key {
        let excluded = ladder.excluded.iter().map(|(key, name)| (key, name));
        let others: BTreeMap<_, _> = ladder.names.iter().chain(excluded).collect();
        let is_absent = |key: &PlayerKey| *key != view.key && ladder.row_of(*key).is_none();
        listed.extend(
            others.into_iter().filter(|(key, _)| is_absent(key)).map(|(key, name)| (*key, name)),
        );
    }
    listed
}

/// Why someone has no row.
fn absence(ladder: &LadderView, key: Option<PlayerKey>) -> String {
    if key.is_some_and(|key| is_excluded(ladder, key)) { tr!("excluded") } else { tr!("Has left") }
}

impl LadderPage {
    fn show_table(&self, cx: &Context, ladder: &LadderView) {
        let (ui, view) = (cx.ui::<LadderUi>(), &*cx.view);
        let face = |(key, name)| (faces::person(view, key, name), ladder.row_of(key));
        let mut rows: Vec<_> = listed(view, ladder).into_iter().map(face).collect();
        if self.is_pointed_at {
            let old: Vec<_> = ui.get_rows().iter().map(|row| (row.person, None)).collect();
            rows = held(old, rows, |(person, _)| &person.key, |gone| gone);
        }
        ui.set_rows(rebuilt(ui.get_rows(), rows, |old, (person, row)| {
            let figures = row.into_iter().flat_map(|row| {
                let counts = [row.games, row.score.wins, row.score.losses];
                [words::ladder_rating(row)].into_iter().chain(counts.map(|count| count.to_string()))
            });
            let rating = row.map(words::ladder_rating).unwrap_or_default();
            let rank = row.and_then(|row| row.rank);
            RankRow {
                spoken: tr!("{}, rating {}", person.name, rating).into(),
                rank: rank.map_or("–".into(), |rank| rank.to_string()).into(),
                remark: row
                    .map_or_else(
                        || absence(ladder, person.key.parse().ok()),
                        |row| when(row.is_bot, tr!("Computer")),
                    )
                    .into(),
                figures: updated(old.figures, figures.map(SharedString::from)),
                is_own: row.is_some_and(|row| row.key == view.key),
                is_faded: row.is_none(),
                person,
            }
        }));
    }

    fn show_member(&mut self, cx: &Context, ladder: &LadderView) {
        let (ui, view) = (cx.ui::<LadderUi>(), &*cx.view);
        let everyone = listed(view, ladder).into_iter();
        let chosen = everyone.min_by_key(|(key, _)| (Some(*key) != self.chosen, *key != view.key));
        let Some((key, nickname)) = chosen else { return };
        self.chosen = Some(key);
        let row = ladder.row_of(key);
        let status = view.neighbour(key).map(|neighbour| &neighbour.status);
        ui.set_member(MemberFace {
            person: faces::person(view, key, nickname),
            rating: row.map(words::ladder_rating).unwrap_or_default().into(),
            detail: row
                .map_or_else(
                    || absence(ladder, Some(key)),
                    |LadderRow { score, .. }| {
                        tr!("{} won, {} drawn, {} lost", score.wins, score.draws, score.losses)
                    },
                )
                .into(),
            history: row.map(|row| history::graph(&row.history)).unwrap_or_default(),
            can_challenge: matches!(status, Some(Ok(Status::Free | Status::Watching(_)))),
            exclusion: when(
                ladder.founder.0 == view.key && key != view.key,
                if is_excluded(ladder, key) { tr!("Readmit") } else { tr!("Exclude") },
            )
            .into(),
        });
        let rivals = row.iter().flat_map(|row| &row.against).map(|(rival, score)| ScoreRow {
            name: name(view, ladder, *rival).into(),
            score: dotted([
                format!("{}–{}", score.wins, score.losses),
                when(score.draws > 0, tr!("{} drawn", score.draws)),
            ])
            .into(),
            tone: tone(score.wins.cmp(&score.losses)),
        });
        ui.set_rivals(updated(ui.get_rivals(), rivals));
    }

    fn show_latest(cx: &Context, ladder: &LadderView) {
        let ui = cx.ui::<LadderUi>();
        let games = ladder.recent.iter().map(|game| {
            let [first, second] = game.players.map(|key| name(&cx.view, ladder, key));
            let name = match game.winner {
                Some(winner) if winner == game.players[0] => tr!("{} beat {}", first, second),
                Some(_) => tr!("{} beat {}", second, first),
                None => tr!("{} drew with {}", first, second),
            };
            ScoreRow { name: name.into(), score: words::date(game.date).into(), tone: Tone::Plain }
        });
        ui.set_recent(updated(ui.get_recent(), games));
    }
}

impl Adapter for LadderPage {
    fn enter(&mut self, _: &Context) {
        *self = Self::default();
    }

    fn show(&mut self, cx: &Context) {
        let has_changed = cx.replaced(|view| &view.ladders) || cx.replaced(|view| &view.nearby);
        let Some(ladder) =
            on_screen(cx).filter(|_| std::mem::take(&mut self.is_stale) || has_changed)
        else {
            return;
        };
        let (ui, (vacancy, hint)) = (cx.ui::<LadderUi>(), remarks(ladder));
        ui.set_title(ladder.title.to_string().into());
        ui.set_detail(
            dotted([words::ladder_size(ladder), tr!("founded by {}", ladder.founder.1)]).into(),
        );
        ui.set_can_join(events::can_join(ladder));
        ui.set_is_member(events::is_member(ladder));
        ui.set_is_inviting(ladder.is_inviting);
        ui.set_leaving(match ladder.membership {
            Membership::None => SharedString::new(),
            Membership::Member | Membership::Joining => tr!("Leave the ladder").into(),
            Membership::Left | Membership::Excluded | Membership::Host => tr!("Delete").into(),
        });
        ui.set_vacancy(vacancy.into());
        ui.set_hint(hint.into());
        self.show_table(cx, ladder);
        self.show_member(cx, ladder);
        Self::show_latest(cx, ladder);
    }
}
