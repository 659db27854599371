// The chat of the hall, and of a game.

import { h } from "../dom.js";
import { order } from "../line.js";
import { scene } from "../state.js";
import { avatar, blank, button, form } from "../widgets.js";
import { t } from "../words.js";

/** @type {Map<string | null, number>} How many lines of each game have been seen. */
const seen = new Map();

/** @param {Table} table */
export const unread = ({ id, chat = [] }) => chat.length - (seen.get(id) ?? 0);

/** @type {WeakMap<Element, ChatLine | undefined>} */
const scrolledTo = new WeakMap();

/** @type {(game: string | null, lines: ChatLine[], audience: string) => Child} */
function chat(game, lines, audience) {
	/** @param {string} text */
	const say = (text) => order({ say: { game, text } });
	/** @param {Element} list */
	const drawn = (list) => {
		if (scrolledTo.get(list) !== lines.at(-1)) requestAnimationFrame(() => list.scrollTo(0, list.scrollHeight));
		scrolledTo.set(list, lines.at(-1));
	};
	const rows = lines.map(({ author, text, is_spectator }) =>
		h(
			"div.said",
			{},
			avatar(author),
			h(
				"p",
				{},
				h("small.muted", {}, h("bdi", {}, author.name), is_spectator && t(" · watching", " · 观战")),
				h("bdi", {}, text),
			),
		),
	);
	const phrases = [t("Hello", "你好"), t("Nice move", "好棋"), t("Good game", "好局"), t("Thanks", "谢谢")];
	return [
		h(
			"div.log",
			{ role: "log", tabindex: 0, "aria-label": t("Chat", "聊天"), drawn },
			rows.length ? rows : blank(t("No messages yet", "还没有消息"), ""),
		),
		h("p.muted", {}, audience),
		h(
			"div.answers",
			{},
			phrases.map((text) => button("small", () => say(text), text)),
		),
		form(
			"row",
			(field) => say(field.value) && (field.value = ""),
			h(
				"div.field.grow",
				{},
				h("input", { "aria-label": t("Message", "消息"), maxlength: 300, autocomplete: "off", enterkeyhint: "send" }),
			),
			h("button.filled", {}, t("Send", "发送")),
		),
	];
}

export const hallChat = () => ({
	title: t("Hall chat", "大厅聊天"),
	body: chat(null, scene.chat, t("Everyone in the hall can read this.", "大厅里的每个人都能看到。")),
});

/** @param {Table} table */
export function gameChat({ id, seat, is_final, chat: lines = [], spectators = [] }) {
	seen.set(id, lines.length);
	const watchers = spectators.length ? t("Watching: ", "观战：") + spectators.join(", ") : "";
	const audience =
		seat === null && !is_final
			? t("The players see your chat after the game.", "对局结束后棋手才会看到你的消息。")
			: watchers;
	return { title: t("Chat", "聊天"), body: chat(id, lines, audience) };
}
