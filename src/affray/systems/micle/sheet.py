"""A character sheet: five stats, with techniques and perks as data."""

from enum import IntEnum
from functools import cached_property
from typing import Annotated, Self

from pydantic import model_validator

from affray import engine
from affray.engine import (
    ANYWHERE,
    Ability,
    AffrayError,
    Aim,
    Area,
    Bearer,
    Count,
    FormulaKey,
    Keys,
    Keyword,
    Name,
    Named,
    Positive,
    Shape,
    between,
    key,
)
from affray.engine.schema.tables import StatAmounts
from affray.engine.space.ground import NO_AREA


class Stat(Keyword):
    STRENGTH = 0
    SPEED = 1
    POWER = 2
    STAMINA = 3
    ENERGY = 4
    MOVEMENT = 5
    HEALTH = 6
    REDUCTION = 7
    DAMAGE = 8  # added to every attack
    DODGE = 9  # added to every dodge
    ATTACKS = 10
    MOVES = 11
    REACTIONS = 12


class Drain(Keyword):
    """The pools that attacks and techniques drain."""

    STAMINA = 0
    ENERGY = 1


class Kind(IntEnum):
    """What a technique is for, which follows from its keys."""

    ATTACK = 0
    DEFENCE = 1
    MOVEMENT = 2
    SUPPORT = 3  # healing, or only an effect, as with a transformation or charging up


_KEYS = {
    Kind.ATTACK: ("damage", "speed", "projectiles"),
    Kind.DEFENCE: ("block", "negate", "covers"),
    Kind.MOVEMENT: ("move",),
    Kind.SUPPORT: ("heal",),
}


class AreaKeys(Keys):
    """What a technique covers, if it is not for one fighter alone."""

    shape: Shape = key("A burst round the target, or a cone or a line toward them.")
    size: Count = key("How far it spreads.")


class Technique(Ability):
    """A technique on a sheet. Its keys make it an attack, a defence, a move or a support."""

    drain: Count = key("What it costs.", 0, other_names=["cost"])
    pool: Drain = key("What it drains.", "energy")
    damage: FormulaKey = key("An attack's damage, before the die.", 0)
    speed: FormulaKey = key("An attack's speed, before the die.", 0)
    projectiles: Annotated[int, between(1, 100)] = key("How many separate attacks it makes.", 1)
    block: FormulaKey = key("What a defence takes off the damage.", 0)
    negate: bool = key("Whether a defence stops all of the damage.", False)
    covers: Positive = key("How many attacks one use of a defence answers in a turn.", 1)
    move: FormulaKey = key("How far a movement technique goes.", 0)
    heal: FormulaKey = key("The HP that it gives back at once, to an ally or its user.", 0)
    area: AreaKeys | None = key("What it covers. Without this, one fighter.", None)
    free: bool = key("Whether healing or an effect leaves the turn's attack unspent.", False)
    upkeep: Count = key("What its user's form drains as each later turn begins.", 0)
    droppable: bool | None = key(
        "Whether `drop` can end its user's form. Without this, only if it has upkeep.", None
    )

    @cached_property
    def kind(self) -> Kind:
        return next((kind for kind, keys in _KEYS.items() if self.has(*keys)), Kind.SUPPORT)

    @cached_property
    def reach(self) -> int:
        """How far away its target can be. A cone or a line reaches as far as it spreads."""
        if self.area and self.area.shape != Shape.BURST:
            return self.area.size
        return ANYWHERE if self.range is None else self.range

    @cached_property
    def spread(self) -> Area:
        """Its `area` in the engine's terms, or NO_AREA."""
        return Area(self.area.shape, self.area.size, self.reach) if self.area else NO_AREA

    @cached_property
    def is_single_shot(self) -> bool:
        """Whether it is one attack on one fighter, which is the case that has to be fast."""
        return self.kind == Kind.ATTACK and self.projectiles == 1 and self.area is None

    @cached_property
    def can_split(self) -> bool:
        """Whether its projectiles can go to different targets."""
        return self.projectiles > 1 and self.area is None

    @cached_property
    def can_drop(self) -> bool:
        return self.upkeep > 0 if self.droppable is None else self.droppable

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(self.has(*keys) for keys in _KEYS.values()) > 1:
            raise AffrayError(
                f"{self.name} mixes the keys of an attack, a defence, a move or healing",
                "Keep damage and speed, or block or negate, or move, or heal; split off the rest.",
            )
        bearer = self.effect.on if self.effect else None
        match self.kind:
            case Kind.ATTACK if not (self.has("damage") and self.has("speed")):
                missing = "speed" if self.has("damage") else "damage"
                raise AffrayError(f"'{missing}' is missing", "An attack lists damage and speed.")
            case Kind.DEFENCE if not (self.has("block") or self.negate):
                raise AffrayError(f"{self.name} stops nothing", "Add block = 10 or negate = true.")
            case Kind.SUPPORT if bearer is None and not self.heals:
                raise AffrayError(
                    f"{self.name} does nothing",
                    "Give it damage and speed, block, negate, move, heal or an effect.",
                )
            case Kind.DEFENCE | Kind.MOVEMENT if self.has("range"):
                raise AffrayError(f"{self.name} has no target", "Leave it out.", path=("range",))
            case Kind.DEFENCE if bearer == Bearer.ALLY:
                raise AffrayError(
                    f"{self.name} involves no ally", 'Use "self" or "enemy".', path=("effect", "on")
                )
            case Kind.MOVEMENT if bearer not in (None, Bearer.SELF):
                raise AffrayError(
                    f"{self.name} has no target", 'Use "self".', path=("effect", "on")
                )
        return self

    @model_validator(mode="after")
    def _has_a_use_for_each_key(self) -> Self:
        if self.area and (self.aim == Aim.NONE or self.kind in (Kind.DEFENCE, Kind.MOVEMENT)):
            fix = "An area is for an attack, for healing, or for an effect on allies or enemies."
            raise AffrayError(f"{self.name} has no target", fix, path=("area",))
        if self.area and self.area.shape != Shape.BURST and self.has("range"):
            cause = f"a {self.area.shape} starts at its user, and reaches as far as its size"
            raise AffrayError(cause, "Leave it out.", path=("range",))
        if self.free and self.kind != Kind.SUPPORT:
            fix = "For more attacks, moves or reactions, give a bonus such as { attacks = 1 }."
            raise AffrayError("only healing or an effect alone can be free", fix, path=("free",))
        if (self.upkeep or self.droppable) and not (self.effect and self.effect.on == Bearer.SELF):
            raise AffrayError(
                f"{self.name} starts no form",
                'Give it an effect with on = "self".',
                path=("upkeep" if self.upkeep else "droppable",),
            )
        return self


