// Copying part of a fight, to paste into a forum or a chat.

import { call, withQuery } from "../common/api.js";
import {
  button,
  checkbox,
  checked,
  copy,
  labelled,
  openDialog,
  PRIMARY,
  select,
} from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { Messages } from "../common/messages.js";

/** @type {[string, string][]} */
const FORMATS = [
  ["markdown", "Discord (Markdown)"],
  ["bbcode", "A forum (BBCode)"],
  ["proboards", "ProBoards (BBCode with no lists)"],
  ["text", "Plain text"],
];
/** @type {[string, string][]} */
const PARTS = [
  ["last", "The last move"],
  ["turn", "The last turn"],
  ["round", "This round"],
  ["all", "The whole fight"],
];

/** @param {import("./seat.js").Seat} seat */
export function showPost(seat) {
  const [format, part, full] = [
    select(FORMATS, { value: localStorage.postFormat ?? "markdown" }),
    select(PARTS),
    checkbox(),
  ];
  const [texts, messages] = [h("div.stack"), new Messages()];
  const secrecy = h(
    "div.notice",
    { hidden: true },
    "This is the players' version, without what is hidden from them.",
  );
  const offer = checked(full, "Show the full version, with what is hidden");
  offer.hidden = true;
  const draw = messages.of(async () => {
    localStorage.postFormat = format.value;
    const query = {
      format: format.value,
      part: part.value,
      full: full.checked,
      map: Boolean(seat.board.map),
    };
    /** @type {{parts: string[], has_more: boolean}} */
    const { parts, has_more } = await call("GET", withQuery(`${seat.path}/post`, query));
    [secrecy.hidden, offer.hidden] = [!has_more, !has_more && !full.checked];
    fill(
      texts,
      parts.map((text, index) => {
        const name = parts.length > 1 ? `part ${index + 1} of ${parts.length}` : "the post";
        const box = h("textarea.code", {
          rows: 6,
          readonly: true,
          value: text,
          "aria-label": name,
        });
        return [
          box,
          h(
            "div.row",
            button(`Copy ${name}`, () => copy(text, name), PRIMARY),
          ),
        ];
      }),
    );
  });
  for (const control of [format, part, full]) control.onchange = draw;
  openDialog(
    "Copy a post",
    h("div.inline", labelled("For", format), labelled("What", part)),
    secrecy,
    offer,
    messages.node,
    texts,
  );
  return draw();
}
