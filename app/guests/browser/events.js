// A guest joins a ladder and a tournament, plays a round, and follows the standings.

import { button, dawdle, inspect, knock, open, phone, run, see, tap, tell } from "./phone.js";

await run(async () => {
	const kiwi = await knock(await phone(), "kiwi");
	await open(kiwi, "Standings");
	await button(kiwi, /^Office/).waitFor();
	await button(kiwi, /^Friday Cup/).waitFor();
	await inspect(kiwi, "events");
	await tap(kiwi, /^Office/, "Join");
	await see(kiwi, "You are on the ladder");
	await kiwi.getByRole("row", { name: /kiwi you 1500/ }).waitFor();
	await inspect(kiwi, "ladder");

	await open(kiwi, "Standings");
	await tap(kiwi, /^Friday Cup/, "Join");
	await see(kiwi, "You are in");
	await inspect(kiwi, "entered");
	// The pairing fetches the guest from wherever they are.
	await open(kiwi, "My games");
	await tell("entered");
	await see(kiwi, /Round 1 · you play/);
	await tap(kiwi, "All 8 players");
	await tap(kiwi, "Show fewer");
	await inspect(kiwi, "pairing");
	await tap(kiwi, "I’m ready");
	await dawdle(kiwi);
	await tap(kiwi, "Back to the standings");
	await see(kiwi, "Final standings");
	await see(kiwi, /You placed \d of 8/);
	await kiwi.getByRole("row", { name: /kiwi you 0/ }).waitFor();
	await inspect(kiwi, "closed");
});
