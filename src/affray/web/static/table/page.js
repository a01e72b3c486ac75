// The table: a fight as this link's seat sees it, on one screen, and kept up to date.

import { call } from "../common/api.js";
import { button } from "../common/controls.js";
import { fill, find, h, set } from "../common/dom.js";
import { asProblem, problemBox } from "../common/messages.js";
import { Aim } from "./aim.js";
import { alertWhenDue } from "./alerts.js";
import { fieldFor } from "./field.js";
import { inspector } from "./inspector.js";
import { listenForKeys } from "./keys.js";
import { logPanel } from "./log.js";
import { tableTools } from "./menu.js";
import { turnOrder } from "./order.js";
import { promptPanel } from "./prompt.js";
import { Seat } from "./seat.js";
import { follow } from "./stream.js";

/** @param {number} id @param {Me} me @param {AbortSignal} signal */
export async function tablePage(id, me, signal) {
  const path = `/fights/${id}`;
  const first = await call("GET", path);
  if (signal.aborted) return null;
  const seat = new Seat(path, me, first, signal);
  const aim = new Aim(seat);
  const [field, title] = [fieldFor(seat, aim), h("h1", first.name)];
  const widen = button(
    "Whole log",
    () => {
      set(widen, { "aria-pressed": `${page.classList.toggle("reading")}` });
    },
    { class: "widen", "aria-pressed": "false" },
  );
  const page = h(
    "div.table",
    turnOrder(seat, aim),
    h("div.centre", field, inspector(seat)),
    promptPanel(seat, aim),
    h("div.story", logPanel(seat), widen),
  );
  fill(find("#page-tools"), tableTools(seat, title));
  listenForKeys(aim, field);
  alertWhenDue(seat, () => title.textContent);
  follow(
    path,
    signal,
    (change) => seat.receive(change),
    (error, isFinal) => {
      seat.isOffline = true;
      seat.changed();
      if (!isFinal) return;
      fill(find("#page-tools"));
      page.replaceWith(h("div.narrow", title, problemBox(asProblem(error))));
    },
  );
  return page;
}
