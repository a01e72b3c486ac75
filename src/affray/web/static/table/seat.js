// One seat's fight: all that it sees, and the moves that it sends.

import { call, hasStatus, pause, randomId, runJob } from "../common/api.js";
import { Observable } from "../common/dom.js";
import { Messages } from "../common/messages.js";
import { colourOf } from "../common/text.js";

const TRIES = 3;

export class Seat extends Observable {
  /** @type {Line[]} */
  lines = [];
  /** @type {Set<string>} The names of the fighters whom the user has selected. */
  selected = new Set();
  /** The problems of this seat's moves. They go when the fight moves on. */
  messages = new Messages();
  isOffline = false;
  /** The version that a move has been sent for, until it is answered. */
  #sentFor = "";
  /** @type {((kept: number, isNews: boolean) => void)[]} */
  #lineListeners = [];

  /** @param {string} path @param {Me} me @param {Change} first @param {AbortSignal} signal */
  constructor(path, me, first, signal) {
    super();
    this.path = path;
    this.signal = signal;
    this.role = me.role;
    this.isGameMaster = me.role === "host" || me.role === "gm";
    /** @type {Board} */
    this.board = first;
    this.lines = first.lines;
  }

  /**
   * Calls a listener now and whenever the log changes, with how many of its lines were kept.
   * @param {(kept: number, isNews: boolean) => void} listener
   */
  watchLines(listener) {
    this.#lineListeners.push(listener);
    listener(0, false);
  }

  /** Takes a change from the stream, or the whole fight. @param {Change} change */
  receive(change) {
    const [wasOffline, old] = [this.isOffline, this.lines];
    this.isOffline = false;
    if (wasOffline) this.messages.clear();
    if (change.version === this.board.version) return wasOffline && this.changed();
    this.lines = [...old.slice(0, change.keep), ...change.lines];
    let kept = change.keep;
    while (kept < old.length && JSON.stringify(old[kept]) === JSON.stringify(this.lines[kept]))
      kept++;
    this.board = change;
    this.messages.clear();
    for (const name of this.selected) if (!this.fighter(name)) this.selected.delete(name);
    this.changed();
    for (const listener of this.#lineListeners) listener(kept, kept === old.length);
  }

  /** @param {string | null | undefined} name */
  fighter(name) {
    return this.board.fighters.find((each) => each.name === name);
  }

  /** Gives the colour of a fighter's side. @param {string | null | undefined} name */
  colourFor(name) {
    const fighter = this.fighter(name);
    return fighter ? colourOf(fighter.side, this.board.sides) : "grey";
  }

  /** Whether one of the game master's switches, such as `hidden`, is on for a fighter. @param {string} which @param {string} name */
  is(which, name) {
    return this.board.screened[which]?.includes(name) ?? false;
  }

  /** Selects one fighter or nobody; or with `adds`, switches one. @param {string | null} name */
  select(name, adds = false) {
    const wasSelected =
      name !== null && this.selected.has(name) && (adds || this.selected.size === 1);
    if (!adds) this.selected.clear();
    if (name !== null) this.selected[wasSelected ? "delete" : "add"](name);
    this.changed();
  }

  /** Sends a command, and shows any problem. Gives whether it was done. @param {string} command */
  async do(command) {
    try {
      return await this.send(command);
    } catch (error) {
      this.messages.clear();
      this.messages.problem(error);
      return false;
    }
  }

  /** Sends a command, and throws any problem. Its key makes a retry act only once. @param {string} command */
  async send(command) {
    if (this.#sentFor === this.board.version) return false;
    const move = { command, key: randomId(), version: this.board.version, ask_for_dice: true };
    this.#sentFor = move.version;
    try {
      await this.#post(move, TRIES);
      this.messages.clear();
      await this.#untilPast(move.version);
      return true;
    } catch (error) {
      if (hasStatus(error, 409)) this.receive(await call("GET", this.path));
      throw error;
    } finally {
      if (this.#sentFor === move.version) this.#sentFor = "";
    }
  }

  /** @param {Tables} move @param {number} tries @returns {Promise<unknown>} */
  #post(move, tries) {
    return call("POST", `${this.path}/moves`, move).catch(async (error) => {
      if (!hasStatus(error, 0) || tries === 1) throw error;
      await pause(1);
      return this.#post(move, tries - 1);
    });
  }

  /** Waits a moment for the stream to show a move, so that the next one is not sent as stale. @param {string} version */
  async #untilPast(version) {
    for (let waits = 0; this.board.version === version && waits < 40; waits++) await pause(0.01);
    if (this.board.version === version) this.receive(await call("GET", this.path));
  }

  /**
   * Gives the result of a job about the fight as it is now, or null if that has moved on.
   * @param {string} kind @param {(status: JobStatus) => void} [onProgress]
   */
  async ask(kind, onProgress) {
    const { version } = this.board;
    const result = await runJob(`${this.path}/jobs`, { kind, version }, this.signal, onProgress);
    return version === this.board.version ? result : null;
  }
}
