// The lab and the dice calculator: a question, its progress, and its answer.

import { call, job } from "./api.js";
import { checkbox, download, errorBox, fill, form, h, labelled, select, submit } from "./dom.js";
import { draft } from "./draft.js";
import { noEncounterPage } from "./setup.js";

// By kind of job: its title, its purpose, and the fields that it takes.
const STUDIES = {
  odds: ["Odds", "Who wins, and how. Exact where that is cheap.", []],
  sweep: ["Sweep", "The odds for each value of one number, or of two.", ["vary"]],
  weigh: ["Weigh", "What a point of each number is worth.", ["of"]],
  tune: ["Tune", "Values that reach a target, in one fight or across a range such as levels.", ["vary", "target", "across", "each"]],
  coach: ["Coach", "A short list of tactics that wins more often, for one side.", ["side"]],
  matchups: ["Matchups", "Each fighter against each other, one on one. Vary something to compare the rankings.", ["vary"]],
  audit: ["Audit", "Flaws that show when the rules are run.", []],
  solve: ["Best play", "Who wins when both sides play their best. For small duels.", ["against"]],
};

export async function lab(signal) {
  if (!draft.tables) return noEncounterPage("Lab");
  if (draft.unread) throw draft.unread.error;
  const kind = location.hash.split("/")[2] in STUDIES ? location.hash.split("/")[2] : "odds";
  const { sides, fighters, form: { settings } } = await call("POST", "/check", { encounter: draft.tables });
  const numbers = numbersIn(draft.tables);
  const choices = settings.filter((each) => each.kind === "choice").map((each) => `rules.${each.name}`);
  const ranges = (titles, isNeeded) => {
    const fields = titles.map((title, index) => rangeFields(title, numbers, choices, isNeeded && index === 0));
    return [fields.map((each) => each.node), () => fields.map((each) => each.read()).filter(Boolean)];
  };
  const forEach = checkbox("Find a value for each step", {});
  const [side, share] = [select(sides), h("input", { type: "number", value: 50, min: 0, max: 100, required: true })];
  const margin = h("input", { type: "number", min: 1, max: 50, placeholder: 2 });
  const wanted = () => (margin.value ? `${Math.max(0, share.value - margin.value)}..${Math.min(100, +share.value + +margin.value)}` : share.value);
  const [of, against] = [select([["", "The first side"], ...sides, ...fighters]), select([["", "Neither"], ...sides])];
  const coached = select(sides);
  const FIELDS = {
    vary: ranges(["Vary", "And also"], kind !== "matchups"),
    across: ranges(["At every step of", "Moving with it"], false),
    each: [forEach, () => forEach.firstChild.checked],
    target: [h("div.grid", labelled("Until side", side), labelled("Wins, in percent", share), labelled("Give or take", margin)), () => [`${side.value}=${wanted()}%`]],
    of: [h("div.grid", labelled("For", of)), () => of.value || null],
    side: [h("div.grid", labelled("For side", coached)), () => coached.value],
    against: [h("div.grid", labelled("Hold to its tactics", against)), () => against.value || null],
  };
  const [title, purpose, takes] = STUDIES[kind];
  const answer = answerPanel(signal, `${draft.name} ${kind}`);
  const run = () => answer.ask({ kind, encounter: draft.tables, ...Object.fromEntries(takes.map((name) => [name, FIELDS[name][1]()])) });
  return [
    h("div.spread", h("h1", `Lab: ${draft.name}`), h("a", { href: "#/setup" }, "Change the encounter")),
    h("nav.tabs", { "aria-label": "Questions" }, Object.entries(STUDIES).map(([name, [text]]) =>
      h("a", { href: `#/lab/${name}`, "aria-current": name === kind && "page" }, text))),
    h("div.stack",
      h("section.panel", h("h2", title), form(run, h("div.stack", h("p.soft", purpose), takes.map((name) => FIELDS[name][0]), h("div.row", submit("Run"))))),
      answer.node),
    h("datalist", { id: "numbers" }, [...numbers.keys(), ...choices].map((path) => h("option", { value: path }))),
  ];
}

export function dice(signal) {
  const box = h("textarea.code", { rows: 3, spellcheck: "false", value: "4d6kh3\n3d6 + 2" });
  const [answer, rolled] = [answerPanel(signal, "dice"), h("div", { "aria-live": "polite" })];
  const expressions = () => box.value.split("\n").map((text) => text.trim()).filter(Boolean);
  const roll = () => Promise.all(expressions().map((expression) => call("POST", "/rolls", { expression })))
    .then((rolls) => fill(rolled, rolls.map(({ text }) => h("pre", text))), (error) => fill(rolled, errorBox(error)));
  return [h("h1", "Dice"), h("div.stack",
    h("section.panel", form(() => answer.ask({ kind: "dice", expressions: expressions() }), h("div.stack",
      labelled("Dice, one to a line", box, "Such as 2d20kh1 + 5, 1d6!, or 8d10>=7 to count successes."),
      h("div.row", submit("Show the odds"), h("button", { onclick: roll }, "Roll")), rolled))),
    answer.node)];
}

