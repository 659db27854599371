// For the benchmark: the page's size, and the time from one guest's click to the other's board.

import { knock, phone, run, see, tap, tell } from "./phone.js";

const MOVES = 100;
const PACE = 200;

await run(async () => {
	const pages = [await knock(await phone(), "black"), await knock(await phone(), "white")];
	await pages[0].evaluate(`import("/page/storage.js").then(({ choose, choices: { terms } }) =>
		choose({ seat: "first", terms: { ...terms, setup: { ...terms.setup, size: 20 } } }))`);
	await tap(pages[0], "Challenge white");
	await tap(pages[1], "Accept");
	await Promise.all([see(pages[0], "Tap a point"), see(pages[1], "Waiting for black")]);

	const timings = [];
	for (let turn = 0; turn < MOVES; turn++) {
		// Stones two points apart never make a row.
		const id = `point-${"acegikmoqs"[turn % 10]}${1 + 2 * Math.floor(turn / 10)}`;
		const [mover, other] = [pages[turn % 2], pages[1 - (turn % 2)]];
		const seen = other.evaluate(
			(id) =>
				new Promise((resolve) => {
					const observer = new MutationObserver(() => (observer.disconnect(), resolve(Date.now())));
					observer.observe(/** @type {Element} */ (document.getElementById(id)), { attributeFilter: ["aria-label"] });
				}),
			id,
		);
		const click = (/** @type {string} */ id) => {
			const now = Date.now();
			document.getElementById(id)?.click();
			return now;
		};
		await mover.evaluate(click, id);
		await mover.waitForTimeout(PACE);
		const start = await mover.evaluate(click, id);
		timings.push(Number(await seen) - start);
	}
	const files = await pages[0].evaluate(() =>
		[...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")].map((entry) =>
			entry.toJSON(),
		),
	);
	const total = (/** @type {string} */ field) => files.reduce((sum, file) => sum + file[field], 0);
	await tell("measured", { timings, bytes: total("decodedBodySize"), packed: total("encodedBodySize") });
});
