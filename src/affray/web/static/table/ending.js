// What a table offers once its fight is over: a rest, the next fight, and a check of the dice.

import { call, withQuery } from "../common/api.js";
import { drawSections } from "../common/blocks.js";
import { ask, button, labelled, openDialog, PRIMARY, select } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { Messages } from "../common/messages.js";
import { titleOf } from "../common/text.js";

/** @typedef {import("./seat.js").Seat} Seat */

/** @param {Seat} seat */
export function endingControls(seat) {
  const { rests, next_stage, secret } = seat.board;
  const check = secret && button("Check the dice", () => showSecret(seat));
  if (!seat.isGameMaster) return h("div.row", check);
  const reveal = async () => (await seat.do("reveal")) && showSecret(seat);
  const toNext = { ...PRIMARY, "aria-keyshortcuts": "n", "data-key": "choice 0" };
  return h(
    "div.row",
    next_stage && button(`Go on to ${next_stage}`, () => seat.do("gm next-fight"), toNext),
    rests.map((kind) => button(`${titleOf(kind)} rest`, () => seat.do(`gm rest ${kind}`))),
    seat.role === "host" &&
      !next_stage &&
      button(
        "Go on to another fight",
        seat.messages.of(() => pickNextFight(seat)),
      ),
    check || (!next_stage && button("Reveal the dice's secret", reveal)),
  );
}

/** @param {Seat} seat */
async function pickNextFight(seat) {
  /** @type {{encounters: string[]}} */
  const { encounters } = await call("GET", "/encounters");
  /** @param {string} name @returns {Promise<Tables>} */
  const read = async (name) => ({
    name,
    ...(await call("GET", withQuery("/encounter", { name }))).encounter,
  });
  const fights = (await Promise.all(encounters.map(read))).filter(({ stages }) => !stages);
  if (!fights.length) {
    throw {
      cause: "no single fight is saved",
      advice: "In another tab, set up one with the party's next enemies, and save it.",
    };
  }
  const chosen = select(fights.map(({ name }) => name));
  const help = "The party keeps its wounds, and joins that encounter's fighters.";
  await ask("Go on to another fight", "Go on", labelled("Saved encounter", chosen, help), () =>
    call("POST", `${seat.path}/next-fight`, { encounter: fights[chosen.selectedIndex] }),
  );
}

/** Shows the secret with its hash, and whether it gives the dice that fell. @param {Seat} seat */
function showSecret(seat) {
  const { hash, secret } = seat.board;
  const verdict = h("div.stack", { role: "status" }, h("p.soft", "Checking every roll…"));
  const messages = new Messages();
  const figures = [
    h("dt", "The secret"),
    h("dd", h("code", secret)),
    h("dt", "Its hash"),
    h("dd", h("code", hash)),
  ];
  openDialog("The dice", h("dl", figures), verdict, messages.node);
  messages.of(async () =>
    fill(verdict, drawSections((await seat.ask("verify"))?.sections ?? [])),
  )();
}
