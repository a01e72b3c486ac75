"""The steps that change one fighter, but for damage."""

from affray.compiler_hints import out_of_line
from affray.engine import Way, heal, hurt, knock_out, move
from affray.systems.custom.language.book import NONE, Step, StepKind
from affray.systems.custom.runtime.effects import apply_effect, remove_effect
from affray.systems.custom.runtime.evaluator import Reader, amount_or
from affray.systems.custom.runtime.events import Gained, PoolSet
from affray.systems.custom.runtime.formula_events import Filled, SetTo, Totalled, Worked
from affray.systems.custom.runtime.pools import share
from affray.systems.custom.runtime.state import Fighter


@out_of_line
def change(reader: Reader, who: Fighter, step: Step) -> None:
    """Take a step from HEAL to PUT_OUT."""
    fight, amount = reader.fight, amount_or(reader, step.formula, 0)
    match step.kind:
        case StepKind.HEAL if (
            amount > 0 and who.health < who.max_health
        ) or fight.rules.book.has_dice[step.formula]:
            heal(fight, who, amount, Filled(reader, step.formula), reader.me)
        case StepKind.SET if step.which == NONE:
            _set_health(reader, who, amount, step.formula)
        case StepKind.GAIN | StepKind.SET:
            _change_pool(reader, who, amount, step)
        case StepKind.REMOVE:
            remove_effect(fight, who, step.which)
        case StepKind.APPLY:
            apply_effect(reader, who, step.which, step.more, NONE)
        case StepKind.PUSH:
            fight.note(Worked(reader.me, Totalled(reader, step.formula), amount))
            landmark = reader.target if step.on_self and not step.which else reader.me
            move(fight, who, Way.AWAY if amount > 0 else Way.TOWARD, landmark, abs(amount))
        case StepKind.PUT_OUT:
            knock_out(fight, who)


def _set_health(reader: Reader, who: Fighter, health: int, formula: int) -> None:
    fight = reader.fight
    if health > who.health:
        heal(fight, who, health - who.health, SetTo(reader, formula), reader.me)
    elif health < who.health or fight.rules.book.has_dice[formula]:
        hurt(fight, who, who.health - max(0, health), reader.me, SetTo(reader, formula))


def _change_pool(reader: Reader, who: Fighter, amount: int, step: Step) -> None:
    fight, pool = reader.fight, who.pools[step.which]
    after = max(0, min(amount if step.kind == StepKind.SET else pool.left + amount, pool.size))
    if step.kind == StepKind.SET:
        fight.note(
            PoolSet(who, Filled(reader, step.formula), pool.left, after, fight, step, amount)
        )
    elif amount or fight.rules.book.has_dice[step.formula]:
        fight.note(Gained(who, Filled(reader, step.formula), pool.left, after, fight, step, amount))
    pool.left = after
    share(fight, who, step.which)
