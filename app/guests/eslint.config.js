import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
	js.configs.recommended,
	{ rules: { eqeqeq: ["error", "smart"], "prefer-const": "error", "no-var": "error" } },
	{
		files: ["page/**/*.js"],
		languageOptions: { ecmaVersion: 2022, globals: globals.browser },
		rules: {
			"no-eval": "error",
			"no-restricted-properties": [
				"error",
				...MARKUP.map((property) => ({ property, message: "Users' text stays text." })),
			],
		},
	},
	{ files: ["browser/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
