// What the browser keeps between visits.

import { toast } from "./messages.js";

/** @param {string} key @returns {Json} Null if there is nothing. */
export const recall = (key) => JSON.parse(localStorage.getItem(key) ?? "null");

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    toast("This browser has no room to keep your work. Save it, and delete some drafts.");
  }
}
