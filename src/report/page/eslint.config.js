// `npm run lint` runs it from the top of the repository, so that it reaches tests/browser and bench.
import js from "@eslint/js";
import globals from "globals";

const libraries = { cytoscape: "readonly", dagre: "readonly", Chart: "readonly" };
const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["**/libraries/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...libraries } },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...markupSinks.map((property) => ({ property, message: "Names must stay text: use dom.js." }))],
    },
  },
  { files: ["tests/browser/**", "bench/**"], languageOptions: { globals: globals.node } },
];
