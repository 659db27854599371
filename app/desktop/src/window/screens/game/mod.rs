//! The game screen, which is the same for every kind of game.

mod homing;
mod local;
mod opening;
mod scene;
mod signed;
mod signed_prompts;

use std::time::Duration;

use homing::Homing;
use scene::{Control, Scene};
use slint::{ComponentHandle, SharedString};
use tr::tr;
use wuzi_client::Update;
use wuzi_protocol::{Denied, log::Invalid};
use wuzi_rules::{Choice, Game, Move, Point, Refusal, Step};
use wuzi_ui::{ClockFace, GameUi, MainWindow, Tone};

use crate::window::{
    action::{Prompt, Screen},
    common::{
        adapter::{Adapter, Context, Link},
        clocks,
        diagram::{Diagram, point_at},
        faces,
        models::updated,
    },
    navigation::signed_game,
    words,
};

/// More would squeeze out the rest of the panel. The others wait their turn.
const MAX_PROMPTS: usize = 2;

#[derive(Default)]
pub(super) struct GameScreen {
    /// The position that the two below are about.
    position: Option<Game>,
    /// A move that waits to be confirmed.
    aim: Option<Move>,
    /// A forbidden point that was just chosen, whose lines are shown.
    refused: Option<Point>,
    prompts: Vec<Prompt<Control>>,
    homing: Homing,
}

pub(super) fn connect(window: &MainWindow, link: &Link<GameScreen>) {
    let ui = window.global::<GameUi>();
    let control = |control| link.call(move |screen, cx| screen.work(cx, control));
    ui.on_cancelled(control(Control::Nothing));
    ui.on_undone(control(Control::Undo));
    ui.on_passed(control(Control::Pass));
    ui.on_hinted(control(Control::Hint));
    ui.on_drawn(control(Control::Draw));
    ui.on_restarted(control(Control::Restart));
    ui.on_resigned(control(Control::Resign));
    ui.on_left(control(Control::Leave));
    ui.on_rematched(control(Control::Rematch));
    ui.on_rematch_dropped(control(Control::DropRematch));
    ui.on_searched(control(Control::Search));
    ui.on_reviewed(control(Control::Review));
    ui.on_shared(control(Control::Share));
    ui.on_placed(link.call_with(GameScreen::place));
    ui.on_answered(link.call_with(|screen, cx, answer| {
        faces::meaning_among(&screen.prompts, &answer)
            .into_iter()
            .for_each(|control| screen.work(cx, control));
    }));
    ui.on_asked_about(link.call_with(|_, cx, key: SharedString| signed::ask_about(cx, &key)));
    ui.on_said(link.call_with(|_, cx, text: SharedString| signed::say(cx, &text)));
}

fn scene(cx: &Context) -> Option<Scene<'_>> {
    match cx.screen {
        Screen::Signed(game) => Some(signed::scene(cx, signed_game(&cx.view, game)?)),
        _ => Some(local::scene(cx, cx.view.local.as_ref()?)),
    }
}

/// The point that a move is shown on, if it has one.
fn point_of(action: Move) -> Option<Point> {
    if let Move::Choose(Choice::Offer(point)) = action { Some(point) } else { action.point() }
}

impl GameScreen {
    fn place(&mut self, cx: &Context, index: i32) {
        let Some(scene) = scene(cx).filter(Scene::can_place) else { return };
        if let Some(point) = point_at(scene.game.setup().size, index) {
            self.work(cx, Control::Choose(scene.game.move_at(point)));
        }
    }

    fn work(&mut self, cx: &Context, control: Control) {
        let Some(scene) = scene(cx) else { return };
        let aimed = self.aim.take();
        self.refused = None;
        let control = match control {
            Control::Choose(action) => {
                // The steps of an opening cannot be taken back over the network.
                let is_binding = cx.screen != Screen::Local && scene.game.step() != Step::Play;
                let is_careful =
                    is_binding || (cx.preferences.confirm_moves && point_of(action).is_some());
                if is_careful && aimed != Some(action) && scene.game.check(action).is_ok() {
                    self.aim = Some(action);
                    return;
                }
                Control::Play(action)
            }
            other => other,
        };
        match (cx.screen, &cx.view.local) {
            (Screen::Signed(game), _) => signed_game(&cx.view, game)
                .into_iter()
                .for_each(|table| signed::work(cx, table, control)),
            (_, local) => local.iter().for_each(|local| local::work(cx, local, control)),
        }
    }

