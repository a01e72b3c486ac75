// The dialog for adding fighters: from the library, from pasted text, or from a roster.

import { call, readTables, withQuery } from "../common/api.js";
import {
  button,
  fileInput,
  form,
  labelled,
  openDialog,
  PRIMARY,
  QUIET,
  textInput,
} from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { Messages } from "../common/messages.js";
import { matches, unusedName } from "../common/text.js";
import { askForSides } from "./sides.js";

/** @typedef {{name: string, source: string, about: string, table: Tables, saved_as?: string}} Entry */

const MOST_LISTED = 40;

/** @param {Tables} encounter @param {string[]} sides @param {(fighters: Tables[]) => void} add */
export async function openLibrary(encounter, sides, add) {
  const [found, pasted, filed] = [new Messages(), new Messages(true), new Messages(true)];
  /** @param {string} name @param {Blob} blob @param {Messages} messages */
  const read = async (name, blob, messages) => {
    const { tables, notices } = await readTables(name, blob, encounter);
    /** @type {Tables[]} */
    const fighters = tables.fighters ?? [];
    if (!fighters.length) throw { cause: "there are no fighters in that" };
    if (!(await askForSides(fighters, sides))) return false;
    add(fighters);
    for (const text of [`Added ${fighters.map((each) => each.name).join(", ")}.`, ...notices])
      messages.notice(text);
    return true;
  };
  const box = h("textarea.code", { rows: 4, required: true, spellcheck: "false" });
  const paste = pasted.of(async () => {
    if (await read("pasted", new Blob([box.value]), pasted)) box.value = "";
  });
  const file = fileInput(([chosen]) => filed.of(() => read(chosen.name, chosen, filed))(), {});
  const shelf = h("div.stack");
  const node = openDialog(
    "Add fighters",
    shelf,
    found.node,
    form(
      paste,
      labelled("Paste a sheet, a stat block or rows of a spreadsheet", box),
      h("div.row", h("button", { type: "submit" }, "Read it")),
    ),
    pasted.node,
    labelled("Or choose a roster", file),
    filed.node,
    h(
      "div.row",
      button("Done", () => node.close(), PRIMARY),
    ),
  );
  await found.of(async () =>
    fill(
      shelf,
      searchOf((await call("POST", "/library", { encounter })).fighters, sides, add, found),
    ),
  )();
  shelf.querySelector("input")?.focus();
}

/** @param {Entry[]} entries @param {string[]} sides @param {(fighters: Tables[]) => void} add @param {Messages} messages */
function searchOf(entries, sides, add, messages) {
  if (!entries.length)
    return h("p.soft", "Your library is empty. Each sheet has a button to save it there.");
  const [search, list] = [textInput({ type: "search" }), h("ul.list.short")];
  const value = sides.length > 1 ? sides.at(-1) : unusedName("foes", sides);
  const side = textInput({ list: "library-sides", value, required: true });
  const count = textInput({ type: "number", min: 1, value: 1, required: true });
  /** @param {Entry} entry */
  const take = ({ name, table }) => {
    if (!side.reportValidity() || !count.reportValidity()) return;
    const many = count.value !== "1" && { count: Number(count.value) };
    add([{ ...structuredClone(table), side: side.value.trim(), ...many }]);
    messages.clear();
    messages.notice(`Added ${count.value} × ${name} to side ${side.value}.`);
  };
  /** @param {Entry} entry */
  const forget = async (entry) => {
    await call("DELETE", withQuery("/saved", { kind: "characters", name: entry.saved_as }));
    entries.splice(entries.indexOf(entry), 1);
    draw();
  };
  const draw = () => {
    const found = entries.filter((each) => matches(`${each.name} ${aboutOf(each)}`, search.value));
    const rows = found.slice(0, MOST_LISTED).map((each) =>
      rowOf(
        each,
        () => take(each),
        messages.of(() => forget(each)),
      ),
    );
    const more = found.length - rows.length;
    fill(list, rows, more > 0 && h("li.soft", `And ${more} more. Search to find them.`));
    if (!found.length) fill(list, h("li.soft", "Nobody has those words."));
  };
  search.oninput = draw;
  draw();
  const options = h(
    "datalist",
    { id: "library-sides" },
    sides.map((value) => h("option", { value })),
  );
  const fields = [
    labelled("Search the library", search),
    labelled("Side", side),
    labelled("How many", count),
  ];
  return [h("div.inline", fields), options, list];
}

/** @param {Entry} entry */
const aboutOf = ({ source, about }) => [source, about].filter(Boolean).join(" · ");

/** @param {Entry} entry @param {() => unknown} take @param {() => unknown} forget */
function rowOf(entry, take, forget) {
  const { name, saved_as } = entry;
  return h(
    "li",
    h("div.grows", h("strong", name), h("small", aboutOf(entry))),
    saved_as && button("Delete", forget, { ...QUIET, "aria-label": `Delete ${name}` }),
    button("Add", take, { "aria-label": `Add ${name}` }),
  );
}
