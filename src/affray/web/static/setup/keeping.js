// What can be done with a draft as a whole: start it, save it, or download it.

import { call, hasStatus, withQuery } from "../common/api.js";
import {
  ask,
  button,
  checkbox,
  checked,
  download,
  labelled,
  openDialog,
  PRIMARY,
  panel,
  textInput,
} from "../common/controls.js";
import { h } from "../common/dom.js";
import { Messages, toast } from "../common/messages.js";
import { unusedName } from "../common/text.js";

/** @typedef {import("./draft.js").Draft} Draft */

/** @param {Draft} draft */
export function draftPanel(draft) {
  const messages = new Messages();
  const name = textInput({ required: true });
  name.oninput = () => {
    draft.about.name = name.value;
    draft.store();
  };
  draft.watch(() => {
    if (name.value !== draft.about.name) name.value = draft.about.name;
  });
  const saveFile = async () => download(`${draft.about.name}.toml`, (await draft.settle()).text);
  const buttons = [
    button(
      "Start the fight",
      messages.of(() => start(draft)),
      PRIMARY,
    ),
    button(
      "Save",
      messages.of(() => name.reportValidity() && save(draft, messages)),
    ),
    button("Download", messages.of(saveFile)),
    h("a.button", { href: "#/lab" }, "Study it in the lab"),
  ];
  return panel("This encounter", labelled("Its name", name), h("div.row", buttons), messages.node);
}

/** @param {Draft} draft */
async function start(draft) {
  const [{ encounter, mistakes, sides }, { fights }] = await Promise.all([
    draft.settle(),
    call("GET", "/fights"),
  ]);
  if (mistakes.length) throw mistakes[0];
  const name = textInput({
    value: unusedName(
      draft.about.name,
      fights.map((/** @type {Tables} */ each) => each.name),
    ),
    required: true,
  });
  const computer = checkbox();
  const content = [
    labelled("Its name", name),
    checked(computer, `The computer plays everyone but side ${sides[0]}`),
  ];
  await ask("Start the fight", "Start", content, async () => {
    const { id } = await call("POST", "/fights", {
      name: name.value,
      encounter,
      against_the_computer: computer.checked,
    });
    location.hash = `#/fight/${id}`;
  });
}

/** Saves a draft, unless that would replace what it was not opened from. @param {Draft} draft @param {Messages} messages */
async function save(draft, messages, isForced = false) {
  const { text } = await draft.settle();
  const { name, saved } = draft.about;
  const over = isForced ? null : saved?.name === name ? saved.text : "";
  try {
    await call("PUT", withQuery("/encounter", { name, replace: true }), {
      encounter: draft.tables,
      text,
      over,
    });
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
    return askWhichToKeep(draft, messages);
  }
  Object.assign(draft.about, { saved: { name, text }, edited: 0, opened: Date.now() });
  draft.store();
  draft.changed();
  toast(`Saved ${name}.`);
}

/** @param {Draft} draft @param {Messages} messages */
function askWhichToKeep(draft, messages) {
  const { name, saved } = draft.about;
  /** @param {() => unknown} task */
  const closing = (task) =>
    messages.of(() => {
      node.close();
      return task();
    });
  const keepBoth = async () => {
    draft.about.name = unusedName(name, (await call("GET", "/encounters")).encounters);
    await save(draft, messages);
  };
  const why =
    saved?.name === name
      ? `${name} has been saved from another tab since you opened it.`
      : `You have saved another encounter as ${name}.`;
  const node = openDialog(
    "Which do you want to keep?",
    h("p", why),
    h(
      "div.row",
      button("Keep both", closing(keepBoth), PRIMARY),
      button(
        "Replace it with this",
        closing(() => save(draft, messages, true)),
      ),
    ),
  );
}
