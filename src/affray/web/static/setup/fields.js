// Forms made from a game's declaration. Each control writes straight into the draft's tables.

import { readTables } from "../common/api.js";
import { button, labelled, QUIET, select } from "../common/controls.js";
import { h, isTable, set } from "../common/dom.js";
import { capitalised, plainQuotes, titleOf } from "../common/text.js";

/**
 * @typedef {object} Editor What the fields of one table need.
 * @property {import("./draft.js").Draft} draft
 * @property {Set<string>} opened The folds that are open.
 * @property {(key?: string) => void} edited As `Draft.edited`.
 * @property {Record<string, number>} [usual] Stands in for the declared defaults, where they may not hold.
 */

/** @param {unknown} value */
const asText = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value));

/** @param {string} text @param {RegExp} between */
const items = (text, between) =>
  text
    .split(between)
    .map((each) => each.trim())
    .filter(Boolean);

/** @param {string} text */
function scalar(text) {
  if (/^[+-]?\d{1,15}$/.test(text)) return Number(text);
  return /^(true|false)$/i.test(text)
    ? text.toLowerCase() === "true"
    : text.replace(/^"(.*)"$/, "$1");
}

/** @param {string} text */
function readPairs(text) {
  const pairs = items(text, /,/).map((pair) => items(pair, /[=:]/));
  if (pairs.some((pair) => pair.length !== 2)) return text;
  return Object.fromEntries(pairs.map(([name, value]) => [scalar(name), scalar(value)]));
}

/** Reads JSON, or a value as a file writes it. What is neither stays text, for the server to refuse. @param {string} text */
async function readDeep(text) {
  try {
    return JSON.parse(text);
  } catch {
    return readTables("value", new Blob([`value = ${text}`])).then(
      ({ tables }) => tables.value,
      () => text,
    );
  }
}

/** @type {Record<string, [(value: Json) => string, (text: string) => Json]>} By kind: how to write a value, and to read one. */
const CONVERTERS = {
  number: [asText, scalar],
  text: [asText, (text) => text],
  list: [(list) => [list].flat().map(asText).join(", "), (text) => items(text, /,/).map(scalar)],
  pairs: [
    (table) =>
      isTable(table)
        ? Object.entries(table)
            .map((pair) => pair.join(" = "))
            .join(", ")
        : asText(table),
    readPairs,
  ],
  tactics: [
    (lines) => [lines].flat().map(asText).join("\n"),
    (text) => (/^(best|random|default)$/i.test(text) ? text : items(text, /[\n;]/)),
  ],
  json: [(value) => JSON.stringify(value, null, 1), readDeep],
};
/** @type {Record<string, string>} */
const HOW_TO_WRITE = {
  pairs: " Write each as name = value, with commas between.",
  list: " Put commas between them.",
  tactics: " Write one to a line.",
};

/**
 * Draws a table's fields. Those that are required or written come first, and the rest fold away.
 * @param {Field[]} declared @param {Tables} table @param {Path} path @param {Editor} editor
 * @returns {Child}
 */
export function fieldsOf(declared, table, path, editor, more = "More") {
  const help = "This game has no such thing. Empty it to leave it out.";
  const unknown = Object.keys(table).filter(
    (name) => !declared.some((field) => field.name === name),
  );
  /** @type {Field[]} */
  const fields = [
    ...declared,
    ...unknown.map((name) => ({ name, help, kind: "text", default: "" })),
  ];
  const listed = fields.filter(({ kind }) => kind !== "drawing");
  const first = listed.filter(({ name, required }) => required || name in table);
  const rest = listed.filter((field) => !first.includes(field));
  /** @param {Field[]} some */
  const grid = (some) =>
    h(
      "div.grid",
      some.map((field) => {
        const own = [...path, field.name];
        const node = (field.fields ? nestedField : simpleField)(field, table, own, editor);
        return set(node, { "data-path": JSON.stringify(own) });
      }),
    );
  return [
    grid(first),
    rest.length > 0 && fold(`more ${path}`, editor.opened, more, () => grid(rest)),
  ];
}

/**
 * Makes a fold that stays open through a redrawing, and is filled only once it opens.
 * @param {string} key @param {Set<string>} opened @param {Child} title @param {() => Child} content
 */
export function fold(key, opened, title, content) {
  const node = h("details", { open: opened.has(key) }, h("summary", { "data-key": key }, title));
  const follow = () => {
    opened[node.open ? "add" : "delete"](key);
    if (node.open && node.children.length === 1) node.append(h("div.stack", content()));
  };
  node.ontoggle = follow;
  follow();
  return node;
}

