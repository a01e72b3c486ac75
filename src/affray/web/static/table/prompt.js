// The panel under the battlefield: whose choice it is, and the controls to make it.

import { button, form, labelled, submit, textInput } from "../common/controls.js";
import { fill, h, hasChanged, redraw, set } from "../common/dom.js";
import { Messages } from "../common/messages.js";
import { capitalised, percent, titleOf } from "../common/text.js";
import { actionList, pickedAction, previewLine, targetList } from "./actions.js";
import { endingControls } from "./ending.js";
import { diceText, rollForm } from "./roll_form.js";

/** @typedef {import("./seat.js").Seat} Seat @typedef {import("./aim.js").Aim} Aim */

const MOST_HINTS = 4;

/** Gives what the seat is asked, or what it waits for. @param {Seat} seat */
export function promptText({ board, isGameMaster }) {
  const { over, winner, roll, question, chooser, waiting_for, your_choice, is_a_players } = board;
  if (roll)
    return roll.is_yours
      ? `${capitalised(roll.roll)}: ${diceText(roll.dice)}`
      : `Waiting for ${roll.roll}`;
  if (over) return winner ? `Side ${winner} has won` : "The fight is a draw";
  if (!your_choice) return `Waiting for ${waiting_for ?? "the game master"}`;
  const asked = question ?? `${chooser}'s turn`;
  return isGameMaster && is_a_players ? `${asked} (left to their player)` : asked;
}

/** Gives what the chooser has to spend, and what is on them. @param {Seat} seat */
function suppliesText(seat) {
  const { your_choice, chooser, roll, question } = seat.board;
  const me = your_choice && !roll && seat.fighter(chooser);
  if (!me) return "";
  const pools = Object.entries(me.pools).map(
    ([name, [left, size]]) => `${titleOf(name)} ${left}/${size}`,
  );
  return [...(question ? [] : me.notes.map(capitalised)), ...pools].join(" · ");
}

/** @param {Seat} seat @param {Aim} aim */
export function promptPanel(seat, aim) {
  const heading = h("h2", { "aria-live": "polite", tabindex: -1 });
  const [extras, picked, preview, body, hints] = [
    h("div.row.extras"),
    h("div.picked"),
    h("div.row.preview"),
    h("div.body"),
    h("div.hints"),
  ];
  const [supplies, line] = [h("small.supplies"), commandLine(seat)];
  const offline = h(
    "p.notice",
    { role: "status", hidden: true },
    "The connection is lost. Trying again…",
  );
  const parts = [offline, seat.messages.node, picked, preview, body, hints, line];
  const node = h(
    "section.prompt",
    { "aria-label": "Your move" },
    h("div.spread", h("div.grows", heading, supplies), extras),
    parts,
  );
  const draw = () => {
    const { board } = seat;
    const hadFocus = node.contains(document.activeElement);
    const isTheirs = board.roll ? board.roll.is_yours : board.your_choice && !board.is_a_players;
    set(node, { class: `prompt ${seat.colourFor(board.chooser)} ${isTheirs ? "yours" : ""}` });
    set(offline, { hidden: !seat.isOffline });
    if (hasChanged(heading, promptText(seat))) fill(heading, promptText(seat));
    fill(supplies, suppliesText(seat));
    if (hasChanged(hints, board.version)) fill(hints);
    const canChoose = board.your_choice && !board.roll;
    if (hasChanged(extras, [canChoose, board.has_hints]))
      redraw(extras, extraButtons(seat, canChoose, hints, line));
    const item = aim.aiming && aim.item;
    if (hasChanged(picked, item)) fill(picked, item && pickedAction(aim, item));
    if (hasChanged(preview, [aim.aiming, aim.preview])) fill(preview, previewLine(aim));
    drawBody(body, aim);
    if (hadFocus && !node.contains(document.activeElement)) {
      /** @type {HTMLElement} */ (body.querySelector("input, button") ?? heading).focus({
        preventScroll: true,
      });
    }
  };
  seat.watch(draw);
  aim.watch(draw);
  return node;
}

/** Draws the controls again only when they differ, so that nothing that was typed is lost. @param {HTMLElement} body @param {Aim} aim */
function drawBody(body, aim) {
  const { seat, item, aiming, chances } = aim;
  const { roll, over, menu, chooser, secret, next_stage } = seat.board;
  if (roll) {
    if (hasChanged(body, roll)) fill(body, rollForm(seat, roll));
    return;
  }
  const isAnother = hasChanged(body, [over, secret, next_stage, chooser, menu, aiming]);
  const [shown] = body.children;
  if (!isAnother && shown && !hasChanged(shown, chances)) return;
  const top = isAnother ? 0 : body.scrollTop;
  redraw(
    body,
    over ? endingControls(seat) : item && aiming ? targetList(aim, item, aiming) : actionList(aim),
  );
  hasChanged(body.children[0], chances);
  body.scrollTop = top;
}

/** @param {Seat} seat @param {boolean} canChoose @param {HTMLElement} hints @param {HTMLFormElement} line */
function extraButtons(seat, canChoose, hints, line) {
  /** @param {string} label @param {string} key @param {() => unknown} task */
  const keyed = (label, key, task) =>
    button(label, task, {
      class: "quiet",
      "aria-keyshortcuts": key,
      "data-key": label,
      title: `Key: ${key}`,
    });
  const type = () => {
    line.hidden = !line.hidden;
    line.querySelector("input")?.focus();
  };
  return [
    canChoose && keyed("Play for me", "a", () => seat.do("auto")),
    canChoose &&
      seat.board.has_hints &&
      keyed(
        "Hint",
        "h",
        seat.messages.of(() => showHints(seat, hints)),
      ),
    seat.isGameMaster && [
      keyed("Undo", "u", () => seat.do("undo")),
      keyed("Redo", "r", () => seat.do("redo")),
    ],
    seat.role !== "spectator" && keyed("Type", "/", type),
  ];
}

/** @param {Seat} seat @param {HTMLElement} node */
async function showHints(seat, node) {
  /** @param {string} [doing] */
  const wait = (doing) => fill(node, h("small", { role: "status" }, `${doing}…`));
  wait("Thinking");
  const result = await seat.ask("hint", ({ doing }) => wait(doing)).finally(() => fill(node));
  if (!result) return;
  /** @type {{command: string, wins: number}[]} */
  const best = result.data.choices.slice(0, MOST_HINTS);
  const buttons = best.map(({ command, wins }, index) => {
    const option = seat.board.options.find((each) => each.command === command);
    const label = option ? [option.label, option.target].filter(Boolean).join(" → ") : command;
    return button(
      [h("strong", label), h("small", `${index ? "Wins" : "Best: wins"} ${percent(wins, 0)}`)],
      () => seat.do(command),
    );
  });
  const source = result.data.method === "exact" ? "Exact" : "An estimate";
  fill(
    node,
    h("div.row", buttons),
    h("small", `${source}, if everyone plays their best from there.`),
  );
}

/** @param {Seat} seat */
function commandLine(seat) {
  const input = textInput({ spellcheck: "false", autocapitalize: "off" });
  const messages = new Messages(true);
  const send = messages.of(async () => {
    if (input.value.trim() && (await seat.send(input.value))) input.value = "";
  });
  const field = labelled("A command, or several with ; between", input);
  seat.watch(() => hasChanged(messages.node, seat.board.version) && messages.clear());
  return set(form(send, h("div.inline", field, submit("Do it")), messages.node), { hidden: true });
}
