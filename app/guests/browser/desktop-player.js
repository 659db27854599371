// A guest plays someone who has the app, through a Wi-Fi drop and a restart of the host.

import { dawdle, knock, phone, place, run, see, tap, tell } from "./phone.js";

await run(async () => {
	const kiwi = await knock(await phone(), "kiwi");
	await see(kiwi, "bo challenges you");
	await tap(kiwi, "Accept");
	await dawdle(kiwi, 1);
	for (const [harm, point] of [
		["drop the Wi-Fi", "o7"],
		["kill the host", "a7"],
	]) {
		await tell(harm);
		await kiwi.getByRole("alert").getByText("Reconnecting…").waitFor();
		await tell("mend it");
		await kiwi.getByRole("alert").getByText("Reconnecting…").waitFor({ state: "hidden" });
		await place(kiwi, point);
	}
	await dawdle(kiwi);
	await see(kiwi, "bo wins");
	await see(kiwi, "certified");
	await tell("over");
});
