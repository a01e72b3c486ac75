// Building pages. Text only ever goes in as text.

const PROPERTIES = new Set(["value", "checked"]);

/** @param {unknown} value @returns {value is Tables} */
export const isTable = (value) => value?.constructor === Object;

/**
 * Makes an element: h("button.primary", { onclick }, "Save").
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} what @param {...(Attributes | Child)} rest
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(what, ...rest) {
  const [tag, ...classes] = what.split(".");
  const node = document.createElement(/** @type {Tag} */ (tag));
  if (tag === "button") node.setAttribute("type", "button");
  return furnished(node, classes, rest);
}

/** Makes an SVG element, as `h` does. @param {string} what @param {...(Attributes | Child)} rest */
export function svg(what, ...rest) {
  const [tag, ...classes] = what.split(".");
  return furnished(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

/**
 * @template {Element} T
 * @param {T} node @param {string[]} classes @param {(Attributes | Child)[]} rest
 */
function furnished(node, classes, [first, ...others]) {
  node.classList.add(...classes.filter(Boolean));
  const children = /** @type {Child[]} */ (isTable(first) ? others : [first, ...others]);
  return set(fill(node, children), isTable(first) ? /** @type {Attributes} */ (first) : {});
}

/**
 * Sets attributes and handlers. False or null removes an attribute.
 * @template {Element} T @param {T} node @param {Attributes} given
 */
export function set(node, given) {
  for (const [name, value] of Object.entries(given)) {
    if (name.startsWith("on") || PROPERTIES.has(name)) Reflect.set(node, name, value);
    else if (value === false || value === null || value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : String(value));
  }
  return node;
}

/**
 * Replaces a node's children. Nested lists are flattened, and false, null and "" are left out.
 * @template {Element} T @param {T} node @param {...Child} children
 */
export function fill(node, ...children) {
  const flat = /** @type {Json[]} */ (children).flat(9);
  node.replaceChildren(...flat.filter((child) => child || child === 0));
  return node;
}

/**
 * Fills a node, and gives the focus back to whatever now has the same `data-key`.
 * @param {Element} node @param {...Child} children
 */
export function redraw(node, ...children) {
  const focused = document.activeElement;
  const key = node.contains(focused) && focused?.getAttribute("data-key");
  fill(node, children);
  const again = key && node.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Whether a node must be drawn again, as it was last drawn from other data.
 * @param {Element} node @param {unknown} data
 */
export function hasChanged(node, data) {
  const text = JSON.stringify(data);
  if (drawnFrom.get(node) === text) return false;
  drawnFrom.set(node, text);
  return true;
}

/**
 * Keeps one child for each item, by its `id`, and draws again only those whose items have changed.
 * @template {{id: string}} Item @template {Element} T
 * @param {Element} parent @param {Item[]} items
 * @param {(item: Item) => T} make @param {(node: T, item: Item) => void} draw
 */
export function keepInStep(parent, items, make, draw) {
  const old = new Map([...parent.children].map((node) => [node.getAttribute("data-id"), node]));
  const ids = new Set(items.map((item) => item.id));
  for (const [id, node] of old) if (!ids.has(id ?? "")) node.remove();
  items.forEach((item, index) => {
    const node = /** @type {T} */ (old.get(item.id) ?? set(make(item), { "data-id": item.id }));
    if (hasChanged(node, item)) draw(node, item);
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
}

/** Gives an element that the page always has. @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** Something that tells its listeners when it has changed. */
export class Observable {
  /** @type {(() => void)[]} */
  #listeners = [];

  /** Calls a listener now, and at each change. @param {() => void} listener */
  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  changed() {
    for (const listener of this.#listeners) listener();
  }
}
