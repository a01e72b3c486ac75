// The two kinds of ground, a map and the line: how each is drawn, and where its tokens go.

import { svg } from "../common/dom.js";

export const CELL = 40; // the drawing's units to a cell, and the width of a token

/** @param {number} index From 0. @returns {string} */
const columnName = (index) =>
  (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) +
  String.fromCharCode(65 + (index % 26));

/** @param {Point} cell A column and a row, from 0. */
export const cellName = ({ x, y }) => `${columnName(x)}${y + 1}`;

/** @param {string} name @returns {Point} */
export function cellAt(name) {
  const letters = [...name.replace(/\d/g, "")];
  const column = letters.reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0);
  return { x: column - 1, y: Number(name.replace(/\D/g, "")) - 1 };
}

/** Gives the outline of some cells, for a path. @param {Point[]} cells */
export const squares = (cells) =>
  cells.map(({ x, y }) => `M${x * CELL} ${y * CELL}h${CELL}v${CELL}h-${CELL}z`).join("");

/** @param {number} count */
const upTo = (count) => [...Array(count).keys()];

export class MapGround {
  /** @param {MapView} map */
  constructor({ rows }) {
    this.rows = rows;
    this.columns = rows[0].length;
    const [width, height] = [this.columns * CELL, rows.length * CELL];
    this.box = { x: -26, y: -24, width: width + 36, height: height + 34 };
  }

  draw() {
    const [width, height] = [this.columns * CELL, this.rows.length * CELL];
    /** @param {string} mark */
    const all = (mark) =>
      squares(
        this.rows.flatMap((row, y) =>
          [...row].flatMap((each, x) => (each === mark ? [{ x, y }] : [])),
        ),
      );
    const down = upTo(this.columns + 1).map((x) => `M${x * CELL} 0v${height}`);
    const across = upTo(this.rows.length + 1).map((y) => `M0 ${y * CELL}h${width}`);
    return [
      svg("rect.floor", { width, height }),
      svg("path.difficult", { d: all("~") }),
      svg("path.grid-lines", { d: [...down, ...across].join("") }),
      svg("path.wall", { d: all("#") }),
      upTo(this.columns).map((x) =>
        svg("text.scale", { x: (x + 0.5) * CELL, y: -10 }, columnName(x)),
      ),
      this.rows.map((_, y) => svg("text.scale", { x: -13, y: (y + 0.5) * CELL }, y + 1)),
    ];
  }

  /** Gives the middle of each token. @param {Token[]} tokens */
  places(tokens) {
    return tokens.map(({ at, cells }) => {
      const { x, y } = cellAt(at ?? "A1");
      return { x: (x + cells / 2) * CELL, y: (y + cells / 2) * CELL };
    });
  }

  /** @param {Point} point */
  spotAt(point) {
    const [x, y] = [Math.floor(point.x / CELL), Math.floor(point.y / CELL)];
    return { cell: this.rows[y]?.[x] ? cellName({ x, y }) : null, position: 0 };
  }
}

const [MARGIN, LANE, ELBOW] = [76, 72, 70]; // round the line; between rows; between tokens in a row

export class LineGround {
  /**
   * @param {number} low @param {number} high The positions that it must show.
   * @param {Token[]} tokens @param {number} width
   */
  constructor(low, high, tokens, width) {
    this.low = low;
    this.high = high;
    this.width = width;
    this.unit = high > low ? (width - 2 * MARGIN) / (high - low) : 1;
    this.lanes = Math.max(3, Math.ceil(Math.sqrt(tokens.length)));
    const places = this.places(tokens);
    const left = Math.min(0, ...places.map(({ x }) => x - ELBOW / 2));
    const right = Math.max(width, ...places.map(({ x }) => x + ELBOW / 2));
    this.top = Math.min(-LANE, ...places.map(({ y }) => y)) - 52;
    this.box = { x: left, y: this.top, width: right - left, height: 36 - this.top };
  }

  /** @param {number} position */
  xOf(position) {
    return this.high > this.low ? MARGIN + (position - this.low) * this.unit : this.width / 2;
  }

  draw() {
    const axis = svg("path.axis", { d: `M${this.box.x + 8} 0h${this.box.width - 16}` });
    if (this.high === this.low) return axis;
    const least = 44 / this.unit;
    const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
    const step = [1, 2, 5, 10].map((each) => each * power).find((each) => each >= least) ?? 1;
    const first = Math.ceil((this.low - 50 / this.unit) / step) * step;
    const ticks = upTo(Math.floor((this.high + 50 / this.unit - first) / step) + 1).map((index) => {
      const x = this.xOf(first + index * step);
      return [
        svg("path.axis", { d: `M${x} -5v10` }),
        svg("text.scale", { x, y: 18 }, first + index * step),
      ];
    });
    return [axis, ticks];
  }

  /** Gives the middle of each token. Those that would overlap stand in rows, and then further out. @param {Token[]} tokens */
  places(tokens) {
    /** @type {Point[]} */
    const taken = [];
    for (const { position, side } of tokens) {
      const outward = side % 2 ? 1 : -1;
      const faces = tokens.some((other) => other.position === position && other.side !== side);
      const home = this.xOf(position) + (faces ? outward * (ELBOW / 2 + 2) : 0);
      for (let tries = 0; ; tries++) {
        const x = home + outward * ELBOW * Math.floor(tries / this.lanes);
        const y = -52 - LANE * (tries % this.lanes);
        if (taken.some((other) => other.y === y && Math.abs(other.x - x) < ELBOW)) continue;
        taken.push({ x, y });
        break;
      }
    }
    return taken;
  }

  /** @param {Point} point */
  spotAt({ x }) {
    const unit = this.high > this.low ? this.unit : 4;
    return { cell: null, position: Math.round(this.low + (x - this.xOf(this.low)) / unit) };
  }
}
