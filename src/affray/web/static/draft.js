// The encounter that is being set up or studied. It outlives a reload.

import { call } from "./api.js";

export const draft = JSON.parse(sessionStorage.draft ?? "{}"); // name, savedAs, tables, notices, unread

export const keep = () => { sessionStorage.draft = JSON.stringify(draft); };

export function begin(name, tables, more = {}) {
  Object.assign(draft, { name, tables, savedAs: null, notices: [], unread: null }, more);
  keep();
  location.hash = "#/setup";
}

export async function upload(name, blob, beside) {
  const address = await new Promise((done) => {
    const reader = Object.assign(new FileReader(), { onload: () => done(reader.result) });
    reader.readAsDataURL(blob);
  });
  const read = await call("POST", "/uploads", { name, content: address.split(",").at(-1), beside });
  if (read.error) throw read.error;
  return read;
}

export const isTable = (value) => value?.constructor === Object;

/** Fighters from a roster may have no sides. */
export const withSides = (fighters) =>
  fighters.map((fighter, index) => ({ side: index % 2 ? "blue" : "red", ...fighter }));
