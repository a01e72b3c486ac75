// The dice calculator: odds and rolls, and dice that are kept by name.

import { call, withQuery } from "../common/api.js";
import { askName, button, form, labelled, panel, QUIET, submit } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { asProblem, Messages, problemBox } from "../common/messages.js";
import { recall, remember } from "../common/storage.js";
import { AnswerPanel } from "./answer.js";

const MOST_COMPARED = 6;
const HELP =
  "Such as 2d20kh1 + 5, 1d6!, or 8d10>=7 to count successes. Put a name first, as in Sword: 1d8 + 3.";

/** Gives each line that has dice, with its number and any name. @param {string} text */
const linesOf = (text) =>
  text.split("\n").flatMap((line, index) => {
    const [, name = "", expression = ""] = line.match(/^\s*(?:([^:#[\]]+):)?(.*)$/) ?? [];
    return line.trim()
      ? [{ number: index + 1, name: name.trim(), expression: expression.trim() }]
      : [];
  });

/** Has the server roll each line. A problem says which line it is about. @param {string} text */
async function rollEach(text) {
  const lines = linesOf(text);
  if (!lines.length) throw { cause: "there are no dice", fix: "Write some, such as 2d6 + 3." };
  const rolled = [];
  for (const { number, name, expression } of lines) {
    const roll = await call("POST", "/rolls", { expression }).catch((error) => {
      throw { ...asProblem(error), cause: error.cause, place: `Line ${number}` };
    });
    rolled.push({ name, expression, roll });
  }
  return rolled;
}

/** @param {AbortSignal} signal */
export async function dicePage(signal) {
  const box = h("textarea.code", {
    rows: 4,
    spellcheck: "false",
    value: recall("dice") ?? "4d6kh3\n3d6 + 2",
  });
  box.oninput = () => remember("dice", box.value);
  const [messages, rolls] = [new Messages(true), h("ul.list", { "aria-live": "polite" })];
  const answer = new AnswerPanel("dice", signal, {
    problemOf: (problem) => problemBox(problem, true),
  });
  const roll = messages.of(async () => fill(rolls, (await rollEach(box.value)).map(rollRow)));
  const showOdds = messages.of(async () => {
    const { length } = linesOf(box.value);
    if (length > MOST_COMPARED)
      throw {
        cause: `a chart compares at most ${MOST_COMPARED} lines, and there are ${length}`,
        fix: "Take some out.",
      };
    const lines = await rollEach(box.value);
    const expressions = lines.map(({ name, expression }) =>
      name ? `${expression} # ${name}` : expression,
    );
    answer.follow((await call("POST", "/jobs", { kind: "dice", expressions })).id);
  });
  const kept = await keptDice(box, messages);
  const buttons = h(
    "div.row",
    submit("Show the odds"),
    button("Roll", roll),
    button("Keep these", kept.add, QUIET),
  );
  const fields = form(
    showOdds,
    h("div.stack", labelled("Dice, one to a line", box, HELP), buttons, messages.node, rolls),
  );
  const work = h("div.stack", h("section.panel", fields), answer.node);
  return h(
    "div.page",
    h("h1", "Dice"),
    h("div.split", work, h("aside.jobs", { "aria-label": "Kept dice" }, kept.node)),
  );
}

/** @param {{name: string, expression: string, roll: Tables}} rolled */
function rollRow({ name, expression, roll }) {
  const total = roll.is_comparison ? (roll.total ? "yes" : "no") : roll.total;
  return h(
    "li",
    h("div.grows", name || expression, h("small", roll.working)),
    h("strong.total", `${total}`),
  );
}

/** @param {HTMLTextAreaElement} box @param {Messages} messages */
async function keptDice(box, messages) {
  const list = h("ul.list");
  /** @param {string} [name] */
  const path = (name) => withQuery("/saved", { kind: "dice", ...(name && { name }) });
  const draw = async () => {
    const rows = Object.entries((await call("GET", path())).saved).map(([name, { text }]) => {
      const use = () => {
        box.value = text;
        remember("dice", text);
      };
      const forget = button(
        "Delete",
        messages.of(() => call("DELETE", path(name)).then(draw)),
        { ...QUIET, "aria-label": `Delete ${name}` },
      );
      return h(
        "li",
        h(
          "div.grows",
          button(name, use, { class: "link" }),
          h("small", text.replaceAll("\n", "; ")),
        ),
        forget,
      );
    });
    fill(list, rows.length ? rows : h("li.soft", "Press “Keep these” to keep dice under a name."));
  };
  await draw();
  const add = () =>
    askName("Keep these dice", "Keep", linesOf(box.value)[0]?.name ?? "", (name) =>
      call("PUT", path(name), { value: { text: box.value } }).then(draw),
    );
  return { node: panel("Kept dice", list), add };
}
