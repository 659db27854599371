// The points of a board, for a finger, a mouse, a keyboard and a screen reader.

import { drawing, placeOf, pointAt, upTo } from "./board.js";
import { h } from "./dom.js";
import { refusals, t } from "./words.js";

/** @type {Record<string, number[]>} */
export const STEPS = { ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowRight: [1, 0] };

/** @type {(point: string, size: number, step: number[]) => string} It stops at the edge. */
export function stepped(point, size, step) {
	const [column, row] = placeOf(point).map((at, axis) => Math.max(0, Math.min(size - 1, at + step[axis])));
	return pointAt(column, row);
}

/** @type {(board: Board, point: string) => string} */
export function describe(board, point) {
	const why = board.refused?.[point];
	if (board.black.includes(point)) return t("black", "黑子");
	if (board.white.includes(point)) return t("white", "白子");
	if (board.offers?.includes(point)) return t("offered", "打点");
	return why ? refusals()[why] : t("empty", "空位");
}

/** @param {Board} board */
export const middle = ({ last, size }) => last ?? pointAt(size >> 1, size >> 1);

/** @type {{of: unknown[], tag: Tag} | undefined} Clocks redraw the page often, and this only if it differs. */
let kept;
let isMouse = false;

/** @type {(board: Board, ghost: import("./board.js").Ghost | null, pick: (point: string, atOnce: boolean) => void) => Tag} */
export function points(board, ghost, pick) {
	const label = t("Board", "棋盘");
	const of = [board, ghost?.point, label];
	if (kept?.of.every((part, place) => part === of[place])) return kept.tag;
	const entry = ghost?.point ?? middle(board);
	/** @param {string} point */
	const cell = (point) => {
		const state = point === ghost?.point ? t("to be confirmed", "待确认") : describe(board, point);
		return h(
			"div",
			{ role: "gridcell" },
			h("button", {
				id: `point-${point}`,
				tabindex: point === entry ? 0 : -1,
				"aria-label": point.toUpperCase() + t(", ", "，") + state,
				onclick: (/** @type {MouseEvent} */ event) => pick(point, isMouse && event.detail > 0),
				onkeydown(/** @type {KeyboardEvent} */ event) {
					if (!STEPS[event.key]) return;
					event.preventDefault();
					document.getElementById(`point-${stepped(point, board.size, STEPS[event.key])}`)?.focus();
				},
			}),
		);
	};
	const lines = upTo(board.size);
	const rows = lines.map((down) =>
		h(
			"div",
			{ role: "row" },
			lines.map((column) => cell(pointAt(column, board.size - 1 - down))),
		),
	);
	const onpointerdown = (/** @type {PointerEvent} */ event) => {
		// A screen reader's click has no size.
		isMouse = event.pointerType === "mouse" && event.width > 0;
	};
	const grid = h(
		"div.points",
		{ role: "grid", "aria-label": label, onpointerdown, style: { "--lines": board.size } },
		rows,
	);
	kept = { of, tag: h("div.board", {}, drawing(board, ghost), grid) };
	return kept.tag;
}
