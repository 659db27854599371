// Tournaments and ladders: joining, the next game, and the standings.

import { h } from "../dom.js";
import { order } from "../line.js";
import { go, now, redraw, scene } from "../state.js";
import { ask, avatar, blank, button, card, dot, icon, lines } from "../widgets.js";
import * as words from "../words.js";

const { t } = words;
const SHORT_LIST = 6;
let showsAll = false;

/** @type {(rows: Standing[], headings: string[]) => Child} */
function standings(rows, headings) {
	const isOwn = (/** @type {Standing} */ row) => row.key === scene.you.key;
	const shown = rows.filter((row, place) => showsAll || place < SHORT_LIST || isOwn(row));
	const body = shown.map((row) =>
		h(
			"tr",
			{ class: isOwn(row) ? "own" : row.is_out ? "out" : "" },
			h("td.rank", {}, row.rank ?? "–"),
			h(
				"th",
				{ scope: "row" },
				h("span.row", {}, avatar(row), h("span.name", {}, row.name), isOwn(row) && h("small.good", {}, t("you", "你"))),
			),
			h("td", {}, h("b", {}, row.first)),
			h("td.muted", {}, row.second),
		),
	);
	const head = h(
		"tr",
		{},
		h("th", { colspan: 2 }, h("h2", {}, t("Standings", "排名"))),
		headings.map((text) => h("th.muted", {}, text)),
	);
	const more = showsAll
		? [t("Show fewer", "收起"), icon("up")]
		: [t(`All ${rows.length} players`, `全部 ${rows.length} 人`), icon("down")];
	return (
		rows.length > 0 &&
		h(
			"section.card.standings",
			{},
			h("table", {}, h("thead", {}, head), h("tbody", {}, body)),
			rows.length > SHORT_LIST && button("bare wide", () => ((showsAll = !showsAll), redraw()), more),
		)
	);
}

/** @param {Tournament} event */
function progress({ stage, round, rounds, is_paused, format, standings }) {
	const which = t(`Round ${round}${rounds ? ` of ${rounds}` : ""}`, `第 ${round}${rounds ? ` / ${rounds}` : ""} 轮`);
	const stages = {
		entering: words.dotted(t("Not started yet", "尚未开始"), words.counted(standings.length, "player", "人")),
		playing: format === "arena" ? t("In progress", "进行中") : which,
		between: t(`${which} is over`, `${which}已结束`),
		closed: t("Final standings", "最终排名"),
		cancelled: t("Cancelled", "已取消"),
	};
	return words.dotted(stages[stage], is_paused && t("Paused", "已暂停"));
}

/** @param {Tournament} event */
function countdown({ countdown }) {
	if (!countdown) return;
	const left = words.clock(countdown.until - now());
	const texts = {
		round: t(`Starts in ${left}`, `${left} 后开始`),
		no_show: t(`Start within ${left}`, `请在 ${left} 内开始`),
		end: t(`Ends in ${left}`, `${left} 后结束`),
	};
	return h("span.chip.timed", { role: "timer" }, icon("clock"), texts[countdown.to]);
}

/** @type {(event: Tournament, call: Call) => Child} */
function pairing(event, { leg, opponent, seat, is_ready, is_opponent_ready, is_opponent_present }) {
	const round = event.format !== "arena" && t(`Round ${leg.round + 1}`, `第 ${leg.round + 1} 轮`);
	const theirs = is_opponent_ready
		? t("They are ready", "对方已准备")
		: !is_opponent_present && t("They are not here", "对方不在");
	const toggle = () => order({ ready: { event: event.id, leg, is_on: !is_ready } });
	return [
		h(
			"div.row.pairing",
			{},
			avatar(opponent),
			lines(opponent.name, [
				dot(seat === "first" ? "black" : "white"),
				words.dotted(round, words.side(seat, event.terms), theirs),
			]),
		),
		button(
			is_ready ? "tall wide" : "filled tall wide",
			toggle,
			is_ready ? t("Ready and waiting · Cancel", "已准备，等待中 · 取消") : t("I’m ready", "我准备好了"),
		),
	];
}

