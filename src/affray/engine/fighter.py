"""What every game knows about a fighter in a fight."""

from dataclasses import dataclass, field

from affray.engine.actions import NOBODY, Tactics
from affray.engine.sheet import Sheet
from affray.engine.space.ground import Ground
from affray.engine.space.line import LINE


@dataclass(slots=True)
class Pool:
    """Something that a fighter spends, such as energy or mana. `left` is out of `size`."""

    name: str
    left: int = 0
    size: int = 0
    owed: int = 0  # what was spent beyond a maximum that has since shrunk

    def resize(self, size: int) -> None:
        """Change the maximum, which is at least 0. What was spent stays spent.

        A new pool has size 0, so the first call fills it.
        """
        size = max(0, size)
        left = self.left - self.owed + size - self.size
        self.left, self.owed, self.size = max(0, left), max(0, -left), size

    def refill(self) -> None:
        """Fill the pool to its maximum, with no narration."""
        self.left, self.owed = self.size, 0


TENTHS = 10  # default tactics count in tenths of a point of health


@dataclass(frozen=True)
class Threat:
    """How a fighter looks to their enemies as a fight opens, in tenths of health a round."""

    deals: int = 1  # to a typical enemy
    takes: int = 1  # from a typical enemy


UNRATED = Threat()


@dataclass(slots=True, kw_only=True, eq=False)
class Fighter:
    """One fighter in a fight. A system's `enlist` gives `sheet` and `base`; the engine, the rest.

    To add fields, subclass it as `@dataclass(slots=True, kw_only=True, eq=False)`. Change health
    only with `hurt`, `heal` and `set_max_health`. Rules must not read `dealt`, `taken` or
    `orders_taken`, as fights that differ only in those count as the same.
    """

    sheet: Sheet  # what the user wrote, which never changes
    base: tuple[int, ...]  # the stats before effects, in the order of `System.stats`

    id: int = NOBODY  # the index in `fight.fighters`, which nobody ever leaves
    name: str = ""
    side: int = 0  # the same number for allies
    tactics: Tactics = field(default_factory=Tactics)
    threat_rating: Threat = UNRATED

    stats: list[int] = field(default_factory=list)  # `base`, as effects and `derive` change it
    pools: list[Pool] = field(default_factory=list)  # in the order of `System.pools`
    health: int = 0
    max_health: int = 0
    extra_health: int = 0  # what the game master adds to the maximum
    standing: bool = True  # false while down, out of the fight or in reserve
    is_down: bool = False  # a fighter who is down can be aimed at and healed, and still has turns
    has_risen: bool = False  # whether they have been down in this fight, and got up
    holds_side: bool = False  # whether they keep their side in the fight while they are down
    in_reserve: bool = False  # set by `enlist` for one who takes no part until `summon`
    ground: Ground = LINE  # the fight's, for the functions that are given only fighters
    position: int = 0  # on the line; or on a map, the number of their top left cell
    cells: int = 1  # how many they cover on a map, along each side
    is_hidden: bool = False  # from the players, so that on a map others bump into them

    dealt: int = 0  # all the health that this fighter has taken from others
    taken: int = 0  # all the health that this fighter has lost to damage
    orders_taken: int = 0  # a bit for each of the `tactics.orders` that has been followed

    @property
    def takes_part(self) -> bool:
        """Whether the fighter is standing or down, and so neither out nor in reserve."""
        return self.standing or self.is_down

    @property
    def has_fallen(self) -> bool:
        """Whether the fighter is down or out."""
        return not (self.standing or self.in_reserve)

    def can_fight(self, other: "Fighter") -> bool:
        """Return whether the other is an enemy who is still standing."""
        return other.standing and other.side != self.side
