// The options of a check or of an upload to a library.

import { h } from "./dom.js";

// The command's own name for each is shown too, because the reasons for unread files use it.
const READING = [
  { name: "words_only", type: "checkbox", label: "Compare words only: faster, but misses paraphrases and translations" },
  { name: "ocr", type: "checkbox", label: "Read scans and photographs (needs Tesseract)" },
  { name: "ocr_language", label: "Language of scans", hint: "eng" },
  { name: "encoding", label: "Encoding of text files", hint: "detected" },
  { name: "text_column", label: "In tables, the column of texts", hint: "text" },
  { name: "id_column", label: "In tables, the column of names", hint: "id" },
];
const CHECKING = [
  { name: "sources_only", type: "checkbox", label: "Do not compare the documents with one another" },
  { name: "style", type: "checkbox", label: "Also show breaks in style, as hints that do not count" },
  { name: "min_words", type: "number", min: 5, label: "Shortest run always reported, in words", hint: "20" },
  { name: "ignore_shared_by", type: "number", min: 2, label: "Set aside what this many share", hint: "never" },
  { name: "group_by", label: "Author's folder level or column", hint: "as in the export" },
];

export function options(given, { checking }) {
  const fields = (checking ? [...CHECKING, ...READING] : READING).map((field) => {
    const { name, type = "text", min, hint } = field;
    const value = type === "checkbox" ? { checked: Boolean(given[name]) } : { value: given[name] };
    return { ...field, input: h("input", { name, type, min, placeholder: hint, ...value }) };
  });
  const flag = (name) => h("code", {}, `--${name.replaceAll("_", "-")}`);
  const ticks = fields.filter(({ type }) => type === "checkbox");
  return {
    element: h("details", {},
      h("summary", {}, "Options"),
      ticks.map(({ name, label, input }) =>
        h("label", { class: "app-tick" }, input, h("span", {}, label, " ", flag(name)))),
      h("div", { class: "app-fields" },
        fields.filter((field) => !ticks.includes(field)).map(({ name, label, input }) =>
          h("label", { class: "app-field" }, h("span", {}, label, " ", flag(name)), input)))),
    read: () => Object.fromEntries(fields.map((field) => [field.name, read(field)])),
  };
}

// Undefined if it is left empty, so that the server's default holds.
function read({ name, type, input }) {
  if (type === "checkbox") return input.checked;
  const value = input.value.trim();
  const numeric = type === "number" || (name === "group_by" && /^\d+$/.test(value));
  return value === "" ? undefined : numeric ? Number(value) : value;
}
