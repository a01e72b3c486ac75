// An encounter that is being set up. It is both a file's text and tables, and it saves itself.

import { call, randomId } from "../common/api.js";
import { Observable } from "../common/dom.js";
import { asProblem } from "../common/messages.js";
import { recall, remember } from "../common/storage.js";

/**
 * @typedef {object} Content
 * @property {string} text
 * @property {Tables} tables
 * @property {"text" | "tables" | null} newer Which was edited since they were last brought into step.
 *
 * @typedef {object} About
 * @property {string} id
 * @property {string} name
 * @property {number} edited When, or 0 if it is as it was opened or saved.
 * @property {number} opened
 * @property {{name: string, text: string} | null} saved What the server had, when last we knew.
 * @property {string[]} notices
 */

const [PREFIX, MOST_UNDOS, MOST_KEPT_UNDOS, PAUSE] = ["draft ", 100, 10, 250];
const MOST_JOBS = 200; // more than the server keeps, waiting or ended

/** @returns {(About & Content)[]} The drafts in this browser, the latest first. */
function storedDrafts() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys
    .map(recall)
    .sort((a, b) => Math.max(b.edited, b.opened) - Math.max(a.edited, a.opened));
}

/** @param {string} draft @returns {Record<string, number>} The checksum of its text, by each job that was asked of it. */
const jobsOf = (draft) => recall(`jobs ${draft}`) ?? {};

/** @param {string} text */
const checksum = (text) =>
  [...text].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 0);

export class Draft extends Observable {
  /** @type {Examined | null} What the server last made of it. */
  examined = null;
  /** @type {Problem | null} Why the server could not be asked. */
  trouble = null;
  /** It goes up whenever `tables` is replaced or rearranged, so that the forms are drawn anew. */
  generation = 0;
  #edits = 0;
  #lastEdited = "";
  #timer = 0;
  /** @type {Set<Promise<unknown>>} Edits that are still being read. */
  #reading = new Set();
  /** @type {Promise<void> | null} */
  #examining = null;
  #examinedAt = -1;

  /** Makes a new draft, and goes to it. Earlier ones stay, unless they were never changed. @param {Partial<About & Content>} given */
  static open(given) {
    for (const old of storedDrafts()
      .filter(({ edited }) => !edited)
      .slice(5))
      Draft.discard(old.id);
    const about = { id: randomId(), edited: 0, opened: Date.now(), saved: null, notices: [] };
    remember(PREFIX + about.id, { ...about, tables: {}, newer: "text", past: [], ...given });
    location.hash = `#/setup/${about.id}`;
  }

  /** Gives the draft with this id; or else this tab's, or the latest. @param {string} [id] */
  static find(id) {
    const stored = recall(PREFIX + (id ?? sessionStorage.draft)) ?? (id ? null : storedDrafts()[0]);
    if (stored) sessionStorage.draft = stored.id;
    return stored ? new Draft(stored) : null;
  }

  /** Gives the draft that a job was asked of, if this browser has it, and whether it has changed since. @param {string} job */
  static ofJob(job) {
    const stored = storedDrafts().find(({ id }) => job in jobsOf(id));
    const draft = stored && Draft.find(stored.id);
    return { draft, isOutdated: !!draft && jobsOf(stored.id)[job] !== checksum(stored.text) };
  }

  static unsaved() {
    return storedDrafts().filter(({ edited }) => edited);
  }

  /** @param {string} id */
  static discard(id) {
    for (const key of Object.keys(localStorage))
      if (key.endsWith(` ${id}`)) localStorage.removeItem(key);
  }

  /** @param {About & Content & {past: string[]}} stored */
  constructor({ text, tables, newer, past, ...about }) {
    super();
    this.about = about;
    /** @type {Content} */
    this.content = { text, tables, newer };
    this.past = past;
    /** @type {string[]} */
    this.future = [];
    this.before = JSON.stringify(this.content);
  }

  get tables() {
    return this.content.tables;
  }

