// The table's keys. Each presses, or goes to, the control that says it has that key.

import { openDialog } from "../common/controls.js";
import { h } from "../common/dom.js";

const KEYS = [
  ["1 to 9", "Pick an action, and then a target"],
  ["B", "Go to the battlefield, where the arrow keys and Enter pick a cell"],
  ["Esc", "Go back, or close a fighter's card"],
  ["A", "Let the computer play this turn"],
  ["H", "Ask for a hint"],
  ["/", "Type a command"],
  ["P", "Paste a post from a forum"],
  ["[ and ]", "Select the fighter before, or after"],
  ["D, M", "Hurt or heal the selected fighters, or mark them (game master)"],
  ["U, R", "Undo, redo (game master)"],
  ["G", "Make another ruling (game master)"],
  ["N", "Go on to the next fight (game master)"],
  ["?", "Show these keys"],
];

export const showKeys = () =>
  openDialog(
    "Keys",
    h(
      "dl.keys",
      KEYS.map(([key, does]) => [h("dt", h("kbd", key)), h("dd", does)]),
    ),
  );

/** @param {import("./aim.js").Aim} aim @param {HTMLElement} field */
export function listenForKeys(aim, field) {
  const { seat } = aim;
  /** @param {number} step */
  const selectNext = (step) => {
    const names = seat.board.fighters.map(({ name }) => name);
    const now = names.findIndex((name) => seat.selected.has(name));
    seat.select(names.at((Math.max(now, Math.min(0, -step)) + step) % names.length) ?? null);
  };
  /** @type {Record<string, () => unknown>} */
  const own = {
    escape: () => (aim.item ? aim.cancel() : seat.select(null)),
    b: () => field.focus(),
    "[": () => selectNext(-1),
    "]": () => selectNext(1),
    "?": showKeys,
  };
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const [key, { activeElement }] = [event.key.toLowerCase(), document];
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.repeat ||
      document.querySelector("dialog")
    )
      return;
    if (
      activeElement instanceof HTMLElement &&
      activeElement.matches("input:not([type=checkbox]), select, textarea")
    ) {
      return key === "escape" && activeElement.blur();
    }
    const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
    if (own[key]) own[key]();
    else if (control instanceof HTMLInputElement) control.focus();
    else if (control instanceof HTMLElement) control.click();
    else return;
    event.preventDefault();
  };
  addEventListener("keydown", press, { signal: seat.signal });
}
