"""Playing a few trial fights, to warn of a fighter who cannot reach, pay or hurt anyone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from math import isqrt

from affray import limits
from affray.analysis.imagined import imagined
from affray.dice.sources import FastDice
from affray.encounter.encounter import Encounter, fights_of, opening_of, source_of, stage_of
from affray.encounter.games import doubts_about_game
from affray.engine.actions import NOBODY, Action, Aim
from affray.engine.command_text import format_command
from affray.engine.fighter import Fighter
from affray.engine.flow import act, advance, begin, chooser
from affray.engine.legality import target_refusal
from affray.engine.space.reach import distance
from affray.engine.state import AnyFight
from affray.engine.tactics import choose, nearest_enemy
from affray.errors import AffrayError
from affray.words import listing, plural

_EFFORT = 10_000  # choices times fighters: about a second
_MOST_ROUNDS = 30  # of one trial
_PRICED_CHOICES = 8  # of each fighter, at which their dearest actions are looked for
_ENOUGH_CHOICES = 100  # to be fairly sure: an attack that hurts one time in 20 has then done so


@dataclass
class _Seen:
    """What the trials have shown of one fighter."""

    choices: int = 0
    can_move: bool = False
    has_helped: bool = False  # by aiding an ally, or by hindering an enemy
    has_hurt: bool = False
    gaps: dict[str, int] = field(default_factory=dict)  # by attack, the least that was too far
    has_reached: set[str] = field(default_factory=set)
    too_dear: dict[str, str] = field(default_factory=dict)  # by command, why full pools cannot pay

    @property
    def never_reaches(self) -> dict[str, int]:
        """The attacks that have always fallen short, for a fighter who cannot close the gap."""
        short = {attack: gap for attack, gap in self.gaps.items() if attack not in self.has_reached}
        return {} if self.can_move else short


def warnings_about(encounter: Encounter) -> list[str]:
    """What would spoil this fight, although nothing in it is a mistake."""
    fights = fights_of(encounter)
    first = opening_of(fights[0])
    warnings = doubts_about_game(source_of(encounter)[0], first.system, first.rules)
    for fight in fights:
        opening, stage = opening_of(fight, FastDice()), stage_of(fight)
        seen = _trials(opening, until_all_hurt=True)
        found = (*_of_sheets(opening, seen), *_of_reach(opening, seen), *_of_harm(opening, seen))
        warnings += (f"{stage.name}: {text}" if stage else text for text in found)
    return warnings


def reach_warnings(opening: AnyFight) -> list[str]:
    """Only the warnings about reach, which are quick to find."""
    is_spread_out = len({me.position for me in opening.fighters if me.standing}) > 1
    return list(_of_reach(opening, _trials(opening, False))) if is_spread_out else []


def _trials(opening: AnyFight, until_all_hurt: bool) -> list[_Seen]:
    """Play by tactics until no doubt is left, or the effort is spent."""
    seen, dice = [_Seen() for _ in opening.fighters], FastDice.seeded(0)
    budget = iter(range(max(2 * len(seen), _EFFORT // len(seen) // isqrt(opening.system.slowness))))

    def is_in_doubt(me: Fighter) -> bool:
        so_far = seen[me.id]
        is_harmless = until_all_hurt and not (so_far.has_hurt or so_far.has_helped)
        return me.standing and (not so_far.choices or bool(so_far.never_reaches) or is_harmless)

    with suppress(AffrayError):  # `run` and `odds` report what is wrong with the rules
        for number in budget:
            fight = imagined(opening, dice, opening.round + _MOST_ROUNDS)
            dice.start_fight(number)
            begin(fight)
            while advance(fight) and next(budget, None) is not None:
                me, action = chooser(fight), choose(fight)
                _observe(fight, me, action, seen[me.id])
                if until_all_hurt and seen[me.id].choices <= _PRICED_CHOICES:
                    seen[me.id].too_dear |= _too_dear(fight, me)
                before = _marks_on(fight, action.target)
                act(fight, action)
                seen[me.id].has_helped |= _marks_on(fight, action.target) != before
                for each, so_far in zip(fight.fighters, seen, strict=True):
                    so_far.has_hurt |= each.dealt > 0
                if not any(map(is_in_doubt, opening.fighters)):
                    return seen
    return seen


def _observe(fight: AnyFight, me: Fighter, chosen: Action, seen: _Seen) -> None:
    system, foe = fight.system, fight.fighters[nearest_enemy(fight, me)]
    seen.choices += 1
    seen.has_helped |= system.aim(me, chosen) == Aim.ALLY
    for action in () if seen.can_move else system.offer(fight, me):
        aim = system.aim(me, action)
        if aim not in (Aim.LANDMARK, Aim.ENEMY) or system.refusal(fight, me, action):
            continue
        if aim == Aim.LANDMARK:
            seen.can_move = True
            continue
        attack = format_command(fight, me, Action(action.verb, item=action.item))
        if _is_only_too_far(fight, me, action, foe):
            seen.gaps[attack] = min(distance(me, foe), seen.gaps.get(attack, distance(me, foe)))
        else:
            seen.has_reached.add(attack)


def _too_dear(fight: AnyFight, me: Fighter) -> Iterator[tuple[str, str]]:
    """The commands that only an overfull pool could pay for, each with its refusal."""
    for action in fight.system.offer(fight, me):
        if not action.spend and fight.system.refusal(fight, me, action):
            reason = _refusal_with(fight, me, action, 0)
            if reason and not _refusal_with(fight, me, action, limits.NUMBER):
                yield (
                    format_command(fight, me, action),
                    reason.replace(f"{me.name} has", "the pool holds"),
                )


def _refusal_with(fight: AnyFight, me: Fighter, action: Action, extra: int) -> str:
    """The refusal if each pool were full, with so much extra. One of size 0 stays empty."""
    lefts = [pool.left for pool in me.pools]
    for pool in me.pools:
        pool.left = pool.size + extra if pool.size else 0
    reason = fight.system.refusal(fight, me, action)
    for pool, left in zip(me.pools, lefts, strict=True):
        pool.left = left
    return reason


def _marks_on(fight: AnyFight, target: int) -> object:
    """What an action can do to its target short of damage: drain a pool, or start an effect."""
    pools = [pool.left for pool in fight.fighters[target].pools] if target != NOBODY else None
    return pools, sum(timed.bearer == target for timed in fight.effects)


def _is_only_too_far(fight: AnyFight, me: Fighter, attack: Action, foe: Fighter) -> bool:
    if not target_refusal(fight, me, attack, Aim.ENEMY, foe):
        return False
    here, me.position = me.position, foe.position
    is_legal_up_close = not target_refusal(fight, me, attack, Aim.ENEMY, foe)
    me.position = here
    return is_legal_up_close


def _of_sheets(opening: AnyFight, seen: list[_Seen]) -> Iterator[str]:
    names: dict[str, list[str]] = {}
    for me, so_far in zip(opening.fighters, seen, strict=True):
        dear = (f"a full pool cannot pay for `{it}`: {why}." for it, why in so_far.too_dear.items())
        for doubt in (*opening.system.doubts(me.sheet, opening.rules), *dear):
            names.setdefault(doubt, []).append(me.name)
    return (f"{listing(whose)}: {doubt}" for doubt, whose in names.items())


def _of_reach(opening: AnyFight, seen: list[_Seen]) -> Iterator[str]:
    """Warn of attacks that never reach, unless there are others and an enemy may come near."""
    names: dict[str, list[tuple[int, str]]] = {}
    for me, so_far in zip(opening.fighters, seen, strict=True):
        may_come = any(seen[foe.id].can_move for foe in opening.fighters if foe.side != me.side)
        if (short := so_far.never_reaches) and not (may_come and so_far.has_reached):
            attacks = listing((f"`{attack}`" for attack in short), "or")
            names.setdefault(attacks, []).append((min(short.values()), me.name))
    can_have_movement = "movement" in opening.system.sheet.key_names()
    fix = "Give `movement`" if can_have_movement else "Give more `range`"
    for attacks, found in names.items():
        yield (
            f"{listing(name for _, name in found)} can never reach anyone with {attacks}, and "
            f"cannot move: no enemy comes nearer than {min(found)[0]}. {fix}, or change `position`."
        )


def _of_harm(opening: AnyFight, seen: list[_Seen]) -> Iterator[str]:
    for me, so_far in zip(opening.fighters, seen, strict=True):
        is_explained = so_far.has_helped or (so_far.never_reaches and not so_far.has_reached)
        if so_far.choices >= _ENOUGH_CHOICES and not (so_far.has_hurt or is_explained):
            yield (
                f"{me.name} never hurt anyone, in {plural(so_far.choices, 'choice')} of trial "
                "fights. Look at their damage, their chance to hit and their `tactics`."
            )