    fn show_prompts(&mut self, cx: &Context, scene: &mut Scene) {
        self.prompts = std::mem::take(&mut scene.prompts);
        if let Some(action) = self.aim {
            let title = match action {
                Move::Choose(Choice::Offer(point)) => {
                    tr!("Offer {}?", words::action(Move::Place(point)))
                }
                Move::Choose(choice) => tr!("{}?", opening::choice_label(scene.game, choice)),
                _ => tr!("Play {}?", words::action(action)),
            };
            let question = Prompt::new(Tone::Good, title).answer(tr!("Cancel"), Control::Nothing);
            self.prompts.retain(|prompt| !opening::is_guide(prompt));
            self.prompts.insert(0, question.answer(tr!("Confirm"), Control::Play(action)).likely());
        }
        self.prompts.truncate(MAX_PROMPTS);
        let ui = cx.ui::<GameUi>();
        ui.set_prompts(faces::notices(ui.get_prompts(), &self.prompts));
    }
}

impl Adapter for GameScreen {
    fn enter(&mut self, _: &Context) {
        *self = Self::default();
    }

    fn show(&mut self, cx: &Context) {
        let Some(mut scene) = scene(cx) else { return };
        if self.position.as_ref() != Some(scene.game) {
            (self.position, self.aim, self.refused) = (Some(scene.game.clone()), None, None);
        }
        self.aim.take_if(|_| !scene.can_act);
        self.show_prompts(cx, &mut scene);
        let mut diagram = Diagram::of_game(scene.game, self.refused);
        scene.hint.and_then(point_of).into_iter().for_each(|point| diagram.suggest(point, ""));
        self.aim.and_then(point_of).into_iter().for_each(|point| diagram.aim(point));
        diagram.show(&cx.ui(), scene.can_place(), scene.caption());

        let (ui, [upper, lower]) = (cx.ui::<GameUi>(), scene.seats);
        ui.set_kind(scene.kind);
        ui.set_upper(upper);
        ui.set_lower(lower);
        ui.set_tools(wuzi_ui::Tools { has_sound: cx.preferences.sounds, ..scene.tools });
        let (audience, lines) = signed::chat(cx).unwrap_or_default();
        ui.set_audience(audience.into());
        ui.set_chat(updated(ui.get_chat(), lines));
    }

    fn tick(&mut self, cx: &Context) -> Option<Duration> {
        let mut scene = scene(cx)?;
        let [upper, lower] = [scene.upper, scene.upper.other()].map(|seat| ClockFace {
            seconds: clocks::reading(clocks::time_left(scene.clocks, seat, scene.running)),
            is_running: scene.running.is_some_and(|clock| clock.seat == seat),
            is_low: clocks::is_low(scene.clocks, seat, scene.running),
        });
        cx.ui::<GameUi>().set_upper_clock(upper);
        cx.ui::<GameUi>().set_lower_clock(lower);
        self.show_prompts(cx, &mut scene);
        let homing = self.homing.tick(cx);
        if let Some(left) = homing {
            scene.result.way_back =
                tr!("Back to the standings ({})", clocks::reading(Some(left))).into();
        }
        cx.ui::<GameUi>().set_result(scene.result);
        let left = scene
            .running
            .and_then(|clock| clocks::time_left(scene.clocks, clock.seat, scene.running));
        left.into_iter().chain(homing).map(clocks::until_next_reading).chain(scene.countdown).min()
    }

    fn hear(&mut self, _: &Context, update: &Update) {
        if let Update::Denied(Denied::Invalid(Invalid::Illegal(Refusal::Forbidden(point, _)))) =
            update
        {
            self.refused = Some(*point);
        }
    }
}
