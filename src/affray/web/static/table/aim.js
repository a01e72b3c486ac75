// The action that the user has picked, and what it can be aimed at.

import { call, withQuery } from "../common/api.js";
import { Observable } from "../common/dom.js";
import { asProblem } from "../common/messages.js";

/** @typedef {{command: string, label: string, cell: string | null, path: string[], area: string[], caught: string[]}} Preview */

export class Aim extends Observable {
  /** @type {MenuItem | null} */
  item = null;
  /** @type {Record<string, number>} The item's action, with the user's settings. */
  action = {};
  /** @type {Aiming | null} */
  aiming = null;
  /** @type {Preview | null} What a press would do, where the pointer is. */
  preview = null;
  /** @type {Record<string, Chance>} By command. */
  chances = {};
  #choice = "";
  #version = "";

  /** @param {import("./seat.js").Seat} seat */
  constructor(seat) {
    super();
    this.seat = seat;
    seat.watch(() => this.#follow());
  }

  /** Keeps the picked action through a note or a ruling, but not into another choice. */
  #follow() {
    const { version, round, chooser, menu, roll, has_hints, your_choice } = this.seat.board;
    if (version === this.#version) return;
    const choice = JSON.stringify([round, chooser, menu, roll]);
    const isTheSame = choice === this.#choice;
    [this.#version, this.#choice, this.chances] = [version, choice, {}];
    if (isTheSame && this.item) this.#load();
    else this.cancel();
    if (!has_hints || !your_choice) return;
    // A table is playable without the chances, so a failure to get them is not shown.
    this.seat.ask("chances").then((result) => {
      if (!result) return;
      this.chances = result.data;
      this.changed();
    }, asProblem);
  }

  cancel() {
    [this.item, this.aiming, this.preview] = [null, null, null];
    this.changed();
  }

  /** Picks an action, or takes it at once if there is nothing more to choose. @param {MenuItem} item */
  async pick(item) {
    this.seat.messages.clear();
    if (item.why_not) return this.seat.messages.problem({ cause: item.why_not });
    if (item.command && !item.settings.length) return this.seat.do(item.command);
    [this.item, this.action, this.preview] = [item, { ...item.action }, null];
    this.seat.select(null);
    await this.#load();
  }

  /** Sends the aimed command, and goes back to the list of actions. @param {string} command */
  async take(command) {
    const { item } = this;
    if ((await this.seat.do(command)) && item === this.item) this.cancel();
  }

  /** @param {string} fills @param {number} value */
  adjust(fills, value) {
    this.action = { ...this.action, [fills]: value };
    return this.#load();
  }

  async #load() {
    const [{ item, action }, { version }] = [this, this.seat.board];
    try {
      const aiming = await call("GET", withQuery(`${this.seat.path}/aim`, { ...action, version }));
      if (!aiming || item !== this.item || action !== this.action) return;
      [this.aiming, this.preview] = [aiming, null];
      this.changed();
    } catch (error) {
      if (item === this.item) this.seat.messages.problem(error);
    }
  }

  /** Shows what a press on a spot would do. @param {Spot | null} spot */
  async pointAt(spot) {
    const preview = spot && this.#previewOf(spot);
    if (preview?.command === this.preview?.command) return;
    this.preview = preview;
    this.changed();
    if (!preview || !this.aiming?.has_area) return;
    await new Promise((done) => setTimeout(done, 40)); // a pointer crosses many cells on its way
    if (preview !== this.preview) return;
    const query = { command: preview.command, version: this.seat.board.version };
    const area = await call("GET", withQuery(`${this.seat.path}/area`, query)).catch(asProblem);
    const { cells = [], fighters = [] } = area ?? {};
    [preview.area, preview.caught] = [cells, fighters];
    this.changed();
  }

  /** Acts on a spot. A cell or an area is first only shown, unless the pick is sure. @param {Spot} spot @param {boolean} isSure */
  choose(spot, isSure) {
    const preview = this.#previewOf(spot);
    this.seat.messages.clear();
    if (!preview) {
      const refused = this.aiming?.targets.find((each) => each.name === spot.name);
      const cause =
        refused?.why_not ?? `${spot.name ?? spot.cell ?? "that"} cannot be picked for this`;
      return this.seat.messages.problem({ cause });
    }
    const isPlain = !preview.cell && !this.aiming?.has_area;
    const isShown = preview.command === this.preview?.command;
    return isSure || isPlain || isShown ? this.take(preview.command) : this.pointAt(spot);
  }

  /** @param {Spot} spot @returns {Preview | null} */
  #previewOf({ name, cell }) {
    const target = this.aiming?.targets.find((each) => each.name === name && !each.why_not);
    const place = this.aiming?.cells.find((each) => each.cell === cell);
    const blank = { cell: null, path: [], area: [], caught: [] };
    if (target) return { ...blank, command: target.command, label: target.name };
    if (!place) return null;
    const label = `${place.cell}, ${place.length} away`;
    return { ...blank, command: place.command, label, cell: place.cell, path: place.path };
  }
}
