"""What every game knows about a fighter in a fight."""

from dataclasses import dataclass, field

from affray.engine.actions import NOBODY, Tactics
from affray.engine.sheet import Sheet


@dataclass(slots=True)
class Pool:
    """Something to spend, such as energy or mana."""

    name: str
    left: int = 0
    size: int = 0
    owed: int = 0  # what was spent beyond a maximum that has since shrunk

    def resize(self, size: int) -> None:
        """Change the maximum. What was spent stays spent."""
        size = max(0, size)
        left = self.left - self.owed + size - self.size
        self.left, self.owed, self.size = max(0, left), max(0, -left), size

    def refill(self) -> None:
        self.left, self.owed = self.size, 0


@dataclass(slots=True, kw_only=True, eq=False)
class Fighter:
    """A system gives `sheet` and `base`, and adds fields of its own. The engine fills the rest."""

    sheet: Sheet
    base: tuple[int, ...]  # the stats before effects, in the order of `System.stats`

    id: int = NOBODY  # the index in `fight.fighters`, which nobody ever leaves
    name: str = ""
    side: int = 0
    tactics: Tactics = field(default_factory=Tactics)

    stats: list[int] = field(default_factory=list)
    pools: list[Pool] = field(default_factory=list)
    health: int = 0
    max_health: int = 0
    extra_health: int = 0  # what the game master adds to the maximum
    standing: bool = True
    position: int = 0

    dealt: int = 0
    taken: int = 0
    orders_taken: int = 0

    def can_fight(self, other: "Fighter") -> bool:
        """Whether the other is an enemy who is still standing."""
        return other.standing and other.side != self.side
