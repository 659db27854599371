// What else a player can do in a game.

import { h } from "../dom.js";
import { homeOf } from "../follow.js";
import { act } from "../line.js";
import { go, setSheet } from "../state.js";
import { ask, button } from "../widgets.js";
import * as words from "../words.js";

const { t } = words;

/** @param {Table} table */
export function resign(table) {
	const yes = () => act(table, "resign");
	if (table.would_abort)
		ask(
			t("Abort this game?", "取消这局棋？"),
			t("You have not moved yet, so it ends with no result.", "你还没有落子，本局将不计胜负。"),
			t("Yes, abort", "确认取消"),
			yes,
		);
	else
		ask(
			t("Resign this game?", "确定认输吗？"),
			t("Your opponent will win.", "对方将获胜。"),
			t("Yes, resign", "确定认输"),
			yes,
		);
}

/** @param {Table} table */
export function menu(table) {
	const { id, seat, can, is_final, is_running } = table;
	/** @param {string} deed */
	const offer = (deed) => () => (act(table, deed), setSheet(null));
	const pass = () =>
		ask(
			t("Pass this turn?", "这一手不落子？"),
			t("If both players pass in a row, the game is drawn.", "双方连续放弃则为和棋。"),
			t("Yes, pass", "确认不落子"),
			() => act(table, "pass"),
		);
	const isPlaying = id && seat !== null && is_running;
	return {
		title: t("This game", "本局"),
		body: [
			h("p.muted", {}, words.terms(table.terms), h("br"), words.ruleHints()[table.terms.setup.rule]),
			seat !== null && [
				button(
					"",
					can.takeback && offer("takeback"),
					id ? t("Ask for a takeback", "请求悔棋") : t("Take back", "悔棋"),
				),
				id && button("", can.draw && offer("draw"), t("Offer a draw", "提和")),
				button("", can.restart && offer("restart"), id ? t("Ask for a restart", "请求重开") : t("Restart", "重开")),
				button("", can.pass && pass, t("Pass", "让子")),
				button(
					"danger",
					!is_final && (() => resign(table)),
					table.would_abort ? t("Abort", "取消对局") : t("Resign", "认输"),
				),
			],
			button(
				"",
				() => go(seat === null ? "watch" : homeOf(id)),
				isPlaying ? t("Step away (the game goes on)", "暂时离开（对局继续）") : t("Leave the board", "离开棋盘"),
			),
		],
	};
}
