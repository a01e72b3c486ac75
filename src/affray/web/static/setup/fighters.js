// The fighters of an encounter; or of a series, the party and then each stage.

import { call, withQuery } from "../common/api.js";
import { button, labelled, QUIET, select, textInput } from "../common/controls.js";
import { fill, h, isTable } from "../common/dom.js";
import { Messages, toast } from "../common/messages.js";
import { colourOf, titleOf, unusedName } from "../common/text.js";
import { fieldsOf, fold } from "./fields.js";
import { openLibrary } from "./library.js";

/** @typedef {import("./fields.js").Editor} Editor */

/** @param {unknown} value @returns {Tables[]} */
export const tablesIn = (value) => (Array.isArray(value) ? value.filter(isTable) : []);

/** Gives the sides that an encounter's tables name. @param {Tables} tables */
export function sidesIn(tables) {
  const fighters = [tables, ...tablesIn(tables.stages)].flatMap((part) => tablesIn(part.fighters));
  return [...new Set(fighters.map(({ side }) => String(side ?? "")))].filter(Boolean);
}

/** Says what was removed, and offers to undo it. @param {Editor} editor @param {string} what */
export function removed({ draft, edited }, what) {
  edited();
  toast(
    `Removed ${what}. `,
    button("Undo", () => draft.travel("past"), { class: "link" }),
  );
}

/** @param {Form} form @param {Editor} editor */
export function fightersSection(form, editor) {
  const { tables } = editor.draft;
  const stages = tablesIn(tables.stages);
  const addFight = () => {
    if (!stages.length) makeASeries(tables);
    const taken = tablesIn(tables.stages).map(({ name }) => name);
    tables.stages.push({ name: unusedName("Another fight", taken), fighters: [] });
    editor.edited();
  };
  const addRest = () => {
    tables.stages.push({ rest: form.rests[0] });
    editor.edited();
  };
  return [
    stages.length > 0 && h("h2", "The party"),
    fighterList(form, editor, tables, []),
    stages.map((_, index) => stageSection(form, editor, index)),
    h(
      "div.row",
      button("Add a fight after this", addFight, { "data-key": "add a fight" }),
      stages.length > 0 &&
        form.rests.length > 0 &&
        button("Add a rest", addRest, { "data-key": "add a rest" }),
    ),
    !stages.length &&
      h(
        "small",
        "That makes a series: the first side is the party, and keeps its wounds from fight to fight.",
      ),
  ];
}

/** Keeps the first side as the party, and makes the others its first stage. @param {Tables} tables */
function makeASeries(tables) {
  const fighters = tablesIn(tables.fighters);
  const party = fighters.filter(({ side }) => side === fighters[0].side);
  /** @type {Tables} */
  const stage = { name: "First fight", fighters: fighters.filter((each) => !party.includes(each)) };
  if (tables.map) stage.map = tables.map;
  if (party.every(({ at }) => at)) stage.at = party.flatMap(({ at }) => at);
  for (const member of party) delete member.at;
  delete tables.map;
  Object.assign(tables, { fighters: party, stages: [stage] });
}

/** @param {Form} form @param {Editor} editor @param {number} index */
function stageSection(form, editor, index) {
  const { tables } = editor.draft;
  const [stages, stage] = [tables.stages, tables.stages[index]];
  const isRest = "rest" in stage;
  const title = isRest ? "this rest" : (stage.name ?? "this fight");
  /** @param {string} label @param {number} step */
  const mover = (label, step) =>
    stages[index + step] &&
    button(
      label,
      () => {
        stages.splice(index + step, 0, ...stages.splice(index, 1));
        editor.edited();
      },
      { ...QUIET, "aria-label": `Move ${title} ${label.toLowerCase()}` },
    );
  const remove = () => {
    stages.splice(index, 1);
    if (!stages.length) delete tables.stages;
    removed(editor, title);
  };
  const key = isRest ? "rest" : "name";
  const control = isRest ? select(form.rests.map((kind) => [kind, titleOf(kind)])) : textInput();
  control.value = stage[key] ?? "";
  control.oninput = () => {
    stage[key] = control.value;
    editor.edited(`stage ${index}`);
  };
  const buttons = [
    mover("Earlier", -1),
    mover("Later", 1),
    button("Remove", remove, { ...QUIET, "aria-label": `Remove ${title}` }),
  ];
  const heading = h(
    "div.inline",
    labelled(`Stage ${index + 1}: ${isRest ? "a rest" : "a fight"}`, control),
    buttons,
  );
  const path = ["stages", index];
  return h(
    "section.stage",
    { "data-path": JSON.stringify(path) },
    heading,
    !isRest && fighterList(form, editor, stage, path),
  );
}

