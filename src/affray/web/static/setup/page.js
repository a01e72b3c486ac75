// Setting an encounter up, with its mistakes and its odds as one types.

import { button, PRIMARY, panel, QUIET } from "../common/controls.js";
import { fill, h, hasChanged, isTable, redraw, set } from "../common/dom.js";
import { Messages, problemBox } from "../common/messages.js";
import { plainQuotes } from "../common/text.js";
import { Draft } from "./draft.js";
import { fieldsOf, fold } from "./fields.js";
import { fightersSection, tablesIn } from "./fighters.js";
import { draftPanel } from "./keeping.js";
import { mapSection } from "./map_editor.js";
import { newEncounterButton } from "./new_encounter.js";
import { liveOdds } from "./odds.js";
import { TextEditor } from "./text_editor.js";

const TABS = { fighters: "Fighters", map: "Map", rules: "House rules", text: "Rules and text" };
/** @typedef {keyof typeof TABS} Tab */

/** @param {string} title */
export function noDraftPage(title) {
  const messages = new Messages();
  return h(
    "div.narrow",
    h("h1", title),
    h(
      "p.soft",
      "There is no encounter yet. ",
      h("a", { href: "#/" }, "Pick an example, or open a file."),
    ),
    h("div.row", newEncounterButton(messages, PRIMARY)),
    messages.node,
  );
}

/** @param {AbortSignal} signal @param {string[]} address */
export async function setupPage(signal, [id]) {
  const draft = Draft.find(id);
  if (!draft) return noDraftPage("Set up");
  await draft.settle();
  draft.followOtherTabs(signal);
  const tabs = new Tabs(draft);
  const notices = new Messages();
  for (const text of draft.about.notices) notices.notice(text);
  notices.node.addEventListener("click", () => {
    draft.about.notices = [...notices.node.querySelectorAll(".notice span")].map(
      (each) => each.textContent,
    );
    draft.store();
  });
  const odds = panel(
    "Who wins",
    liveOdds(draft, (mistake) => tabs.goTo(mistake), signal),
  );
  const side = h(
    "aside.side",
    { "aria-label": "The odds, and what to do next" },
    odds,
    draftPanel(draft),
  );
  const messages = new Messages();
  const tools = h("div.row", undoButtons(draft, signal), newEncounterButton(messages));
  return h(
    "div.page",
    h("div.spread", h("h1", "Set up"), tools),
    messages.node,
    notices.node,
    h("div.split", side, tabs.node),
  );
}

/** @param {Draft} draft @param {AbortSignal} signal */
function undoButtons(draft, signal) {
  const [undo, redo] = [
    button("Undo", () => draft.travel("past"), QUIET),
    button("Redo", () => draft.travel("future"), QUIET),
  ];
  const state = h("small");
  draft.watch(() => {
    [undo.disabled, redo.disabled] = [!draft.past.length, !draft.future.length];
    fill(state, draft.about.edited > 0 && "This draft is kept in your browser.");
  });
  addEventListener(
    "keydown",
    (event) => {
      const isTyping =
        document.activeElement?.matches("input, textarea") || document.querySelector("dialog");
      if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
      event.preventDefault();
      draft.travel(event.shiftKey ? "future" : "past");
    },
    { signal },
  );
  return [state, undo, redo];
}

