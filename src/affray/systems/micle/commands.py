"""The commands, and the words that they take."""

from collections.abc import Callable
from enum import IntEnum

from affray.engine import Amount, Command, Direction, Item, Target, listed_under
from affray.systems.micle.settings import Size
from affray.systems.micle.sheet import Kind
from affray.systems.micle.state import Attack, Fight, Fighter


class Verb(IntEnum):
    DODGE = 0
    DODGE_ALL = 1
    DODGE_AND_BLOCK = 2
    BLOCK = 3
    TAKE = 4
    MELEE = 5
    BLAST = 6
    USE = 7
    THROW = 8
    MOVE = 9
    DASH = 10
    DROP = 11
    END = 12


def is_answer(verb: int) -> bool:
    """Whether the verb answers a waiting attack."""
    return verb <= Verb.TAKE


def _waiting_attacks(fight: Fight, me: Fighter) -> list[str]:
    return [f"{fight.fighters[it.attacker].name}'s {attack_text(it)}" for it in me.waiting]


def attack_text(attack: Attack) -> str:
    return f"{attack.name} (damage {attack.damage}, speed {attack.speed})"


def _techniques(*kinds: Kind) -> Callable[[Fighter], dict[str, int]]:
    return listed_under("techniques", lambda technique: technique.kind in kinds)


_OFFENSIVE = Item("TECHNIQUE", "usable technique", _techniques(Kind.ATTACK, Kind.SUPPORT))
_DEFENSIVE = Item("TECHNIQUE", "defensive technique", _techniques(Kind.DEFENCE))
_MOVEMENT = Item("TECHNIQUE", "movement technique", _techniques(Kind.MOVEMENT))
_FORM = Item("TECHNIQUE", "droppable form", listed_under("techniques", lambda it: it.can_drop))
_SIZE = Item("SIZE", "size to throw", lambda _: {str(size): size for size in Size})
_WHICH = Amount("N", names=_waiting_attacks)
_BY, _HOW_FAR = Target("FIGHTER"), Amount("DISTANCE")

COMMANDS = (
    Command(Verb.MELEE, "melee", (Target(),), "Strike someone at the same position."),
    Command(Verb.BLAST, "blast", (Target(),), "Make a basic energy attack, at any distance."),
    Command(
        Verb.USE,
        "use",
        (_OFFENSIVE, Target(or_cell=True), Amount("N", word="projectiles")),
        "Use a technique as the turn's attack, unless it is free. To split a volley, aim N of its "
        "projectiles, and use it again for the rest.",
    ),
    Command(Verb.THROW, "throw", (_SIZE, Target()), "Throw an object that is in the scene."),
    Command(Verb.MOVE, "move", (Direction(), _BY, _HOW_FAR), "Move up to the sheet's movement."),
    Command(
        Verb.DASH,
        "use",
        (_MOVEMENT, Direction(optional=True), _BY, _HOW_FAR),
        "Use a movement technique as the turn's move.",
    ),
    Command(Verb.DROP, "drop", (_FORM,), "End one's own form, at no cost."),
    Command(Verb.END, "end", (), "End the turn."),
    Command(Verb.DODGE, "dodge", (_WHICH,), "Dodge the Nth waiting attack, or else the oldest."),
    Command(Verb.DODGE_ALL, "dodge", ("all",), "Dodge every waiting attack, the oldest first."),
    Command(Verb.BLOCK, "block", (_DEFENSIVE, _WHICH), "Answer one with a defensive technique."),
    Command(
        Verb.DODGE_AND_BLOCK,
        "dodge",
        (_WHICH, "block", _DEFENSIVE),
        "Do both, and give up this turn's attack.",
    ),
    Command(Verb.TAKE, "take", (_WHICH,), "Take it, and keep the dodge die as it is."),
)
