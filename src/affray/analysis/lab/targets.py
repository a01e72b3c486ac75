"""`--target`: what a fight is being tuned toward."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from affray.analysis.results import Measured
from affray.encounter.encounter import Encounter, is_series
from affray.errors import AffrayError
from affray.intervals import margin_of_chance, margin_of_mean
from affray.words import fold, plain, quoted, suggest

Targets = Mapping[str, float | str] | Iterable[str]

_EXAMPLE = "Write red=50%, rounds=5, red.falls=20% or draw=0%."
_NEAR_CHANCE, _NEAR_LENGTH = 0.02, 0.05  # the second as a share of the length


@dataclass(frozen=True)
class TuningTarget:
    """A figure that the odds should come to, such as a side's chance to win."""

    name: str
    kind: str  # wins, casualties, drops, deaths, falls, draw or rounds
    whose: str
    value: float
    margin: float | None = None  # either way, where the target was given as a range

    @property
    def tolerance(self) -> float:
        return self.margin or (_NEAR_LENGTH * self.value if self.kind == "rounds" else _NEAR_CHANCE)

    @property
    def heading(self) -> str:
        """What a table or a chart calls its figure."""
        return f"{self.whose} wins" if self.kind == "wins" else self.name

    def found_in(self, odds: Measured) -> float:
        """The figure that was measured."""
        if self.kind == "falls":
            return next((me.falls for me in odds.fighters if me.name == self.whose), 0.0)
        found = getattr(odds, self.kind)
        return float(found.get(self.whose, 0) if self.whose else found)

    def error_in(self, odds: Measured) -> float:
        """The margin of the figure that was measured."""
        if not odds.fights:
            return 0.0
        if self.kind == "rounds":
            spread = sum(share * (n - odds.rounds) ** 2 for n, share in odds.lengths.items())
            return margin_of_mean(spread, odds.fights)
        return margin_of_chance(round(self.found_in(odds) * odds.fights), odds.fights)

    def is_met_by(self, odds: Measured) -> bool:
        """Whether the figure is near enough, as far as the measurement can tell."""
        return abs(self.found_in(odds) - self.value) <= self.tolerance + self.error_in(odds)

    def miss(self, odds: Measured) -> float:
        """How far over the target the figure is, in tolerances, so that misses can be added up."""
        return (self.found_in(odds) - self.value) / self.tolerance


def loss_of(targets: Iterable[TuningTarget], odds: Measured) -> float:
    """How far the odds are from all the targets together. It is 0 where they meet them exactly."""
    return sum(target.miss(odds) ** 2 for target in targets)


def read_targets(encounter: Encounter, given: Targets) -> list[TuningTarget]:
    """Check targets, given as a mapping or as the texts of `--target`."""
    if isinstance(given, Mapping):
        pairs = [(name, str(value)) for name, value in given.items()]
    else:
        texts = [given] if isinstance(given, str) else given
        pairs = [(name, value) for name, _, value in (plain(t).rpartition("=") for t in texts)]
    if not pairs:
        raise AffrayError("there is no target", _EXAMPLE, place="--target")
    return [_target_or_range(encounter, name.strip(), value.strip()) for name, value in pairs]


def _target_or_range(encounter: Encounter, name: str, value: str) -> TuningTarget:
    """Read one figure, or `LOW..HIGH`, which aims at its middle. `45..55%` is all in percent."""
    if not (ends := re.fullmatch(r"([^ ]{1,20}?(?: ?%)?) *(?:\.\.\.?|…) *(.+)", value)):
        return _target(encounter, name, value)
    unit = "%" * (ends[2].endswith("%") and not ends[1].endswith("%"))
    low, high = _target(encounter, name, ends[1] + unit), _target(encounter, name, ends[2])
    if low.value >= high.value:
        fix = "Write it as in red=45..55%."
        raise AffrayError("a range runs from low to high", fix, place=f"--target {name}")
    return replace(low, value=(low.value + high.value) / 2, margin=(high.value - low.value) / 2)


def _target(encounter: Encounter, name: str, value: str) -> TuningTarget:
    known = {f"{fighter}.falls": ("falls", fighter) for fighter in encounter.fighters}
    known |= {f"{side}.falls": ("casualties", side) for side in encounter.sides}
    for side in encounter.sides[:1] if is_series(encounter) else encounter.sides:  # the party's
        known |= {f"{side}.drops": ("drops", side), f"{side}.dies": ("deaths", side)}
    known |= {"rounds": ("rounds", ""), "draw": ("draw", "")}
    known |= {f"{side}{end}": ("wins", side) for end in (".wins", "") for side in encounter.sides}
    place, spelt = f"--target {name or value}", {fold(each): each for each in known}
    number = re.fullmatch(
        r"(?i)\+?((?:[0-9]{0,7}[.,]?[0-9]+|[0-9]{1,7}\.)(?:e[+-]?[0-9]{1,2})?) *(%?)", value
    )
    if not (name and number):
        raise AffrayError("a target is a name and a number", _EXAMPLE, place=place)
    if fold(name) not in spelt:
        raise AffrayError(f"nothing is called {quoted(name)}", suggest(name, known), place=place)
    kind, whose = known[spelt[fold(name)]]
    is_percent = bool(number[2])
    amount = float(number[1].replace(",", ".")) / (100 if is_percent else 1)
    if kind == "rounds" and (is_percent or amount < 1):
        raise AffrayError("a fight lasts 1 round or more", _EXAMPLE, place=place)
    if kind != "rounds" and amount > 1:
        fix = f"Did you mean {name}={number[1]}%?" if amount <= 100 and not is_percent else _EXAMPLE
        raise AffrayError("a chance is from 0% to 100%", fix, place=place)
    return TuningTarget(spelt[fold(name)], kind, whose, amount)
