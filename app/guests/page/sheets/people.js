// The guest's own settings, and what is known of another player.

import { h } from "../dom.js";
import { order } from "../line.js";
import { trust } from "../screens/join.js";
import { scene, setSheet } from "../state.js";
import { choices, choose } from "../storage.js";
import { avatar, button, form, lines, segments } from "../widgets.js";
import { t } from "../words.js";

export function settings() {
	/** @type {(field: HTMLInputElement, isNew: boolean) => unknown} */
	const drawn = (field, isNew) => isNew && (field.value = scene.you.name);
	const field = h("input", { drawn, maxlength: 64, "aria-label": t("Your nickname", "你的昵称") });
	return {
		title: t("Settings", "设置"),
		body: [
			form(
				"row",
				({ value }) => order({ rename: value }) && setSheet(null),
				h("div.field.grow", {}, avatar(scene.you), field),
				h("button", {}, t("Save", "保存")),
			),
			segments(
				t("Language", "语言"),
				[
					[false, "English"],
					[true, "中文"],
				],
				choices.isChinese,
				(isChinese) => choose({ isChinese }),
			),
			segments(
				t("Theme", "主题"),
				[
					["system", t("System", "跟随系统")],
					["light", t("Light", "浅色")],
					["dark", t("Dark", "深色")],
				],
				choices.theme,
				(theme) => choose({ theme }),
			),
			h("p.muted", {}, trust(scene.door?.host), t(" This page is not encrypted.", "本页面未加密。")),
		],
	};
}

/** @param {string} key */
export function person(key) {
	const other = scene.nearby.find((other) => other.key === key);
	if (!other) return { title: t("Has left", "已离开"), body: "" };
	const { wins, losses, draws } = other.record;
	const record = t(`${wins} won, ${losses} lost, ${draws} drawn`, `${wins} 胜 ${losses} 负 ${draws} 和`);
	return {
		title: other.name,
		body: [
			h("div.row", {}, avatar(other), lines(t("Your games", "你们的对局"), record)),
			other.host &&
				h("p.muted", {}, t(`Says that they are a guest of ${other.host}.`, `自称是 ${other.host} 的访客。`)),
			other.has_new_key &&
				h("p.notice", {}, t("New key: may not be the player you know", "公钥已变，可能不是你认识的那位")),
			h("p.muted", {}, `${t("Public key", "公钥")} ${key.slice(0, 16)}…`),
			button(
				"",
				() => order({ mute: { peer: key, is_on: !other.is_muted } }),
				other.is_muted ? t("Unmute", "取消静音") : t("Mute their chat", "静音"),
			),
		],
	};
}
