import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build", "out"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  // Tests run in Node, and send functions to a browser.
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
