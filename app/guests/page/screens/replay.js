// One past game, move by move, and its files.

import { drawing } from "../board.js";
import { h } from "../dom.js";
import { go, redraw, scene } from "../state.js";
import { button, dot, icon, lines, spinner } from "../widgets.js";
import * as words from "../words.js";

const { t } = words;

/** @type {WeakMap<Replay, number>} How many moves are on the board. */
const places = new WeakMap();

/** @type {(game: Replay, extension: string, content: BlobPart) => void} */
function download(game, extension, content) {
	const link = document.createElement("a");
	link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
	link.download = `${game.black}-${game.white}`.replace(/[^\p{L}\p{N}-]+/gu, "_") + extension;
	link.click();
	setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

export function replay() {
	const game = scene.replay;
	const back = button("bare square", () => go("games"), icon("left"), t("Back", "返回"));
	if (!game) return h("main.join", { key: "loading" }, h("div.row", {}, back, spinner(), t("Opening…", "正在打开…")));
	const { moves, result, reason, log } = game;
	const place = places.get(game) ?? moves.length;
	/** @param {number} target */
	const to = (target) =>
		target >= 0 && target <= moves.length && target !== place && (() => (places.set(game, target), redraw()));
	/** @param {number} parity */
	const stones = (parity) => moves.slice(0, place).flatMap((point, at) => (point && at % 2 === parity ? point : []));
	const last = moves[place - 1] ?? null;
	const move = place
		? `${words.colour(place % 2 ? "black" : "white")} ${last?.toUpperCase() ?? t("passes", "让子")}`
		: "";
	const verdict =
		result === "draw" ? t("Draw", "和棋") : result ? words.wins(game[result]) : t("No result", "不计结果");
	const onkeydown = (/** @type {KeyboardEvent} */ { key, target }) => {
		const step = to({ ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: moves.length }[key] ?? place);
		if (step && !(target instanceof HTMLInputElement)) step();
	};
	const oninput = (/** @type {Event} */ event) => (
		places.set(game, Number(/** @type {HTMLInputElement} */ (event.target).value)),
		redraw()
	);
	return h(
		"main.game.replay",
		{ key: "replay", onkeydown },
		h(
			"div.row.upper",
			{},
			back,
			h(
				"h1.grow",
				{ tabindex: -1 },
				lines(
					[dot("black"), game.black, h("span.gap"), dot("white"), game.white],
					words.dotted(verdict, reason && words.reasons()[reason], words.rules()[game.rule]),
				),
			),
		),
		h("div.board", {}, drawing({ ...game.board, black: stones(0), white: stones(1), last })),
		h(
			"div.row.lower",
			{},
			h("input.grow", {
				type: "range",
				max: moves.length,
				value: String(place),
				oninput,
				"aria-label": t("Move number", "手数"),
			}),
			h("span.count", { role: "status" }, lines(`${place} / ${moves.length}`, move)),
		),
		h(
			"div.answers.tools",
			{},
			button("", to(0), icon("first"), t("First move", "回到开头")),
			button("", to(place - 1), icon("left"), t("Previous move", "上一手")),
			button("", to(place + 1), icon("right"), t("Next move", "下一手")),
			button("", to(moves.length), icon("last"), t("Last move", "跳到结尾")),
		),
		h(
			"div.action",
			{},
			h(
				"div.answers",
				{},
				button("", () => download(game, ".sgf", game.sgf), [icon("save"), "SGF"], t("Download as SGF", "下载 SGF")),
				log &&
					button(
						"",
						() =>
							download(
								game,
								".wuzi",
								Uint8Array.from(atob(log), (c) => c.charCodeAt(0)),
							),
						[icon("save"), t("Signed log", "签名记录")],
					),
			),
		),
	);
}
