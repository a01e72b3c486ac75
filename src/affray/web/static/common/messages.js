// Telling the user what went wrong, and what was done.

import { fill, find, h } from "./dom.js";
import { capitalised, plainQuotes } from "./text.js";

/** Gives an error that is meant for the user. Any other is a fault, and is thrown again. @param {Json} error */
export function asProblem(error) {
  if (typeof error?.cause !== "string") throw error;
  return /** @type {Problem} */ (error);
}

/**
 * Shows a problem. Only one that is about text which the user wrote gives its place and whole fix.
 * @param {Problem} problem
 */
export function problemBox({ cause, fix, advice, place }, isOfText = false) {
  const what = isOfText && place ? `${place}: ${cause}` : capitalised(cause);
  const next = isOfText ? fix || advice : advice;
  const said = [h("strong", plainQuotes(what)), next && h("span", plainQuotes(next))];
  return h("div.problem", { role: "alert" }, said);
}

/** A place beside a control for its problems and notices. They stay until dismissed or outdated. */
export class Messages {
  node = h("div.messages");

  /** @param {boolean} isOfText As for `problemBox`. */
  constructor(isOfText = false) {
    this.isOfText = isOfText;
  }

  clear() {
    fill(this.node);
  }

  /** @param {unknown} error */
  problem(error) {
    this.#add(problemBox(asProblem(error), this.isOfText));
  }

  /** @param {string} text */
  notice(text) {
    this.#add(h("div.notice", { role: "status" }, h("span", plainQuotes(text))));
  }

  /** Wraps a task, so that it first clears the messages and then shows any problem. @param {() => unknown} task */
  of(task) {
    return async () => {
      this.clear();
      try {
        await task();
      } catch (error) {
        this.problem(error);
      }
    };
  }

  /** @param {HTMLElement} box */
  #add(box) {
    const dismiss = { "aria-label": "Dismiss", onclick: () => box.remove() };
    box.append(h("button.quiet.dismiss", dismiss, "×"));
    this.node.append(box);
    box.scrollIntoView({ block: "nearest" });
  }
}

let fading = 0;

/** Says briefly that something was done. @param {...Child} said */
export function toast(...said) {
  const node = fill(find("#toast"), said);
  clearTimeout(fading);
  fading = setTimeout(() => fill(node), 6000);
}
