module.exports = {
  root: true,
  extends: "eslint:recommended",
  parserOptions: { ecmaVersion: 2019, ecmaFeatures: { impliedStrict: true } },
  rules: {
    // The scripts share one scope. tsc sees them together, and finds what is not defined.
    "no-undef": "off",
    "no-unused-vars": ["error", { vars: "local" }],
    "eqeqeq": "error",
    "max-len": ["error", 100],
    "no-var": "error",
    "prefer-const": "error",
    // Names from users' files must never be parsed as HTML.
    "no-restricted-properties": [
      "error",
      { property: "innerHTML" },
      { property: "outerHTML" },
      { property: "insertAdjacentHTML" },
    ],
  },
};
