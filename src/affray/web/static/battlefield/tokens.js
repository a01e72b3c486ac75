// A fighter on the battlefield, and the numbers that rise from one.

import { fill, set, svg } from "../common/dom.js";
import { CELL } from "./grounds.js";

const MOST_EFFECTS = 3;

/** Gives two or three letters for a name, such as `H2` for Hound 2. @param {string} name */
export function initialsOf(name) {
  const number = name.match(/ (\d{1,2})$/)?.[1];
  return [...name].slice(0, number ? 1 : 2).join("") + (number ?? "");
}

/** @param {SVGElement} node @param {Token & Point & {isNamed: boolean}} token */
export function drawToken(node, token) {
  const radius = (token.cells * CELL) / 2 - 3;
  set(node, { class: ["token", token.colour, ...token.states].join(" "), "data-name": token.name });
  node.style.transform = `translate(${token.x}px, ${token.y}px)`;
  const name = token.name.length > 11 ? `${token.name.slice(0, 10)}…` : token.name;
  fill(
    node,
    svg("title", [token.name, ...token.effects].join(", ")),
    svg("circle.halo", { r: radius + 4 }),
    svg("circle.disc", { r: radius }),
    svg("text.initials", { y: -1, "font-size": 10 + 4 * token.cells }, initialsOf(token.name)),
    token.health !== null && healthBar(token.health, radius),
    effectBadges(token.effects, radius),
    token.isNamed && svg("text.name", { y: radius + 14 }, name),
    token.badge && badge(token.badge),
  );
}

/** @param {number} share @param {number} radius */
function healthBar(share, radius) {
  const place = { x: -radius + 2, y: radius - 5, height: 6, rx: 3 };
  const width = 2 * radius - 4;
  const look = share > 0.5 ? "well" : share > 0.25 ? "hurt" : "failing";
  return [
    svg("rect.health", { ...place, width }),
    svg(`rect.${look}`, { ...place, width: width * share }),
  ];
}

/** @param {string[]} effects @param {number} radius */
function effectBadges(effects, radius) {
  const kinds = [...new Set(effects)];
  return kinds.slice(0, MOST_EFFECTS).map((effect, index) => {
    const isTheRest = index === MOST_EFFECTS - 1 && kinds.length > MOST_EFFECTS;
    const place = { transform: `translate(${radius - 3 - 12 * index} ${3 - radius})` };
    const letter = isTheRest ? "+" : [...effect][0].toUpperCase();
    return svg("g.effect", place, svg("circle", { r: 6 }), svg("text", letter));
  });
}

/** @param {string} text */
function badge(text) {
  const width = 10 + 7 * text.length;
  const pill = svg("rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 });
  return svg("g.badge", pill, svg("text", text)); // on the token, where no neighbour can cover it
}

/** Makes text that rises from a point, and then is gone. @param {Point} from @param {string} text @param {string} look */
export function risingText({ x, y }, text, look) {
  return fading(svg(`text.rising.${look}`, { x, y: y - 12 }, text));
}

/** Makes a streak from one point to another, which fades. @param {Point} from @param {Point} to */
export function streak(from, to) {
  return fading(svg("path.streak", { d: `M${from.x} ${from.y}L${to.x} ${to.y}`, pathLength: 1 }));
}

/** @param {SVGElement} node */
function fading(node) {
  setTimeout(() => node.remove(), 1600);
  return node;
}
