// What a game has to say: its result, an offer, a step of the opening, an absence.

import { eventOf, homeOf } from "../follow.js";
import { act, order } from "../line.js";
import { resign } from "../sheets/menu.js";
import { go, now } from "../state.js";
import * as words from "../words.js";
import { requests } from "./frame.js";

const { t } = words;
/** A shorter absence shows only beside the opponent's name. */
const ABSENCE_SHOWN = 2000;
const STALL_WARNING = 180000;

/** @typedef {(table: Table) => Prompt | false | null | undefined} Prompter */

/** @type {Prompter} */
function dispute(table) {
	if (table.is_claimed_against) {
		const title = t("Your opponent claimed the game while you were away", "你不在时，对方申请了判胜");
		return {
			title,
			detail: t("Concede, or tap a point twice to play on.", "可以认输，或连点两次落子继续。"),
			answers: [[t("Concede", "认输"), () => resign(table)]],
		};
	}
	const detail = table.can_act
		? t("Make a move to continue.", "落子即可继续。")
		: t("The game continues if your opponent moves.", "对方落子后对局继续。");
	return table.seat !== null && table.outcome?.reason === "disputed" && { title: words.reasons().disputed, detail };
}

/** @type {Prompter} */
function result(table) {
	const { outcome, seat, id, rematch } = table;
	if (!outcome) return;
	const isVoid = ["disputed", "aborted", "restarted"].includes(outcome.reason);
	const verdict = isVoid ? t("No result", "不计结果") : t("Draw", "和棋");
	const title =
		outcome.winner === null
			? verdict
			: outcome.winner === seat
				? t("You win", "你赢了")
				: words.wins(words.name(table.players[outcome.winner]));
	const detail = words.dotted(
		words.reasons()[outcome.reason],
		outcome.is_certified && t("certified", "已验证"),
		table.series && words.tally(table.series),
	);
	const leave = () => go(seat === null ? "watch" : homeOf(id));
	/** @type {NonNullable<Prompt["answers"]>} */
	const answers = [[t("Leave", "离开"), leave]];
	if (eventOf(id)) return { title, detail, answers: [[t("Back to the standings", "返回排名"), leave, true]] };
	if (rematch === "offered") {
		const [request] = requests();
		return { ...request, title, detail: request?.title };
	}
	if (rematch === "asked")
		return {
			title,
			detail: t("Waiting for an answer…", "正在等待回应…"),
			answers: [[t("Cancel", "取消"), () => order("withdraw")]],
		};
	if (rematch) answers.push([t("Rematch", "再战一局"), () => order({ rematch: id }), true]);
	if (!id) answers.push([t("Play again", "再来一局"), () => act(table, "restart"), true]);
	return { title, detail, answers };
}

/** @type {Prompter} */
function offerReceived(table) {
	const titles = {
		one_back: t("Takeback asked: one move", "对方请求悔一手棋"),
		two_back: t("Takeback asked: two moves, yours too", "对方请求悔两手棋（含你的一手）"),
		draw: t("Draw offered", "对方提和"),
		restart: t("Restart asked, with no result", "对方请求重开，本局不计结果"),
	};
	/** @param {boolean} answer */
	const give = (answer) => () => act(table, { answer });
	return (
		table.offer_received && {
			title: titles[table.offer_received],
			answers: [
				[t("Decline", "拒绝"), give(false)],
				[t("Accept", "接受"), give(true)],
			],
		}
	);
}

/** @type {(table: Table, step: Step) => string[]} */
function task({ moves, next_stone, board }, { kind, within, outside, due }) {
	const next = words.colour(next_stone);
	const offer = Number(board.offers?.length) + 1;
	const side = within ?? outside;
	const square = t(
		`${within ? "Within" : "Outside"} the central ${side}×${side} square.`,
		`落在中央 ${side}×${side} 范围${within ? "内" : "外"}。`,
	);
	const zone =
		side === 1 ? t("In the centre.", "落在天元。") : side ? square : t("Anywhere on the board.", "位置不限。");
	return {
		place: [t(`place stone ${moves + 1}, a ${next_stone} one`, `落第 ${moves + 1} 子（${next[0]}子）`), zone],
		decide: [
			t("choose a colour", "选择棋色"),
			t(`The stones stay, and ${next} moves next.`, `棋子不动，接下来${next}落子。`),
		],
		declare: [
			t("say how many fifth moves Black must offer", "宣布第五手的打点数"),
			t("More offers favour White.", "打点越多对白方越有利。"),
		],
		offer: [
			t(`offer fifth move ${offer} of ${due}`, `给出第五手打点（${offer} / ${due}）`),
			t("No two may mirror each other.", "不能互相对称。"),
		],
		pick: [t("keep one of the offered stones", "留下一个打点"), t("The others are removed.", "其余打点拿掉。")],
	}[kind];
}

