// Asking which side new fighters are on.

import { ask, labelled, textInput } from "../common/controls.js";
import { h } from "../common/dom.js";

/**
 * Gives a side to each of these fighters who has none, as the user says. False if they cancel.
 * @param {Tables[]} fighters @param {string[]} sides Those to suggest.
 */
export async function askForSides(fighters, sides) {
  const lacking = fighters.filter(({ side }) => !side);
  if (!lacking.length) return true;
  const inputs = lacking.map(() => textInput({ list: "known-sides", required: true }));
  const all = textInput({ list: "known-sides" });
  all.oninput = () => {
    for (const input of inputs) input.value = all.value;
  };
  const help = sides.length
    ? `So far: ${sides.join(", ")}.`
    : "Any names will do, such as party and monsters.";
  const content = [
    h("p.soft", help),
    lacking.length > 1 && labelled("All of them", all),
    h(
      "div.grid",
      lacking.map(({ name }, index) => labelled(`Side of ${name}`, inputs[index])),
    ),
    h(
      "datalist",
      { id: "known-sides" },
      sides.map((side) => h("option", { value: side })),
    ),
  ];
  return ask("Which side are they on?", "Add them", content, () => {
    for (const [index, fighter] of lacking.entries()) fighter.side = inputs[index].value.trim();
  });
}
