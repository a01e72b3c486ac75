// The battlefield: a map or the line, with tokens. The table and the map's editor both use it.

import { fill, h, hasChanged, keepInStep, set, svg } from "../common/dom.js";
import { Gestures, pointsBetween, screenPoint } from "./gestures.js";
import { CELL, cellAt, cellName, LineGround, MapGround, squares } from "./grounds.js";
import { drawToken, risingText, streak } from "./tokens.js";
import { Viewport } from "./viewport.js";

/**
 * @typedef {object} Uses What a page does with the battlefield.
 * @property {(spot: Spot, how: {isSure: boolean, adds: boolean}) => void} pick
 *   A finger cannot hover, so its pick is not sure.
 * @property {(spot: Spot | null) => void} [point]
 * @property {(name: string) => boolean} [canDrag]
 * @property {(name: string, spot: Spot) => unknown} [drop] The spot is that of its top left cell.
 * @property {() => ((spot: Spot, isLast: boolean) => void) | null} [brush] If any, dragging paints.
 */

/** @type {Record<string, Point>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const LABEL =
  "Battlefield. On a map, arrow keys move a cursor and Enter picks. Plus and minus zoom.";

export class Battlefield extends HTMLElement {
  #layers = { ground: svg("g"), marks: svg("g.marks"), tokens: svg("g"), news: svg("g.news") };
  #cursor = svg("path.cursor");
  #drawing = svg("g", ...Object.values(this.#layers), this.#cursor);
  #frame = svg("svg", { "aria-hidden": "true" }, hatching(), this.#drawing);
  #viewport = new Viewport(this.#frame, this.#drawing);
  #spoken = h("span.unseen", { "aria-live": "polite" });
  /** @type {MapGround | LineGround} */
  #ground = new LineGround(0, 0, [], 400);
  /** @type {(Token & Point)[]} */
  #tokens = [];
  /** @type {MapView | null} */
  #map = null;
  /** @type {string | null} */
  #cursorAt = null;
  /** @type {string | null} The fighter to keep in view. */
  #followed = null;
  /** @type {Marks} */
  #marks = { reach: [], path: [], area: [], band: null };

  /** @param {Uses} uses */
  constructor(uses) {
    super();
    this.uses = uses;
    new Gestures(this.#frame, this.#viewport, {
      tap: (event) => this.#tap(event),
      hover: (event) => uses.point?.(event && this.#spotOf(event)),
      drag: (down) => this.#dragFrom(down),
    });
    new ResizeObserver(() => this.#layOut()).observe(this);
  }

  connectedCallback() {
    if (this.firstChild) return;
    const keyed = h(
      "div.ground",
      { tabindex: 0, role: "application", "aria-label": LABEL },
      this.#frame,
    );
    keyed.onkeydown = (event) => this.#key(event);
    /** @param {string} label @param {string} sign @param {() => void} onclick */
    const control = (label, sign, onclick) =>
      h("button", { "aria-label": label, title: label, onclick }, sign);
    const zoom = [
      control("Zoom in", "+", () => this.#viewport.zoomBy(1.3)),
      control("Zoom out", "−", () => this.#viewport.zoomBy(1 / 1.3)),
      control("Show it all", "▣", () => this.#viewport.fit()),
    ];
    fill(this, keyed, h("div.zoom", zoom), this.#spoken);
  }

  /** @param {MapView | null} map @param {Token[]} tokens @param {string | null} [followed] */
  show(map, tokens, followed = null) {
    const isAnother = followed !== this.#followed;
    [this.#map, this.#followed] = [map, followed];
    this.#place(tokens);
    const focus = this.#named(followed);
    if (focus && isAnother) this.#viewport.reveal(focus);
  }

  /** @param {Marks} marks */
  mark(marks) {
    this.#marks = marks;
    const { reach, path, area, band } = marks;
    const ground = this.#ground;
    if (!hasChanged(this.#layers.marks, [marks, ground.box])) return;
    const points = path.map(cellAt).map(({ x, y }) => `${(x + 0.5) * CELL},${(y + 0.5) * CELL}`);
    const middle = ground instanceof LineGround && this.#named(band?.name);
    const half = middle && band ? Math.max(CELL, band.length * ground.unit) : 0;
    fill(
      this.#layers.marks,
      reach.length > 0 && svg("path.reach", { d: squares(reach.map(cellAt)) }),
      area.length > 0 && svg("path.area", { d: squares(area.map(cellAt)) }),
      points.length > 0 && svg("polyline.route", { points: points.join(" ") }),
      middle &&
        svg("rect.reach", {
          x: ground.xOf(middle.position) - half,
          width: 2 * half,
          y: ground.top,
          height: -ground.top,
        }),
    );
  }

  /** Puts the cursor on a cell, or takes it away. @param {string | null} cell */
  pointAt(cell) {
    this.#cursorAt = cell;
    set(this.#cursor, { d: cell && squares([cellAt(cell)]) });
  }

  /** Lets text rise from a token. @param {string} name @param {string} text @param {string} look */
  announce(name, text, look) {
    const token = this.#named(name);
    if (token) this.#layers.news.append(risingText(token, text, look));
  }

  /** Shows that one fighter acts on another. @param {string} name @param {string} target */
  connect(name, target) {
    const [from, to] = [this.#named(name), this.#named(target)];
    if (from && to) this.#layers.news.append(streak(from, to));
  }

  focus() {
    /** @type {HTMLElement | null} */ (this.querySelector(".ground"))?.focus({
      preventScroll: true,
    });
  }

  /** @param {string | null | undefined} name */
  #named(name) {
    return this.#tokens.find((token) => token.name === name);
  }

  #layOut() {
    this.#place(this.#tokens);
    this.mark(this.#marks);
    if (!this.#viewport.isAdjusted) this.#viewport.fit(this.#named(this.#followed));
  }

  /** @param {Token[]} tokens */
  #place(tokens) {
    const ground = this.#map ? new MapGround(this.#map) : this.#lineFor(tokens);
    const places = ground.places(tokens);
    this.#ground = ground;
    this.#tokens = tokens.map((token, index) => ({
      ...token,
      ...places[index],
      isNamed: !this.#map,
    }));
    if (hasChanged(this.#layers.ground, ground)) fill(this.#layers.ground, ground.draw());
    keepInStep(
      this.#layers.tokens,
      /** @type {Json[]} */ (this.#tokens),
      () => svg("g"),
      drawToken,
    );
    this.#viewport.box = ground.box;
    const isResized = hasChanged(this.#drawing, ground.box);
    if (isResized && !this.#viewport.isAdjusted) this.#viewport.fit(this.#named(this.#followed));
  }

  /** The line keeps its scale while that still suits, so that a move shows as one. @param {Token[]} tokens */
  #lineFor(tokens) {
    const positions = tokens.length ? tokens.map((token) => token.position) : [0];
    const [low, high] = [Math.min(...positions), Math.max(...positions)];
    const width = Math.max(380, this.clientWidth / 1.35);
    const old = this.#ground instanceof LineGround && this.#tokens.length > 0 && this.#ground;
    if (!old) return new LineGround(low, high, tokens, width);
    const [from, to] = [Math.min(old.low, low), Math.max(old.high, high)];
    const isTooWide = to - from > 6 * Math.max(20, high - low);
    return new LineGround(isTooWide ? low : from, isTooWide ? high : to, tokens, width);
  }

  /** @param {Point} point @returns {Spot} */
  #spotAt(point) {
    /** @param {Token & Point} token */
    const covers = ({ x, y, cells }) =>
      Math.max(Math.abs(point.x - x), Math.abs(point.y - y)) <=
      (cells * CELL) / 2 + (this.#map ? 0 : 12);
    const there = this.#tokens.filter(covers);
    const token = there.find(({ states }) => !states.includes("out")) ?? there[0];
    return { name: token?.name ?? null, ...this.#ground.spotAt(point) };
  }

  /** @param {MouseEvent} event */
  #spotOf(event) {
    return this.#spotAt(this.#viewport.pointAt(screenPoint(event)));
  }

  /** @param {PointerEvent} event */
  #tap(event) {
    const adds = event.shiftKey || event.ctrlKey || event.metaKey;
    this.uses.pick(this.#spotOf(event), { isSure: event.pointerType === "mouse", adds });
  }

  /** @param {PointerEvent} down @returns {import("./gestures.js").Drag | null} */
  #dragFrom(down) {
    const start = this.#spotOf(down);
    const token = this.#named(start.name);
    if (token && this.uses.canDrag?.(token.name)) return this.#dragOf(token);
    const paint = this.uses.brush?.();
    if (!paint) return null;
    /** @param {Point} screen */
    const spotAt = (screen) => this.#spotAt(this.#viewport.pointAt(screen));
    let [last, cell] = [screenPoint(down), start.cell];
    paint(start, false);
    return {
      // A quick stroke passes over cells between one event and the next.
      move: (screen) => {
        for (const spot of pointsBetween(last, screen).map(spotAt)) {
          if (spot.cell !== cell) paint(spot, false);
          cell = spot.cell;
        }
        last = screen;
      },
      end: (screen) => paint(screen ? spotAt(screen) : start, true),
    };
  }

  /** @param {Token & Point} token @returns {import("./gestures.js").Drag} */
  #dragOf(token) {
    const ghost = svg("g");
    this.#layers.news.append(ghost);
    const toCorner = this.#map ? ((token.cells - 1) * CELL) / 2 : 0;
    return {
      move: (screen) => {
        const place = this.#viewport.pointAt(screen);
        drawToken(ghost, { ...token, ...place, states: ["ghost"], isNamed: false });
      },
      end: (screen) => {
        ghost.remove();
        const point = screen && this.#viewport.pointAt(screen);
        if (point)
          this.uses.drop?.(
            token.name,
            this.#spotAt({ x: point.x - toCorner, y: point.y - toCorner }),
          );
      },
    };
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const step = ARROWS[event.key];
    if (["+", "=", "-"].includes(event.key))
      this.#viewport.zoomBy(event.key === "-" ? 1 / 1.3 : 1.3);
    else if (step && this.#map) this.#moveCursor(step);
    else if (step) this.#viewport.pan(-CELL * step.x, -CELL * step.y);
    else if (["Enter", " "].includes(event.key) && this.#cursorAt) {
      this.uses.pick(this.#spotAt(middleOf(cellAt(this.#cursorAt))), {
        isSure: true,
        adds: event.shiftKey,
      });
    } else return;
    event.preventDefault();
  }

  /** @param {Point} step */
  #moveCursor(step) {
    const from = cellAt(this.#cursorAt ?? this.#named(this.#followed)?.at ?? "A1");
    const to = { x: from.x + step.x, y: from.y + step.y };
    const spot = this.#spotAt(middleOf(to));
    if (!spot.cell) return;
    this.pointAt(cellName(to));
    this.#viewport.reveal(middleOf(to));
    const ground = { "#": "wall", "~": "difficult ground" }[this.#map?.rows[to.y][to.x] ?? ""];
    fill(this.#spoken, [spot.cell, spot.name, ground].filter(Boolean).join(", "));
    this.uses.point?.(spot);
  }
}

/** @param {Point} cell */
const middleOf = ({ x, y }) => ({ x: (x + 0.5) * CELL, y: (y + 0.5) * CELL });

function hatching() {
  const given = { id: "hatching", width: 10, height: 10, patternUnits: "userSpaceOnUse" };
  return svg("pattern", given, svg("path", { d: "M-2 2l4-4M0 10L10 0M8 12l4-4" }));
}

customElements.define("affray-battlefield", Battlefield);
