// The battlefield at the table: its tokens and marks, what a press does, and what has just happened.

import { Battlefield } from "../battlefield/battlefield.js";
import { cellAt, cellName } from "../battlefield/grounds.js";
import { percent } from "../common/text.js";

/** @typedef {import("./seat.js").Seat} Seat @typedef {import("./aim.js").Aim} Aim */

const [GAP, MOST_SHOWN] = [450, 8]; // milliseconds between pieces of news; and how many at once

/** @param {Seat} seat @param {Aim} aim */
export function fieldFor(seat, aim) {
  const field = new Battlefield({
    pick: (spot, { isSure, adds }) =>
      aim.item ? aim.choose(spot, isSure) : seat.select(spot.name, adds && seat.isGameMaster),
    point: (spot) => aim.item && aim.pointAt(spot),
    canDrag: () => seat.isGameMaster && !aim.item && !seat.board.over,
    drop: (name, spot) => drop(seat, name, spot),
  });
  const draw = () => {
    field.show(seat.board.map, tokensOf(seat, aim), seat.board.chooser);
    field.mark(marksOf(seat, aim));
    if (aim.preview?.cell || !aim.item) field.pointAt(aim.preview?.cell ?? null);
  };
  seat.watch(draw);
  aim.watch(draw);
  seat.watchLines((kept, isNews) => isNews && showNews(field, seat.lines.slice(kept)));
  return field;
}

/** @param {Seat} seat @param {Aim} aim @returns {Token[]} */
function tokensOf(seat, aim) {
  const { fighters, sides, chooser, waiting_for } = seat.board;
  const targets = new Map(aim.aiming?.targets.map((each) => [each.name, each]));
  const isAiming = targets.size > 0;
  const fallenFirst = fighters.toSorted((a, b) => Number(a.standing) - Number(b.standing));
  return (seat.board.map ? fallenFirst : fighters).map((fighter) => {
    const { id, name, health, max_health, standing, down, position, at, cells, effects } = fighter;
    const target = targets.get(name);
    const chance = target && !target.why_not && aim.chances[target.command];
    const states = {
      due: name === (waiting_for ?? chooser),
      down,
      out: !standing && !down,
      selected: seat.selected.has(name),
      concealed: seat.is("hidden", name),
      target: target && !target.why_not,
      dimmed: isAiming && name !== chooser && (!target || target.why_not),
      aimed: aim.preview?.label === name || aim.preview?.caught.includes(name),
    };
    return {
      ...{ id, name, position, at, cells, effects },
      colour: seat.colourFor(name),
      side: sides.indexOf(fighter.side),
      health: health === null || !max_health || states.out ? null : health / max_health,
      states: Object.entries(states).flatMap(([state, holds]) => (holds ? [state] : [])),
      badge: chance && chance.hurts !== null ? percent(chance.hurts, 0) : "",
    };
  });
}

/** @param {Seat} seat @param {Aim} aim @returns {Marks} */
function marksOf({ board }, { aiming, preview }) {
  const length = aiming?.length ?? null;
  return {
    reach: aiming ? [...aiming.reach, ...aiming.cells.map(({ cell }) => cell)] : [],
    path: preview?.path ?? [],
    area: preview?.area ?? [],
    band: length !== null && board.chooser ? { name: board.chooser, length } : null,
  };
}

/** Puts a dragged fighter down, and moves any others who are selected as far. @param {Seat} seat @param {string} name @param {Spot} spot */
function drop(seat, name, spot) {
  const dragged = seat.fighter(name);
  if (!dragged || (dragged.at && (!spot.cell || spot.cell === dragged.at))) return;
  const isWithOthers = seat.selected.has(name);
  const moved = seat.board.fighters.filter((each) =>
    isWithOthers ? seat.selected.has(each.name) : each === dragged,
  );
  if (!dragged.at || !spot.cell) {
    const shift = spot.position - dragged.position;
    return seat.do(
      moved.map((each) => `gm set ${each.name} position ${each.position + shift}`).join("\n"),
    );
  }
  const [from, to] = [cellAt(dragged.at), cellAt(spot.cell)];
  const [across, down] = [to.x - from.x, to.y - from.y];
  const steps = moved.map((each) => {
    const { x, y } = cellAt(each.at ?? "");
    const cell = cellName({ x: Math.max(0, x + across), y: Math.max(0, y + down) });
    return { lead: x * across + y * down, command: `gm place ${each.name} ${cell}` };
  });
  // The foremost goes first, so that nobody is put on one who has yet to move.
  return seat.do(
    steps
      .sort((a, b) => b.lead - a.lead)
      .map(({ command }) => command)
      .join("\n"),
  );
}

/** @param {Battlefield} field @param {Line[]} lines */
function showNews(field, lines) {
  /** @type {(() => void)[][]} What to show for each action. */
  const actions = [[]];
  for (const { kind, card, target, amount } of lines) {
    if (card?.label) actions.push([]);
    const shows = actions[actions.length - 1];
    const { actor, target: aimedAt } = card ?? {};
    if (actor && aimedAt) shows.push(() => field.connect(actor, aimedAt));
    if (kind === "moved") shows.length = 0;
    const sign = { hurt: "−", healed: "+" }[kind];
    if (sign && target) shows.push(() => field.announce(target, `${sign}${amount ?? "?"}`, kind));
  }
  const latest = actions.filter((shows) => shows.length).slice(-MOST_SHOWN);
  latest.forEach((shows, index) => {
    for (const show of shows) setTimeout(show, GAP * index);
  });
}
