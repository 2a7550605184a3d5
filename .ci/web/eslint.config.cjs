const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  {
    rules: {
      // The type checker knows the globals of a browser and of Node.
      "no-undef": "off",
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Use `make`." })),
      ],
    },
  },
];
