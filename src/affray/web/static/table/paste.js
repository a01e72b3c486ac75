// The box for a turn as it was posted on a forum, or for a whole thread.

import { call } from "../common/api.js";
import { ask, labelled } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { asProblem, problemBox } from "../common/messages.js";

/** @typedef {{fighter: string, commands: string[], faces: number[], waits: boolean, refusal: string | null}} ReadPost */

const PAUSE = 300; // milliseconds without typing, after which the text is read

/** Shows how the text is read as it is pasted, and then plays it. @param {import("./seat.js").Seat} seat @param {number} [amend] An entry that it replaces. */
export function pastePost(seat, amend) {
  const storageKey = `pasted ${seat.path} ${amend}`;
  const box = h("textarea.code", {
    rows: 9,
    required: true,
    spellcheck: "false",
    value: sessionStorage[storageKey] ?? "",
  });
  const reading = h("div.stack", { "aria-live": "polite" });
  /** @param {Tables} more */
  const send = (more) => call("POST", `${seat.path}/posts`, { text: box.value, amend, ...more });
  const read = async () => {
    const text = box.value;
    const shown =
      text.trim() &&
      (await send({ dry_run: true }).then(drawReading, (error) =>
        problemBox(asProblem(error), true),
      ));
    if (text === box.value) fill(reading, shown);
  };
  let timer = setTimeout(read);
  box.oninput = () => {
    sessionStorage[storageKey] = box.value;
    clearTimeout(timer);
    timer = setTimeout(read, PAUSE);
  };
  const help = "As it was posted, with its markup. Prose and quotes are never acted on.";
  return ask(
    "Paste a post",
    amend ? "Replay from here" : "Play it",
    [labelled("The post, or a thread", box, help), reading],
    async () => {
      clearTimeout(timer);
      await send({ version: seat.board.version });
      sessionStorage.removeItem(storageKey);
    },
  );
}

/** @param {{posts: ReadPost[], left_out: string[]}} read */
function drawReading({ posts, left_out }) {
  const rows = posts.map(({ fighter, commands, faces, waits, refusal }) => {
    const notes = [
      faces.length > 0 && `Faces: ${faces.join(", ")}.`,
      waits && "It waits for their turn.",
      refusal && `It would be refused: ${refusal}.`,
    ];
    return h(
      "li",
      h(
        "div.grows",
        h("strong", `${fighter}: `),
        h("code", commands.join("; ")),
        h("small", notes.filter(Boolean).join(" ")),
      ),
    );
  });
  const prose =
    left_out.length > 0 &&
    h(
      "details",
      h("summary", `Left out, as prose: ${left_out.length}`),
      left_out.map((line) => h("small", line)),
    );
  return [h("ul.list", rows), prose];
}
