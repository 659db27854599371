// Takes in what the host says, and goes where the guest is wanted.

import { order } from "./line.js";
import { redraw, route, scene, go, setSheet, toast, page } from "./state.js";
import { choices, choose } from "./storage.js";
import * as words from "./words.js";

const { t } = words;

/** The games that have been seen to run here and have not been left, and the rounds announced. */
export const known = new Set();
/** How long a finished game stays on the screen once the next is ready, in milliseconds. */
const RESULT_PAUSE = 8000;
let lastRoute = route();
let isGreeted = false;
/** The tournament that the door named as the guest came in, until they are entered in it. */
let eventToEnter = "";

/** @param {string} text for a screen reader */
function speak(text) {
	/** @type {Element} */ (document.getElementById("spoken")).textContent = text;
}

function buzz() {
	if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(60);
}

/** Asks for what only this screen needs. */
function greet() {
	const [screen, id] = route();
	order({ follow_live: screen === "watch" });
	if (screen === "replay" && !scene.replay) order({ replay: id });
}

/** The address has changed. */
export function arrive() {
	const [screen, id] = lastRoute;
	lastRoute = route();
	setSheet(null);
	scene.replay = null;
	if (page.line !== "up" || scene.door?.stage !== "in") return;
	const isLeft = (/** @type {Table} */ table) =>
		table.seat === null ? screen === "watching" : table.id === id && !table.is_running;
	for (const table of scene.tables.filter(isLeft)) {
		known.delete(table.id);
		order({ leave: table.id });
	}
	greet();
}

/** @type {(message: HostMessage, isFirst: boolean) => void} */
export function hear({ news, ...parts }, isFirst) {
	const before = { ...scene };
	Object.assign(scene, parts);
	isGreeted &&= !isFirst;
	const wasOutside = before.door?.stage === "new" || before.door?.stage === "waiting";
	if (wasOutside && parts.door?.stage === "in") eventToEnter = parts.door.event?.id ?? "";
	if (news) toast(words.news(news));
	if (news?.kind === "gone" && route()[0] === "replay" && !scene.replay) go("games");
	if (parts.you && !isGreeted) {
		isGreeted = true;
		greet();
	}
	if (parts.you && parts.you.name !== choices.name) choose({ name: parts.you.name });
	if (parts.tables) followGames(before.tables);
	if (parts.computer) announce(parts.computer, before.computer);
	if (parts.tournaments || parts.tables) followEvents();
	if (scene.hall.requests.length > before.hall.requests.length) {
		buzz();
		const [request] = scene.hall.requests.slice(-1);
		const isOnBoard = ["table", "computer", "watching", "replay"].includes(route()[0]);
		if (isOnBoard && !request.is_rematch)
			toast(t(`${request.from.name} challenges you`, `${request.from.name} 向你发起挑战`));
	}
	redraw();
}

/** @param {Table[]} before */
function followGames(before) {
	for (const table of scene.tables) {
		announce(
			table,
			before.find(({ id }) => id === table.id),
		);
		if (table.seat === null || !table.is_running || known.has(table.id)) continue;
		for (const other of scene.tables.filter((other) => other.is_final && other.id !== route()[1])) {
			known.delete(other.id);
			order({ leave: other.id });
		}
		known.add(table.id);
		buzz();
		go(`table/${table.id}`, ["table", "watching"].includes(route()[0]));
	}
	// A director's decision takes a game off the table.
	const [screen, id] = route();
	if (screen === "table" && !scene.tables.some((table) => table.id === id)) go(homeOf(id), true);
}

/** @param {string | null} game */
export const eventOf = (game) => scene.tournaments.find((event) => event.own_games.includes(game ?? ""));

/** @param {string | null} game */
export const homeOf = (game) => (eventOf(game) ? `events/${eventOf(game)?.id}` : "play");

function followEvents() {
	for (const event of scene.tournaments) {
		if (event.id === eventToEnter && event.can_enter) {
			eventToEnter = "";
			order({ enter: { event: event.id, is_on: true } });
			go(`events/${event.id}`);
		}
		const call = event.calls[0] && event.id + JSON.stringify(event.calls[0].leg);
		if (!call || known.has(call) || event.format === "league") continue;
		known.add(call);
		if (scene.tables.some((table) => table.seat !== null && table.is_running)) continue;
		buzz();
		speak(t("Your next game is ready", "你的下一局可以开始了"));
		const [screen, game] = route();
		const fetch = () => go(`events/${event.id}`);
		if (screen === "table") setTimeout(() => route()[1] === game && fetch(), RESULT_PAUSE);
		else fetch();
	}
}

/** @type {(table: Table, before?: Table | null) => void} */
function announce(table, before) {
	if (!before) return;
	const line = table.chat?.at(-1);
	const isNew = line && JSON.stringify(table.chat) !== JSON.stringify(before.chat);
	if (isNew && line.author.key !== scene.you.key && !page.sheet) toast(`${line.author.name}: ${line.text}`);
	if (table.turn === before.turn) return;
	const isOwnTurn = table.can_act && !before.can_act;
	if (isOwnTurn && table.id) buzz();
	const move = `${words.colour(before.next_stone)} ${table.board.last?.toUpperCase() ?? t("passes", "让子")}`;
	speak(words.dotted(table.moves > before.moves && move, isOwnTurn && t("Your move", "轮到你了")));
}
