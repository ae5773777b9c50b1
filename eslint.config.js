import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv", ".mediawiki", "templates/report"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, mw: "readonly", SITE: "readonly" } },
    rules: {
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      // Text from a page must never be taken for HTML.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
