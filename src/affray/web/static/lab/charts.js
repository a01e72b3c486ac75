// Drawing an answer's chart, and saving it as a picture.

import { button, download } from "../common/controls.js";
import { fill, h, isTable } from "../common/dom.js";
import { problemBox } from "../common/messages.js";

const NARROW = 640; // pixels, below which a chart's panels go one under another
/** @type {Promise<unknown> | null} */
let library = null;

function loadLibrary() {
  library ??= new Promise((onload, onerror) =>
    document.head.append(h("script", { src: "/static/vega.js", onload, onerror })),
  );
  return library.catch((error) => {
    library = null;
    throw error;
  });
}

/** Gives every name of a field in a chart's own rows. @param {Json} part @returns {string[]} */
function fieldsIn(part) {
  if (Array.isArray(part)) return part.flatMap(fieldsIn);
  if (!isTable(part)) return [];
  const tables = [part.data?.values, ...Object.values(part.datasets ?? {})].filter(Array.isArray);
  return [
    ...tables.flatMap((rows) => Object.keys(rows[0] ?? {})),
    ...["layer", "hconcat", "vconcat", "spec"].flatMap((key) => fieldsIn(part[key])),
  ];
}

/** Makes a chart fit by drawing it narrower, so that its labels keep their size. @param {Json} part @param {number} room @returns {Json} */
function fitted(part, room) {
  if (!isTable(part) || room >= NARROW) return part;
  const { hconcat, vconcat = hconcat, layer, ...rest } = part;
  if (typeof rest.width === "number") rest.width = Math.min(rest.width, room - 110);
  if (rest.title)
    rest.title = {
      ...(isTable(rest.title) ? rest.title : { text: rest.title }),
      limit: room - 30,
      anchor: "start",
    };
  /** @param {Json[]} parts */
  const each = (parts) => parts.map((inner) => fitted(inner, room));
  return {
    ...rest,
    ...(vconcat && { vconcat: each(vconcat) }),
    ...(layer && { layer: each(layer) }),
  };
}

/** Gives a tooltip with only the chart's own fields, and with short numbers. @param {Set<string>} fields */
const tooltipOf = (fields) => (/** @type {Tables} */ datum) => {
  const shown = Object.entries(isTable(datum) ? datum : {}).filter(([name]) => fields.has(name));
  /** @param {unknown} value */
  const short = (value) =>
    `${typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value}`;
  return h(
    "table",
    shown.map(([name, value]) => h("tr", h("td.key", name), h("td.value", short(value)))),
  ).outerHTML;
};

/** Draws a chart in a node that is already in the page. @param {HTMLElement} node @param {Tables} spec @param {string} name @returns {Promise<unknown>} */
export async function drawChart(node, spec, name) {
  const frame = h("div.chart", { tabindex: 0, role: "group", "aria-label": "Chart" });
  fill(node, frame);
  try {
    await loadLibrary();
  } catch {
    const problem = problemBox({
      cause: "the chart cannot be drawn, as its library did not load",
      advice: "The figures below are whole.",
    });
    return fill(
      node,
      problem,
      h(
        "div.row",
        button("Try again", () => drawChart(node, spec, name)),
      ),
    );
  }
  const config = {
    ...spec.config,
    mark: { tooltip: { content: "data" } },
    font: "system-ui, sans-serif",
  };
  const tooltip = { formatTooltip: tooltipOf(new Set(fieldsIn(spec))) };
  const options = { ast: true, actions: false, renderer: "svg", tooltip };
  const { view } = await window.vegaEmbed(
    frame,
    { ...fitted(spec, frame.clientWidth), config },
    options,
  );
  const savePng = async () =>
    (await view.toCanvas(2)).toBlob((/** @type {Blob} */ blob) => download(`${name}.png`, blob));
  const saveSvg = async () => download(`${name}.svg`, await view.toSVG());
  node.append(
    h("div.row", button("Save the chart as PNG", savePng), button("Save as SVG", saveSvg)),
  );
}
