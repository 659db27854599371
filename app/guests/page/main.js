// Puts the screen for the address, a sheet and a toast on the page.

import { h, show } from "./dom.js";
import { arrive, hear } from "./follow.js";
import { isOver, open } from "./line.js";
import { frame } from "./screens/frame.js";
import { game, tableOnScreen } from "./screens/game.js";
import { join } from "./screens/join.js";
import { replay } from "./screens/replay.js";
import { drawWith, page, redraw, route, scene, setSheet } from "./state.js";
import { choices } from "./storage.js";
import { button, icon } from "./widgets.js";
import { t } from "./words.js";

const darkness = matchMedia("(prefers-color-scheme: dark)");
let lastScreen = "";

function screen() {
	if (scene.door?.stage !== "in" || isOver()) return join();
	const table = tableOnScreen();
	if (table) return game(table);
	return route()[0] === "replay" ? replay() : frame();
}

/** @type {(sheet: Sheet, toast: Child) => Tag} */
const dialog = ({ title, body }, toast) =>
	h(
		"dialog",
		{
			key: page.sheet,
			"aria-label": title,
			drawn: (/** @type {HTMLDialogElement} */ node) => node.open || node.showModal(),
			oncancel: () => setSheet(null),
			onclick: (/** @type {Event} */ event) => void (event.target === event.currentTarget && setSheet(null)),
		},
		h(
			"div",
			{},
			h(
				"header",
				{},
				h("h2", {}, title),
				button("bare square", () => setSheet(null), icon("close"), t("Close", "关闭")),
			),
			body,
		),
		toast,
	);

function trouble() {
	if (page.line === "stopped") return t("The host has stopped. Waiting for them…", "主人已停止接待，正在等待…");
	if (page.line === "lost") return t("Reconnecting…", "正在重连…");
	return scene.you.cannot_save && t("The host's computer cannot save your game.", "主人的电脑无法保存你的对局。");
}

function draw() {
	const root = document.documentElement;
	root.lang = t("en", "zh-CN");
	root.dataset.theme = choices.theme !== "system" ? choices.theme : darkness.matches ? "dark" : "light";
	const isTurn = scene.tables.some((table) => table.can_act && table.is_running);
	document.title = isTurn ? t("Your move · Wuzi", "轮到你了 · Wuzi") : "Wuzi";
	const sheet = !isOver() && page.sheet?.();
	// Closing a dialog, unlike removing it, gives the focus back.
	if (!sheet) document.querySelector("dialog")?.close();
	const toast = h("p.toast", { role: "status" }, page.toast);
	const banner = h("p.trouble", { role: "alert" }, trouble());
	show(/** @type {Element} */ (document.getElementById("app")), [
		screen(),
		banner,
		sheet ? dialog(sheet, toast) : toast,
	]);
	const shown = `${scene.door?.stage === "in"}${location.hash}`;
	if (shown !== lastScreen && !sheet) {
		lastScreen = shown;
		scrollTo(0, 0);
		document.querySelector("h1")?.focus({ preventScroll: true });
	}
}

darkness.addEventListener("change", redraw);
addEventListener("hashchange", arrive);
drawWith(draw);
open(hear);
