// A game, played or watched: the players, the board, and tapping then confirming.

import { h } from "../dom.js";
import { act } from "../line.js";
import { STEPS, describe, middle, points, stepped } from "../points.js";
import { gameChat, unread } from "../sheets/chat.js";
import { menu } from "../sheets/menu.js";
import { now, redraw, route, scene, setSheet, toast } from "../state.js";
import { avatar, button, dot, icon, lines, notice } from "../widgets.js";
import * as words from "../words.js";
import { prompt } from "./prompts.js";

const { t } = words;
const LOW_TIME = 20000;
const mouse = matchMedia("(pointer: fine)");

/** The point that awaits confirming, and the position that it was chosen in. */
let marked = { point: "", position: "" };

export function tableOnScreen() {
	const [screen, id] = route();
	if (screen === "computer") return scene.computer;
	return scene.tables.find((table) =>
		table.seat === null ? screen === "watching" : screen === "table" && table.id === id,
	);
}

/** @type {(table: Table) => boolean} */
const canPlace = (table) => table.can_act && !table.step?.choices.length;

/** @type {(table: Table) => boolean} */
const isCatchingUp = (table) => table.is_running && table.to_act === table.seat && !table.can_act;
const oneMoment = () => t("One moment…", "请稍候…");

/** @type {(table: Table) => string} */
const markOn = (table) => (canPlace(table) && marked.position === `${table.id}/${table.turn}` ? marked.point : "");

/** @type {(table: Table, point: string) => string} Why the point cannot be played, if it cannot. */
function objection({ board }, point) {
	const name = point.toUpperCase();
	if (board.black.includes(point) || board.white.includes(point)) return t(`${name} is taken`, `${name} 已有棋子`);
	return board.refused?.[point] ? name + t(", ", "，") + describe({ ...board, offers: [] }, point) : "";
}

/** @type {(table: Table, point: string) => void} */
function mark(table, point) {
	marked = { point, position: `${table.id}/${table.turn}` };
	redraw();
}

/** @type {(point: string, atOnce: boolean) => void} */
function pick(point, atOnce) {
	const table = tableOnScreen();
	if (!table || table.seat === null || table.is_final) return;
	if (isCatchingUp(table)) toast(oneMoment());
	else if (!table.can_act) toast(t("It is not your turn.", "还没轮到你。"));
	else if (!canPlace(table)) toast(t("Make your choice first.", "请先做出选择。"));
	else if (!atOnce && markOn(table) !== point) mark(table, point);
	else if (objection(table, point)) toast(objection(table, point));
	else if (act(table, { point })) mark(table, "");
}

/** @type {(table: Table, seat: number, place: string) => Tag} */
function player(table, seat, place) {
	const who = table.players[seat];
	const isToAct = table.is_running && table.to_act === seat;
	const isOwnTurn = isToAct && table.seat === seat;
	const isAway = table.is_running && table.seat !== null && !who.is_linked;
	const state = isAway
		? t("Reconnecting…", "正在重连…")
		: isToAct && (who.level ? t("Thinking…", "思考中…") : t("To move", "行棋中"));
	const status = isOwnTurn
		? h("span.good", {}, t("Your move", "轮到你了"))
		: words.dotted(words.colour(who.colour), state);
	const spent = () => table.clock_stands ?? (table.clock_since ? now() - table.clock_since : 0);
	const left = who.left == null ? null : who.left - (isToAct ? Math.max(spent(), 0) : 0);
	const look = !isToAct ? "" : Number(left) < LOW_TIME ? "running low" : "running";
	const clock = left !== null && h("span.clock", { class: look, role: "timer" }, words.clock(left));
	return h("div.row", { class: place }, avatar(who), lines(words.name(who), [dot(who.colour), status]), clock);
}

/** @type {(table: Table, point: string) => Child} */
function action(table, point) {
	const said = prompt(table) || undefined;
	if (said?.answers) return notice(said);
	const fault = point && objection(table, point);
	const name = point.toUpperCase();
	const other = words.name(table.players[table.to_act]);
	const waiting = isCatchingUp(table) ? oneMoment() : t(`Waiting for ${other}`, `等待 ${other}`);
	const asking = mouse.matches ? t("Click a point", "点击落子") : t("Tap a point", "点选落点");
	const idle = canPlace(table) ? asking : waiting;
	const confirm =
		point && !fault
			? button("filled confirm", () => pick(point, true), [icon("check"), t(`Confirm ${name}`, `确认 ${name}`)])
			: button("confirm", false, fault || idle);
	const hint = point ? t("Tap another point to move the stone", "点其他位置可以改选") : words.terms(table.terms);
	return [confirm, h("div.hint", { role: "status" }, said ? lines(said.title, said.detail) : hint)];
}

/** @param {Table} table */
export function game(table) {
	const lower = table.seat ?? 0;
	const point = markOn(table);
	const names = [t("Left", "左移"), t("Up", "上移"), t("Down", "下移"), t("Right", "右移")];
	const arrows = /** @type {const} */ (["left", "up", "down", "right"]).map((way, at) => {
		const nudge = () => mark(table, stepped(point || middle(table.board), table.board.size, Object.values(STEPS)[at]));
		return button("square arrow", canPlace(table) && nudge, icon(way), names[at]);
	});
	const count = unread(table);
	const chat =
		table.chat &&
		button(
			"bare square",
			() => setSheet(() => gameChat(tableOnScreen() ?? table)),
			[icon("chat"), count > 0 && h("span.badge", {}, count)],
			words.dotted(t("Chat", "聊天"), count > 0 && count),
		);
	const [first, second] = table.players.map(words.name);
	return h(
		"main.game",
		{ key: "game" },
		h("h1.unseen", { tabindex: -1 }, t(`${first} against ${second}`, `${first} 对 ${second}`)),
		player(table, 1 - lower, "upper"),
		points(table.board, point ? { point, colour: table.next_stone } : null, pick),
		player(table, lower, "lower"),
		h(
			"div.row.tools",
			{},
			table.seat !== null && arrows,
			h("span.grow"),
			chat,
			button("bare square", () => setSheet(() => menu(tableOnScreen() ?? table)), icon("more"), t("More", "更多")),
		),
		h("div.action", { class: table.outcome ? "over" : table.seat === null && "calm" }, action(table, point)),
	);
}
