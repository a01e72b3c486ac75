"""A fight as a Markov chain: finding its states, and following chance through them.

A state is kept after each action that drew dice, and at each end of a round. States leave out the
round; time passes only on the edges into those at a round's end. All that is measured is a reward
that a state pays on being left, so ends of the fight need no states. This runs on either engine.
"""

from dataclasses import dataclass, field
from typing import Any

from affray.analysis.exact.graph import NOTHING, SETTLED, Graph
from affray.analysis.exact.rewards import (
    DRAWS,
    ENDS,
    FighterBefore,
    SolverSummary,
    reward,
    start_step,
)
from affray.analysis.toll import Gauges, gauges_for
from affray.engine.actions import Action
from affray.engine.copies import GrowingList
from affray.engine.flow import act, advance, begin, forget_scores
from affray.engine.sheet import Effect
from affray.engine.state import AnyFight
from affray.engine.system import DRAW, OPEN, PAUSED
from affray.engine.tactics import choose

_CELLS_A_STATE = 16  # of memory, counting what following the chain will add


@dataclass(slots=True)
class MarkovChain(Graph):
    """The states of a fight, what each pays, and the chance that has flowed through them."""

    rewards: GrowingList[float] = field(default_factory=list)  # a row for each state
    script: GrowingList[Action] = field(default_factory=list)  # the actions before any dice
    before: GrowingList[FighterBefore] = field(default_factory=list)  # by fighter

    eventful: GrowingList[bool] = field(default_factory=list)  # whether any reward can still come
    mass: GrowingList[float] = field(default_factory=list)  # the chance of each state in this round
    next_mass: GrowingList[float] = field(default_factory=list)  # and at the start of the next
    visits: GrowingList[float] = field(default_factory=list)  # expected, over the whole fight

    def may_come(self) -> tuple[Effect, ...]:
        """The effects that `set_up` may bring."""
        return ()

    def gauges_for(self, fight: AnyFight) -> Gauges:
        """What to average over the fight's ends."""
        return gauges_for(fight)

    def set_up(self, fight: AnyFight) -> None:
        """Do whatever comes before the fight begins. It may draw dice."""

    def note_end(self, fight: AnyFight, source: int, chance: float) -> None:
        """Hear of a path from a state to the end of the fight."""


def solve_further(
    chain: MarkovChain, summary: SolverSummary, table: Any, fight: AnyFight, paths: int, rounds: int
) -> None:
    """Explore so many more paths; or, once all are explored, follow so many more rounds."""
    if paths:
        explore(chain, summary, table, fight, paths)
    else:
        follow(chain, summary, fight.rules.max_rounds, rounds)


def explore(
    chain: MarkovChain, summary: SolverSummary, table: Any, fight: AnyFight, paths: int
) -> None:
    """Walk so many more paths. `fight` must have PathDice, and pause after each round."""
    dice: Any = fight.dice
    if summary.found == 0:
        _add_if_new(chain, summary, table.store(fight), False)
    for _ in range(paths):
        source = summary.explored
        if source == summary.found:
            break
        if source == len(chain.first_edge):
            chain.before.clear()
            chain.first_edge.append(len(chain.edges))
            chain.script.clear()
            for _ in range(len(summary.rewards)):
                chain.rewards.append(0.0)
        now = table.load(source, fight)
        start_step(summary, now, chain.before)
        if now.result < DRAW:
            _step(chain, now, dice, source == 0 and summary.round == 0)
        row = source * len(summary.rewards)
        reward(summary, chain.rewards, row, chain.before, now, dice.chance)
        if now.result == OPEN or now.result == PAUSED:
            target = table.store(now)
            _add_if_new(chain, summary, target, now.result == PAUSED)
            chain.add_edge(target, dice.chance)
        else:
            chain.note_end(now, source, dice.chance)
        summary.paths += 1
        summary.opening_paths += source == 0
        summary.explored += not dice.next_path()
    summary.cells = table.size() + 2 * len(chain.edges) + len(chain.rewards)
    summary.cells += _CELLS_A_STATE * summary.found


