// Games to watch, and the guest's own past ones.

import { sketch } from "../board.js";
import { h } from "../dom.js";
import { go, route, scene } from "../state.js";
import { avatar, blank, button, dot, lines } from "../widgets.js";
import * as words from "../words.js";
import { watch } from "./hall.js";

const { t } = words;

/** @type {WeakMap<Board, Tag>} */
const sketches = new WeakMap();

/** @param {LiveGame} game */
function tile({ id, board, players: [black, white], terms, through, moves }) {
	if (!sketches.has(board)) sketches.set(board, sketch(board));
	// Until a board has come, the order says nothing.
	const isKnown = moves !== null;
	const names = [h("b", {}, isKnown && dot("black"), black.name), h("b", {}, isKnown && dot("white"), white.name)];
	const detail = h(
		"small",
		{},
		words.dotted(words.rules()[terms.setup.rule], isKnown && words.counted(moves, "move", "手")),
	);
	const verb = h("span.unseen", {}, t("Watch", "观看"));
	return h(
		"li",
		{ key: id },
		button("card tile", () => watch(through), [verb, sketches.get(board), h("span.lines", {}, names, detail)]),
	);
}

/** @returns {[string, string, Child]} */
export const live = () => [
	t("Playing now", "正在对局"),
	route()[0] === "watching" ? t("Fetching the game…", "正在获取对局…") : words.counted(scene.live.length, "game", "局"),
	scene.live.length
		? h("ul.tiles", {}, scene.live.map(tile))
		: h(
				"div.card",
				{},
				blank(
					t("Nobody is playing just now", "现在没有人在对局"),
					t("Games in the hall appear here.", "大厅里的对局会显示在这里。"),
				),
			),
];

/** @param {PastGame} game */
function row({ id, date, opponent, colour, rule, moves, result }) {
	const results = {
		won: t("Won", "胜"),
		lost: t("Lost", "负"),
		drawn: t("Drawn", "和"),
		none: t("No result", "不计结果"),
	};
	const day = new Date(date * 1000).toLocaleDateString(t("en-GB", "zh-CN"), { month: "short", day: "numeric" });
	const detail = [dot(colour), words.dotted(words.rules()[rule], words.counted(moves, "move", "手"), day)];
	const content = [avatar(opponent), lines(opponent.name, detail), h("span.chip", { class: result }, results[result])];
	return h(
		"li.row",
		{ key: id },
		button("bare row grow", () => go(`replay/${id}`), content),
	);
}

/** @returns {[string, string, Child]} */
export const history = () => [
	t("My games", "棋谱"),
	t("Open one to replay or download it", "点开即可回放或下载"),
	h(
		"div.card",
		{},
		scene.history.length
			? h("ul", {}, scene.history.map(row))
			: blank(t("No games yet", "还没有对局"), t("Your finished games will be listed here.", "下完的对局会列在这里。")),
	),
];