/** @param {Form} form @param {Editor} editor @param {Tables} part The encounter, or a stage. @param {Path} path */
function fighterList(form, editor, part, path) {
  const { draft, opened } = editor;
  /** @param {Tables[]} fighters */
  const add = (fighters) => {
    part.fighters = tablesIn(part.fighters);
    for (const fighter of fighters) {
      const name = unusedName(
        fighter.name,
        part.fighters.map((/** @type {Tables} */ each) => each.name),
      );
      const isStock = Object.keys(fighter).every((key) => ["name", "side", "count"].includes(key));
      part.fighters.push({
        ...(isStock && name !== fighter.name && { like: fighter.name }),
        ...fighter,
        name,
      });
    }
    editor.edited();
  };
  const addBlank = () => {
    opened.add(`sheet ${[...path, "fighters", tablesIn(part.fighters).length]}`);
    add([
      {
        name: unusedName(
          "Newcomer",
          tablesIn(part.fighters).map(({ name }) => name),
        ),
        side: sidesIn(draft.tables).at(-1) ?? "",
      },
    ]);
  };
  return [
    tablesIn(part.fighters).map((_, index) =>
      sheetOf(form, editor, part.fighters, [...path, "fighters", index]),
    ),
    h(
      "div.row",
      button("Add fighters", () => openLibrary(draft.tables, sidesIn(draft.tables), add), {
        "data-key": `library ${path}`,
      }),
      button("Add a blank sheet", addBlank, { ...QUIET, "data-key": `blank ${path}` }),
    ),
  ];
}

/** @param {Form} form @param {Editor} editor @param {Tables[]} fighters @param {Path} path */
function sheetOf(form, editor, fighters, path) {
  const { tables } = editor.draft;
  const [index, title, messages] = [Number(path.at(-1)), h("span.sheet-title"), new Messages()];
  const fighter = fighters[index];
  const retitle = () => {
    const { name, like, count, side = "" } = fighter;
    const dot = h(
      "span",
      { class: `dotted ${colourOf(`${side}`, sidesIn(tables))}` },
      `${name ?? like ?? "No name"}`,
    );
    fill(title, dot, count > 1 && h("span.tag", `× ${count}`), h("span.soft", `${side}`));
  };
  /** @param {string} [key] */
  const edited = (key) => {
    retitle();
    editor.edited(key);
  };
  const duplicate = () => {
    const { at: _, ...copied } = structuredClone(fighter);
    fighters.splice(index + 1, 0, {
      ...copied,
      name: unusedName(
        fighter.name,
        fighters.map(({ name }) => name),
      ),
    });
    edited();
  };
  const keep = messages.of(async () => {
    const { side: _side, at: _at, count: _count, ...table } = fighter;
    await call("PUT", withQuery("/saved", { kind: "characters", name: fighter.name }), {
      value: { system: tables.system, table },
    });
    toast(`${fighter.name} is in your library.`);
  });
  const remove = () => removed(editor, fighters.splice(index, 1)[0].name);
  const buttons = h(
    "div.row",
    button("Copy", duplicate, QUIET),
    button("Save to the library", keep, QUIET),
    button("Remove", remove, QUIET),
  );
  retitle();
  const node = fold(`sheet ${path}`, editor.opened, title, () => [
    fieldsOf(form.sheet, fighter, path, {
      ...editor,
      edited,
      usual: inherited(form, editor, fighter),
    }),
    buttons,
    messages.node,
  ]);
  return h("div.sheet", { "data-path": JSON.stringify(path) }, node);
}

/** Gives the stats of a fighter who may take them from a monster or another sheet. @param {Form} form @param {Editor} editor @param {Tables} fighter */
function inherited(form, { draft }, { name, like, count }) {
  if (!like && !form.has_monsters) return undefined;
  const tokens = draft.examined?.fights.flatMap(({ tokens }) => tokens);
  const first = `${name ?? like}${count > 1 ? " 1" : ""}`;
  return tokens?.find((token) => token.name === first)?.stats ?? {};
}
