// The game master's dialog for every other ruling, made from the server's list of them.

import { call } from "../common/api.js";
import { ask, checkbox, checked, labelled, select, textInput } from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { plainQuotes, titleOf } from "../common/text.js";

/** @param {import("./seat.js").Seat} seat */
export async function askForARuling(seat) {
  /** @type {{tools: {word: string, takes: string, help: string}[]}} */
  const { tools } = await call("GET", `${seat.path}/commands`);
  const tool = select(tools.map(({ word }, index) => [index, titleOf(word.replace("gm ", ""))]));
  const [fighter, rest, secretly, help] = [h("select"), textInput(), checkbox(), h("p.soft")];
  const [whom, details] = [labelled("Fighter", fighter), labelled("Details", rest)];
  const secrecy = checked(
    secretly,
    "Leave it out of the players' log. They still see what it changes.",
  );
  const draw = () => {
    const { word, takes, help: text } = tools[tool.selectedIndex];
    const [, first = "", more = ""] = takes.match(/^(FIGHTER\S*)? ?(.*)/) ?? [];
    [whom.hidden, details.hidden, secrecy.hidden] = [!first, !more, !word.startsWith("gm ")];
    const sides = seat.board.sides.map((side) => (first === "FIGHTERS" ? `side ${side}` : side));
    const others = [...(first === "FIGHTER" ? [] : sides), ...(word === "gm set" ? ["rules"] : [])];
    const names = [...seat.board.fighters.map(({ name }) => name), ...others];
    fill(
      fighter,
      names.map((name) => h("option", { selected: seat.selected.has(name) }, name)),
    );
    fill(help, plainQuotes(text), more && [" Details: ", h("code", more)]);
  };
  tool.onchange = draw;
  draw();
  await ask(
    "Make a ruling",
    "Apply",
    [labelled("Ruling", tool), help, whom, details, secrecy],
    () => {
      const { word } = tools[tool.selectedIndex];
      const verb = secretly.checked ? word.replace("gm ", "gm secretly ") : word;
      return seat.send(
        [verb, whom.hidden ? "" : fighter.value, details.hidden ? "" : rest.value].join(" "),
      );
    },
  );
}
