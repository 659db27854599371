// The way in: a nickname, the host's answer, and why the door may be shut.

import { sketch } from "../board.js";
import { h } from "../dom.js";
import { isOver, send } from "../line.js";
import { page, scene } from "../state.js";
import { choices, choose } from "../storage.js";
import { avatar, button, form, icon, lines, spinner } from "../widgets.js";
import * as words from "../words.js";

const { t } = words;
const MAX_NAME = 32;
const PICTURE = sketch(
	{ size: 15, stars: [], black: ["g8", "f7", "i7", "e6", "g6"], white: ["h9", "f8", "g7", "h7", "h6"], last: null },
	"0.02 -8.8 11.96 5.6",
);

/** @returns {[string, string] | undefined} */
function closure() {
	const host = scene.door?.host;
	if (page.line === "unwelcome")
		return [t("This link does not work", "链接已失效"), t("Scan the host's code again.", "请重新扫描主人的二维码。")];
	if (page.line === "removed")
		return [t("You were removed", "你已被移出"), t(`${host} has ended your visit.`, `${host} 结束了你的访问。`)];
	if (page.line === "displaced")
		return [
			t("Wuzi is open in other tabs", "Wuzi 已在其他标签页打开"),
			t("Reload to play here.", "刷新即可在这里继续。"),
		];
	if (scene.door?.stage === "refused")
		return [
			t("You were not let in", "未获准加入"),
			t(`You can ask ${host} again in a minute.`, `一分钟后可以再次向 ${host} 申请。`),
		];
}

/** @type {(title: string, detail: string, ...more: Child[]) => Tag} */
const waiting = (title, detail, ...more) =>
	h("div.card.waiting", { role: "status" }, h("div.row", {}, spinner(), lines(title, detail)), more);

/** @param {Door} door */
function request({ stage, host, name, number }) {
	const isWaiting = stage === "waiting";
	const shown = (isWaiting && name) || choices.name;
	const letters = [...shown.trim()];
	const knock = () => send({ knock: choices.name });
	const field = h("input", {
		id: "nickname",
		value: shown,
		readonly: isWaiting || null,
		placeholder: t("What others will see", "别人看到的名字"),
		maxlength: 2 * MAX_NAME,
		autocomplete: "nickname",
		autocapitalize: "none",
		enterkeyhint: "go",
		oninput: () => choose({ name: /** @type {HTMLInputElement} */ (document.getElementById("nickname")).value }),
	});
	return form(
		"stack grow",
		knock,
		h("label.caption", { for: "nickname" }, t("Your nickname", "你的昵称")),
		h(
			"div.field",
			{},
			avatar({ key: "07", name: letters[0] ?? "?" }),
			field,
			letters.length > 0 && letters.length <= MAX_NAME && icon("check"),
		),
		isWaiting
			? waiting(
					t("Waiting for the host", "等待主人同意"),
					t(`${host} has your request`, `${host} 已收到你的申请`),
					h("p.number", {}, number),
					h("p.muted.centred", {}, t("The host sees the same number", "主人那边显示同一个数字")),
				)
			: h("p.muted", {}, trust(host)),
		isWaiting
			? button("tall foot", () => send("unknock"), t("Cancel", "取消"))
			: h("button.filled.tall.foot", { key: "join" }, t("Join", "加入")),
	);
}

/** @param {string} [host] */
export const trust = (host) =>
	t(
		`You play as a guest of ${host}, whose computer keeps your games and signs your moves.`,
		`你将作为 ${host} 的访客对弈，棋谱和签名密钥都保存在对方的电脑上。`,
	);

export function join() {
	const { door } = scene;
	const closed = closure();
	const [title, detail] =
		closed ??
		(door?.event
			? [t(`Join ${door.event.title}`, `加入 ${door.event.title}`), words.plan(door.event)]
			: [t("Play Gomoku", "来下五子棋"), t("Five in a row wins. Nothing to install.", "五子连珠即获胜，无需安装。")]);
	const body = () => {
		if (isOver()) return button("tall foot", () => location.reload(), t("Reload", "刷新"));
		if (!door) return waiting(t("Connecting…", "正在连接…"), t("Stay on the host's Wi-Fi", "请与主人连接同一个 Wi-Fi"));
		if (door.stage === "full")
			return waiting(
				t("The host has no room just now", "主人这里已满员"),
				t("You come in when someone leaves", "有人离开后会自动进入"),
			);
		return !closed && request(door);
	};
	const language = h("span", { lang: t("zh-CN", "en") }, t("中文", "English"));
	return h(
		"main.join",
		{ key: "join" },
		h(
			"header.row",
			{},
			h("span.seal", { "aria-hidden": true }, "五"),
			h("b.brand", {}, "Wuzi"),
			button("bare", () => choose({ isChinese: !choices.isChinese }), [icon("globe"), language]),
		),
		PICTURE,
		h("div.pitch", {}, h("h1", { tabindex: -1 }, title), h("p.lead", { role: "status" }, detail)),
		body(),
	);
}
