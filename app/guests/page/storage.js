// What this browser remembers. Where it refuses to, all of it lasts until a reload.

import { redraw } from "./state.js";

/** @param {string} name */
function read(name) {
	try {
		return JSON.parse(localStorage.getItem(`wuzi.${name}`) ?? "null");
	} catch {
		return null;
	}
}

/** @type {(name: string, value: unknown) => void} */
function write(name, value) {
	try {
		localStorage.setItem(`wuzi.${name}`, JSON.stringify(value));
	} catch {
		// Private browsing.
	}
}

const drawn = [...crypto.getRandomValues(new Uint8Array(32))];

/** Whoever shows it is this guest, so every tab has the same. */
export const token = read("token") ?? drawn.map((byte) => byte.toString(16).padStart(2, "0")).join("");
write("token", token);

export const choices = {
	name: "",
	isChinese: navigator.language.startsWith("zh"),
	theme: "system",
	level: 2,
	/** @type {Seat | null} */
	seat: null,
	/** @type {Terms} */
	terms: {
		setup: { rule: "freestyle", size: 15, opening: "free", passing: true },
		clock: "none",
		grace_seconds: 60,
		takebacks: true,
		private: false,
	},
};
Object.assign(choices, read("choices.1"));

/** @param {Partial<typeof choices>} changes */
export function choose(changes) {
	write("choices.1", Object.assign(choices, changes));
	redraw();
}
