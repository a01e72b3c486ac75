// The table's heading, and its menu of all that is not a move.

import { call } from "../common/api.js";
import { askName, button, checkbox, checked, download, QUIET } from "../common/controls.js";
import { fill, h, set } from "../common/dom.js";
import { canAskToNotify } from "./alerts.js";
import { showCourse } from "./course.js";
import { showKeys } from "./keys.js";
import { inviteFriends } from "./links.js";
import { pastePost } from "./paste.js";
import { showPost } from "./posts.js";
import { askForARuling } from "./rulings.js";

/** @typedef {import("./seat.js").Seat} Seat */

/** @param {Seat} seat @param {HTMLElement} title */
export function tableTools(seat, title) {
  const round = h("span.round");
  seat.watch(() =>
    fill(round, [seat.board.stage, `Round ${seat.board.round}`].filter(Boolean).join(" · ")),
  );
  const invite =
    seat.isGameMaster &&
    button(
      "Invite",
      seat.messages.of(() => inviteFriends(seat)),
    );
  return [h("div.heading", title, round), invite, menuOf(seat, title)];
}

/** @param {Seat} seat @param {HTMLElement} title */
function menuOf(seat, title) {
  /** @param {string} label @param {() => unknown} task @param {string} [key] */
  const entry = (label, task, key) =>
    button(
      label,
      seat.messages.of(() => {
        menu.open = false;
        return task();
      }),
      { ...QUIET, "aria-keyshortcuts": key },
    );
  const realDice = checkbox();
  realDice.onchange = seat.messages.of(() =>
    call("PUT", `${seat.path}/real-dice`, { on: realDice.checked }),
  );
  const course = entry("Who is winning", () => showCourse(seat));
  seat.watch(() => {
    realDice.checked = seat.board.real_dice;
    set(course, { hidden: !seat.board.has_hints });
  });
  const rename = () =>
    askName("Rename the fight", "Rename", title.textContent, async (name) => {
      await call("PATCH", seat.path, { name });
      fill(title, name);
      seat.changed();
    });
  const save = async () =>
    download(
      `${title.textContent}.json`,
      JSON.stringify(await call("GET", `${seat.path}/export?compact=true`)),
    );
  const plays = seat.role !== "spectator";
  const entries = [
    seat.isGameMaster && entry("Make a ruling", () => askForARuling(seat), "g"),
    plays && entry("Paste a post", () => pastePost(seat), "p"),
    entry("Copy a post", () => showPost(seat)),
    course,
    plays && checked(realDice, "I roll real dice"),
    plays &&
      canAskToNotify() &&
      entry("Notify me of my turns", () => Notification.requestPermission()),
    seat.role === "host" && entry("Rename the fight", rename),
    entry("Export the fight", save),
    entry("Keys", showKeys),
  ];
  const menu = h("details.menu", h("summary", "More"), h("div", entries));
  addEventListener(
    "pointerdown",
    ({ target }) => {
      if (!(target instanceof Node && menu.contains(target))) menu.open = false;
    },
    { signal: seat.signal },
  );
  return menu;
}
