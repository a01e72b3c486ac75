// The entry point: it shows the page that the address names, and switches the theme.

import { call, rememberLink, token } from "./common/api.js";
import { fill, find, h } from "./common/dom.js";
import { asProblem, problemBox } from "./common/messages.js";
import { homePage } from "./home.js";
import { dicePage } from "./lab/dice.js";
import { labPage } from "./lab/page.js";
import { setupPage } from "./setup/page.js";
import { tablePage } from "./table/page.js";

/** @type {Record<string, [string, (signal: AbortSignal, rest: string[]) => Promise<Child>]>} */
const PAGES = {
  "": ["Fights", homePage],
  setup: ["Set up", setupPage],
  lab: ["Lab", labPage],
  dice: ["Dice", dicePage],
};
const main = find("main");
const root = document.documentElement;
let leaving = new AbortController();
/** @type {Me | undefined} */
let me;

/** @param {string[]} address @param {AbortSignal} signal */
async function pageAt([name = "", ...rest], signal) {
  if (!token) {
    const advice = "Ask your game master for one, or use the one that affray printed.";
    throw { cause: "you need a link", advice };
  }
  const link = me ?? /** @type {Me} */ (await call("GET", "/me"));
  me = link;
  rememberLink(link.role);
  const links = Object.entries(PAGES).map(([path, [title]]) =>
    h("a", { href: `#/${path}`, "aria-current": path === name && "page" }, title),
  );
  fill(find("nav"), link.role === "host" && links);
  const fight = link.fight ?? (name === "fight" && Number(rest[0]));
  return fight ? tablePage(fight, link, signal) : (PAGES[name] ?? PAGES[""])[1](signal, rest);
}

async function show() {
  if (location.hash.startsWith("#key=")) return location.reload();
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  fill(find("#page-tools"));
  const page = await pageAt(location.hash.split("/").slice(1), signal).catch((error) =>
    h("div.narrow", h("h1", "This page cannot be shown"), problemBox(asProblem(error))),
  );
  if (signal.aborted) return;
  fill(main, page);
  scrollTo(0, 0);
  document.title = `${document.querySelector("h1")?.textContent} · affray`;
}

if (localStorage.theme) root.dataset.theme = localStorage.theme;
find("#theme").onclick = () => {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? usual) === "dark" ? "light" : "dark";
  localStorage.theme = root.dataset.theme;
};
addEventListener("hashchange", () => show().then(() => main.focus({ preventScroll: true })));
show();
