// Chromium as a guest's phone. The tests in `tests/tests/guests/browser.rs` set up the host, run a
// script of this folder on another machine with the link as its argument, and read what it prints.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createInterface } from "node:readline";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const link = process.argv[2];
const PATIENCE = 80000;
const UPRIGHT = { width: 375, height: 667 };
const SCREENS = { upright: UPRIGHT, narrow: { width: 320, height: 500 }, sideways: { width: 667, height: 331 } };
/** A folder for a picture of each screen that is inspected. */
const pictures = process.env.WUZI_SCREENSHOTS;
const input = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
/** @type {string[]} */
const faults = [];

const browser = await chromium.launch({
	executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
	args: ["--disable-gpu", "--no-proxy-server"],
});

/** @type {(event: string, fields?: object) => Promise<string>} Has the test do something, and waits until it has. */
export async function tell(event, fields) {
	console.log(JSON.stringify({ event, ...fields }));
	return (await input.next()).value;
}

/** @param {import("playwright-core").BrowserContextOptions} [options] */
export async function phone(options) {
	const context = await browser.newContext({
		viewport: UPRIGHT,
		isMobile: true,
		hasTouch: true,
		locale: "en-GB",
		deviceScaleFactor: pictures ? 2 : 1,
		...options,
	});
	context.setDefaultTimeout(PATIENCE);
	context.on("weberror", (error) => faults.push(`${error.error().stack}`));
	context.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
	context.on(
		"request",
		(request) => new URL(request.url()).origin !== new URL(link).origin && faults.push(request.url()),
	);
	context.on("response", (answer) => answer.status() === 404 && faults.push(answer.url()));
	const page = await context.newPage();
	await page.goto(link);
	// The test's patience starts anew, so that this script's runs out first and shows the page.
	console.log(JSON.stringify({ event: "opened" }));
	return page;
}

/** @type {(page: Page, name: string | RegExp) => import("playwright-core").Locator} */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** @type {(page: Page, ...names: (string | RegExp)[]) => Promise<void>} */
export async function tap(page, ...names) {
	for (const name of names) await button(page, name).tap();
}

/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
export const see = (page, text) => page.locator("#app").getByText(text).filter({ visible: true }).first().waitFor();

/** @type {(page: Page, tab: string) => Promise<void>} */
export const open = (page, tab) => page.getByRole("link", { name: tab, exact: true }).tap();

/** @type {(page: Page, name: string) => Promise<Page>} */
export async function knock(page, name) {
	await page.getByLabel("Your nickname").fill(name);
	await tap(page, "Join");
	return page;
}

/** @type {(page: Page, point: string) => Promise<void>} Taps the point, then confirms it. */
export async function place(page, point) {
	await see(page, "Tap a point");
	await page.locator(`#point-${point}`).tap();
	await tap(page, `Confirm ${point.toUpperCase()}`);
	await page.locator(`#point-${point}:not([aria-label*=empty]):not([aria-label*=confirmed])`).waitFor();
}

/** @type {(pages: Page[], points: string) => Promise<void>} The pages take turns. */
export async function play(pages, points) {
	for (const [turn, point] of points.split(" ").entries()) await place(pages[turn % pages.length], point);
}

/** @type {(page: Page, moves?: number) => Promise<void>} Plays far from any row, until the game is over. */
export async function dawdle(page, moves = Infinity) {
	const spots = [..."acegikmo"].flatMap((column) => [`${column}1`, `${column}15`, `${column}3`, `${column}13`]);
	for (let made = 0; made < moves; made++) {
		await page.locator(".over").or(page.getByText("Tap a point")).waitFor();
		if (await page.locator(".over").count()) return;
		while (!(await page.locator(`#point-${spots[0]}[aria-label*=empty]`).count())) assert.ok(spots.shift());
		await place(page, spots[0]);
	}
}

/** @type {(page: Page, choices: object) => Promise<unknown>} */
const choose = (page, choices) =>
	page.evaluate(`import("/page/storage.js").then((it) => it.choose(${JSON.stringify(choices)}))`);

/**
 * Checks what is on screen in both languages and themes and at each size: nothing sticks out
 * sideways, and axe finds nothing in the way of a screen reader or of weak eyes.
 * @type {(page: Page, name: string) => Promise<void>}
 */
export async function inspect(page, name) {
	await page.evaluate(`window.axe || ${axe.source.replace(/;\s*$/, "")}`);
	await page.evaluate(`import("/page/state.js").then((it) => it.toast(""))`);
	const [size, isChinese] = [
		page.viewportSize() ?? UPRIGHT,
		await page.evaluate("document.documentElement.lang !== 'en'"),
	];
	for (const [language, theme] of [
		["en", "light"],
		["zh", "dark"],
	]) {
		await choose(page, { isChinese: language === "zh", theme });
		for (const [screen, size] of Object.entries(SCREENS)) {
			await page.setViewportSize(size);
			const width = await page.evaluate(() =>
				Math.max(document.documentElement.scrollWidth, document.querySelector("dialog")?.scrollWidth ?? 0),
			);
			if (width > size.width) faults.push(`${name} is ${width} px wide, ${screen} in ${language}`);
			if (pictures) await page.screenshot({ path: `${pictures}/${name}-${language}-${screen}.png` });
		}
		await page.setViewportSize(size);
		const found = await page.evaluate(
			"axe.run({ preload: false, resultTypes: ['violations'] }).then((it) => it.violations)",
		);
		for (const { id, nodes } of /** @type {axe.Result[]} */ (found))
			faults.push(`${name} in ${language}: ${id} at ${nodes[0].html}`);
	}
	await choose(page, { isChinese, theme: "system" });
	console.log(JSON.stringify({ event: "inspected", name }));
}

/** @param {() => Promise<void>} script */
export async function run(script) {
	try {
		await script();
		assert.deepEqual(faults, []);
		console.log(JSON.stringify({ event: "passed" }));
	} catch (error) {
		const pages = browser.contexts().flatMap((context) => context.pages());
		const texts = await Promise.all(pages.map((page) => page.innerText("body")));
		console.error(
			error,
			faults,
			texts.map((text) => text.replace(/\s+/g, " ")),
		);
	}
	await browser.close();
	process.exit();
}
