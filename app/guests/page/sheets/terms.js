// Choosing the terms of a game, against a person or the computer.

import { upTo } from "../board.js";
import { h } from "../dom.js";
import { order } from "../line.js";
import { go, scene, setSheet } from "../state.js";
import { choices, choose } from "../storage.js";
import { button, segments } from "../widgets.js";
import * as words from "../words.js";

const { t } = words;

/** @type {Clock[]} */
const CLOCKS = [
	"none",
	...[
		[1, 2],
		[3, 2],
		[5, 3],
		[10, 5],
		[15, 10],
		[30, 30],
	].map(([minutes, added]) => ({ fischer: { base_seconds: 60 * minutes, increment_seconds: added } })),
	...[10, 30, 60].map((seconds) => ({ per_move: { seconds } })),
];

/** @param {Partial<Terms>} changes */
const change = (changes) => choose({ terms: { ...choices.terms, ...changes } });

/** @param {object} changes */
const changeSetup = (changes) => change({ setup: { ...choices.terms.setup, ...changes } });

/** @type {<T>(label: string, options: [T, string][], chosen: T, pick: (value: T) => void) => Tag} */
function select(label, options, chosen, pick) {
	const value = options.find(([option]) => JSON.stringify(option) === JSON.stringify(chosen))?.[1];
	const onchange = (/** @type {Event} */ event) =>
		pick(options[/** @type {HTMLSelectElement} */ (event.target).selectedIndex][0]);
	return h(
		"label.row.setting",
		{},
		label,
		h(
			"select",
			{ value, onchange, "aria-label": label },
			options.map(([, text]) => h("option", {}, text)),
		),
	);
}

/** @type {(label: string, checked: boolean, set: (isOn: boolean) => void) => Tag} */
const toggle = (label, checked, set) =>
	h("label.row.setting", {}, label, h("input", { type: "checkbox", checked, onchange: () => set(!checked) }));

function setup() {
	const { rule, opening, size } = choices.terms.setup;
	/** @type {[Seat | null, string][]} */
	const seats = [
		[null, t("By lot", "随机")],
		["first", words.colour("black")],
		["second", words.colour("white")],
	];
	return [
		segments(t("Rule", "规则"), Object.entries(words.rules()), rule, (rule) => changeSetup({ rule })),
		h("p.muted.aside", {}, words.ruleHints()[rule]),
		segments(t("Your colour", "你的棋色"), seats, choices.seat, (seat) => choose({ seat })),
		select(t("Opening", "开局规则"), Object.entries(words.openings()), opening, (opening) => changeSetup({ opening })),
		select(
			t("Board", "棋盘"),
			upTo(12).map((more) => [9 + more, `${9 + more}×${9 + more}`]),
			size,
			(size) => changeSetup({ size }),
		),
	];
}

export const terms = () => ({
	title: t("Your terms", "对局条件"),
	body: [
		setup(),
		select(
			t("Clock", "计时"),
			CLOCKS.map((clock) => [clock, words.pace(clock)]),
			choices.terms.clock,
			(clock) => change({ clock }),
		),
		toggle(t("Takebacks", "悔棋"), choices.terms.takebacks, (takebacks) => change({ takebacks })),
		toggle(t("Passing", "让子"), choices.terms.setup.passing, (passing) => changeSetup({ passing })),
		toggle(t("Spectators", "观战"), !choices.terms.private, (isOn) => change({ private: !isOn })),
		button("filled tall", () => setSheet(null), t("Done", "完成")),
	],
});

function start() {
	const { level, seat, terms } = choices;
	if (order({ play_computer: { level, seat, setup: terms.setup } })) go("computer");
	setSheet(null);
}

export const computer = () => ({
	title: t("Play the computer", "人机对弈"),
	body: [
		segments(
			t("Level", "等级"),
			upTo(scene.door?.top_level ?? 1).map((at) => [at + 1, `${at + 1}`]),
			choices.level,
			(level) => choose({ level }),
		),
		setup(),
		button("filled tall", start, t("Start", "开始")),
	],
});
