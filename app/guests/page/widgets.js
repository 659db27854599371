// The controls that screens share.

import { h } from "./dom.js";
import { setSheet } from "./state.js";
import { t } from "./words.js";

/** @type {(x: number, y: number, r: number) => string} */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const ICONS = {
	left: "m15 6-6 6 6 6",
	right: "m9 6 6 6-6 6",
	up: "m6 15 6-6 6 6",
	down: "m6 9 6 6 6-6",
	first: "m18 6-6 6 6 6M7 6v12",
	last: "m6 6 6 6-6 6M17 6v12",
	check: "m5 13 4 4L19 7",
	close: "M6 6l12 12M18 6 6 18",
	chat: "M6 4h12q3 0 3 3v7q0 3-3 3h-7l-5 4v-4q-3 0-3-3V7q0-3 3-3",
	more: ring(5, 12, 0.8) + ring(12, 12, 0.8) + ring(19, 12, 0.8),
	globe: ring(12, 12, 9) + "M3 12h18M12 3q-8 9 0 18q8-9 0-18",
	clock: ring(12, 12, 9) + "M12 7v5l3 2",
	stones: ring(9, 15, 6) + "M9.5 6A6 6 0 1 1 18 14.5",
	cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3q0 6 4 6M17 6h4q0 6-4 6M12 15v5M8 20h8",
	eye: "M2 12q10-14 20 0q-10 14-20 0" + ring(12, 12, 2.5),
	list: "M9 6h11M9 12h11M9 18h11M4 6h.1M4 12h.1M4 18h.1",
	bolt: "M13 3 5 14h6v7l8-11h-6z",
	chip: "M6 6h12v12H6zM10 10h4v4h-4zM9 3v3m6-3v3M9 18v3m6-3v3M3 9h3m-3 6h3m12-6h3m-3 6h3",
	save: "M12 4v11m-4-4 4 4 4-4M5 20h14",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
	h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));

/**
 * With nothing to do it is disabled, though it keeps the focus.
 * @type {(classes: string, onclick: (() => unknown) | false | undefined, content: Child, label?: string) => Tag}
 */
export const button = (classes, onclick, content, label) =>
	h(
		"button",
		{ class: classes, type: "button", onclick: onclick || null, "aria-disabled": !onclick, "aria-label": label },
		content,
	);

/** @param {Person} who */
export const avatar = ({ key, name }) =>
	h(
		"span.avatar",
		{ class: key && `hue${parseInt(key.slice(-2), 16) % 8}`, "aria-hidden": true },
		key ? [...name][0]?.toUpperCase() : icon("chip"),
	);

/** @param {Colour} colour */
export const dot = (colour) => h(`span.dot.${colour}`);

/** @type {(title: Child, detail: Child) => Tag} */
export const lines = (title, detail) => h("span.lines", {}, h("b", {}, title), h("small", {}, detail));

/** @type {(title: string, aside: Child, ...body: Child[]) => Tag} */
export const card = (title, aside, ...body) => h("section.card", {}, h("header", {}, h("h2", {}, title), aside), body);

/** @type {(title: string, detail: string) => Tag} */
export const blank = (title, detail) => h("p.blank", {}, lines(title, detail));

export const spinner = () => h("span.spinner");

/** @param {Prompt} prompt */
export const notice = ({ title, detail, answers = [] }) =>
	h(
		"div.notice",
		{ key: answers.map(([text]) => text).join(), role: "group", "aria-label": title },
		h("p", { role: "status" }, lines(title, detail)),
		h(
			"div.answers",
			{},
			answers.map(([text, act, isLikely]) => button(isLikely ? "filled" : "", act, text)),
		),
	);

/** @type {<T>(label: string, options: [T, string][], chosen: T, pick: (value: T) => void) => Tag} */
export const segments = (label, options, chosen, pick) =>
	h(
		"fieldset.segments",
		{},
		h("legend", {}, label),
		h(
			"div",
			{},
			options.map(([value, text]) =>
				h(
					"label",
					{},
					h("input.unseen", { type: "radio", name: label, checked: value === chosen, onchange: () => pick(value) }),
					h("span", {}, text),
				),
			),
		),
	);

/** @type {(title: string, detail: string, yes: string, act: () => void) => void} Asks before what cannot be undone. */
export function ask(title, detail, yes, act) {
	const agree = () => {
		setSheet(null);
		act();
	};
	const answers = [button("danger", agree, yes), button("filled", () => setSheet(null), t("No, go back", "返回"))];
	setSheet(() => ({ title, body: [h("p.muted", {}, detail), h("div.answers", {}, answers)] }));
}

/** @type {(classes: string, submit: (field: HTMLInputElement) => void, ...children: Child[]) => Tag} A form with one field. */
export const form = (classes, submit, ...children) =>
	h(
		"form",
		{
			class: classes,
			onsubmit(/** @type {SubmitEvent} */ event) {
				event.preventDefault();
				submit(/** @type {HTMLFormElement} */ (event.target).getElementsByTagName("input")[0]);
			},
		},
		children,
	);
