// The form for the faces of one roll of real dice.

import { call, hasStatus } from "../common/api.js";
import { button, form, QUIET, submit, textInput } from "../common/controls.js";
import { h } from "../common/dom.js";
import { actionTitle } from "./log.js";

/** @param {import("./seat.js").Seat} seat @param {AwaitedRoll} roll */
export function rollForm(seat, { id, action, dice, is_yours, can_cancel }) {
  const path = `${seat.path}/roll`;
  const draftKey = `faces ${id}`;
  const typed = JSON.parse(sessionStorage[draftKey] ?? "[]");
  const inputs = dice.map((die, index) => {
    const sides = Number(die.slice(1)); // Fudge dice have none
    const range = { min: sides ? Number(![10, 100].includes(sides)) : -1, max: sides || 1 };
    const label = dice.length > 1 ? `Die ${index + 1}, a ${die}` : `The ${die}`;
    const given = {
      "aria-label": label,
      placeholder: die,
      value: typed[index] ?? "",
      "data-key": `die ${index}`,
    };
    return textInput({ type: "number", required: true, ...range, ...given });
  });
  /** @param {() => number[] | null} faces */
  const answer = (faces) =>
    seat.messages.of(() =>
      call("POST", path, { id, faces: faces() }).catch((error) => {
        if (!hasStatus(error, 409)) throw error;
      }),
    );
  const cancel =
    can_cancel &&
    button(
      "Take the move back",
      seat.messages.of(() => call("DELETE", path)),
      QUIET,
    );
  const leave =
    dice.length > 0 &&
    button(
      is_yours ? "Let affray roll" : "Roll it for them",
      answer(() => null),
    );
  const purpose = action && h("p.purpose", "For: ", actionTitle(action));
  if (!is_yours) return h("div.stack", purpose, h("div.row", leave, cancel));
  const node = form(
    answer(() => inputs.map((input) => Number(input.value))),
    purpose,
    h("div.row.faces", inputs),
    h("div.row", submit("Use these"), leave, cancel),
  );
  node.oninput = () =>
    sessionStorage.setItem(draftKey, JSON.stringify(inputs.map(({ value }) => value)));
  node.classList.add("stack");
  return node;
}

/** Gives a roll's dice in brief, such as `5d10`. @param {string[]} dice */
export const diceText = (dice) =>
  [...new Set(dice)]
    .map((die) => `${dice.filter((each) => each === die).length}${die}`)
    .join(" and ");
