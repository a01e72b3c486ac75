// The host's first page: a fight to play at once, fights to go on with, and ways to start one.

import { asUpload, call, withQuery } from "./common/api.js";
import {
  ask,
  askName,
  button,
  fileInput,
  labelled,
  PRIMARY,
  panel,
  QUIET,
  textInput,
} from "./common/controls.js";
import { fill, h } from "./common/dom.js";
import { Messages } from "./common/messages.js";
import { matches, plainQuotes, unusedName } from "./common/text.js";
import { Draft } from "./setup/draft.js";
import { exampleLabel, setUpExample } from "./setup/new_encounter.js";
import { askForSides } from "./setup/sides.js";

/** @typedef {{name: string, title: string, author: string, is_custom: boolean, examples: Record<string, string>}} System */

const showAgain = () => dispatchEvent(new HashChangeEvent("hashchange"));

export async function homePage() {
  const [{ fights }, { encounters }, { systems, first_fight }] = await Promise.all(
    ["/fights", "/encounters", "/systems"].map((path) => call("GET", path)),
  );
  const messages = new Messages();
  const welcome = h(
    "section.welcome",
    h("h1", fights.length ? "Your table" : "Welcome to affray"),
    h(
      "p",
      "Lead a party through a fight on a map, while the computer plays the other side. Friends can join you with a link.",
    ),
    h(
      "div.row",
      button(
        "Play a fight now",
        messages.of(() => playExample(first_fight)),
        PRIMARY,
      ),
    ),
    messages.node,
  );
  return h(
    "div.page",
    welcome,
    h("div.columns", fightsPanel(fights), encountersPanel(encounters)),
    examplesPanel(systems),
  );
}

/** Starts an example, with every side but the first left to the computer. @param {string} example */
async function playExample(example) {
  const [{ encounter }, { fights }] = await Promise.all([
    call("GET", withQuery("/example", { name: example })),
    call("GET", "/fights"),
  ]);
  const name = unusedName(
    exampleLabel(example),
    fights.map((/** @type {Tables} */ each) => each.name),
  );
  location.hash = `#/fight/${(await call("POST", "/fights", { name, encounter, against_the_computer: true })).id}`;
}

/** Gives the buttons to rename and to delete something. @param {string} name @param {string} path */
function keepingButtons(name, path) {
  const rename = () =>
    askName(`Rename ${name}`, "Rename", name, (name) =>
      call("PATCH", path, { name }).then(showAgain),
    );
  const remove = () =>
    ask(`Delete ${name}?`, "Delete", h("p", "This cannot be undone."), () =>
      call("DELETE", path).then(showAgain),
    );
  return [
    button("Rename", rename, { ...QUIET, "aria-label": `Rename ${name}` }),
    button("Delete", remove, { ...QUIET, "aria-label": `Delete ${name}` }),
  ];
}

/** @param {Tables[]} fights */
function fightsPanel(fights) {
  const messages = new Messages();
  const rows = fights.map((fight) => {
    const link = h("a", { href: `#/fight/${fight.id}` }, fight.name);
    return h(
      "li",
      h("div.grows", link, h("small", statusOf(fight))),
      keepingButtons(fight.name, `/fights/${fight.id}`),
    );
  });
  /** @param {File} file */
  const bringIn = async (file) => {
    const exported = await file
      .text()
      .then(JSON.parse)
      .catch(() => null);
    if (exported?.constructor !== Object)
      throw { cause: `${file.name} is not an exported fight, or not all of one` };
    const name = unusedName(
      String(exported.name ?? file.name),
      fights.map((each) => each.name),
    );
    location.hash = `#/fight/${(await call("POST", "/imports", { export: exported, name })).id}`;
  };
  const input = fileInput(([file]) => messages.of(() => bringIn(file))(), { accept: ".json" });
  const list = fights.length ? h("ul.list", rows) : h("p.soft", "No fights yet.");
  return panel(
    "Fights",
    list,
    labelled("Import a fight", input, "A file that its game master exported."),
    messages.node,
  );
}

