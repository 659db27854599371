// Openings and forbidden points, a quick match, the computer, Chinese, a mouse and a keyboard.

import assert from "node:assert/strict";
import { button, inspect, knock, phone, place, play, run, see, tap } from "./phone.js";

/** @type {(page: import("./phone.js").Page, rule: string, opening: string) => Promise<void>} */
async function setTerms(page, rule, opening) {
	await tap(page, /Your terms/);
	await page.getByRole("dialog").getByText(rule, { exact: true }).tap();
	await page.getByLabel("Opening").selectOption(opening);
	await page.getByText("Black", { exact: true }).tap();
	await tap(page, "Done");
}

await run(async () => {
	const [kiwi, plum] = [await knock(await phone(), "kiwi"), await knock(await phone(), "plum")];
	/** @type {(rule: string, opening: string) => Promise<void>} */
	const start = async (rule, opening) => {
		await setTerms(kiwi, rule, opening);
		await tap(kiwi, "Challenge plum");
		await tap(plum, "Accept");
	};
	const end = async () => {
		await tap(kiwi, "More", /^(Resign|Abort)$/, /^Yes/, "Leave");
		await tap(plum, "Leave");
	};

	await start("Renju", "Soosyrv-8");
	await see(kiwi, "In the centre.");
	await play([kiwi], "h8 h9");
	await inspect(kiwi, "zone");
	await place(kiwi, "h10");
	await tap(plum, "Stay White");
	await place(plum, "h7");
	await see(plum, "how many fifth moves");
	await inspect(plum, "declare");
	await tap(plum, "2");
	await tap(kiwi, "Stay Black");
	await place(kiwi, "g8");
	await button(kiwi, "I8, mirrors a move that is already offered").waitFor();
	await place(kiwi, "g9");
	await see(plum, "keep one of the offered stones");
	await inspect(plum, "pick");
	await play([plum], "g8");
	await button(kiwi, "G9, empty").waitFor();
	await end();

	await start("Standard", "Swap2");
	await play([kiwi], "h8 h9 j10");
	await tap(plum, "Add two");
	await play([plum], "a1 a3");
	await tap(kiwi, "Take White");
	await place(kiwi, "c3");
	await button(plum, "C3, white").waitFor();
	await end();

	await start("Renju", "Open play");
	await play([kiwi, plum], "h8 a1 h9 a3 i10 a5 j10 a7");
	await tap(kiwi, "H10, forbidden: a double three");
	await see(kiwi, "H10, forbidden: a double three");
	await inspect(kiwi, "forbidden");
	await tap(kiwi, "More", "Pass", "Yes, pass");
	await see(plum, "The last move was a pass");
	await end();

	await tap(kiwi, /Quick match/);
	await see(kiwi, "Looking for an opponent…");
	await tap(plum, "Play kiwi");
	await end();

	await tap(kiwi, /Hall chat/, "Thanks", "Close");
	await see(plum, "kiwi: Thanks");
	await tap(plum, /^kiwi/, "Mute their chat");
	await inspect(plum, "person");
	await tap(plum, "Close", "Settings");
	await see(plum, "No messages yet");
	await inspect(plum, "settings");
	await plum.getByLabel("Your nickname").fill("damson");
	await tap(plum, "Save");
	await button(kiwi, "Challenge damson").waitFor();

	const desk = await phone({
		viewport: { width: 1200, height: 720 },
		isMobile: false,
		hasTouch: false,
		locale: "zh-CN",
	});
	await desk.getByLabel("你的昵称").fill("会议室");
	await desk.keyboard.press("Enter");
	await button(desk, /人机对弈/).press("Enter");
	await desk.getByRole("radio", { name: "黑方" }).press("Space");
	await inspect(desk, "computer");
	await button(desk, "开始").press("Enter");
	await see(desk, "点击落子");
	for (const key of ["Tab", "ArrowUp", "ArrowLeft", "Enter"]) await desk.keyboard.press(key);
	await button(desk, "确认 G9").waitFor();
	await desk.keyboard.press("Enter");
	await button(desk, "G9，黑子").waitFor();
	await desk
		.locator("#spoken")
		.getByText(/^白方 [A-O]\d+ · 轮到你了$/)
		.waitFor();
	assert.equal(await desk.evaluate(() => document.activeElement?.id), "point-g9");
	// A mouse plays at once.
	await button(desk, "A1，空位").click();
	await button(desk, "A1，黑子").waitFor();
	await inspect(desk, "desk");
});
