// Panning and zooming a drawing.

import { set } from "../common/dom.js";

const [LEAST_ZOOM, READABLE_ZOOM, FITTING_ZOOM, MOST_ZOOM] = [0.08, 0.85, 1.7, 4];

export class Viewport {
  x = 0;
  y = 0;
  zoom = 1;
  isAdjusted = false; // once the user has moved it, it no longer fits itself
  /** @type {Box} */
  box = { x: 0, y: 0, width: 1, height: 1 };

  /** @param {Element} frame @param {Element} drawing The group to move inside it. */
  constructor(frame, drawing) {
    this.frame = frame;
    this.drawing = drawing;
  }

  /** Gives the point of the drawing that is at a point of the screen. @param {Point} screen */
  pointAt(screen) {
    const { left, top } = this.frame.getBoundingClientRect();
    return { x: (screen.x - left - this.x) / this.zoom, y: (screen.y - top - this.y) / this.zoom };
  }

  /** Shows everything; or, if that would be too small to read, what is round `focus`. @param {Point} [focus] */
  fit(focus) {
    const { clientWidth, clientHeight } = this.frame;
    const { x, y, width, height } = this.box;
    const whole = Math.min(clientWidth / width, clientHeight / height, FITTING_ZOOM) || 1;
    const isTooSmall = focus && whole < 0.72 * READABLE_ZOOM;
    this.zoom = isTooSmall ? READABLE_ZOOM : whole;
    this.isAdjusted = false;
    this.#centre(isTooSmall ? focus : { x: x + width / 2, y: y + height / 2 });
  }

  /** Pans, if that is needed to bring a point well into view. @param {Point} point */
  reveal(point) {
    const { clientWidth, clientHeight } = this.frame;
    const [x, y] = [point.x * this.zoom + this.x, point.y * this.zoom + this.y];
    const edge = 24 * this.zoom;
    if (x < edge || y < edge || x > clientWidth - edge || y > clientHeight - edge)
      this.#centre(point);
  }

  /** @param {number} across @param {number} down In pixels. */
  pan(across, down) {
    this.x += across;
    this.y += down;
    this.isAdjusted = true;
    this.#apply();
  }

  /** @param {number} factor @param {Point} [screen] The point that stays; by default the middle. */
  zoomBy(factor, screen) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    const still = this.pointAt(screen ?? { x: left + width / 2, y: top + height / 2 });
    const zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, this.zoom * factor));
    const change = this.zoom - zoom;
    this.zoom = zoom;
    this.pan(still.x * change, still.y * change);
  }

  /** Puts a point in the middle, but leaves no more of the frame empty than it must. @param {Point} point */
  #centre(point) {
    /** @param {number} frame @param {number} wanted @param {number} start @param {number} length */
    const offset = (frame, wanted, start, length) => {
      const half = Math.min(length, frame / this.zoom) / 2;
      return (
        frame / 2 - this.zoom * Math.max(start + half, Math.min(start + length - half, wanted))
      );
    };
    this.x = offset(this.frame.clientWidth, point.x, this.box.x, this.box.width);
    this.y = offset(this.frame.clientHeight, point.y, this.box.y, this.box.height);
    this.#apply();
  }

  #apply() {
    set(this.drawing, { transform: `translate(${this.x} ${this.y}) scale(${this.zoom})` });
  }
}
