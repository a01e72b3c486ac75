// Words and numbers as the pages show them.

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Gives a key, such as `max_health`, as a label. @param {string} key */
export const titleOf = (key) => capitalised(key.replace(/[_-]/g, " "));

/** @param {string} text */
export const plainQuotes = (text) => text.replace(/`([^`]*)`/g, "“$1”");

/** @param {number} share */
export const percent = (share, places = 1) => `${(100 * share).toFixed(places)}%`;

/** Gives the stem, with a number after it if that name is taken. @param {string} stem @param {unknown[]} taken */
export function unusedName(stem, taken) {
  const names = taken.map((each) => String(each).toLowerCase());
  let name = stem;
  for (let number = 2; names.includes(name.toLowerCase()); number++) name = `${stem} ${number}`;
  return name;
}

/** Whether a text has every word of a search, or its singular. @param {string} text @param {string} search */
export const matches = (text, search) =>
  search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word.replace(/(?<=...)s$/, "")));

const COLOURS = ["blue", "red", "green", "pink", "orange", "cyan"];

/**
 * Gives the CSS class of a side's colour. A side called red is not drawn in blue.
 * @param {string} side @param {string[]} sides
 */
export function colourOf(side, sides) {
  const names = sides.map((each) => each.toLowerCase());
  if (COLOURS.includes(side.toLowerCase())) return side.toLowerCase();
  const free = COLOURS.filter((colour) => !names.includes(colour));
  const place = names.filter((name) => !COLOURS.includes(name)).indexOf(side.toLowerCase());
  return free[place % free.length] ?? "grey";
}
