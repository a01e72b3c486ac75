// Telling someone who is looking elsewhere that the fight waits for them.

import { promptText } from "./prompt.js";

/** Whether the browser could notify, but has not yet been asked to. */
export const canAskToNotify = () =>
  "Notification" in window && Notification.permission === "default";

/** @param {import("./seat.js").Seat} seat @param {() => string} nameNow The fight's name. */
export function alertWhenDue(seat, nameNow) {
  let told = "";
  seat.watch(() => {
    const { roll, your_choice, is_a_players, question, round } = seat.board;
    const isDue = roll ? roll.is_yours : your_choice && !is_a_players;
    const [text, before] = [promptText(seat), told];
    told = isDue ? `${round} ${text}` : "";
    // The page's own title is set just after it is first drawn.
    setTimeout(() => {
      if (!seat.signal.aborted)
        document.title = `${isDue ? `● ${text} · ` : ""}${nameNow()} · affray`;
    });
    if (!isDue || told === before) return;
    if ((question || roll) && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(120);
    if (!document.hasFocus()) notify(nameNow(), text, seat.path);
  });
}

/** @param {string} title @param {string} body @param {string} tag */
function notify(title, body, tag) {
  if (!("Notification" in window) || Notification.permission !== "granted") return;
  try {
    new Notification(title, { body, tag }).onclick = () => focus();
  } catch {
    // Chrome on Android notifies only from a service worker, so there the title has to do.
  }
}