  /** Follows what another tab does to the same draft. @param {AbortSignal} signal */
  followOtherTabs(signal) {
    const adopt = (/** @type {StorageEvent} */ { key, newValue }) => {
      if (key !== PREFIX + this.about.id || !newValue) return;
      const { about, content, past } = new Draft(JSON.parse(newValue));
      [this.about, this.past] = [about, past];
      if (content.text !== this.content.text && !content.newer) this.#replace(content);
    };
    addEventListener("storage", adopt, { signal });
  }

  /**
   * Says that the tables have been edited. Edits that follow one another with one `key` undo as one.
   * @param {string} [key] Without one, the forms are drawn anew.
   */
  edited(key) {
    if (!key) this.generation++;
    this.#record("tables", key ?? randomId());
  }

  /** @param {string} text */
  write(text, key = "text") {
    this.content.text = text;
    this.#record("text", key);
  }

  /** Holds back any saving until an edit has been read. @template T @param {Promise<T>} reading */
  waitFor(reading) {
    this.#reading.add(reading);
    return reading.finally(() => this.#reading.delete(reading));
  }

  /** @param {"past" | "future"} from */
  travel(from) {
    const state = this[from].pop();
    if (!state) return;
    this[from === "past" ? "future" : "past"].push(JSON.stringify(this.content));
    this.about.edited = Date.now();
    this.#replace(JSON.parse(state));
    this.store();
  }

  /** Notes that a job was asked of the draft as it is now. @param {string} job */
  noteJob(job) {
    const earlier = Object.entries(jobsOf(this.about.id)).slice(-MOST_JOBS);
    const latest = [job, checksum(this.content.text)];
    remember(`jobs ${this.about.id}`, Object.fromEntries([...earlier, latest]));
  }

  /** Writes new values in, by path. @param {Tables} changes */
  async apply(changes) {
    await this.settle();
    this.write(
      (await call("POST", "/drafts", { text: this.content.text, changes })).text,
      randomId(),
    );
    await this.settle();
  }

  /** Waits until the text and the tables are in step, and gives what the server makes of them. */
  async settle() {
    clearTimeout(this.#timer);
    await Promise.all(this.#reading);
    while (this.#examinedAt !== this.#edits) {
      this.#examining ??= this.#examine().finally(() => {
        this.#examining = null;
      });
      await this.#examining;
    }
    return /** @type {Examined} */ (this.examined);
  }

  store() {
    remember(PREFIX + this.about.id, {
      ...this.about,
      ...this.content,
      past: this.past.slice(-MOST_KEPT_UNDOS),
    });
  }

  /** @param {"text" | "tables"} newer @param {string} key */
  #record(newer, key) {
    if (key !== this.#lastEdited) this.past = [...this.past, this.before].slice(-MOST_UNDOS);
    [this.content.newer, this.#lastEdited, this.future] = [newer, key, []];
    this.about.edited = Date.now();
    this.store();
    this.#examineSoon();
  }

  /** @param {Content} content */
  #replace(content) {
    [this.content, this.#lastEdited] = [content, ""];
    this.generation++;
    this.#examineSoon();
  }

  #examineSoon() {
    this.before = JSON.stringify(this.content);
    this.#edits++;
    this.changed();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () =>
        this.settle().catch((error) => {
          this.trouble = asProblem(error);
          this.changed();
        }),
      PAUSE,
    );
  }

  async #examine() {
    const [edits, { text, tables, newer }] = [this.#edits, this.content];
    /** @type {Examined} */
    const examined = await call("POST", "/drafts", {
      text,
      encounter: newer === "tables" ? tables : null,
    });
    if (edits !== this.#edits) return;
    if (newer === "text" && examined.encounter) {
      this.content.tables = examined.encounter;
      this.generation++;
    }
    this.content.text = examined.text;
    this.content.newer = examined.encounter ? null : "text";
    [this.examined, this.trouble, this.#examinedAt] = [examined, null, edits];
    this.before = JSON.stringify(this.content);
    if (newer) this.store();
    this.changed();
  }

  /** Whether the server has yet to see the latest edit. */
  get isStale() {
    return this.#examinedAt !== this.#edits;
  }
}