/** Gives each whole number that the encounter writes, by the path that --vary takes. */
function numbersIn({ fighters, rules = {}, game }) {
  const found = new Map();
  const walk = (path, value) => {
    if (Number.isInteger(value)) found.set(path, value);
    else if (Array.isArray(value)) value.forEach((item) => item?.name && walk(`${path.replace(/\.\w+$/, "")}.${item.name}`, item));
    else if (value?.constructor === Object) Object.entries(value).forEach(([key, item]) => walk(`${path}.${key}`, item));
  };
  fighters.forEach((fighter) => walk(fighter.name, fighter));
  // A side, or everyone, has a number where all of its fighters write one.
  const groups = [...new Set(fighters.map((each) => each.side))].map((side) => [side, fighters.filter((each) => each.side === side)]);
  for (const [name, members] of [...groups, ["everyone", fighters]].filter(([, members]) => members.length > 1)) {
    const shared = Object.keys(members[0]).filter((key) => members.every((each) => Number.isInteger(each[key])));
    shared.forEach((key) => found.has(`${name}.${key}`) || found.set(`${name}.${key}`, members[0][key]));
  }
  walk("rules", { ...game?.constants, ...rules });
  return found;
}

/** Gives the fields for one path and its range. One of `choices` takes each of its options, and no range. */
function rangeFields(title, numbers, choices, isNeeded) {
  const [low, high, step] = [{}, {}, { min: 1, placeholder: 1 }].map((more) => h("input", { type: "number", ...more }));
  const guess = () => {
    if (choices.includes(path.value)) low.value = high.value = step.value = "";
    const now = numbers.get(path.value);
    const span = Math.max(2, Math.round(Math.abs(now) / 4));
    if (now !== undefined) [low.value, high.value] = [now >= 0 ? Math.max(Math.min(1, now), now - span) : now - span, now + span];
  };
  const path = h("input", { list: "numbers", required: isNeeded, autocomplete: "off", oninput: guess, value: isNeeded ? [...numbers.keys()][0] ?? "" : "" });
  guess();
  return {
    node: h("div.grid.range", { role: "group", "aria-label": title }, labelled(title, path), labelled("From", low), labelled("To", high), labelled("Step", step)),
    read: () => path.value && (low.value === "" && high.value === "" ? path.value : `${path.value}=${low.value}..${high.value}${step.value && `:${step.value}`}`),
  };
}

/** Gives a panel's `node`, and `ask`, which runs a job and shows its progress and answer there. */
function answerPanel(signal, name) {
  const node = h("section.panel", h("p.empty", "The answer appears here."));
  let running;
  signal.addEventListener("abort", () => running?.cancel());

  async function ask(question) {
    if (running) return;
    const [meter, doing] = [h("progress", { "aria-label": "Progress" }), h("span", { role: "status" }, "Starting…")];
    running = job("/jobs", question, (status) => {
      fill(doing, `${status.doing}…`);
      status.share == null ? meter.removeAttribute("value") : (meter.value = status.share);
    });
    fill(node, meter, h("div.spread", doing, h("button", { onclick: running.cancel }, "Cancel")));
    const { state, result, error } = await running.ended;
    running = null;
    const stopped = state === "cancelled" && h("p.notice", { role: "status" }, result ? "Cancelled. This is what was done by then." : "Cancelled.");
    if (!result) return fill(node, stopped || errorBox(error));
    const [verdict, ...rest] = result.text.split("\n\n");
    const [chart, isShort] = [h("div.chart", { tabindex: 0, role: "group", "aria-label": "Chart" }), rest.length > 0 && !verdict.includes("\n")];
    fill(node, stopped, h("h2", isShort ? verdict : "The answer"), result.chart && chart,
      h("pre", { tabindex: 0 }, isShort ? rest.join("\n\n") : result.text),
      h("div.row", h("button", { onclick: () => download(`${name}.csv`, result.csv) }, "Download CSV")));
    if (result.chart) await draw(chart, result.chart);
  }
  return { node, ask };
}

let vega;
async function draw(node, spec) {
  await (vega ??= new Promise((onload) => document.head.append(h("script", { src: "/static/vega.js", onload }))));
  const config = { ...spec.config, mark: { tooltip: { content: "data" } }, font: "system-ui, sans-serif" };
  const { hconcat, ...rest } = spec;
  const fitted = hconcat && node.clientWidth < 640 ? { ...rest, vconcat: hconcat } : spec;
  await window.vegaEmbed(node, { ...fitted, config }, { ast: true, actions: false, renderer: "svg" });
}
