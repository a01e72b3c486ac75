// What only a game master has at the table: the tools, and the links.

import { call } from "./api.js";
import { ask, checkbox, copy, download, fill, form, h, labelled, panel, problem, select, sentence, submit, unmarked } from "./dom.js";

/** Keeps a list's options up to date, and what was chosen if that is still there. */
function offer(list, options) {
  const chosen = list.value;
  if (JSON.stringify(options) === list.dataset.options) return;
  list.dataset.options = JSON.stringify(options);
  fill(list, [...select(options).children]).value = chosen;
  if (list.selectedIndex < 0) list.selectedIndex = 0;
}

const namesIn = (board) => board.fighters.map((fighter) => fighter.name);
const sidesIn = (board) => [...new Set(board.fighters.map((fighter) => fighter.side))];

export function toolsPanel(path, name, tools, send, watchers) {
  const which = select(tools.map(({ word }, index) => [index, sentence(word.replace("gm ", "").replace("-", " "))]), { onchange: () => draw() });
  const [who, rest] = [h("select"), h("input", { autocomplete: "off" })];
  const [whose, details, help, trouble] = [labelled("Fighter", who), labelled("Details", rest), h("small"), h("div")];
  const secretly = checkbox("Keep it from the players");
  let board;

  function draw() {
    const { word, takes, help: text } = tools[which.value];
    const [, first = "", more] = takes.match(/^(FIGHTER\S*)? ?(.*)/);
    [whose.hidden, details.hidden, secretly.hidden] = [!first, !more, !word.startsWith("gm ")];
    rest.placeholder = more;
    offer(who, [...namesIn(board), ...(first.includes("SIDE") ? sidesIn(board) : []), ...(word === "gm set" ? ["rules"] : [])]);
    fill(help, `${unmarked(text)} ${more && `Details: ${more}`}`);
  }
  watchers.push((now) => { board = now; draw(); });

  async function use() {
    const { word } = tools[which.value];
    const verb = !secretly.hidden && secretly.firstChild.checked ? word.replace("gm", "gm secretly") : word;
    if (await send([verb, whose.hidden ? "" : who.value, details.hidden ? "" : rest.value].join(" "), trouble)) rest.value = "";
  }
  const save = () => call("GET", `${path}/export`)
    .then((fight) => download(`${name}.json`, JSON.stringify(fight)), (error) => fill(trouble, problem(error)));
  return panel("The game master's tools", form(use,
    h("div.stack", h("div.grid", labelled("Tool", which), whose, details), help, trouble,
      h("div.row", submit("Apply"), secretly, h("button.quiet", { onclick: save }, "Export the fight")))));
}

export async function linksPanel(path, watchers) {
  const [seat, given, trouble] = [h("select"), h("div"), h("div")];
  const trying = (task) => () => { fill(trouble); return task().catch((error) => fill(trouble, problem(error))); };
  const titleOf = (link) => ({ gm: "A game master", spectator: "Spectators" })[link.role] ?? `The player of ${link.seat}`;
  watchers.push((board) => offer(seat, [
    ...namesIn(board).map((name) => [`player ${name}`, `The player of ${name}`]),
    ...sidesIn(board).map((side) => [`player ${side}`, `The player of side ${side}`]),
    ["spectator ", "Spectators"], ["gm ", "A game master"]]));

  async function draw() {
    const { links } = await call("GET", `${path}/links`);
    fill(given, links.length ? h("ul.list", links.map((link) => h("li",
      h("div", titleOf(link), h("small", `Made ${link.made.slice(0, 16)} UTC`)),
      h("button.quiet", {
        "aria-label": `Revoke the link of ${titleOf(link).toLowerCase()}`,
        onclick: trying(async () => { await call("DELETE", `${path}/links/${link.id}`); await draw(); }),
      }, "Revoke")))) : h("p.empty", "Nobody has a link yet."));
  }

  const invite = trying(async () => {
    const [, role, name] = seat.value.match(/^(\w+) (.*)/s);
    const { token, url } = await call("POST", `${path}/links`, { role, seat: name });
    const link = `${url ?? location.origin}/#key=${token}`;
    const isLocal = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(link).hostname);
    const box = h("input", { readonly: true, value: link, onfocus: () => box.select() });
    await draw();
    const isWanted = await ask(titleOf({ role, seat: name }), ["Copy the link", "Close"],
      labelled("Their link", box, "It is shown only now, and works until you revoke it."),
      isLocal && h("p.notice", "It opens only on this computer. To let friends in, start the server with --host 0.0.0.0."));
    if (isWanted) await copy(link, "the link");
  });
  await draw();
  return panel("Seats", form(invite, h("div.inline", labelled("A link for", seat), submit("Make a link"))), trouble, given);
}
