// The log: a card for each action, which opens to its dice and sums.

import { ask, button, labelled, QUIET } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { plainQuotes } from "../common/text.js";
import { pastePost } from "./paste.js";

/** @typedef {import("./seat.js").Seat} Seat */
/** @typedef {{start: number, entry: Line | null, lines: Line[]}} Group The lines of one card or heading. */

const FIRST_SHOWN = 600; // lines, as a long series has many thousands
/** @type {Record<string, string>} */
const HEADINGS = { "round-began": "round", "stage-began": "round", ending: "round" };
/** @param {Line} line */
const headingOf = (line) => HEADINGS[line.kind] ?? (line.heading ? "turn" : "");

/** @param {Seat} seat */
export function logPanel(seat) {
  const cards = h("div.cards");
  /** @type {{start: number, node: HTMLElement}[]} */
  let drawn = [];
  let first = Math.max(0, seat.lines.length - FIRST_SHOWN);
  /** @param {number} kept */
  const draw = (kept) => {
    const follows = isAtTheEnd() || kept < (drawn.at(-1)?.start ?? 0); // as after an undo

    const stale = Math.max(
      0,
      drawn.findLastIndex(({ start }) => start <= kept),
    );
    const from = Math.min(drawn[stale]?.start ?? first, kept || first);
    const opened = drawn.filter(({ node }) => node.hasAttribute("open")).map(({ start }) => start);
    for (const old of drawn.slice(stale)) old.node.remove();
    const fresh = groupsOf(seat.lines, from).map((group) => ({
      start: group.start,
      node: drawGroup(seat, group),
    }));
    for (const { start, node } of fresh) node.toggleAttribute("open", opened.includes(start));
    drawn = [...drawn.slice(0, stale), ...fresh];
    cards.append(...fresh.map((each) => each.node));
    earlier.hidden = first === 0;
    newer.hidden = follows;
    if (follows) toTheEnd();
  };
  const isAtTheEnd = () => node.scrollHeight - node.scrollTop - node.clientHeight < 60;
  const toTheEnd = () => node.scrollTo(0, node.scrollHeight);
  const newer = button("Go to the latest", toTheEnd, { class: "newer", hidden: true });
  const earlier = button(
    "Show the start",
    () => {
      [first, drawn] = [0, []];
      fill(cards);
      draw(0);
      node.scrollTo(0, 0);
    },
    QUIET,
  );
  const node = h(
    "div.log",
    { role: "log", tabindex: 0, "aria-label": "The log" },
    earlier,
    cards,
    newer,
  );
  node.onscroll = () => {
    newer.hidden ||= isAtTheEnd();
  };
  seat.watchLines(draw);
  new ResizeObserver(toTheEnd).observe(node);
  return node;
}

/** @param {Line[]} lines @param {number} from */
function groupsOf(lines, from) {
  /** @type {Group[]} */
  const groups = [];
  for (let index = from; index < lines.length; index++) {
    const [line, last] = [lines[index], groups.at(-1)];
    if (line.kind === "coming-turns") continue; // the list of fighters shows that
    const isBare = last?.entry && !last.lines.length && !headingOf(line);
    const isAfterAHeading = last?.lines[0] && headingOf(last.lines[0]);
    if (line.kind === "entry") groups.push({ start: index, entry: line, lines: [] });
    else if (last && (isBare || !(line.card || headingOf(line) || isAfterAHeading)))
      last.lines.push(line);
    else groups.push({ start: index, entry: null, lines: [line] });
  }
  return groups;
}

/** @param {Seat} seat @param {Group} group */
function drawGroup(seat, { entry, lines }) {
  const [first] = lines;
  const edit = entry?.post && button("Edit this post", () => editPost(seat, entry), QUIET);
  const undone = (first ?? entry)?.undone ? "undone" : "";
  if (!first) return h("p.entry", { class: `entry ${undone}` }, h("span", entry?.text), edit);
  if (headingOf(first)) return h("p", { class: `${headingOf(first)} ${undone}` }, first.text);
  const { actor, label } = first.card ?? {};
  const title = label ? actionTitle(first.card ?? {}) : plainQuotes(first.text);
  const results = lines.map(resultOf).filter(Boolean);
  const more = !label && lines.length > 1 && `${lines.length - 1} more`;
  const marks = [more, undone, lines.some((line) => line.hidden) && "hidden"].filter(Boolean);
  const gist = label && !results.length && h("span.gist", gistOf(lines).text);
  const chips = h(
    "span.tags",
    results,
    marks.map((mark) => h("span.tag", mark)),
  );
  const colour = seat.colourFor(actor ?? first.actor);
  const look = `card ${colour} ${undone} ${first.by_hand ? "ruling" : ""}`;
  return h(
    "details",
    { class: look },
    h("summary", h("span.title", title), chips, gist),
    lines.map(drawLine),
    edit,
  );
}

/** @param {{actor?: string, label?: string, target?: string | null}} action */
export const actionTitle = ({ actor, label, target }) => [
  h("strong", actor),
  ` ${label}`,
  target && [" → ", h("strong", target)],
];

/** @param {Line} line */
function resultOf({ kind, actor, target, amount }) {
  if (kind === "hurt") return h("span.tag.hurt", `${target} −${amount ?? "?"}`);
  if (kind === "healed") return h("span.tag.healed", `${target} +${amount ?? "?"}`);
  if (kind === "went-down") return h("span.tag.hurt", `${actor} is down`);
  return kind === "fell" && h("span.tag.hurt", `${actor} falls`);
}

/** Gives the line that best says how an action came out: its last roll, or the verdict on that. @param {Line[]} lines */
function gistOf(lines) {
  const rolled = lines.findLastIndex(({ rolls }) => rolls?.length);
  const next = lines[rolled + 1];
  if (rolled >= 0) return next && !next.actor && !next.target ? next : lines[rolled];
  return lines.find(({ kind, target }) => target || kind === "moved") ?? lines[0];
}

/** @param {Line} line */
function drawLine({ text, rolls = [] }) {
  const dice = rolls.map(({ faces, typed }) => [
    faces.map((face) => h("span.die", face)),
    typed && h("span.tag", "real dice"),
  ]);
  return h("p", plainQuotes(text), dice.length > 0 && h("span.dice", dice));
}

/** @param {Seat} seat @param {Line} entry */
function editPost(seat, { number, post }) {
  const box = h("textarea", { rows: 3, value: post, required: true, spellcheck: "false" });
  const help = "The later posts are played again, on the dice that they had.";
  const paste = button(
    "Paste the edited post instead",
    () => {
      box.closest("dialog")?.close();
      return pastePost(seat, number);
    },
    { class: "link" },
  );
  return ask(
    "Edit this post",
    "Replay from here",
    [labelled("Its commands", box, help), paste],
    () => seat.send(`amend ${number} ${box.value}`),
  );
}