/** @param {Tournament} event */
function ownPart(event) {
	const { id, entry, stage, director, calls } = event;
	const own = event.standings.find((row) => row.key === scene.you.key);
	if (stage === "closed" && own)
		return card(
			t(`You placed ${own.rank} of ${event.standings.length}`, `你获得第 ${own.rank} 名`),
			icon("cup"),
			h("p.muted", {}, words.plan(event)),
		);
	if (entry === "applied")
		return card(
			t("Waiting for the director", "等待裁判同意"),
			"",
			h("p.muted", {}, t(`${director} has your request`, `${director} 已收到你的申请`)),
		);
	if (entry !== "entered" || stage === "cancelled") {
		const join =
			event.can_enter &&
			button("filled tall wide", () => order({ enter: { event: id, is_on: true } }), t("Join", "加入"));
		const title =
			entry === "refused" ? t("You were not let in", "未获准加入") : t(`Directed by ${director}`, `裁判：${director}`);
		return card(title, "", h("p.muted", {}, words.plan(event)), join);
	}
	const isLast = stage === "between" && event.countdown?.to === "end";
	const wait = () => {
		if (isLast) return t("The final standings follow.", "最终排名即将公布。");
		if (own?.is_out) return t("You are out. You can still watch.", "你已出局，仍可观战。");
		if (event.has_bye) return t("You have a bye this round, and score for it.", "本轮你轮空，照常得分。");
		if (!event.is_director_present) return t(`Waiting for ${director} to come back.`, `正在等待 ${director} 回来。`);
		return t("Your pairing will appear here.", "对阵排好后会显示在这里。");
	};
	const next = isLast ? t("All games are played", "对局已全部结束") : t("Your next game", "你的下一局");
	const title = stage === "entering" ? t("You are in", "你已报名") : next;
	return card(
		title,
		countdown(event),
		calls.length ? calls.map((call) => pairing(event, call)) : h("p.muted", {}, wait()),
	);
}

/** @type {(title: string, detail: string, leave: () => void) => Tag} */
const leaving = (title, detail, leave) =>
	button("bare", () => ask(title, detail, t("Yes, leave", "确认退出"), leave), t("Leave", "退出"));

/** @type {(event: Tournament) => [string, string, Child]} */
function tournament(event) {
	const isOpen = !["closed", "cancelled"].includes(event.stage);
	const boards = event.boards.map(({ players, score, is_over, is_directors_word }) =>
		h(
			"li.board-line",
			{},
			h("span.name", {}, players[0].name),
			h("b", {}, is_over ? score.join(" – ") + (is_directors_word ? "*" : "") : "–"),
			h("span.name", {}, players[1].name),
		),
	);
	const note =
		event.boards.some((board) => board.is_directors_word) &&
		h("small.muted", {}, t("* decided by the director", "* 裁判判定"));
	return [
		event.title,
		progress(event),
		[
			event.is_forked &&
				h(
					"p.notice",
					{},
					t("The director has signed two versions of this tournament.", "裁判为本次比赛签署了两个不同的版本。"),
				),
			ownPart(event),
			standings(event.standings, [t("Points", "积分"), t("Tie-break", "小分")]),
			boards.length > 0 && card(t("This round", "本轮对阵"), note, h("ul", {}, boards)),
			isOpen &&
				["entered", "applied"].includes(event.entry) &&
				leaving(
					t("Leave this tournament?", "要退出比赛吗？"),
					t("You forfeit the games that you have not played.", "未下的对局将按弃权处理。"),
					() => order({ enter: { event: event.id, is_on: false } }),
				),
		],
	];
}

/** @param {Ladder} ladder */
const summary = (ladder) => words.dotted(t("Ladder", "天梯"), words.counted(ladder.members, "member", "人"));

/** @type {(ladder: Ladder) => [string, string, Child]} */
function ladder(event) {
	/** @param {boolean} is_on */
	const join = (is_on) => () => order({ join_ladder: { event: event.id, is_on } });
	const titles = {
		none: t("Join the ladder", "加入天梯"),
		joining: t("Joining…", "正在加入…"),
		member: t("You are on the ladder", "你已在天梯中"),
		excluded: t("You were removed", "你已被移出"),
	};
	const how = t(
		"Your games against other members in the hall count towards your rating.",
		"你在大厅里与其他成员的对局都会计入等级分。",
	);
	return [
		event.title,
		summary(event),
		[
			card(
				titles[event.membership],
				"",
				h("p.muted", {}, how),
				event.membership === "none" && button("filled tall wide", join(true), t("Join", "加入")),
			),
			standings(event.standings, [t("Rating", "等级分"), t("Games", "局数")]),
			event.membership === "member" &&
				leaving(
					t("Leave this ladder?", "要退出天梯吗？"),
					t("You can join again later.", "以后还可以重新加入。"),
					join(false),
				),
		],
	];
}

/** @type {(id?: string) => [string, string, Child]} With only one event, there is no list. */
export function events(id) {
	const all = [...scene.tournaments, ...scene.ladders];
	const chosen = all.length === 1 ? all[0] : all.find((event) => event.id === id);
	if (chosen) return "stage" in chosen ? tournament(chosen) : ladder(chosen);
	const rows = all.map((event) =>
		button("card row", () => go(`events/${event.id}`), [
			lines(event.title, "stage" in event ? progress(event) : summary(event)),
			icon("right"),
		]),
	);
	const none = h(
		"div.card",
		{},
		blank(t("No events just now", "现在没有赛事"), t("The hall's events appear here.", "大厅里的赛事会显示在这里。")),
	);
	return [t("Events", "赛事"), t("Tournaments and ladders", "比赛与天梯"), rows.length ? rows : none];
}
