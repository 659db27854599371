// Who is nearby, and the ways to start a game.

import { h } from "../dom.js";
import { order } from "../line.js";
import { hallChat } from "../sheets/chat.js";
import { person } from "../sheets/people.js";
import { computer, terms } from "../sheets/terms.js";
import { go, scene, setSheet } from "../state.js";
import { choices } from "../storage.js";
import { avatar, blank, button, card, icon, lines } from "../widgets.js";
import * as words from "../words.js";

const { t } = words;

/** @param {string} player */
export const watch = (player) => order({ watch: player }) && go("watching");

/** @type {(other: Neighbour) => [status: string, verb?: string, act?: () => unknown]} */
function offering({ key, status }) {
	const challenge = () => order({ challenge: { peer: key, terms: choices.terms, seat: choices.seat } });
	switch (status.kind) {
		case "seeking":
			return [
				words.dotted(t("Wants a game", "正在找对手"), words.terms(status.terms)),
				t("Play", "对弈"),
				() => order({ seek: status.terms }),
			];
		case "room":
			return [
				words.dotted(t("In a room", "已开房间"), words.terms(status.terms)),
				t("Join", "加入"),
				() => order({ join_room: key }),
			];
		case "playing":
			if (!status.game) return [t("Playing a private game", "正在进行私密对局")];
			return [t(`Playing ${status.opponent}`, `正与 ${status.opponent} 对局`), t("Watch", "观战"), () => watch(key)];
		case "mismatch":
			return [t("Has another version of Wuzi", "Wuzi 版本不同")];
		default:
			return [
				status.kind === "free" ? t("Free", "空闲") : t("Watching a game", "正在观战"),
				t("Challenge", "挑战"),
				challenge,
			];
	}
}

/** @param {Neighbour} other */
function row(other) {
	const [status, verb, act] = offering(other);
	const isBusy = scene.hall.status.kind === "playing";
	const origin = other.host
		? t(`guest of ${other.host}`, `${other.host} 的访客`)
		: other.is_bot && t("Computer", "电脑");
	return h(
		"li.row",
		{ key: other.key },
		button("bare row grow", () => setSheet(() => person(other.key)), [
			avatar(other),
			lines(other.name, words.dotted(origin && other.status.kind === "free" ? "" : status, origin)),
		]),
		verb && button("small", !isBusy && act, verb, `${verb} ${other.name}`),
	);
}

/** @returns {[string, string, Child]} */
export function hall() {
	const { nearby, computer: local, door, chat } = scene;
	const isFree = scene.hall.status.kind !== "playing";
	const said = chat.at(-1);
	return [
		t("The hall", "大厅"),
		t(`${scene.you.name}, guest of ${door?.host}`, `${scene.you.name}，${door?.host} 的访客`),
		[
			h(
				"div.ways",
				{},
				button("filled", isFree && (() => order({ seek: choices.terms })), [
					icon("bolt"),
					lines(t("Quick match", "快速匹配"), t("Anyone nearby", "附近任何人")),
				]),
				button("", isFree && (() => setSheet(computer)), [
					icon("chip"),
					lines(t("Play the computer", "人机对弈"), words.counted(door?.top_level ?? 1, "level", "个等级")),
				]),
			),
			scene.tournaments
				.filter((event) => event.can_enter)
				.map((event) =>
					button("card row", () => go(`events/${event.id}`), [
						lines(t(`Join ${event.title}`, `加入 ${event.title}`), words.plan(event)),
						icon("right"),
					]),
				),
			local?.is_running &&
				button("card row", () => go("computer"), [
					lines(
						t("Continue", "继续"),
						words.dotted(words.name(local.players[1 - Number(local.seat)]), words.counted(local.moves, "move", "手")),
					),
					icon("right"),
				]),
			button("card row", () => setSheet(terms), [
				lines(t("Your terms", "对局条件"), words.terms(choices.terms)),
				h("span.link", {}, t("Change", "更改")),
			]),
			card(
				t("Nearby", "附近"),
				h("span.muted", {}, nearby.length || ""),
				nearby.length
					? h("ul", {}, nearby.map(row))
					: blank(
							t("Nobody else is here yet", "还没有其他人"),
							t("Others can scan the same code.", "其他人扫同一个二维码即可加入。"),
						),
			),
			button("card row", () => setSheet(hallChat), [
				lines(
					t("Hall chat", "大厅聊天"),
					said ? `${said.author.name}: ${said.text}` : t("No messages yet", "还没有消息"),
				),
				icon("chat"),
			]),
		],
	];
}
