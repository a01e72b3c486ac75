// The actions that a seat can pick from, and then the picked one's settings and targets.

import { button, labelled, PRIMARY, QUIET, select, textInput } from "../common/controls.js";
import { h } from "../common/dom.js";
import { capitalised, percent, plainQuotes } from "../common/text.js";

/** @typedef {import("./aim.js").Aim} Aim */

const MOST_REFUSED = 8; // targets that are listed though they are illegal

/** @param {Record<string, number>} cost */
const costText = (cost) =>
  Object.entries(cost)
    .map(([pool, amount]) => `${amount} ${unitOf(pool, amount)}`)
    .join(", ");

/** Gives a pool's name to follow a number: `1 action`, but `1 focus`. @param {string} pool @param {number} amount */
const unitOf = (pool, amount) =>
  (amount === 1 ? pool.replace(/(?<=[^aiosu])s$/, "") : pool).replaceAll("_", " ");

/** @param {Chance | undefined} chance */
function chanceText(chance) {
  if (!chance) return "";
  const damage = chance.damage.toFixed(1);
  if (chance.hurts === null) return `${damage} more damage`;
  return `${percent(chance.hurts, 0)} to hurt · ${damage} on average`;
}

/**
 * Makes one of a row of choices. The first nine answer to their numbers.
 * @param {{label: string, note: string, whyNot: string, help?: string}} choice
 * @param {number} index @param {() => unknown} task
 */
function choiceButton({ label, note, whyNot, help = "" }, index, task) {
  const key = index < 9 && `${index + 1}`;
  const given = {
    class: "choice",
    title: plainQuotes([help, capitalised(whyNot)].filter(Boolean).join("\n")),
    "aria-disabled": whyNot ? "true" : null,
    "aria-keyshortcuts": key,
    "data-key": `choice ${index}`,
  };
  const said = capitalised(whyNot) || note;
  const content = [
    key && h("kbd", { "aria-hidden": "true" }, key),
    h("strong", label),
    said && h("small", said),
  ];
  return button(content, task, given);
}

/** @param {Aim} aim */
export function actionList(aim) {
  const items = aim.seat.board.menu.toSorted((a, b) => Number(!!a.why_not) - Number(!!b.why_not));
  const buttons = items.map((item, index) => {
    const chance = item.command ? aim.chances[item.command] : undefined;
    const loss = chance && `lose ${chance.damage.toFixed(1)} on average`;
    const note = [costText(item.cost), loss].filter(Boolean).join(" · ");
    const choice = { label: item.label, note, whyNot: item.why_not, help: item.help };
    return choiceButton(choice, index, () => aim.pick(item));
  });
  return h("div.choices", { role: "group", "aria-label": "Actions" }, buttons);
}

/** Draws the picked action's name and settings. @param {Aim} aim @param {MenuItem} item */
export function pickedAction(aim, item) {
  const back = button("‹ Back", () => aim.cancel(), { ...QUIET, "aria-keyshortcuts": "Escape" });
  const settings = item.settings.map(({ fills, label, choices }) => {
    const value = `${aim.action[fills]}`;
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) =>
      target.validity.valid && aim.adjust(fills, Number(target.value));
    const given = { oninput, "data-key": fills };
    const placeholder = item.is_a_move && fills === "amount" ? "all" : "0";
    const number = {
      type: "number",
      min: 0,
      max: 999_999,
      placeholder,
      value: value === "0" ? "" : value,
    };
    return labelled(
      label,
      choices.length ? select(choices, { ...given, value }) : textInput({ ...given, ...number }),
    );
  });
  return [
    back,
    h("div.picked-name", h("strong", item.label), h("small", plainQuotes(item.help))),
    settings,
  ];
}

/** Draws what the picked action can be aimed at. @param {Aim} aim @param {MenuItem} item @param {Aiming} aiming */
export function targetList(aim, item, { why_not, command, targets, cost }) {
  const price = costText(cost);
  if (why_not) return h("p.soft", { role: "status" }, `${capitalised(why_not)}.`);
  if (command) {
    const choice = { label: item.label, note: price, whyNot: "" };
    return h(
      "div.choices",
      choiceButton(choice, 0, () => aim.take(command)),
    );
  }
  const legal = targets.filter((each) => !each.why_not);
  const goesByCells = item.is_a_move && aim.seat.board.map;
  const refused = targets.filter((each) => each.why_not).slice(0, goesByCells ? 0 : MOST_REFUSED);
  const buttons = [...legal, ...refused].map(({ name, command, why_not: whyNot }, index) => {
    const spot = { name, cell: null, position: 0 };
    const label = goesByCells ? `Toward ${name}` : name;
    const choice = { label, note: chanceText(aim.chances[command]) || price, whyNot };
    const node = choiceButton(choice, index, () => aim.choose(spot, false));
    node.classList.add("aimed-at", aim.seat.colourFor(name));
    node.onpointerenter = ({ pointerType }) => pointerType === "mouse" && aim.pointAt(spot);
    return node;
  });
  return h("div.choices", { role: "group", "aria-label": "Targets" }, buttons);
}

/** Says what to pick, or what the previewed pick would do. @param {Aim} aim */
export function previewLine(aim) {
  const { item, aiming, preview } = aim;
  if (!item || !aiming || aiming.command || aiming.why_not) return null;
  if (!preview || !(preview.cell || aiming.has_area)) {
    return h(
      "span.soft",
      aiming.cells.length ? "Pick a shaded cell, or a fighter." : "Pick a fighter.",
    );
  }
  const caught = aiming.has_area && ` It covers ${preview.caught.join(", ") || "nobody"}.`;
  return [
    h("span", `${preview.label}.`, caught),
    button("Confirm", () => aim.take(preview.command), PRIMARY),
  ];
}
