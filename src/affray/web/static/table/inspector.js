// The card of the selected fighters: their pools and conditions, and the game master's rulings on them.

import {
  bar,
  button,
  checkbox,
  checked,
  form,
  labelled,
  QUIET,
  textInput,
} from "../common/controls.js";
import { fill, h, hasChanged, redraw, set } from "../common/dom.js";
import { Messages } from "../common/messages.js";
import { capitalised, titleOf } from "../common/text.js";

/** @typedef {import("./seat.js").Seat} Seat */

/** What the players see of a fighter: each choice, with its switch and its command's words. */
const SIGHTS = [
  ["Everything", "", ""],
  ["Only whether bloodied", "", "mask # bloodied"],
  ["No health", "masked", "mask #"],
  ["No numbers", "veiled", "hide # health"],
  ["Nothing: hidden", "hidden", "hide #"],
];

/** @param {Seat} seat */
export function inspector(seat) {
  const [title, figures, switches] = [h("h2"), h("div.figures"), h("div.stack")];
  const messages = new Messages();
  const close = button("×", () => seat.select(null), {
    class: "quiet dismiss",
    "aria-label": "Close the card",
  });
  const rulings = seat.isGameMaster && [
    healthForm(seat, messages),
    effectForm(seat, messages),
    switches,
  ];
  const node = h(
    "aside.inspector",
    { "aria-label": "Selected" },
    title,
    close,
    figures,
    messages.node,
    rulings,
  );
  seat.watch(() => {
    const fighters = seat.board.fighters.filter(({ name }) => seat.selected.has(name));
    node.hidden = !fighters.length;
    if (!fighters.length || !hasChanged(node, [fighters, seat.board.screened])) return;
    messages.clear();
    set(node, {
      class: `inspector ${seat.colourFor(fighters[0].name)} ${isOnTheLeft(fighters[0]) ? "right" : ""}`,
    });
    fill(title, fighters.map(({ name }) => name).join(", "));
    fill(figures, fighters.length === 1 && figuresOf(fighters[0]));
    if (seat.isGameMaster) redraw(switches, switchesFor(seat, fighters, messages));
  });
  return node;
}

/** Whether a fighter's token is in the left half of the battlefield, where the card would hide it. @param {Fighter} fighter */
function isOnTheLeft({ id }) {
  const token = document.querySelector(`.token[data-id="${id}"]`)?.getBoundingClientRect();
  const field = document.querySelector(".ground")?.getBoundingClientRect();
  return token && field && token.left < field.left + field.width / 2;
}

/** @param {Fighter} fighter */
function figuresOf({ health, max_health, pools, notes }) {
  /** @param {string} name @param {number | null} left @param {number | null} size */
  const gauge = (name, left, size) =>
    h(
      "div.share",
      h("span", titleOf(name)),
      h("strong", left === null ? "?" : `${left} / ${size}`),
      bar(left && size ? left / size : 0),
    );
  return [
    gauge("health", health, max_health),
    Object.entries(pools).map(([name, [left, size]]) => gauge(name, left, size)),
    notes.length > 0 &&
      h(
        "ul",
        notes.map((note) => h("li", capitalised(note))),
      ),
  ];
}

/** @param {Seat} seat */
const namesOf = (seat) => [...seat.selected].join(", ");

/** @param {Seat} seat @param {Messages} messages */
function healthForm(seat, messages) {
  const amount = textInput({ required: true, "aria-keyshortcuts": "d" });
  const secretly = checkbox();
  /** @param {string} word */
  const rule = (word) =>
    messages.of(async () => {
      if (!amount.reportValidity()) return;
      const command = `gm ${secretly.checked ? "secretly " : ""}${word} ${namesOf(seat)} ${amount.value}`;
      if (await seat.send(command)) amount.value = "";
    });
  const buttons = [h("button", { type: "submit" }, "Hurt"), button("Heal", rule("heal"))];
  return form(
    rule("damage"),
    h("div.inline", labelled("Amount or dice", amount), buttons),
    checked(secretly, "Leave it out of the players' log. They still see the health."),
  );
}

/** @param {Seat} seat @param {Messages} messages */
function effectForm(seat, messages) {
  const name = textInput({ required: true, "aria-keyshortcuts": "m" });
  const turns = textInput({ type: "number", min: 1 });
  const mark = messages.of(async () => {
    const length = turns.value && ` for ${turns.value} turns`;
    if (await seat.send(`gm effect ${namesOf(seat)} ${name.value}${length}`)) name.value = "";
  });
  const fields = [
    labelled("Condition", name),
    set(labelled("Turns", turns), { class: "field short" }),
  ];
  return form(mark, h("div.inline", fields, h("button", { type: "submit" }, "Mark")));
}

/** @param {Seat} seat @param {Fighter[]} fighters @param {Messages} messages */
function switchesFor(seat, fighters, messages) {
  const [first] = fighters;
  /** @param {string} command */
  const rule = (command) => messages.of(() => seat.send(command));
  const ends = [...new Set(fighters.flatMap(({ effects }) => effects))].map((effect) => {
    const bearers = fighters
      .filter(({ effects }) => effects.includes(effect))
      .map(({ name }) => name);
    return button(`End ${effect}`, rule(`gm end-effect ${bearers.join(", ")} ${effect}`), QUIET);
  });
  const isAuto = seat.is("autoplayed", first.name);
  const toggle = fighters
    .map(({ name }) => `gm autoplay ${name} ${isAuto ? "off" : "on"}`)
    .join("\n");
  const auto = checkbox({ checked: isAuto, onchange: rule(toggle), "data-key": "auto" });
  const wholeSide = () => {
    for (const { name, side, standing } of seat.board.fighters)
      if (side === first.side && standing) seat.selected.add(name);
    seat.changed();
  };
  return [
    ends.length > 0 && h("div.row", ends),
    labelled("The players see", sightSelect(seat, first, rule)),
    checked(auto, "The computer plays them"),
    h("div.row", button(`Select all of side ${first.side}`, wholeSide, QUIET)),
  ];
}

/** @param {Seat} seat @param {Fighter} first @param {(command: string) => () => unknown} rule */
function sightSelect(seat, { name }, rule) {
  const now = SIGHTS.findLastIndex(([, which]) => seat.is(which, name));
  const shown = seat.is("bloodied", name) && now === 2 ? 1 : Math.max(0, now);
  const node = h(
    "select",
    { "data-key": "sight" },
    SIGHTS.map(([label]) => h("option", label)),
  );
  node.selectedIndex = shown;
  node.onchange = () => {
    const screened = [...seat.selected].filter((each) =>
      SIGHTS.some(([, which]) => seat.is(which, each)),
    );
    const [before, after] = SIGHTS[node.selectedIndex][2].split("#");
    const steps = [
      screened.length && `gm unhide ${screened.join(", ")}`,
      before && `gm ${before}${namesOf(seat)}${after}`,
    ];
    return rule(steps.filter(Boolean).join("\n"))();
  };
  return node;
}
