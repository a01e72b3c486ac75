// The whole encounter as its file's text, with each mistake marked on its line.

import { button, labelled } from "../common/controls.js";
import { fill, h, hasChanged } from "../common/dom.js";
import { problemBox } from "../common/messages.js";

export class TextEditor {
  #box = h("textarea.code", { spellcheck: "false", wrap: "off", autocapitalize: "off" });
  #gutter = h("div.gutter.code", { "aria-hidden": "true" });
  #mistakes = h("div.stack");

  /** @param {import("./draft.js").Draft} draft */
  constructor(draft) {
    this.draft = draft;
    const help =
      "The rules, the fighters and your comments. The manual's pages on encounters and custom rules list every key.";
    const field = labelled("The encounter's file", this.#box, help);
    const frame = h("div.numbered", this.#gutter);
    this.#box.replaceWith(frame);
    frame.append(this.#box);
    this.node = h("div.stack", field, this.#mistakes);
    this.#box.oninput = () => draft.write(this.#box.value);
    this.#box.onscroll = () => this.#gutter.scrollTo(0, this.#box.scrollTop);
    draft.watch(() => this.#draw());
  }

  #draw() {
    const { content, examined } = this.draft;
    const mistakes = examined?.mistakes ?? [];
    // While the tables are newer, typing into the old text would lose their edits.
    this.#box.readOnly = content.newer === "tables";
    if (this.#box.value !== content.text) this.#box.value = content.text;
    const count = content.text.split("\n").length;
    if (hasChanged(this.#gutter, [count, mistakes])) {
      const marked = new Set(mistakes.map(({ line }) => line));
      const numbers = Array.from({ length: count }, (_, index) =>
        h("div", { class: marked.has(index + 1) && "marked" }, index + 1),
      );
      fill(this.#gutter, numbers).scrollTo(0, this.#box.scrollTop);
    }
    if (!hasChanged(this.#mistakes, mistakes)) return;
    fill(
      this.#mistakes,
      mistakes.map((mistake) => {
        const { line } = mistake;
        const box = problemBox({ ...mistake, place: line ? "" : mistake.place }, true);
        if (line) box.prepend(button(`Line ${line}`, () => this.goTo(line), { class: "link" }));
        return box;
      }),
    );
  }

  /** Selects a line, and brings it into view. @param {number} line */
  goTo(line) {
    const lines = this.#box.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    this.#box.focus();
    this.#box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.#box.scrollTo(0, (this.#box.scrollHeight * (line - 4)) / lines.length);
  }
}
