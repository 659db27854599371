// Two guests are admitted and finish a game, which a third watches.

import assert from "node:assert/strict";
import { button, inspect, knock, link, open, phone, play, run, see, tap, tell } from "./phone.js";

const MARKUP = "<img src=x onerror=alert(1)>";

/** @type {(page: import("./phone.js").Page, name: string) => Promise<void>} */
async function admit(page, name) {
	await tell("waiting", { name, number: Number(await page.locator(".number").innerText()) });
	await see(page, "The hall");
}

await run(async () => {
	const kiwi = await phone();
	assert.equal(await kiwi.evaluate(() => isSecureContext), false);
	await see(kiwi, "You play as a guest of ada");
	await inspect(kiwi, "join");
	await see(await knock(kiwi, "kiwi"), "ada has your request");
	await inspect(kiwi, "waiting");
	await admit(kiwi, "kiwi");
	const [plum, fig] = [await phone(), await phone()];
	await admit(await knock(plum, "三楼"), "三楼");
	await admit(await knock(fig, MARKUP), MARKUP);
	await button(kiwi, `Challenge ${MARKUP}`).waitFor();
	await see(kiwi, /^guest of ada$/);

	await tap(kiwi, /Your terms/);
	await kiwi.getByLabel("Clock").selectOption("10 min + 5 s");
	await kiwi.getByText("Black", { exact: true }).tap();
	await inspect(kiwi, "terms");
	await tap(kiwi, "Done");
	await inspect(kiwi, "hall");
	await tap(kiwi, "Challenge 三楼");
	await see(plum, "Freestyle · 10 min + 5 s · you play White");
	await inspect(plum, "challenged");
	await tap(plum, "Accept");
	await play([kiwi, plum], "h8 h9 i8 i9 g9 j8");

	// A tap alone plays nothing, and the arrows move the ghost.
	await kiwi.locator("#point-k7").tap();
	await tap(kiwi, "Up");
	await button(kiwi, "Confirm K8").waitFor();
	await inspect(kiwi, "confirm");
	await button(plum, "K8, empty").waitFor();
	await kiwi.locator("#point-k8").tap();
	await button(plum, "K8, black").waitFor();

	await tap(kiwi, "More");
	await inspect(kiwi, "menu");
	await tap(kiwi, "Ask for a takeback");
	await see(plum, "Takeback asked: one move");
	await inspect(plum, "offer");
	await tap(plum, "Accept");
	await button(kiwi, "K8, empty").waitFor();
	await tap(plum, "More", "Offer a draw");
	await tap(kiwi, "Decline");
	await see(plum, "The draw was declined.");

	await tap(plum, "Chat", "Hello");
	await plum.getByLabel("Message").fill(MARKUP);
	await tap(plum, "Send", "Close");
	await tap(kiwi, "Chat · 2");
	await kiwi.getByRole("log").getByText(MARKUP).waitFor();
	assert.equal(await kiwi.locator("img").count(), 0);
	await inspect(kiwi, "chat");
	await tap(kiwi, "Close");

	await open(fig, "Watch");
	await see(fig, "6 moves");
	await inspect(fig, "live");
	await tap(fig, /^Watch kiwi 三楼/);
	await button(fig, "J8, white").waitFor();
	await inspect(fig, "watching");

	// A reload and a second tab are the same player in the same game.
	await plum.reload();
	const tab = await kiwi.context().newPage();
	await tab.goto(link);
	await play([tab, plum], "g8 j10");
	await tab.close();
	await play([kiwi, plum], "f8 k11 e8");
	await see(kiwi, "Five in a row · certified · you lead 1–0");
	await Promise.all([see(kiwi, "You win"), see(plum, "kiwi wins"), see(fig, "kiwi wins")]);
	await inspect(kiwi, "result");

	await tap(plum, "Rematch");
	await see(kiwi, "三楼 asks for a rematch");
	await tap(kiwi, "Accept");
	await play([plum, kiwi], "a1 o15");
	await tap(kiwi, "More", "Resign");
	await inspect(kiwi, "resign");
	await tap(kiwi, "Yes, resign", "Leave");
	await see(plum, "By resignation");

	await open(kiwi, "My games");
	await inspect(kiwi, "games");
	await tap(kiwi, /Won$/, "Previous move");
	await see(kiwi, "White K11");
	await inspect(kiwi, "replay");
	for (const name of ["Download as SGF", "Signed log"]) {
		const [download] = await Promise.all([kiwi.waitForEvent("download"), tap(kiwi, name)]);
		await tell("downloaded", { name: download.suggestedFilename(), file: await download.path() });
	}

	await tell("renew and remove");
	await see(fig, "You were removed");
	await tap(fig, "Reload");
	await see(fig, "This link does not work");
	await inspect(fig, "unwelcome");
	await kiwi.reload();
	await see(kiwi, "11 / 11");
});
