"""The dice of a search, which are never those that the real fight will roll."""

from dataclasses import dataclass, field

from affray.dice.sources import Bits, FastDice

_STREAMS = 64
_SEED_STEP = 1_000_000_007  # between the playouts of one search and those of the next


@dataclass(slots=True)
class ImaginedDice(FastDice):
    """A simulation's dice, which can be put aside for playouts.

    A playout has a stream for each roller and kind of roll, so all options meet the same luck.
    """

    is_imagining: bool = False
    search: int = 0  # the seed of the search that is under way
    playout: Bits = 0
    rolled: list[int] = field(default_factory=lambda: [0] * _STREAMS)
    real: FastDice = field(default_factory=FastDice)

    def start_imagining(self, seed: int) -> None:
        """Put the real dice aside. The playouts that follow depend only on the seed."""
        real = self.real
        real.key, real.faces, real.tactic_bits = self.key, self.faces, self.tactic_bits
        self.is_imagining, self.search, self.key = True, seed, 0

    def stop_imagining(self) -> None:
        """Take up the real dice where they were left."""
        real = self.real
        self.key, self.faces, self.tactic_bits = real.key, real.faces, real.tactic_bits
        self.is_imagining = False

    def imagine(self, playout: int) -> None:
        """Start the streams of the playout with this number."""
        self.start_fight(self.search * _SEED_STEP + playout)
        self.playout = self.faces
        for stream in range(_STREAMS):
            self.rolled[stream] = 0

    def announce(self, label: int, roller: int) -> None:
        if self.is_imagining:
            stream = (9 * roller + label) % _STREAMS
            self.rolled[stream] += 1
            self.faces = self.playout ^ ((self.rolled[stream] * _STREAMS + stream) * 1_000_003)
