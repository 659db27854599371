// The WebSocket to the host, kept up through sleep, lost Wi-Fi and the host's restarts.

import { page, redraw, scene, toast } from "./state.js";
import { token } from "./storage.js";
import { t } from "./words.js";

/** @type {Record<number, LineState>} By the code that the host closes with. */
const ENDS = { 4000: "stopped", 4001: "unwelcome", 4002: "removed", 4003: "displaced" };
/** The host speaks every five seconds. */
const SILENCE = 12000;
const ANSWER_TIME = 3000;
const query = new URLSearchParams({ secret: location.pathname.slice(1), token });

/** @type {WebSocket | undefined} */
let socket;
/** @type {(message: HostMessage, isFirst: boolean) => void} */
let hear;
let timer = 0;
let failures = 0;

export const isOver = () => ["unwelcome", "removed", "displaced"].includes(page.line);

/** @type {(call: () => void, delay: number) => void} */
function after(call, delay) {
	clearTimeout(timer);
	timer = setTimeout(call, delay);
}

function connect() {
	if (isOver()) return;
	socket = new WebSocket(`ws://${location.host}/guest/socket?${query}`);
	socket.onclose = (event) => end(ENDS[event.code]);
	socket.onmessage = (event) => {
		const message = JSON.parse(event.data);
		const isFirst = page.line !== "up";
		// A message can only be late, so the largest difference is the truest.
		page.offset = Math.max(isFirst ? -Infinity : page.offset, message.now - performance.now());
		page.line = "up";
		if (message.door) failures = 0;
		after(end, SILENCE);
		hear(message, isFirst);
	};
	after(end, 2 * ANSWER_TIME);
}

/** @param {LineState} [why] */
function end(why) {
	if (socket) socket.onclose = socket.onmessage = null;
	socket?.close();
	socket = undefined;
	if (page.line !== "up") askWhy();
	page.line = why ?? (page.line === "stopped" ? "stopped" : "lost");
	// A host that has restarted takes no move until it has caught up, and will say when.
	for (const table of scene.tables) table.can_act = false;
	after(connect, Math.min(250 * 2 ** failures++, ANSWER_TIME));
	redraw();
}

async function askWhy() {
	const answer = await fetch(`/guest/check?${query}`).catch(() => null);
	if (answer?.status !== 403 || page.line === "up") return;
	page.line = "unwelcome";
	redraw();
}

/** After a sleep, a socket that looks open may be dead. */
function wake() {
	if (document.hidden) return;
	if (!socket) connect();
	else if (page.line === "up" && send("ping")) after(end, ANSWER_TIME);
}

/** @param {typeof hear} listener */
export function open(listener) {
	hear = listener;
	document.addEventListener("visibilitychange", wake);
	addEventListener("online", wake);
	connect();
}

/** @param {unknown} request */
export function send(request) {
	if (page.line === "up") socket?.send(JSON.stringify(request));
	else toast(t("Not connected. Try again in a moment.", "未连接，请稍后再试。"));
	return page.line === "up";
}

/** @param {unknown} order one of those in `src/order.rs` */
export const order = (order) => send({ order });

/** @type {(table: Table, deed: unknown) => boolean} */
export const act = (table, deed) => order({ act: { game: table.id, turn: table.turn, deed } });
