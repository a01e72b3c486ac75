"""A fight as a Markov chain: finding its states, and following chance through them.

A state is kept after each action that drew dice, and at each end of a round. States leave out the
round; time passes only on the edges into those at a round's end. All that is measured is a reward
that a state pays on being left, so ends of the fight need no states. This runs on either engine.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from affray.analysis.playing import LONGEST_COUNTED
from affray.engine.actions import Action
from affray.engine.copying import Growing
from affray.engine.flow import act, advance, begin
from affray.engine.state import AnyFight
from affray.engine.system import DRAW, OPEN, PAUSED
from affray.engine.tactics import choose
from affray.errors import AffrayError

# A state's rewards: that the fight ends, a draw, each side's win, then these for each fighter.
ENDS, DRAWS, WINS = range(3)
DEALT, TAKEN, FALLS, HEALTH_CHANGE = range(4)
FALLS_FIRST = 4  # of their side
PER_FIGHTER = 5

_SETTLED = 1e-14  # a chance of going on that is too small to follow
_NOTHING = 1e-40  # and one too small to move along an edge
_CELLS_A_STATE = 16  # with what following the chain will add


class Edge(NamedTuple):
    target: int
    chance: float


class Before(NamedTuple):
    health: int
    standing: bool


@dataclass(slots=True)
class Survey:
    """All that is read back from the chain. It stays small."""

    sides: int
    rewards: list[float]  # expected, over the whole fight
    lengths: list[float]
    orders_taken: list[int]
    found: int = 0
    explored: int = 0
    paths: int = 0
    cells: int = 0
    round: int = 0
    rounds: float = 0.0
    settled: bool = False

    @classmethod
    def blank(cls, fight: AnyFight) -> "Survey":
        sides, fighters = 1 + max(me.side for me in fight.fighters), len(fight.fighters)
        rewards = [0.0] * (WINS + sides + PER_FIGHTER * fighters)
        return cls(sides, rewards, [0.0] * (LONGEST_COUNTED + 1), [0] * fighters, round=fight.round)

    def rewards_of(self, fighter: int) -> list[float]:
        return self.rewards[WINS + self.sides + PER_FIGHTER * fighter :][:PER_FIGHTER]


@dataclass(slots=True)
class Chain:
    edges: Growing[Edge] = field(default_factory=list)
    first_edge: Growing[int] = field(default_factory=list)  # this and the next three by state
    last_edge_to: Growing[int] = field(default_factory=list)
    ends_round: Growing[bool] = field(default_factory=list)
    rewards: Growing[float] = field(default_factory=list)
    script: Growing[Action] = field(default_factory=list)  # what this state does before any dice
    before: Growing[Before] = field(default_factory=list)  # and how its fighters stand

    order: Growing[int] = field(default_factory=list)  # in which a round can be followed
    eventful: Growing[bool] = field(default_factory=list)  # whether any reward can still come
    mass: Growing[float] = field(default_factory=list)
    next_mass: Growing[float] = field(default_factory=list)
    visits: Growing[float] = field(default_factory=list)


def explore(chain: Chain, survey: Survey, shelf: Any, fight: AnyFight, paths: int) -> None:
    """Walk so many more paths. `fight` has PathDice and stops after a round."""
    dice: Any = fight.dice
    if survey.found == 0:
        _found(chain, survey, shelf.keep(fight), False)
    for _ in range(paths):
        source = survey.explored
        if source == survey.found:
            break
        is_new = source == len(chain.first_edge)
        if is_new:
            chain.before.clear()
            chain.first_edge.append(len(chain.edges))
            chain.script.clear()
            for _ in range(len(survey.rewards)):
                chain.rewards.append(0.0)
        now = shelf.take(source, fight)
        for me in now.fighters:
            me.dealt = me.taken = me.orders_taken = 0
            if is_new:
                chain.before.append(Before(me.health, me.standing))
        if now.result < DRAW:
            _step(chain, now, dice, source == 0 and survey.round == 0)
        _reward(chain, survey, now, source, dice.chance)
        if now.result == OPEN or now.result == PAUSED:
            _add_edge(chain, survey, shelf.keep(now), now.result == PAUSED, dice.chance)
        survey.paths += 1
        survey.explored += not dice.turn_over()
    survey.cells = shelf.size() + 2 * len(chain.edges) + len(chain.rewards)
    survey.cells += _CELLS_A_STATE * survey.found


def _step(chain: Chain, fight: AnyFight, dice: Any, is_opening: bool) -> None:
    if is_opening:
        fight.round = 0
        begin(fight)
        fight.order.expect_no_latecomers()
        fight.result = PAUSED if fight.result == OPEN else fight.result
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


def _reward(chain: Chain, survey: Survey, fight: AnyFight, source: int, chance: float) -> None:
    row = source * len(survey.rewards)
    if fight.result >= DRAW:
        chain.rewards[row + ENDS] += chance
        chain.rewards[row + (DRAWS if fight.result == DRAW else WINS + fight.result)] += chance
    row += WINS + survey.sides
    for me in fight.fighters:
        health, standing = chain.before[me.id]
        survey.orders_taken[me.id] |= me.orders_taken
        if me.dealt or me.taken or me.health != health or me.standing != standing:
            chain.rewards[row + DEALT] += chance * me.dealt
            chain.rewards[row + TAKEN] += chance * me.taken
            chain.rewards[row + FALLS] += chance * (standing - me.standing)
            chain.rewards[row + HEALTH_CHANGE] += chance * (me.health - health)
            if standing and not me.standing and _is_first_to_fall(chain, fight, me.id):
                chain.rewards[row + FALLS_FIRST] += chance
        row += PER_FIGHTER


def _is_first_to_fall(chain: Chain, fight: AnyFight, id: int) -> bool:
    for other in fight.fighters:
        if other.side == fight.fighters[id].side and not other.standing:
            if other.id < id or not chain.before[other.id].standing:
                return False
    return True


def _found(chain: Chain, survey: Survey, state: int, ends_round: bool) -> None:
    if state == survey.found:
        survey.found += 1
        chain.last_edge_to.append(-1)
        chain.ends_round.append(ends_round)


def _add_edge(chain: Chain, survey: Survey, target: int, ends_round: bool, chance: float) -> None:
    _found(chain, survey, target, ends_round)
    last = chain.last_edge_to[target]
    if last >= chain.first_edge[-1]:
        chain.edges[last] = Edge(target, chain.edges[last].chance + chance)
    else:
        chain.last_edge_to[target] = len(chain.edges)
        chain.edges.append(Edge(target, chance))


def follow(chain: Chain, survey: Survey, max_rounds: int, rounds: int) -> None:
    """Follow a chain that is fully explored through so many more rounds, or until it is settled."""
    if not chain.order:
        chain.first_edge.append(len(chain.edges))
        _put_in_order(chain, survey.found)
        _mark_eventful(chain, survey)
        for state in range(survey.found):
            chain.mass.append(1.0 if state == 0 else 0.0)
            chain.next_mass.append(0.0)
            chain.visits.append(0.0)
    for _ in range(rounds):
        _count_length(survey, survey.round, _follow_a_round(chain, len(survey.rewards)))
        going_on = stuck = 0.0
        for state in range(survey.found):
            if chain.next_mass[state] > 0:
                mass = chain.mass[state] = chain.next_mass[state]
                chain.next_mass[state] = 0.0
                going_on += mass if chain.eventful[state] else 0.0
                stuck += 0.0 if chain.eventful[state] else mass
        if survey.round == max_rounds or going_on < _SETTLED:
            _settle(chain, survey, max_rounds, stuck + (going_on if going_on >= _SETTLED else 0.0))
            return
        survey.round += 1


def _follow_a_round(chain: Chain, width: int) -> float:
    """Returns the chance that the fight ends in it."""
    ended = 0.0
    for state in chain.order:
        mass = chain.mass[state]
        chain.mass[state] = 0.0
        if mass > _NOTHING:
            chain.visits[state] += mass
            ended += mass * chain.rewards[state * width + ENDS]
            for index in range(chain.first_edge[state], chain.first_edge[state + 1]):
                target, chance = chain.edges[index]
                if chain.ends_round[target]:
                    chain.next_mass[target] += mass * chance
                else:
                    chain.mass[target] += mass * chance
    return ended


def _count_length(survey: Survey, length: int, chance: float) -> None:
    survey.lengths[min(length, LONGEST_COUNTED)] += chance
    survey.rounds += length * chance


def _settle(chain: Chain, survey: Survey, max_rounds: int, drawn: float) -> None:
    width = len(survey.rewards)
    for state in range(survey.found):
        for column in range(width):
            survey.rewards[column] += chain.visits[state] * chain.rewards[state * width + column]
    survey.rewards[DRAWS] += drawn
    _count_length(survey, max_rounds, drawn)
    survey.settled = True


def _put_in_order(chain: Chain, states: int) -> None:
    """Each state after all that lead to it within a round, where nothing can come round again."""
    waiting_for = chain.last_edge_to  # which has done its own job
    for state in range(states):
        waiting_for[state] = 0
    for edge in chain.edges:
        waiting_for[edge.target] += not chain.ends_round[edge.target]
    for state in range(states):
        if waiting_for[state] == 0:
            chain.order.append(state)
    for state in chain.order:  # which grows meanwhile
        for index in range(chain.first_edge[state], chain.first_edge[state + 1]):
            target = chain.edges[index].target
            if not chain.ends_round[target]:
                waiting_for[target] -= 1
                if waiting_for[target] == 0:
                    chain.order.append(target)
    if len(chain.order) < states:
        raise AffrayError("a round of these rules can go on for ever", "Make each round end.")


def _mark_eventful(chain: Chain, survey: Survey) -> None:
    width = len(survey.rewards)
    for state in range(survey.found):
        pays = False
        for column in range(width):
            pays |= chain.rewards[state * width + column] != 0
        chain.eventful.append(pays)
    changed = True
    while changed:
        changed = False
        for state in range(survey.found - 1, -1, -1):  # most edges lead to later states
            index = chain.first_edge[state]
            while not chain.eventful[state] and index < chain.first_edge[state + 1]:
                if chain.eventful[chain.edges[index].target]:
                    chain.eventful[state] = changed = True
                index += 1
