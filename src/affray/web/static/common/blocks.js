// An answer's sentences and tables, as the server sends them.

import { bar } from "./controls.js";
import { h } from "./dom.js";
import { plainQuotes } from "./text.js";

/** @param {Block[][]} sections */
export const drawSections = (sections) =>
  sections.map((blocks) => h("div.blocks", blocks.map(drawBlock)));

/** @param {Block} block */
function drawBlock(block) {
  if ("text" in block) return h("p", plainQuotes(block.text));
  const { heading, rows, align } = block;
  /** @param {string | number} cell A number is the length of a bar. @param {number} index */
  const draw = (cell, index, isHeading = false) => {
    if (typeof cell === "number") return h("td.gauge", bar(cell, "blue"));
    const isOverBars = typeof rows[0]?.[index] === "number";
    const given = { class: isOverBars ? "gauge" : align[index] === ">" && "figure" };
    return isHeading && cell ? h("th", { scope: "col", ...given }, cell) : h("td", given, cell);
  };
  const head =
    heading &&
    h(
      "thead",
      h(
        "tr",
        heading.map((cell, index) => draw(cell, index, true)),
      ),
    );
  const body = h(
    "tbody",
    rows.map((row) =>
      h(
        "tr",
        row.map((cell, index) => draw(cell, index)),
      ),
    ),
  );
  return h(
    "div.scrolls",
    { tabindex: 0, role: "group", "aria-label": "Table" },
    h("table", head, body),
  );
}
