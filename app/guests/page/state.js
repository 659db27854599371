// What the host has said, what this page is doing, and when to draw it again.

/** @type {Scene} */
export const scene = {
	door: null,
	you: { key: "", name: "", cannot_save: false },
	nearby: [],
	hall: { status: { kind: "free" }, asking: null, requests: [] },
	chat: [],
	live: [],
	tables: [],
	computer: null,
	history: [],
	replay: null,
	tournaments: [],
	ladders: [],
};

export const page = {
	/** @type {LineState} */
	line: "connecting",
	/** @type {(() => Sheet) | null} */
	sheet: null,
	toast: "",
	/** The host's clock less this page's. */
	offset: -Infinity,
};

const TICK = 200;
const TOAST_TIME = 4000;
let draw = () => {};
let isDue = false;
let ticker = 0;
let toastTimer = 0;

/** @param {() => void} drawer */
export function drawWith(drawer) {
	draw = drawer;
	redraw();
}

export function redraw() {
	if (isDue) return;
	isDue = true;
	queueMicrotask(() => {
		isDue = false;
		draw();
	});
}

/** The host's time. Whatever is drawn from it is drawn again as time passes. */
export function now() {
	ticker ||= setTimeout(() => {
		ticker = 0;
		redraw();
	}, TICK);
	return performance.now() + page.offset;
}

/** @param {(() => Sheet) | null} sheet */
export function setSheet(sheet) {
	page.sheet = sheet;
	redraw();
}

/** @param {string} text */
export function toast(text) {
	page.toast = text;
	clearTimeout(toastTimer);
	if (text) toastTimer = setTimeout(toast, TOAST_TIME, "");
	redraw();
}

/** The screen's name, and the id of what it shows. */
export const route = () => (location.hash.slice(1) || "play").split("/");

/** @type {(to: string, replaces?: boolean) => void} */
export function go(to, replaces) {
	if (replaces) location.replace(`#${to}`);
	else location.hash = to;
	redraw();
}