/** @param {Tables} fight */
function statusOf({ trouble, system, round, over, winner, chooser, played }) {
  if (trouble) return `It cannot be opened: ${trouble}`;
  const ending = winner ? `${winner} won` : "drawn";
  return `${system} · ${over ? ending : `round ${round}, waiting for ${chooser}`} · ${played}`;
}

/** @param {string[]} encounters */
function encountersPanel(encounters) {
  const messages = new Messages(true);
  const saved = encounters.map((name) => {
    const path = withQuery("/encounter", { name });
    const open = messages.of(async () => {
      const { text } = await call("GET", withQuery("/encounter", { name, with_text: true }));
      Draft.open({ name, text, saved: { name, text } });
    });
    return h(
      "li",
      h("div.grows", button(name, open, { class: "link" })),
      keepingButtons(name, path),
    );
  });
  const drafts = Draft.unsaved().map(({ id, name, edited }) => {
    const discard = () =>
      ask(`Discard the draft of ${name}?`, "Discard", h("p", "This cannot be undone."), () => {
        Draft.discard(id);
        showAgain();
      });
    const about = h("small", `A draft, in this browser · ${new Date(edited).toLocaleString()}`);
    const link = h("a", { href: `#/setup/${id}` }, name);
    return h(
      "li",
      h("div.grows", link, about),
      button("Discard", discard, { ...QUIET, "aria-label": `Discard ${name}` }),
    );
  });
  const input = fileInput((files) => messages.of(() => openFiles(files))(), { multiple: true });
  const help =
    "An encounter with any files that it names, a game's rules, or a roster from a spreadsheet.";
  const rows = [...drafts, ...saved];
  const list = rows.length ? h("ul.list", rows) : h("p.soft", "What you set up appears here.");
  return panel("Encounters", list, labelled("Open files", input, help), messages.node);
}

/** @param {File[]} chosen */
async function openFiles(chosen) {
  const files = await Promise.all(chosen.map((file) => asUpload(file.name, file)));
  const { name, text = "", tables, notices } = await call("POST", "/drafts/files", { files });
  if (tables && !(await askForSides(tables.fighters, []))) return;
  Draft.open({ name, text, notices, tables: tables ?? {}, newer: tables ? "tables" : "text" });
}

/** @param {System[]} systems */
function examplesPanel(systems) {
  const [search, cards] = [textInput({ type: "search" }), h("div.examples")];
  const draw = () => {
    const shown = systems
      .toSorted((a, b) => Number(a.is_custom) - Number(b.is_custom))
      .map((system) => systemCard(system, search.value));
    fill(cards, shown.some(Boolean) ? shown : h("p.soft", "No example has those words."));
  };
  search.oninput = draw;
  draw();
  return h(
    "section.stack",
    h("div.spread", h("h2", "Start from an example"), labelled("Search the examples", search)),
    cards,
  );
}

/** @param {System} system @param {string} search */
function systemCard({ name, title, author, is_custom, examples }, search) {
  const messages = new Messages();
  const found = Object.entries(examples).filter((example) =>
    matches(`${title} ${example.join(" ")}`, search),
  );
  const rows = found.map(([example, about]) => {
    const label = exampleLabel(example);
    const setUp = messages.of(() => setUpExample(example));
    const play = button(
      "Play",
      messages.of(() => playExample(example)),
      { ...QUIET, "aria-label": `Play ${label}` },
    );
    return h(
      "li",
      h("div.grows", button(label, setUp, { class: "link" }), h("small", plainQuotes(about))),
      play,
    );
  });
  const credit = is_custom ? "Templates to change as you like." : `${title}. Rules by ${author}.`;
  return (
    rows.length > 0 &&
    h(
      "section.panel",
      h("h3", is_custom ? "A game of your own" : name),
      h("p.soft", credit),
      messages.node,
      h("ul.list", rows),
    )
  );
}
