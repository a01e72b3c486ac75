// The fighters in the order of their turns, each with their health and conditions.

import { initialsOf } from "../battlefield/tokens.js";
import { bar } from "../common/controls.js";
import { fill, h, keepInStep, set } from "../common/dom.js";

/** @param {import("./seat.js").Seat} seat @param {import("./aim.js").Aim} aim */
export function turnOrder(seat, aim) {
  const list = h("ol.order", { "aria-label": "Fighters, in the order of their turns" });
  /** @param {MouseEvent} event @param {string} name */
  const press = (event, name) => {
    if (event.detail > 1) return;
    if (aim.item) aim.choose({ name, cell: null, position: 0 }, false);
    else seat.select(name, seat.isGameMaster && (event.shiftKey || event.ctrlKey || event.metaKey));
  };
  seat.watch(() =>
    keepInStep(
      list,
      rowsOf(seat),
      () => h("li", h("button")),
      (node, row) => {
        const [tile] = node.children;
        const onclick = (/** @type {MouseEvent} */ event) => press(event, row.name);
        set(tile, {
          class: `fighter ${row.colour} ${row.state}`,
          "aria-pressed": `${row.isSelected}`,
          onclick,
        });
        fill(
          tile,
          h("span.disc", { "aria-hidden": "true" }, initialsOf(row.name)),
          h("span.who", row.name),
          h("span.health", row.health),
          bar(row.share),
          row.tags.length > 0 &&
            h(
              "span.tags",
              row.tags.map((tag) => h("span.tag", tag)),
            ),
        );
      },
    ),
  );
  return list;
}

/** @param {import("./seat.js").Seat} seat */
function rowsOf(seat) {
  const { fighters, chooser, coming, timeline, yours } = seat.board;
  const places = new Map([chooser, ...coming].map((name, place) => [name, place]));
  /** @param {Fighter} fighter */
  const placeOf = ({ name, standing }) => places.get(name) ?? places.size + Number(!standing);
  return fighters
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .map((fighter) => {
      const { id, name, health, max_health: most, standing, down } = fighter;
      const bookings = (timeline ?? []).filter((each) => each.name === name && each.steps !== null);
      const tags = [
        yours.includes(name) && "you",
        seat.is("hidden", name) && "hidden",
        seat.is("autoplayed", name) && "computer",
        fighter.notes.includes("bloodied") && "bloodied",
        ...bookings.map(
          ({ steps, casting }) => `${casting ?? "acts"} ${steps ? `in ${steps} steps` : "next"}`,
        ),
        ...new Set(fighter.effects),
      ];
      const fallen = down ? "down" : "out";
      return {
        id,
        name,
        colour: seat.colourFor(name),
        state: standing ? (name === chooser ? "due" : "") : fallen,
        health: standing ? (health === null ? "?" : `${health} / ${most}`) : fallen,
        share: health && most ? health / most : 0,
        isSelected: seat.selected.has(name),
        tags: standing || down ? tags.filter(Boolean) : [],
      };
    });
}
