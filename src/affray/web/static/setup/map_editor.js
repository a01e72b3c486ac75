// Painting a map, and placing the fighters on it.

import { Battlefield } from "../battlefield/battlefield.js";
import { cellAt } from "../battlefield/grounds.js";
import { button, labelled, PRIMARY, QUIET, select, textInput } from "../common/controls.js";
import { h, isTable } from "../common/dom.js";
import { colourOf } from "../common/text.js";
import { fieldsOf } from "./fields.js";
import { removed, sidesIn, tablesIn } from "./fighters.js";

/** @typedef {import("./fields.js").Editor} Editor */
/** @typedef {{tool: string, fight: number, field: MapField | null}} MapState What outlasts a redrawing. */

/** @type {[string, string][]} Each tool's mark on a map, and its name. */
const TOOLS = [
  ["", "Move fighters"],
  ["#", "Wall"],
  ["~", "Difficult ground"],
  [".", "Floor"],
];
const MOST_CELLS = 100;

/** Gives a map's rows, however they are written. @param {Tables} map @returns {string[]} */
function rowsOf({ rows, size }) {
  if (!rows)
    return Array(Math.min(MOST_CELLS, size?.[1] || 1)).fill(
      ".".repeat(Math.min(MOST_CELLS, size?.[0] || 1)),
    );
  return [rows]
    .flat()
    .join("\n")
    .replace(/[^\S\n]/g, "")
    .split("\n")
    .filter(Boolean);
}

/** @param {Tables} map @param {string[]} rows */
function setRows(map, rows) {
  map.rows = `${rows.join("\n")}\n`;
  delete map.size;
}

/** @param {Form} form @param {Editor} editor @param {MapState} state */
export function mapSection(form, editor, state) {
  const { tables } = editor.draft;
  const fights = tablesIn(tables.stages).filter((stage) => !("rest" in stage));
  state.fight = Math.min(state.fight, Math.max(0, fights.length - 1));
  const part = fights[state.fight] ?? tables;
  const owner = isTable(part.map) || !isTable(tables.map) ? part : tables;
  const which = select(
    fights.map(({ name }, index) => [index, name ?? `Fight ${index + 1}`]),
    { value: `${state.fight}`, "data-key": "fight" },
  );
  which.onchange = () => {
    state.fight = which.selectedIndex;
    editor.draft.generation++;
    editor.draft.changed();
  };
  const chooser = fights.length > 0 && h("div.inline", labelled("The fight", which));
  state.field = null;
  if (!isTable(owner.map)) {
    const add = () => {
      owner.map = { size: [16, 10] };
      editor.edited();
    };
    return [
      chooser,
      h("p.soft", "This fight has no map, so everyone stands on one line."),
      h("div.row", button("Add a map", add, { ...PRIMARY, "data-key": "map" })),
    ];
  }
  const remove = () => {
    for (const each of [part, ...tablesIn(part.fighters)]) delete each.at;
    delete owner.map;
    editor.edited();
  };
  const path = owner === tables ? ["map"] : ["stages", tables.stages.indexOf(owner), "map"];
  state.field = new MapField(editor, state, owner.map, part);
  return [
    chooser,
    h("div.spread", toolsOf(state), h("div.inline", sizeFields(editor, owner.map))),
    h("div.map-editor", { "data-path": JSON.stringify(path) }, state.field.field),
    h("small", "Drag to paint. Drag a fighter to place them, or pick them and then a cell."),
    fieldsOf(form.map, owner.map, path, editor, "Scale and diagonals"),
    h("div.row", button("Remove the map", remove, { ...QUIET, "data-key": "map" })),
  ];
}

/** @param {MapState} state */
function toolsOf(state) {
  const radios = TOOLS.map(([mark, name]) => {
    const onchange = () => {
      state.tool = mark;
    };
    return h(
      "label",
      h("input", { type: "radio", name: "tool", checked: mark === state.tool, onchange }),
      name,
    );
  });
  return h("div.segments", { role: "radiogroup", "aria-label": "Tool" }, radios);
}

