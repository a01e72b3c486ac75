// Who is winning: each side's chance as each turn began.

import { openDialog } from "../common/controls.js";
import { fill, h, svg } from "../common/dom.js";
import { Messages } from "../common/messages.js";
import { colourOf, percent } from "../common/text.js";

const [WIDTH, HEIGHT, LEFT] = [360, 140, 40];

/** @param {import("./seat.js").Seat} seat */
export function showCourse(seat) {
  const [node, messages] = [h("div.stack", h("p.soft", "Simulating…")), new Messages()];
  openDialog("Who is winning", node, messages.node);
  return messages.of(async () => {
    const result = await seat.ask("course", ({ doing }) => fill(node, h("p.soft", `${doing}…`)));
    fill(node, result ? chartOf(result.data.turns, seat.board.sides) : "The fight has moved on.");
  })();
}

/** @param {{wins: Record<string, number>}[]} turns @param {string[]} allSides */
function chartOf(turns, allSides) {
  const { wins } = turns[turns.length - 1];
  /** @param {number} index */
  const x = (index) => LEFT + ((WIDTH - LEFT - 6) * index) / Math.max(1, turns.length - 1);
  /** @param {number} share */
  const y = (share) => 8 + (HEIGHT - 16) * (1 - share);
  const scale = [0, 0.5, 1].map((share) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: y(share), y2: y(share) }),
    svg("text", { x: LEFT - 6, y: y(share) + 4 }, percent(share, 0)),
  ]);
  const lines = Object.keys(wins).map((side) => {
    const points = turns.map((turn, index) => `${x(index)},${y(turn.wins[side] ?? 0)}`).join(" ");
    const end = svg("circle", { cx: x(turns.length - 1), cy: y(wins[side]), r: 4 });
    return svg(`g.${colourOf(side, allSides)}`, svg("polyline", { points }), end);
  });
  const legend = Object.entries(wins).map(([side, share]) =>
    h(
      "span.dotted",
      { class: `dotted ${colourOf(side, allSides)}` },
      `${side} ${percent(share, 0)}`,
    ),
  );
  return [
    svg(
      "svg.course",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": "The chance of winning, turn by turn",
      },
      scale,
      lines,
    ),
    h("p.row", legend),
    h("small", "As each turn began, if tactics played on from there."),
  ];
}