def begin_and_pause(fight: AnyFight) -> None:
    """Take the fight's first step, after which it stands as at the end of a round."""
    fight.round = 0
    begin(fight)
    forget_scores(fight)
    fight.result = PAUSED if fight.result == OPEN else fight.result


def _step(chain: MarkovChain, fight: AnyFight, dice: Any, is_opening: bool) -> None:
    """Play on from a state until an action has drawn dice, or the round ends."""
    if is_opening:
        chain.set_up(fight)
        begin_and_pause(fight)
        return
    fight.round = 0 if fight.result == PAUSED else 1
    fight.result, made = OPEN, 0
    while advance(fight) and dice.depth == 0:
        if made < len(chain.script):  # choosing may cost more than all the rest
            action = chain.script[made]
        else:
            action = choose(fight)
            if dice.depth == 0:
                chain.script.append(action)
        act(fight, action)
        made += 1


def _add_if_new(chain: MarkovChain, summary: SolverSummary, state: int, ends_round: bool) -> None:
    if state == summary.found:
        summary.found += 1
        chain.add_state(ends_round)


def follow(chain: MarkovChain, summary: SolverSummary, max_rounds: int, rounds: int) -> None:
    """Follow a chain that is fully explored through so many more rounds, or until it is settled."""
    if not chain.order:
        chain.put_in_order()
        _mark_eventful(chain, summary)
        for state in range(summary.found):
            chain.mass.append(1.0 if state == 0 else 0.0)
            chain.next_mass.append(0.0)
            chain.visits.append(0.0)
    for _ in range(rounds):
        summary.count_length(summary.round, _follow_a_round(chain, len(summary.rewards)))
        going_on = stuck = 0.0
        for state in range(summary.found):
            if chain.next_mass[state] > 0:
                mass = chain.mass[state] = chain.next_mass[state]
                chain.next_mass[state] = 0.0
                going_on += mass if chain.eventful[state] else 0.0
                stuck += 0.0 if chain.eventful[state] else mass
        if summary.round == max_rounds or going_on < SETTLED:
            _settle(chain, summary, max_rounds, stuck + (going_on if going_on >= SETTLED else 0.0))
            return
        summary.round += 1


def _follow_a_round(chain: MarkovChain, width: int) -> float:
    """Move one round's chance along the edges. Returns the chance that the fight ends in it."""
    ended = 0.0
    for state in chain.order:
        mass = chain.mass[state]
        chain.mass[state] = 0.0
        if mass > NOTHING:
            chain.visits[state] += mass
            ended += mass * chain.rewards[state * width + ENDS]
            for index in chain.edges_from(state):
                target, chance = chain.edges[index]
                if chain.ends_round[target]:
                    chain.next_mass[target] += mass * chance
                else:
                    chain.mass[target] += mass * chance
    return ended


def _settle(chain: MarkovChain, summary: SolverSummary, max_rounds: int, drawn: float) -> None:
    """Add up the rewards of all visits, with `drawn` as the chance that the fight never ends."""
    width = len(summary.rewards)
    for state in range(summary.found):
        for column in range(width):
            summary.rewards[column] += chain.visits[state] * chain.rewards[state * width + column]
    summary.rewards[DRAWS] += drawn
    summary.count_length(max_rounds, drawn)
    summary.settled = True


def _mark_eventful(chain: MarkovChain, summary: SolverSummary) -> None:
    """Find the states from which any reward can still come. The rest are stuck for good."""
    width = len(summary.rewards)
    for state in range(summary.found):
        pays = False
        for column in range(width):
            pays |= chain.rewards[state * width + column] != 0
        chain.eventful.append(pays)
    changed = True
    while changed:
        changed = False
        for state in range(summary.found - 1, -1, -1):  # most edges lead to later states
            index = chain.first_edge[state]
            while not chain.eventful[state] and index < chain.first_edge[state + 1]:
                if chain.eventful[chain.edges[index].target]:
                    chain.eventful[state] = changed = True
                index += 1