/** @param {Editor} editor @param {Tables} map */
function sizeFields(editor, map) {
  const rows = rowsOf(map);
  const [width, height] = [rows[0]?.length, rows.length].map((value) =>
    textInput({ type: "number", min: 1, max: MOST_CELLS, required: true, value }),
  );
  const resize = () => {
    if (!width.reportValidity() || !height.reportValidity()) return;
    const [old, across] = [rowsOf(map), Number(width.value)];
    setRows(
      map,
      Array.from({ length: Number(height.value) }, (_, y) =>
        (old[y] ?? "").padEnd(across, ".").slice(0, across),
      ),
    );
    editor.edited("map size");
    const painted = (/** @type {string[]} */ rows) => rows.join("").replaceAll(".", "").length;
    if (painted(rowsOf(map)) < painted(old)) removed(editor, "what was painted past the new edge");
  };
  width.onchange = resize;
  height.onchange = resize;
  return [labelled("Columns", width), labelled("Rows", height)];
}

class MapField {
  /** @type {string | null} */
  #picked = null;
  /** @type {Layout["tokens"]} As they last stood when the encounter had no mistake. */
  #tokens = [];

  /** @param {Editor} editor @param {MapState} state @param {Tables} map @param {Tables} part The encounter, or a stage. */
  constructor(editor, state, map, part) {
    this.editor = editor;
    this.state = state;
    this.map = map;
    this.part = part;
    this.field = new Battlefield({
      pick: (spot) => (state.tool ? this.#paint(spot, true) : this.#pick(spot)),
      canDrag: () => !state.tool,
      drop: (name, { cell }) => this.#place(name, cell),
      brush: () => (state.tool ? (spot, isLast) => this.#paint(spot, isLast) : null),
    });
    this.draw();
  }

  draw() {
    const { examined, tables, isStale } = this.editor.draft;
    const layout = examined?.fights[this.state.fight];
    if (layout?.map && (!isStale || !this.#tokens.length)) this.#tokens = layout.tokens;
    const [sides, rows] = [sidesIn(tables), rowsOf(this.map)];
    const tokens = this.#tokens.map(({ name, side, at, cells }) => ({
      ...{ id: name, name, at, cells, position: 0, side: 0, health: null, effects: [], badge: "" },
      colour: colourOf(side, sides),
      states: name === this.#picked ? ["selected"] : [],
    }));
    this.field.show({ rows: rows.length ? rows : ["."], cell: 5 }, tokens);
  }

  /** @param {Spot} spot @param {boolean} isLast */
  #paint({ cell, name }, isLast) {
    if (cell && !(name && this.state.tool === "#")) {
      const [{ x, y }, rows] = [cellAt(cell), rowsOf(this.map)];
      setRows(this.map, rows.with(y, rows[y].slice(0, x) + this.state.tool + rows[y].slice(x + 1)));
      this.draw();
    }
    if (isLast) this.editor.edited(`paint ${Date.now()}`);
  }

  /** @param {Spot} spot */
  #pick({ name, cell }) {
    const before = this.#picked;
    this.#picked = name === before ? null : name;
    if (before && !name) this.#place(before, cell);
    this.draw();
  }

  /** Puts one fighter on a cell, and pins all the others where they stand. @param {string} name @param {string | null} cell */
  #place(name, cell) {
    const token = this.#tokens.find((each) => each.name === name);
    const isFree =
      cell &&
      !this.#tokens.some(({ at }) => at === cell) &&
      rowsOf(this.map)[cellAt(cell).y][cellAt(cell).x] !== "#";
    if (!token || !isFree) return;
    token.at = cell;
    const { tables } = this.editor.draft;
    const cells = this.#tokens.map(({ at }) => at);
    /** @param {Tables} fighter */
    const take = ({ count = 1 }) => cells.splice(0, Number(count));
    if (this.part !== tables) this.part.at = tablesIn(tables.fighters).flatMap(take);
    for (const fighter of tablesIn(this.part.fighters)) {
      const own = take(fighter);
      if (own.length) fighter.at = own.length > 1 ? own : own[0];
      delete fighter.position;
    }
    this.editor.edited(`place ${Date.now()}`);
  }
}
