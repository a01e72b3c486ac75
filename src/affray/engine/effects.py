"""Timed effects: starting them, counting them down, and the stats that follow from them."""

from typing import Annotated, NamedTuple

from affray.compiler_hints import out_of_line
from affray.engine.actions import NOBODY
from affray.engine.events import Event, Facts, Own, Reveals, Withheld, less
from affray.engine.fighter import Fighter
from affray.engine.health import Because, heal, hurt
from affray.engine.schema.bonuses import NO_RESULTS, FormulaResults, as_results
from affray.engine.sheet import Bearer, Effect
from affray.engine.state import AnyFight, Clock, Timed
from affray.words import plural


def real_cost(effect: Effect, reduction: int) -> str:
    """Return a clause on what a tick costs after its bearer's reduction; "" if that is no news."""
    if effect.tick >= 0 or not reduction or isinstance(reduction, Withheld):
        return ""
    return f", which costs {max(0, -effect.tick - reduction)} a turn after {reduction} reduction"


class _StatChange(NamedTuple):
    stat: str
    amount: int


class EffectBegan(Event):
    who: Fighter
    timed: Timed
    reduction: Own
    results: Annotated[FormulaResults, Reveals("who")]  # half of a stat gives the stat away

    def facts(self) -> Facts:
        timed = self.timed
        data = {"name": timed.effect.name, "clock": timed.clock.name.lower(), "left": timed.left}
        bonus = [_StatChange(it.name, it.amount_in(self.results)) for it in timed.effect.bonus]
        more = {"rating": timed.rating, "bonus": bonus}
        return Facts(timed.source, timed.bearer, None, data | more)

    def sentence(self) -> str:
        left = self.timed.left
        length = {
            Clock.TURNS: f" for {plural(left, 'turn')}" if left else " for this turn",
            Clock.ROUNDS: f" for {plural(left, 'round')}",
        }
        rating = f", rated {self.timed.rating}" if self.timed.rating else ""
        lasting, effect = length.get(self.timed.clock, ""), self.timed.effect
        what, cost = effect.described(self.results), real_cost(effect, self.reduction)
        return f"{self.who.name} gains {what}{lasting}{rating}{cost}."


class EffectEnded(Event):
    who: Fighter
    name: str
    left: int  # how many more of that name the fighter bears

    def facts(self) -> Facts:
        return Facts(NOBODY, self.who.id, None, {"name": self.name, "left": self.left})

    def sentence(self) -> str:
        if self.left:
            return f"{self.who.name}'s {self.name} eases, with {self.left} left."
        return f"{self.who.name}'s {self.name} ends."


class TickSum(Event):
    who: Fighter
    name: str
    damage: int
    reduction: Own

    def sentence(self) -> str:
        return f"{self.damage} {self.name}{less(self.reduction, 'reduction')}"


@out_of_line
def rederive(fight: AnyFight, me: Fighter) -> None:
    """Bring a fighter's stats, and all that follows from them, up to date."""
    for stat in range(len(me.base)):
        me.stats[stat] = me.base[stat]
    for timed in fight.effects:
        if timed.bearer == me.id:
            add_bonus(me.stats, timed, 1)
    fight.system.derive(fight, me)


def add_bonus(stats: list[int], timed: Timed, sign: int) -> None:
    """Add a running effect's bonus to these stats, or with a `sign` of -1 take it off."""
    for change in timed.effect.bonus:
        stats[change.index] += sign * change.amount_in(timed.results)


def with_results(fight: AnyFight, timed: Timed) -> Timed:
    """Return an effect that is about to start, with its formulas read from its bearer's stats.

    They leave out what any effect of the same name adds, or renewing it would compound.
    """
    if not timed.effect.formulas:
        return timed
    return timed._replace(results=_results_of(fight, timed.effect, fight.fighters[timed.bearer]))