/** @param {Field} field @param {Tables} table @param {Path} path @param {Editor} editor */
function simpleField(field, table, path, editor) {
  const [{ name }, key] = [field, JSON.stringify(path)];
  const given = table[name] ?? null;
  // A list in a field for one value, or a table in a list, would not come back from its plain text.
  const isDeep =
    Array.isArray(given) &&
    (field.kind === "text" || (field.kind === "list" && given.some(isTable)));
  const kind = name === "at" && Array.isArray(given) ? "list" : isDeep ? "json" : field.kind;
  /** @param {Json} value */
  const store = (value) => {
    if (value === "") delete table[name];
    else table[name] = value;
    editor.edited(key);
  };
  const help =
    field.help + (HOW_TO_WRITE[kind] ?? "") + (field.mark ? ` (${capitalised(field.mark)})` : "");
  const declared = editor.usual ? `${editor.usual[name] ?? ""}` : field.default;
  const usual =
    kind === "json" ? declared : declared.replace(/^"(.*)"$|^\[(.*)\]$|^\{ ?(.*?) ?\}$/s, "$1$2$3");
  if (kind === "choice")
    return labelled(titleOf(name), choiceOf(field, given, usual, key, store), help);
  const [write, read] = CONVERTERS[kind];
  const isLong = kind === "json" || kind === "tactics";
  const control = isLong ? h("textarea", { rows: 3 }) : h("input", { autocomplete: "off" });
  set(control, { "data-key": key, spellcheck: "false", "aria-required": field.required && "true" });
  set(control, { placeholder: usual || null, value: given === null ? "" : write(given) });
  control.oninput = () => {
    const text = control.value;
    const value = text.trim() && read(text.trim());
    if (!(value instanceof Promise)) return store(value);
    editor.draft.waitFor(value.then((found) => text === control.value && store(found)));
  };
  const node = labelled(titleOf(name), control, help);
  node.classList.toggle("wide", kind !== "number" && kind !== "text");
  return node;
}

/** @param {Field} field @param {Json} given @param {string} usual @param {string} key @param {(value: Json) => void} store */
function choiceOf({ options = [] }, given, usual, key, store) {
  const known = given === null || options.includes(given) ? options : [...options, given];
  /** @type {[unknown, string][]} */
  const named = known.map((each) => [each, asText(each).replaceAll("_", " ")]);
  const node = select([["", usual && `(${usual})`], ...named], {
    "data-key": key,
    value: String(given ?? ""),
  });
  node.onchange = () => store(known.find((each) => String(each) === node.value) ?? "");
  return node;
}

/**
 * Draws a field that holds a table, or a list of them. One that is only a name or a number becomes a table with that.
 * @param {Field} field @param {Tables} table @param {Path} path @param {Editor} editor
 */
function nestedField({ name, kind, help, fields = [] }, table, path, editor) {
  const isList = kind === "tables";
  const needed = fields.find((each) => each.required)?.name ?? "name";
  /** @param {Json} each @returns {Tables} */
  const asTable = (each) =>
    isTable(each) ? each : { [Number.isInteger(scalar(`${each}`)) ? needed : "name"]: each };
  const listed = [table[name] ?? []].flat().map(asTable);
  /** @param {string} [key] */
  const edited = (key) => {
    if (listed.length) table[name] = isList ? listed : listed[0];
    else delete table[name];
    editor.edited(key);
  };
  /** @param {() => unknown} change */
  const then = (change) => () => {
    change();
    edited();
  };
  const drawn = listed.map((item, index) => {
    const at = isList ? [...path, index] : path;
    const remove = button(
      `Remove ${item.name ?? "this"}`,
      then(() => listed.splice(index, 1)),
      QUIET,
    );
    return h(
      "div.item",
      { "data-path": JSON.stringify(at) },
      // Inside a weapon or the like, what a key defaults to may depend on the others.
      fieldsOf(fields, item, at, { ...editor, edited, usual: {} }),
      remove,
    );
  });
  const label = `Add ${isList ? "to " : ""}${titleOf(name).toLowerCase()}`;
  const add =
    (isList || !listed.length) &&
    button(
      label,
      then(() => listed.push({})),
      { "data-key": `add ${path}` },
    );
  return h("fieldset.wide", h("legend", titleOf(name)), h("small", plainQuotes(help)), drawn, add);
}
