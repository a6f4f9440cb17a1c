const globals = ["process", "setImmediate", "structuredClone", "Buffer"];
module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { globals: Object.fromEntries(globals.map((name) => [name, "readonly"])) } },
];