@out_of_line
def _results_of(fight: AnyFight, effect: Effect, bearer: Fighter) -> FormulaResults:
    results = list(NO_RESULTS)
    _add_namesakes(fight, bearer, effect, -1)
    for slot, formula in enumerate(effect.formulas):
        results[slot] = formula.value(bearer.stats)
    _add_namesakes(fight, bearer, effect, 1)
    return as_results(results)


def _add_namesakes(fight: AnyFight, bearer: Fighter, effect: Effect, sign: int) -> None:
    for timed in fight.effects:
        if timed.bearer == bearer.id and timed.effect.tag == effect.tag:
            add_bonus(bearer.stats, timed, sign)


def count_effects(fight: AnyFight, me: Fighter, tag: int) -> int:
    """Return how many effects a fighter bears whose `Effect.tag` is `tag`."""
    count = 0
    for timed in fight.effects:
        count += timed.bearer == me.id and timed.effect.tag == tag
    return count


def is_stunned(fight: AnyFight, me: Fighter) -> bool:
    """Return whether a fighter bears any effect that stuns."""
    for timed in fight.effects:
        if timed.bearer == me.id and timed.effect.stun:
            return True
    return False


def add_effect(fight: AnyFight, timed: Timed) -> None:
    """Start an effect on any clock, on top of any others of its name.

    Does nothing if its bearer is out or the fight is over.
    """
    begin_effect(fight, with_results(fight, timed))


@out_of_line
def begin_effect(fight: AnyFight, timed: Timed) -> None:
    """As `add_effect`, for one that has been through `with_results`."""
    bearer = fight.fighters[timed.bearer]
    if bearer.takes_part and not fight.over:
        fight.effects.append(timed)
        reduction = fight.system.tick_reduction(fight, bearer)
        fight.note(EffectBegan(bearer, timed, reduction, timed.results))
        fight.system.effect_began(fight, timed)
        if timed.effect.bonus:
            rederive(fight, bearer)


@out_of_line
def start_effect(fight: AnyFight, effect: Effect, bearer: Fighter, source: Fighter) -> None:
    """Start an effect for as many of its bearer's turns as its sheet says.

    It replaces one of the same name. If it starts in its bearer's turn, that turn counts when
    someone else is the source, or when it lasts 0 more turns; a stun then ends the turn. Nothing
    starts if the bearer is out or the fight is over.
    """
    clock = Clock.NEVER if effect.endless else Clock.TURNS
    renew_effect(fight, Timed(effect, bearer.id, source.id, clock, bearer.id, effect.length))


@out_of_line
def renew_effect(fight: AnyFight, timed: Timed) -> None:
    """Like `start_effect`, on any clock. It replaces only one that ends with what it ends with."""
    bearer, effect, replaced = fight.fighters[timed.bearer], timed.effect, False
    timed = with_results(fight, timed)
    for index in range(len(fight.effects)):
        old = fight.effects[index]
        is_same = old.bearer == bearer.id and old.effect.tag == effect.tag
        if is_same and _parent_tag(old) == _parent_tag(timed):
            fight.effects.pop(index)
            _end_dependents(fight, old, index)
            timed, replaced = timed._replace(ticking=old.ticking), True
            break
    begin_effect(fight, timed)
    # An attack can land as its target's turn opens, and that turn is then the effect's first.
    counts_now = timed.source != bearer.id or (timed.clock == Clock.TURNS and timed.left == 0)
    if counts_now and fight.turn == bearer.id and bearer.takes_part and not fight.over:
        is_counted = timed.watched == bearer.id and timed.clock == Clock.TURNS
        fight.effects[-1] = timed._replace(left=timed.left - is_counted, ticking=True)
        if effect.stun:
            fight.end_turn()
    if replaced and not effect.bonus:  # the one that it replaced may have had a bonus
        rederive(fight, bearer)


def _parent_tag(timed: Timed) -> int:
    parent = timed.ends_with
    return 0 if parent is None else parent.tag