/** @type {Prompter} */
function opening(table) {
	const { step, can_act } = table;
	if (!step) return;
	const actor = table.players[table.to_act];
	const [own, other] = [words.colour(actor.colour), words.colour(table.players[1 - table.to_act].colour)];
	const labels = {
		keep: t(`Stay ${own}`, `仍为${own}`),
		swap: t(`Take ${other}`, `换为${other}`),
		add_two: t("Add two", "再摆两子"),
		offer_ten: t("Offer ten", "十打"),
	};
	const [what, detail] = task(table, step);
	/** @type {Prompt["answers"]} */
	const answers = step.choices.map((choose) => [
		typeof choose === "string" ? labels[choose] : `${choose.declare}`,
		() => act(table, { choose }),
	]);
	const title = (can_act ? t("You", "你") : words.name(actor)) + t(": ", "：") + what;
	return { title, detail, answers: can_act && answers.length ? answers : undefined };
}

/** @type {Prompter} */
function absence(table) {
	const { claim, absence } = table;
	if (table.is_catching_up)
		return {
			title: t("Catching up with the game…", "正在同步对局…"),
			detail: t("This costs you no time.", "这段时间不计入你的用时。"),
		};
	if (claim && claim.at <= now()) {
		const title = claim.is_time
			? t("Your opponent's time has run out", "对方已超时")
			: t("Your opponent has not come back", "对方仍未回来");
		return {
			title,
			detail: t("Claim the game, or keep waiting.", "可以申请判胜，也可以继续等待。"),
			answers: [[t("Claim the game", "申请判胜"), () => act(table, "claim"), true]],
		};
	}
	if (!absence || now() - absence.since < ABSENCE_SHOWN) return;
	const left = words.clock(absence.until - now());
	const detail =
		absence.until > now()
			? t(`You can claim the game in ${left}.`, `${left} 后可申请判胜。`)
			: t("Make your move, and you can claim the game.", "落子之后即可申请判胜。");
	return { title: t("Your opponent is not connected", "对方已断开连接"), detail };
}

/** @type {Prompter} */
function stall({ stalls_at, can_act }) {
	if (!can_act || !stalls_at || stalls_at - now() > STALL_WARNING) return;
	const left = words.clock(stalls_at - now());
	return {
		title: t(`${left} left for this move`, `这一手还剩 ${left}`),
		detail: t("After that, your opponent can claim the game.", "超时后对手即可申请判胜。"),
	};
}

/** @type {Prompter} */
function remark(table) {
	const made = table.offer_made;
	if (made)
		return {
			title:
				made === "draw"
					? t("You offered a draw…", "已提和…")
					: made === "restart"
						? t("You asked for a restart…", "已请求重开…")
						: t("You asked for a takeback…", "已请求悔棋…"),
		};
	if (table.is_engine_off)
		return { title: t("The engine is off until your network game is over.", "联网对局结束之前，引擎不可用。") };
	if (table.has_passed) return { title: t("The last move was a pass", "上一手是让子") };
	if (table.idle_row)
		return { title: t("That row does not win", "这一连不算获胜"), detail: words.ruleHints()[table.terms.setup.rule] };
	return (
		table.times_look_false && {
			title: t("Your opponent's app reports too little thinking time.", "对方程序报告的用时明显偏少。"),
		}
	);
}

/** @type {Prompter} */
function watching({ seat, terms, step }) {
	if (seat !== null) return;
	return (
		requests()[0] ?? {
			title: t("You are watching", "正在观战"),
			detail: words.dotted(words.terms(terms), step && t("in the opening", "开局中")),
			answers: [[t("Leave", "离开"), () => go("watch")]],
		}
	);
}

/** @type {Prompter} The most pressing. */
export const prompt = (table) =>
	dispute(table) ||
	result(table) ||
	offerReceived(table) ||
	watching(table) ||
	(table.can_act && opening(table)) ||
	absence(table) ||
	stall(table) ||
	remark(table) ||
	opening(table);
