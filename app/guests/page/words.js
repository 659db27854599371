// Rules, results and times in the guest's language. Each text has its translation beside it.

import { choices } from "./storage.js";

/** @type {(english: string, chinese: string) => string} */
export const t = (english, chinese) => (choices.isChinese ? chinese : english);

/** @param {unknown[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @type {(count: number, noun: string, chinese: string) => string} */
export const counted = (count, noun, chinese) => t(`${count} ${noun}${count === 1 ? "" : "s"}`, `${count} ${chinese}`);

/** @param {Colour} colour */
export const colour = (colour) => (colour === "black" ? t("Black", "黑方") : t("White", "白方"));

/** @param {Person & {level?: number}} who */
export const name = (who) => (who.level ? t(`Computer, level ${who.level}`, `电脑（${who.level} 级）`) : who.name);

export const rules = () => ({
	freestyle: t("Freestyle", "无禁手"),
	standard: t("Standard", "标准"),
	renju: t("Renju", "连珠"),
	caro: "Caro",
});

export const ruleHints = () => ({
	freestyle: t("Five or more in a row wins.", "五子或以上连珠获胜。"),
	standard: t("Exactly five in a row wins.", "恰好五子连珠获胜。"),
	renju: t("Black may make no double three, double four or overline.", "黑方有三三、四四和长连禁手。"),
	caro: t("A five blocked at both ends does not win.", "两端被堵的五连不算获胜。"),
});

export const openings = () => ({
	free: t("Open play", "自由"),
	pro: "Pro",
	swap2: "Swap2",
	soosyrv8: "Soosyrv-8",
	taraguchi10: "Taraguchi-10",
});

/** @param {Clock} clock */
export function pace(clock) {
	if (clock === "none") return t("No clock", "不计时");
	if ("per_move" in clock) return t(`${clock.per_move.seconds} s a move`, `每步 ${clock.per_move.seconds} 秒`);
	const { base_seconds: base, increment_seconds: added } = clock.fischer;
	const s = t("s", "秒");
	return `${base % 60 ? `${base} ${s}` : `${base / 60} ${t("min", "分钟")}`} + ${added} ${s}`;
}

/** @param {Terms} terms */
export const terms = ({ setup, clock, takebacks, private: isPrivate }) =>
	dotted(
		rules()[setup.rule],
		setup.opening !== "free" && openings()[setup.opening],
		setup.size !== 15 && `${setup.size}×${setup.size}`,
		pace(clock),
		!setup.passing && t("no passing", "不可让子"),
		!takebacks && t("no takebacks", "不可悔棋"),
		isPrivate && t("private", "私密"),
	);

/** @type {(seat: Seat, terms: Terms) => string} An opening rule may swap the colours. */
export function side(seat, terms) {
	const isFirst = seat === "first";
	if (["free", "pro"].includes(terms.setup.opening)) {
		return isFirst ? t("you play Black", "你执黑") : t("you play White", "你执白");
	}
	return isFirst ? t("you open", "你开局") : t("they open", "对方开局");
}

/** @param {number} left milliseconds, rounded up so that 0:00 means that the flag has fallen */
export function clock(left) {
	const s = Math.ceil(Math.max(left, 0) / 1000);
	const two = (/** @type {number} */ n) => String(Math.floor(n) % 60).padStart(2, "0");
	return `${s < 3600 ? Math.floor(s / 60) : `${Math.floor(s / 3600)}:${two(s / 60)}`}:${two(s)}`;
}

/** @param {Tally} tally */
export function tally({ wins, losses }) {
	const score = `${wins}–${losses}`;
	if (wins === losses) return wins ? t(`level at ${score}`, `${score} 战平`) : "";
	return wins > losses ? t(`you lead ${score}`, `你 ${score} 领先`) : t(`you trail ${score}`, `你 ${score} 落后`);
}

/** @param {string} who */
export const wins = (who) => t(`${who} wins`, `${who} 获胜`);

export const reasons = () => ({
	five: t("Five in a row", "五子连珠"),
	full_board: t("The board is full", "棋盘已满"),
	two_passes: t("Both players passed", "双方连续让子"),
	agreement: t("By agreement", "双方同意"),
	time: t("Time ran out", "超时"),
	resignation: t("By resignation", "认输"),
	fork: t("The loser signed two moves for one turn", "负方在同一回合签署了两手棋"),
	abandoned: t("The loser left the game", "负方离开了对局"),
	disputed: t("A claim is disputed", "判胜申请有争议"),
	aborted: t("Aborted before both had moved", "双方落子前已中止"),
	restarted: t("Restarted by agreement", "双方同意重开"),
});

export const refusals = () => ({
	overline: t("forbidden: an overline", "禁手：长连"),
	double_four: t("forbidden: a double four", "禁手：四四"),
	double_three: t("forbidden: a double three", "禁手：三三"),
	zone: t("not allowed by the opening rule", "开局规则不允许"),
	mirror: t("mirrors a move that is already offered", "与已有的打点对称"),
});

/** @param {Plan} plan */
export function plan(plan) {
	const formats = {
		swiss: plan.rounds ? counted(plan.rounds, "round", "轮") : t("Swiss", "瑞士制"),
		round_robin: t("Round robin", "循环赛"),
		league: t("League", "联赛"),
		knockout: t("Knockout", "淘汰赛"),
		arena: t("Arena", "竞技场"),
	};
	return dotted(formats[plan.format], terms({ ...plan.terms, takebacks: true }));
}

/** @param {News} news */
export function news({ kind, name, count = 0 }) {
	/** @type {Record<string, string>} */
	const texts = {
		busy: t("Finish the game in progress first.", "请先结束当前对局。"),
		gone: t("That is no longer there.", "该玩家或对局已不存在。"),
		wait: t(`Wait ${count} s before trying again.`, `请等 ${count} 秒后再试。`),
		empty: t("Type something first.", "请先输入内容。"),
		too_long: t(`The limit is ${count} characters.`, `最多 ${count} 个字符。`),
		crowded: t("There is no room just now. Try again soon.", "现在人数已满，请稍后再试。"),
		too_late: t("It is too late to join.", "已经无法加入了。"),
		too_many_games: t(`A guest can keep at most ${count} games.`, `访客最多保存 ${count} 局棋。`),
		declined: t(`${name} declined.`, `${name} 拒绝了。`),
		they_are_busy: t(`${name} is busy.`, `${name} 正忙。`),
		they_left: t(`${name} is no longer available.`, `${name} 现在无法对局。`),
		no_takeback: t("The takeback was declined.", "对方拒绝了悔棋。"),
		no_draw: t("The draw was declined.", "对方拒绝了和棋。"),
		no_restart: t("The restart was declined.", "对方拒绝了重开。"),
		taken_back: t(`${counted(count, "move", "")} taken back.`, `已悔 ${count} 手棋。`),
		no_room_to_watch: t("That game has all the spectators it can take.", "该局观战人数已满。"),
	};
	return texts[kind] ?? t("That is not possible now.", "现在不能这样做。");
}
