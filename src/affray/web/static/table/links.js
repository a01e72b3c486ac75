// The links that let others join a fight.

import { call } from "../common/api.js";
import {
  ask,
  button,
  copy,
  form,
  labelled,
  openDialog,
  PRIMARY,
  QUIET,
  select,
  selectAll,
  textInput,
} from "../common/controls.js";
import { fill, h } from "../common/dom.js";
import { Messages } from "../common/messages.js";
import { recall, remember } from "../common/storage.js";

/** @typedef {import("./seat.js").Seat} Seat */
/** @typedef {{id: number, role: string, seat: string, name: string, made: string}} Link */

const MOST_AT_ONCE = 12;

/** @param {{role: string, seat: string}} link */
const purposeOf = ({ role, seat }) =>
  ({ gm: "A game master", spectator: "Spectators" })[role] ?? `The player of ${seat}`;

/** Opens the dialog of links. If no friend has one, it makes one for each of the party, and one to watch by. @param {Seat} seat */
export async function inviteFriends(seat) {
  const path = `${seat.path}/links`;
  // The server keeps no token, so only the browser that made a link can show it again.
  const storageKey = `links ${seat.board.hash}`;
  const [list, messages] = [h("div.stack"), new Messages()];
  /** @param {Tables} invitation */
  const make = async (invitation) => {
    const { id, token, url } = await call("POST", path, invitation);
    remember(storageKey, {
      ...recall(storageKey),
      [id]: `${url ?? location.origin}/#key=${token}`,
    });
  };
  const draw = async () => {
    /** @type {{links: Link[]}} */
    const { links } = await call("GET", path);
    /** @param {Link} link */
    const revoke = (link) => async () => {
      const warning = h("p", "Whoever has it is shut out at once. You can make them a new one.");
      await ask(
        `Revoke the link for ${link.name || purposeOf(link).replace(/^./, (letter) => letter.toLowerCase())}?`,
        "Revoke",
        warning,
        async () => {
          await call("DELETE", `${path}/${link.id}`);
          await draw();
        },
      );
    };
    fill(list, linkList(links, recall(storageKey) ?? {}, revoke));
    return links.some(({ role }) => role !== "gm");
  };
  if (!(await draw())) {
    for (const name of partyOf(seat)) await make({ role: "player", seat: name });
    await make({ role: "spectator" });
    await draw();
  }
  const another = linkForm(seat, messages, (invitation) => make(invitation).then(draw));
  openDialog("Links for friends", list, another, messages.node);
}

/** Gives the fighters of the first side that the computer does not play. @param {Seat} seat */
function partyOf(seat) {
  const free = seat.board.fighters.filter(
    ({ name }) => !seat.is("autoplayed", name) && !seat.is("hidden", name),
  );
  const party = free.filter(({ side }) => side === free[0].side);
  return party.length > MOST_AT_ONCE ? [party[0].side] : party.map(({ name }) => name);
}

/** @param {Link[]} links @param {Record<number, string>} addresses @param {(link: Link) => () => unknown} revoke */
function linkList(links, addresses, revoke) {
  /** @param {Link} link */
  const titleOf = (link) => link.name || purposeOf(link);
  const rows = links.map((link) => {
    const [title, address] = [titleOf(link), addresses[link.id]];
    const about = [
      link.name && purposeOf(link),
      `Made ${new Date(`${link.made.replace(" ", "T")}Z`).toLocaleString()}`,
    ];
    const box =
      address &&
      textInput({
        readonly: true,
        value: address,
        "aria-label": `Link: ${title}`,
        onfocus: selectAll,
      });
    const copier =
      address &&
      button("Copy", () => copy(address, "the link"), { "aria-label": `Copy: ${title}` });
    const revoker = button("Revoke", revoke(link), { ...QUIET, "aria-label": `Revoke: ${title}` });
    return h(
      "li",
      h("div.grows", h("strong", title), h("small", about.filter(Boolean).join(" · ")), box),
      copier,
      revoker,
    );
  });
  const known = links.filter(({ id }) => addresses[id]);
  const shared = known
    .filter(({ role }) => role !== "gm")
    .map((link) => `${titleOf(link)}: ${addresses[link.id]}`);
  const isLocal = known.some(({ id }) =>
    /^(localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(addresses[id]).hostname),
  );
  return [
    isLocal &&
      h(
        "p.notice",
        "These open only on this computer. For friends on your home network, start affray again with ",
        h("code", "affray serve --host 0.0.0.0"),
        ", and make new links.",
      ),
    h("ul.list", rows),
    shared.length > 1 &&
      h(
        "div.row",
        button("Copy them all", () => copy(shared.join("\n"), "the links"), PRIMARY),
      ),
  ];
}

/** @param {Seat} seat @param {Messages} messages @param {(invitation: Tables) => unknown} make */
function linkForm({ board }, messages, make) {
  const seats = [...board.fighters.map(({ name }) => name), ...board.sides];
  const kinds = [
    ...seats.map((seat) => ({ role: "player", seat })),
    { role: "spectator", seat: "" },
    { role: "gm", seat: "" },
  ];
  const [kind, name] = [select(kinds.map(purposeOf)), textInput({ maxlength: 100 })];
  const add = messages.of(async () => {
    await make({ ...kinds[kind.selectedIndex], name: name.value.trim() });
    name.value = "";
  });
  const fields = [labelled("Another link, for", kind), labelled("Their name", name)];
  return form(add, h("div.inline", fields, h("button", { type: "submit" }, "Make a link")));
}