def bestow(
    fight: AnyFight, effect: Effect | None, me: Fighter, target: Fighter, lands: bool
) -> None:
    """Start an ability's effect, unless it is None.

    An effect that is `on` "self" always starts, on `me`. Any other starts on `target`, and only if
    the ability `lands`.
    """
    if effect is not None and (lands or effect.on == Bearer.SELF):
        start_effect(fight, effect, me if effect.on == Bearer.SELF else target, me)


@out_of_line
def end_effect(fight: AnyFight, index: int) -> None:
    """End the effect at this index of `fight.effects`, and any later ones that end with it.

    Losing a bonus to maximum health can knock its bearer out.
    """
    timed = fight.effects.pop(index)
    bearer = fight.fighters[timed.bearer]
    if bearer.takes_part:
        left = count_effects(fight, bearer, timed.effect.tag)
        fight.note(EffectEnded(bearer, timed.effect.name, left))
        fight.system.effect_ended(fight, timed)
        if timed.effect.bonus:
            rederive(fight, bearer)
    _end_dependents(fight, timed, index)


@out_of_line
def _end_dependents(fight: AnyFight, ended: Timed, index: int) -> None:
    """End the effects from `index` on that end with this one. Earlier ones keep their places."""
    while index < len(fight.effects):
        timed = fight.effects[index]
        if timed.holder == ended.bearer and _parent_tag(timed) == ended.effect.tag:
            end_effect(fight, index)
        else:
            index += 1


@out_of_line
def effects_at_turn_start(fight: AnyFight, me: Fighter) -> bool:
    """Count effects down as a turn begins, and return whether one of them costs the turn."""
    stunned = False
    index = 0
    while index < len(fight.effects) and not fight.over:
        timed = fight.effects[index]
        if timed.watched == me.id and timed.clock == Clock.NEXT_TURN:
            end_effect(fight, index)
            continue
        if timed.watched == me.id and timed.clock == Clock.TURNS:
            timed = timed._replace(left=timed.left - 1)
        if timed.bearer == me.id:
            timed = timed._replace(ticking=True)
            stunned |= timed.effect.stun
        fight.effects[index] = timed
        index += 1
    return stunned


@out_of_line
def effects_at_turn_end(fight: AnyFight, me: Fighter) -> None:
    """Apply the ticks of a fighter's effects, and end those whose last turn this was."""
    index = 0
    while index < len(fight.effects) and not fight.over:
        timed = fight.effects[index]
        effect = timed.effect
        if timed.bearer == me.id and timed.ticking and me.takes_part:
            if effect.tick < 0:
                _take_tick_damage(fight, me, effect, fight.fighters[timed.source])
            elif effect.tick > 0:
                heal(fight, me, effect.tick, Because(effect.name), fight.fighters[timed.source])
        spent = timed.watched == me.id and timed.clock == Clock.TURNS and timed.left <= 0
        if spent and not fight.over:
            end_effect(fight, index)
        else:
            index += 1


@out_of_line
def _take_tick_damage(fight: AnyFight, me: Fighter, effect: Effect, source: Fighter) -> None:
    damage, reduction = -effect.tick, fight.system.tick_reduction(fight, me)
    cause = TickSum(me, effect.name, damage, reduction) if reduction else Because(effect.name)
    hurt(fight, me, damage - reduction, source, cause)


@out_of_line
def effects_at_round_end(fight: AnyFight) -> None:
    """Count down effects that last for rounds, and end any that depend on someone who is out."""
    index = 0
    while index < len(fight.effects) and not fight.over:
        timed = fight.effects[index]
        spent = not fight.fighters[timed.bearer].takes_part
        if timed.clock == Clock.ROUNDS:
            fight.effects[index] = timed._replace(left=timed.left - 1)
            spent |= timed.left <= 1
        elif timed.clock != Clock.NEVER:  # the turn that it waits for will never come
            spent |= not fight.fighters[timed.watched].takes_part
        if spent:
            end_effect(fight, index)
        else:
            index += 1