class Perk(Keys):
    """A perk or passive."""

    name: Name = key("What it is called.")
    bonus: StatAmounts = key("What it adds to stats, by name.")


class Sheet(engine.Sheet):
    strength: Count = key(
        "The damage of a melee attack, and what can be lifted.", other_names=["str"]
    )
    speed: Count = key(
        "The speed of a melee attack, and what a dodge starts from.", other_names=["spd", "spe"]
    )
    power: Count = key("The damage and the speed of a blast.", other_names=["pow", "pwr"])
    stamina: Count = key(
        "Gives HP and damage reduction, and pays for melee.", other_names=["sta", "stam", "stm"]
    )
    energy: Count = key("Gives HP, and pays for blasts.", other_names=["ene", "eng", "nrg"])
    movement: Count = key("How far one move goes.", 0, other_names=["mov"])
    techniques: Named[Technique] = key("What `use`, `block` and `drop` can name.", [])
    perks: Named[Perk] = key("Lasting bonuses.", [])

    _instead = dict.fromkeys(
        ("health", "hp"),
        "HP comes from stamina and energy. For more, "
        'add perks = [{ name = "Tough", bonus = { health = 50 } }].',
    )

    @cached_property
    def has_movement_technique(self) -> bool:
        return any(technique.kind == Kind.MOVEMENT for technique in self.techniques)

    @cached_property
    def has_upkeep(self) -> bool:
        return any(technique.upkeep for technique in self.techniques)

    @cached_property
    def has_area(self) -> bool:
        return any(technique.area for technique in self.techniques)

    @cached_property
    def has_free_steps(self) -> bool:
        """Whether there may be something left to do once the attack and the move are spent."""
        return any(technique.free or technique.can_drop for technique in self.techniques)

    @model_validator(mode="after")
    def _forms_can_be_told_apart(self) -> Self:
        """A running form is known only by its name, which must say whose upkeep is due."""
        tags = [each.effect.tag for each in self.techniques if each.effect]
        for index, each in enumerate(self.techniques):
            if each.effect and (each.upkeep or each.can_drop) and tags.count(each.effect.tag) > 1:
                raise AffrayError(
                    f"another technique also starts an effect called '{each.effect.name}'",
                    "A form that has upkeep, or can be dropped, needs a name of its own.",
                    path=("techniques", index, "effect"),
                )
        return self
