// Starting another draft, from any game's example.

import { call, withQuery } from "../common/api.js";
import { ask, button, labelled, select } from "../common/controls.js";
import { h } from "../common/dom.js";
import { Draft } from "./draft.js";

/** @param {string} example */
export const exampleLabel = (example) => example.replace(":", " ");

/** Makes a draft of an example, and goes to it. @param {string} example */
export async function setUpExample(example) {
  const { text } = await call("GET", withQuery("/example", { name: example, with_text: true }));
  Draft.open({ name: exampleLabel(example), text });
}

/** @param {import("../common/messages.js").Messages} messages @param {Attributes} [look] */
export const newEncounterButton = (messages, look) =>
  button("New encounter", messages.of(askForAnExample), look);

async function askForAnExample() {
  /** @type {{systems: import("../home.js").System[]}} */
  const { systems } = await call("GET", "/systems");
  const groups = systems
    .toSorted((a, b) => Number(a.is_custom) - Number(b.is_custom))
    .map(({ title, is_custom, examples }) =>
      h(
        "optgroup",
        { label: is_custom ? "A game of your own" : title },
        Object.keys(examples).map((value) => h("option", { value }, exampleLabel(value))),
      ),
    );
  const example = select([]);
  example.append(...groups);
  const help = "The drafts that you have changed stay on the Fights page.";
  await ask("New encounter", "Set it up", labelled("Start from", example, help), () =>
    setUpExample(example.value),
  );
}
