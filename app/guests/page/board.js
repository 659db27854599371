// Draws a board. The host says what is on it and what is allowed.

import { h } from "./dom.js";

/** @typedef {{point: string, colour: Colour}} Ghost */

/** @type {(column: number, row: number) => string} Both count from the bottom left. */
export const pointAt = (column, row) => String.fromCharCode(97 + column) + (row + 1);

/** @param {string} point */
export const placeOf = (point) => [point.charCodeAt(0) - 97, Number(point.slice(1)) - 1];

/** @param {number} count */
export const upTo = (count) => [...Array(count).keys()];

/** @type {(point: string, classes: string, r: number) => Tag} Rows grow upwards, as negative y. */
function disc(point, classes, r) {
	const [x, y] = placeOf(point);
	return h("circle", { class: classes, cx: x, cy: -y, r });
}

/** @type {(point: string, colour: Colour) => Tag} */
const stone = (point, colour) => h("g", {}, disc(point, "shadow", 0.47), disc(point, colour, 0.47));

/** @param {Board} board */
function layers({ size, stars, black, white, last, row = [], offers = [], refused = {} }) {
	const end = size - 1;
	const isBarred = (/** @type {string} */ point) => ["zone", "mirror"].includes(refused[point]);
	const squares = Object.keys(refused)
		.filter(isBarred)
		.map(placeOf)
		.map(([x, y]) => {
			const [left, right, low, high] = [x - 0.5, x + 0.5, y - 0.5, y + 0.5].map((at) => Math.max(0, Math.min(at, end)));
			return `M${left} ${-low}H${right}V${-high}H${left}z`;
		});
	const crosses = Object.keys(refused)
		.filter((point) => !isBarred(point))
		.map(placeOf)
		.map(([x, y]) => `M${x - 0.2} ${-y - 0.2}l.4 .4m0-.4l-.4 .4`);
	return {
		under: [
			h("path.grid", {
				d: upTo(size)
					.map((at) => `M${at} 0v${-end}M0 ${-at}h${end}`)
					.join(""),
			}),
			h("path.grid.rim", { d: `M0 0h${end}v${-end}H0z` }),
			stars.map((point) => disc(point, "star", 0.085)),
			// Where one of the offers is to be picked, they speak for themselves.
			h("path.barred", { d: offers.length && squares.length > size ? "" : squares.join("") }),
			h("path.foul", { d: crosses.join("") }),
		],
		over: [
			h(
				"g",
				{},
				black.map((point) => stone(point, "black")),
			),
			h(
				"g",
				{},
				white.map((point) => stone(point, "white")),
			),
			offers.map((point) => disc(point, "black offer", 0.36)),
			row.map((point) => disc(point, "won", 0.3)),
			last && !row.length && disc(last, "last", 0.13),
		],
	};
}

/** @type {(board: Board, box?: string) => Tag} With no coordinates. `box` crops it. */
export function sketch(board, box = `-.8 ${0.2 - board.size} ${board.size + 0.6} ${board.size + 0.6}`) {
	const { under, over } = layers(board);
	return h("svg.wood", { viewBox: box, "aria-hidden": true }, under, over);
}

/** @type {(board: Board, ghost?: Ghost | null) => Tag} `game.css` lays the points over these margins. */
export function drawing(board, ghost) {
	const { under, over } = layers(board);
	const end = board.size - 1;
	const [column, row] = ghost ? placeOf(ghost.point) : [];
	/** @type {(text: string | number, x: number, y: number, isLit: boolean) => Child} */
	const label = (text, x, y, isLit) =>
		h(
			"g",
			{ class: isLit ? "lit" : "" },
			isLit && h("circle", { cx: x, cy: y, r: 0.43 }),
			h("text", { x, y, dy: ".35em" }, text),
		);
	return h(
		"svg.wood",
		{ viewBox: `-1.2 ${-end - 0.7} ${end + 1.9} ${end + 1.9}`, "aria-hidden": true },
		upTo(board.size).map((at) => [
			label(pointAt(at, 0)[0].toUpperCase(), at, 0.72, at === column),
			label(at + 1, -0.72, -at, at === row),
		]),
		h("g", {}, under),
		ghost && h("path.crosshair", { d: `M${column} 0v${-end}M0 ${-row}h${end}` }),
		h("g", {}, over),
		ghost && [disc(ghost.point, `${ghost.colour} ghost`, 0.46), disc(ghost.point, "halo", 0.54)],
	);
}
