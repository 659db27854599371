//! A player's page on the server, and the link that brings a friend there.

use slint::{ComponentHandle, SharedString};
use tr::tr;
use wuzi_client::{
    OnlineCommand, Relation, Tally, View,
    lobby::{PlayerPage, ServerLink},
};
use wuzi_protocol::api::Username;
use wuzi_rules::Rule;
use wuzi_ui::{MainWindow, MemberUi, Notice, Tone};

use crate::window::{
    action::{Action, Dialog, Prompt},
    common::{
        adapter::{Adapter, Context, Link},
        faces, history, members,
        models::{nth, place_of, updated},
    },
    words::{self, when},
};

#[derive(Default)]
pub(in crate::window::screens) struct Page {
    /// Those that the player has a rating for.
    rules: Vec<Rule>,
    chosen: Rule,
    offers: Option<Prompt>,
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Page>) {
    let ui = window.global::<MemberUi>();
    ui.on_chose_rule(link.call_with(|page, _, index| {
        page.chosen = nth(&page.rules, index).copied().unwrap_or(page.chosen);
    }));
    ui.on_answered(
        link.call_with(|page, cx, index| cx.send_all(faces::meaning(page.offers.as_ref(), index))),
    );
}

fn offers(view: &View, name: &Username, page: &PlayerPage) -> Prompt {
    let (lists, username) = (&view.online.lobby.friends, &page.member.username);
    let relate = |relation, is_on| OnlineCommand::Relate(name.clone(), relation, is_on);
    let prompt = Prompt::new(Tone::Plain, String::new());
    if *username == view.online.username {
        return prompt;
    }
    if lists.blocked.contains(username) {
        return prompt.answer(tr!("Unblock"), relate(Relation::Blocked, false));
    }
    let is_friend = lists.friends.iter().any(|friend| friend.username == *username);
    let befriend = if is_friend { tr!("Remove friend") } else { tr!("Add friend") };
    let prompt = prompt
        .answer(tr!("Block"), relate(Relation::Blocked, true))
        .answer(befriend, relate(Relation::Friend, !is_friend));
    match members::approach(view, &page.member) {
        Some((text, spoken, command)) => {
            prompt.answer(text, command).then(Action::Close).spoken(spoken).likely()
        }
        None => prompt,
    }
}

fn score(view: &View, page: &PlayerPage) -> String {
    let tally = Tally { wins: page.score.wins, draws: page.score.draws, losses: page.score.losses };
    let score =
        if tally == Tally::default() { tr!("No games with you yet") } else { words::tally(tally) };
    when(page.member.username != view.online.username, score)
}

impl Adapter for Page {
    fn enter(&mut self, cx: &Context) {
        self.chosen = cx.view.online.ranked_by.unwrap_or_default();
        if let Some(Dialog::Member(name)) = &cx.dialog {
            cx.send(OnlineCommand::FollowPlayer(Some(name.clone())));
        }
    }

    fn show(&mut self, cx: &Context) {
        let (ui, view) = (cx.ui::<MemberUi>(), &*cx.view);
        let Some(Dialog::Member(name)) = &cx.dialog else {
            let (address, from) = (view.online.server.clone(), Some(view.online.username.clone()));
            return ui.set_link(ServerLink { address, invitation: None, from }.to_string().into());
        };
        let asked = view.online.lobby.player.as_ref().filter(|(asked, _)| asked == name);
        let answer = asked.and_then(|(_, answer)| answer.as_ref());
        let page = answer.and_then(|answer| answer.as_deref().ok());
        ui.set_person(members::person(name.name().as_str()));
        ui.set_status(page.map(|page| members::status(&page.member).0).unwrap_or_default().into());
        ui.set_score(page.map(|page| score(view, page)).unwrap_or_default().into());
        ui.set_vacancy(SharedString::from(match answer {
            None => tr!("Loading…"),
            Some(Ok(_)) => tr!("No rated games yet."),
            Some(Err(error)) => words::api_error(error).0,
        }));

        let rating_for = |rule: Rule| page?.ratings.get(&rule.to_string());
        self.rules = Rule::ALL.into_iter().filter(|&rule| rating_for(rule).is_some()).collect();
        let rule =
            self.rules.iter().copied().min_by_key(|&rule| rule != self.chosen).unwrap_or_default();
        ui.set_rules(updated(
            ui.get_rules(),
            self.rules.iter().map(|&rule| words::rule(rule).into()),
        ));
        ui.set_rule(place_of(&self.rules, &rule));
        let now = rating_for(rule).map(|rating| rating.now);
        ui.set_rating(
            now.map(|it| members::rating(it.rating, it.provisional)).unwrap_or_default().into(),
        );
        ui.set_games(now.map(|it| members::rated_games(it.games)).unwrap_or_default().into());
        let points = rating_for(rule)
            .iter()
            .flat_map(|it| &it.history)
            .map(|it| (it.date, it.rating))
            .collect::<Vec<_>>();
        ui.set_history(history::graph(&points));

        self.offers = page.map(|page| offers(view, name, page));
        let old = Notice { answers: ui.get_answers(), ..Notice::default() };
        ui.set_answers(faces::notice(old, self.offers.as_ref()).answers);
    }

    fn leave(&mut self, cx: &Context) {
        cx.send(OnlineCommand::FollowPlayer(None));
    }
}