/** The tabs of forms and text, which all edit the one draft. */
class Tabs {
  #bar = h("div.tabs", { role: "group", "aria-label": "Parts of the encounter" });
  #content = h("div.stack");
  /** @type {import("./map_editor.js").MapState} */
  #map = { tool: "", fight: 0, field: null };
  node = h("div.stack", this.#bar, this.#content);

  /** @param {Draft} draft */
  constructor(draft) {
    this.draft = draft;
    this.text = new TextEditor(draft);
    const isCrowded = tablesIn(draft.tables.fighters).length > 2 || draft.tables.stages;
    const opened = new Set(isCrowded ? [] : ["sheet fighters,0", "sheet fighters,1"]);
    /** @type {import("./fields.js").Editor} */
    this.editor = { draft, opened, edited: (key) => draft.edited(key) };
    const [mistake] = draft.examined?.mistakes ?? [];
    /** @type {Tab} */
    this.tab = mistake
      ? this.#tabFor(mistake)
      : (sessionStorage[`tab ${draft.about.id}`] ?? "fighters");
    draft.watch(() => this.#draw());
    if (mistake) setTimeout(() => this.goTo(mistake));
  }

  /** @param {Mistake} mistake */
  goTo(mistake) {
    const { path, line } = mistake;
    for (let length = 1; length <= path.length; length++) {
      this.editor.opened.add(`sheet ${path.slice(0, length)}`);
      if (length === path.length - 1) this.editor.opened.add(`more ${path.slice(0, length)}`);
    }
    this.draft.generation++;
    this.#show(this.#tabFor(mistake));
    if (this.tab === "text") return this.text.goTo(line ?? 1);
    const home = this.#homeOf(mistake);
    /** @type {HTMLElement | null | undefined} */ (
      home?.querySelector("input, select, textarea, button")
    )?.focus();
  }

  /** @param {Mistake} mistake @returns {Tab} */
  #tabFor({ path }) {
    if (!this.draft.examined?.form) return "text";
    if (path.includes("map")) return "map";
    return path[0] === "rules"
      ? "rules"
      : path.includes("fighters") || path[0] === "stages"
        ? "fighters"
        : "text";
  }

  /** @param {Tab} tab */
  #show(tab) {
    this.tab = tab;
    sessionStorage[`tab ${this.draft.about.id}`] = tab;
    this.#draw();
  }

  #draw() {
    const { tab, draft } = this;
    if (hasChanged(this.#bar, tab)) {
      const names = /** @type {Tab[]} */ (Object.keys(TABS));
      redraw(
        this.#bar,
        names.map((name) =>
          button(TABS[name], () => this.#show(name), {
            "aria-pressed": `${name === tab}`,
            "data-key": name,
          }),
        ),
      );
    }
    // While the text is newer, editing the old tables would lose what was typed there.
    const form = draft.content.newer === "text" ? null : draft.examined?.form;
    if (hasChanged(this.#content, tab === "text" ? tab : [tab, draft.generation, form])) {
      const wait = draft.isStale
        ? "Reading the text…"
        : "Mend the mistake under “Rules and text” first.";
      redraw(
        this.#content,
        tab === "text" ? this.text.node : form ? this.#forms(form) : h("p.soft", wait),
      );
    }
    this.#map.field?.draw();
    if (tab !== "text" && !draft.isStale) this.#markMistakes();
  }

  /** @param {Form} form */
  #forms(form) {
    const { tables } = this.draft;
    if (this.tab === "map") return mapSection(form, this.editor, this.#map);
    if (this.tab === "rules") {
      if (!isTable(tables.rules)) tables.rules = {};
      this.editor.opened.add("more rules");
      return h(
        "div.panel",
        fieldsOf(form.settings, tables.rules, ["rules"], this.editor, "All settings"),
      );
    }
    const commands = () =>
      h(
        "dl",
        form.commands.map(({ usage, help }) => [
          h("dt", h("code", usage)),
          h("dd", plainQuotes(help)),
        ]),
      );
    return [
      fightersSection(form, this.editor),
      fold("commands", this.editor.opened, "The commands that tactics can use", commands),
    ];
  }

  /** Gives the field of a mistake, or else the nearest thing around it. @param {Mistake} mistake */
  #homeOf({ path }) {
    const keys = path.map((_, index) => JSON.stringify(path.slice(0, path.length - index)));
    return keys
      .map((key) => this.#content.querySelector(`[data-path="${CSS.escape(key)}"]`))
      .find(Boolean);
  }

  #markMistakes() {
    for (const old of this.#content.querySelectorAll(".beside")) old.remove();
    for (const old of this.#content.querySelectorAll("[aria-invalid]"))
      set(old, { "aria-invalid": null });
    for (const mistake of this.draft.examined?.mistakes ?? []) {
      const home = this.#homeOf(mistake);
      home?.append(set(problemBox(mistake), { class: "problem beside", role: null }));
      const control = home?.matches(".field") && home.querySelector("input, select, textarea");
      if (control) set(control, { "aria-invalid": "true" });
    }
  }
}
