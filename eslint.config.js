import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build", "out"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
];
