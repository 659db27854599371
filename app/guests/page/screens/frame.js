// The tabs, and above each whatever waits for the guest.

import { h } from "../dom.js";
import { known } from "../follow.js";
import { order } from "../line.js";
import { settings } from "../sheets/people.js";
import { go, route, scene, setSheet } from "../state.js";
import { avatar, button, icon, notice } from "../widgets.js";
import * as words from "../words.js";
import { events } from "./events.js";
import { hall } from "./hall.js";
import { history, live } from "./lists.js";

const { t } = words;

/** @returns {Prompt[]} */
export function requests() {
	return scene.hall.requests.map(({ from, terms, asker_seat, is_rematch }) => ({
		title: is_rematch
			? t(`${from.name} asks for a rematch`, `${from.name} 想再战一局`)
			: t(`${from.name} challenges you`, `${from.name} 向你发起挑战`),
		detail: words.dotted(
			words.terms(terms),
			asker_seat && words.side(asker_seat === "first" ? "second" : "first", terms),
		),
		answers: [
			[t("Decline", "拒绝"), () => order({ decline: from.key })],
			[t("Accept", "接受"), () => order({ accept: from.key }), true],
		],
	}));
}

/** @returns {Prompt[]} */
function waits() {
	const { asking, status } = scene.hall;
	/** @type {Prompt["answers"]} */
	const answers = [[t("Cancel", "取消"), () => order("withdraw")]];
	if (asking)
		return [
			{
				title: t(`Waiting for ${asking.from.name} to answer…`, `正在等待 ${asking.from.name} 回应…`),
				detail: words.terms(asking.terms),
				answers,
			},
		];
	return status.kind === "seeking"
		? [{ title: t("Looking for an opponent…", "正在寻找对手…"), detail: words.terms(status.terms), answers }]
		: [];
}

/** @returns {Prompt[]} */
function games() {
	return scene.tables.flatMap(({ id, seat, players, is_running }) => {
		if (seat === null || !known.has(id)) return [];
		const { name } = players[1 - seat];
		const title = is_running
			? t(`Your game against ${name} goes on`, `你与 ${name} 的对局仍在进行`)
			: t(`Your game against ${name} is over`, `你与 ${name} 的对局已结束`);
		return {
			title,
			answers: [
				[is_running ? t("Return", "回到对局") : t("See the result", "查看结果"), () => go(`table/${id}`), is_running],
			],
		};
	});
}

export function frame() {
	const [screen, id] = route();
	const hasEvents = scene.tournaments.length + scene.ladders.length > 0 || screen === "events";
	/** @type {[string, import("../widgets.js").Icon, string, (id: string) => [string, string, Child]][]} */
	const tabs = [
		["play", "stones", t("Play", "对弈"), hall],
		["events", "cup", t("Standings", "排名"), events],
		["watch", "eye", t("Watch", "观战"), live],
		["games", "list", t("My games", "棋谱"), history],
	];
	const current = tabs.find(([name]) => name === screen.replace("watching", "watch")) ?? tabs[0];
	const [title, detail, body] = current[3](id);
	const links = tabs
		.filter(([name]) => hasEvents || name !== "events")
		.map((tab) =>
			h("a", { href: `#${tab[0]}`, "aria-current": tab === current ? "page" : null }, icon(tab[1]), tab[2]),
		);
	return h(
		"div.frame",
		{ key: "frame" },
		h(
			"main.stack",
			{},
			h(
				"header.row",
				{},
				h("div.grow", {}, h("h1", { tabindex: -1 }, title), h("p.muted", {}, detail)),
				button("bare square", () => setSheet(settings), avatar(scene.you), t("Settings", "设置")),
			),
			h("div.stack", { key: current[0] }, body),
		),
		h(
			"footer",
			{},
			h("div.notices", {}, [...games(), ...requests().slice(0, 2), ...waits()].map(notice)),
			h("nav", {}, links),
		),
	);
}
