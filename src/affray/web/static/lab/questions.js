// The lab's questions, and the form for each.

import { call } from "../common/api.js";
import { checkbox, checked, labelled, select, textInput } from "../common/controls.js";
import { h } from "../common/dom.js";
import { asProblem } from "../common/messages.js";

/** @type {Record<string, [string, string, string[]]>} By kind of job: its title, its purpose, and the fields that it takes. */
export const QUESTIONS = {
  odds: ["Odds", "Who wins, and how. Exact where that is cheap.", []],
  sweep: ["Sweep", "The odds for each value of one number, or of two.", ["vary"]],
  weigh: ["Weigh", "What a point of each number is worth.", ["of"]],
  tune: [
    "Tune",
    "Make a fight fair: find the values that reach a target, in one fight or across a range such as levels.",
    ["vary", "target", "across", "each"],
  ],
  coach: ["Coach", "A short list of tactics that wins more often, for one side.", ["side"]],
  matchups: [
    "Matchups",
    "Each fighter against each other, one on one. Vary something to compare the rankings.",
    ["vary"],
  ],
  audit: ["Audit", "Flaws that show when the rules are run.", []],
  solve: ["Best play", "Who wins when both sides play their best. For small duels.", ["against"]],
};

/** @typedef {{node: Child, read: () => unknown}} Part A part of a form, and what the job takes for it. */
/** @typedef {{encounter: Tables, variables: Variables}} Subject */

/** @type {Record<string, (subject: Subject, kind: string) => Part>} */
const PARTS = {
  vary: (subject, kind) => ranges(["Vary", "And also"], subject, kind !== "matchups"),
  across: (subject) => ranges(["At every step of", "Moving with it"], subject, false),
  each: () => {
    const box = checkbox();
    return { node: checked(box, "Find a value for each step"), read: () => box.checked };
  },
  target: ({ variables }) => target(variables.sides),
  of: ({ variables: { sides, groups } }) =>
    choice("For", [["", "Everyone"], ...sides.map(asSide), ...groups]),
  side: ({ variables }) => choice("For side", variables.sides),
  against: ({ variables }) =>
    choice("Hold to its tactics", [["", "Neither side"], ...variables.sides]),
};

/** @param {string} side @returns {[string, string]} */
const asSide = (side) => [side, `Side ${side}`];

/** Gives a question's fields, and a function that reads them as a job. @param {string} kind @param {Subject} subject */
export function questionForm(kind, subject) {
  const parts = QUESTIONS[kind][2].map((name) => ({ name, ...PARTS[name](subject, kind) }));
  const { numbers, options } = subject.variables;
  const paths = h(
    "datalist",
    { id: "paths" },
    [...Object.keys(numbers), ...options].map((value) => h("option", { value })),
  );
  return {
    node: h(
      "div.stack",
      parts.map(({ node }) => node),
      paths,
    ),
    read: () => ({ kind, ...Object.fromEntries(parts.map(({ name, read }) => [name, read()])) }),
  };
}

/** @param {string} label @param {(string | [unknown, string])[]} options @returns {Part} */
function choice(label, options) {
  const node = select(options);
  return { node: h("div.grid", labelled(label, node)), read: () => node.value || null };
}

/** @param {string[]} sides @returns {Part} */
function target(sides) {
  const side = select(sides);
  const share = textInput({ type: "number", value: 50, min: 0, max: 100, required: true });
  const margin = textInput({ type: "number", min: 1, max: 50, placeholder: 2 });
  const read = () => {
    const [middle, spread] = [Number(share.value), Number(margin.value)];
    return [
      `${side.value}=${spread ? `${Math.max(0, middle - spread)}..${Math.min(100, middle + spread)}` : middle}%`,
    ];
  };
  return {
    node: h(
      "div.grid",
      labelled("Until side", side),
      labelled("Wins, in percent", share),
      labelled("Give or take", margin),
    ),
    read,
  };
}

/** @param {string[]} titles @param {Subject} subject @param {boolean} isNeeded @returns {Part} */
function ranges(titles, subject, isNeeded) {
  const parts = titles.map((title, index) => range(title, subject, isNeeded && index === 0));
  return {
    node: parts.map(({ node }) => node),
    read: () => parts.map(({ read }) => read()).filter(Boolean),
  };
}

/** Gives the fields for one path and its range. A setting with options takes each, and no range. @param {string} title @param {Subject} subject @param {boolean} isNeeded @returns {Part} */
function range(title, { encounter, variables }, isNeeded) {
  const [low, high] = [textInput({ type: "number" }), textInput({ type: "number" })];
  const step = textInput({ type: "number", min: 1, placeholder: 1 });
  const path = textInput({
    list: "paths",
    required: isNeeded,
    value: isNeeded ? (Object.keys(variables.numbers)[0] ?? "") : "",
  });
  let edits = 0; // so that a suggestion which comes late never replaces what was typed meanwhile
  for (const field of [path, low, high]) field.addEventListener("input", () => edits++);
  // A suggestion would also drop the selection that the user is about to type over.
  for (const field of [low, high]) field.addEventListener("focus", () => edits++);
  const suggest = async () => {
    const [before, hasOptions] = [edits, variables.options.includes(path.value)];
    for (const field of [low, high, step]) field.disabled = hasOptions;
    if (!(path.value in variables.numbers)) return;
    const ends = await call("POST", "/ranges", { encounter, path: path.value }).catch(asProblem);
    if (ends.cause || before !== edits) return;
    [low.value, high.value] = [ends.low, ends.high];
    low.dispatchEvent(new Event("change", { bubbles: true }));
  };
  path.oninput = suggest;
  setTimeout(() => low.value || suggest());
  const read = () => {
    if (!path.value || variables.options.includes(path.value)) return path.value;
    if (!low.value || !high.value)
      throw { cause: `${path.value} needs a range`, advice: "Fill in From and To." };
    return `${path.value}=${low.value}..${high.value}${step.value && `:${step.value}`}`;
  };
  const fields = [
    labelled(title, path),
    labelled("From", low),
    labelled("To", high),
    labelled("Step", step),
  ];
  return { node: h("div.grid.range", { role: "group", "aria-label": title }, fields), read };
}
