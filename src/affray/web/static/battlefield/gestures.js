// Turning pointer events into taps, drags, pans and pinches.

const SLACK = 6; // pixels that a tap may wander

/**
 * @typedef {object} Drag What a press does once it has moved.
 * @property {(screen: Point) => void} move
 * @property {(screen: Point | null) => void} end It gets null if the drag is broken off.
 *
 * @typedef {object} Handlers
 * @property {(event: PointerEvent) => void} tap
 * @property {(event: PointerEvent | null) => void} hover
 * @property {(down: PointerEvent) => Drag | null} drag Null leaves it to pan.
 */

/** @param {MouseEvent} event */
export const screenPoint = (event) => ({ x: event.clientX, y: event.clientY });

/** @param {Point} one @param {Point} other */
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

export class Gestures {
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** @type {PointerEvent | null} The press, while it may still be a tap. */
  #press = null;
  /** @type {Drag | null} */
  #drag = null;

  /** @param {SVGElement} frame @param {import("./viewport.js").Viewport} viewport @param {Handlers} handlers */
  constructor(frame, viewport, handlers) {
    this.viewport = viewport;
    this.handlers = handlers;
    frame.onpointerdown = (event) => {
      frame.setPointerCapture(event.pointerId);
      this.#down(event);
    };
    frame.onpointermove = (event) => this.#move(event);
    frame.onpointerup = (event) => this.#up(event, true);
    frame.onpointercancel = (event) => this.#up(event, false);
    frame.onpointerleave = (event) => event.pointerType === "mouse" && handlers.hover(null);
    frame.onwheel = (event) => {
      event.preventDefault();
      viewport.zoomBy(event.deltaY < 0 ? 1.15 : 1 / 1.15, screenPoint(event));
    };
  }

  /** @param {PointerEvent} event */
  #down(event) {
    this.#pointers.set(event.pointerId, screenPoint(event));
    this.#drag?.end(null);
    this.#drag = null;
    this.#press = this.#pointers.size === 1 && event.button === 0 ? event : null;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [before, now] = [this.#pointers.get(event.pointerId), screenPoint(event)];
    if (!before) return this.handlers.hover(event);
    if (this.#press) {
      if (apart(screenPoint(this.#press), now) < SLACK) return;
      this.#drag = this.handlers.drag(this.#press);
      this.#press = null;
    }
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers.values()].find((each) => each !== now);
    if (other) this.viewport.zoomBy(apart(now, other) / (apart(before, other) || 1), other);
    else if (this.#drag) this.#drag.move(now);
    else this.viewport.pan(now.x - before.x, now.y - before.y);
  }

  /** @param {PointerEvent} event @param {boolean} isMeant */
  #up(event, isMeant) {
    this.#pointers.delete(event.pointerId);
    if (this.#press && isMeant) this.handlers.tap(this.#press);
    this.#drag?.end(isMeant ? screenPoint(event) : null);
    this.#press = null;
    this.#drag = null;
  }
}

/** Gives points along a straight line, a few pixels apart, up to its end. @param {Point} from @param {Point} to */
export function pointsBetween(from, to) {
  const length = Math.ceil(apart(from, to) / 3);
  return Array.from({ length }, (_, index) => ({
    x: from.x + ((to.x - from.x) * (index + 1)) / length,
    y: from.y + ((to.y - from.y) * (index + 1)) / length,
  }));
}
