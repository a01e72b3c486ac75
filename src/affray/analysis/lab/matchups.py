"""Everyone in a roster against everyone, one on one and in both orders."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from math import hypot, sqrt
from typing import NamedTuple

from affray.analysis.lab.measurer import POINT, LazyEncounters, Measurer
from affray.encounter.document import Document
from affray.encounter.encounter import Encounter, require_one_fight, stat_names_of, system_of
from affray.encounter.groups import groups_in
from affray.encounter.loader import build
from affray.encounter.overrides import Override
from affray.encounter.tables import Tables, tables_of, unplaced
from affray.errors import AffrayError
from affray.words import fold

_MOST_FIGHTERS = 60
_CLEAR_LEAD = 2 * POINT  # over an even score, beyond its interval


@dataclass(frozen=True)
class Roster:
    """Fighters who are to meet one on one, with the rules and the distance of their duels."""

    whole: Encounter
    rules: Tables
    sheets: list[Tables]
    distance: int
    ground: Tables  # any map, on which the two then start at opposite edges
    asked_distance: int | None  # None if the distance comes from the sheets

    @classmethod
    def of(cls, whole: Encounter, distance: int | None) -> "Roster":
        """An encounter's fighters. By default they start as far apart as its outermost two."""
        require_one_fight(whole)
        tables = unplaced(tables_of(whole, gone=range(len(whole.fighters))), system_of(whole))
        sheets = [tables["fighters"][g.ids[0]] | {"name": g.name} for g in groups_in(whole)]
        if not 2 <= len(sheets) <= _MOST_FIGHTERS:
            cause = f"a roster has from 2 to {_MOST_FIGHTERS} different fighters, not {len(sheets)}"
            raise AffrayError(cause, "Fighters made by `count` are one.", place=whole.name)
        for sheet in sheets:
            _name_every_stat(whole, sheet)
        places = [int(sheet.get("position", 0)) for sheet in sheets]
        rules = tables["rules"] | {"first_side": "", "line_start": None, "line_end": None}
        if distance is not None and "map" in tables:
            fix = "Leave it out: each pair starts at opposite edges of the map."
            raise AffrayError("a distance is for the line", fix, place=whole.name)
        apart = max(places) - min(places) if distance is None else distance
        ground = {"map": tables["map"]} if "map" in tables else {}
        return cls(whole, rules, sheets, apart, ground, distance)

    def duel(self, first: Tables, second: Tables) -> Encounter:
        fighters = [
            first | {"side": "first", "position": 0},
            second | {"side": "second", "position": self.distance},
        ]
        document = Document(
            self.whole.name, {"rules": self.rules, "fighters": fighters} | self.ground
        )
        return build(document, system=system_of(self.whole))


def as_roster(document: Document, overrides: Sequence[Override]) -> Encounter:
    """Load a file as a roster, which needs no sides, and may have just one."""
    files = [deepcopy(each) for each in (*document.included, document)]
    listed = [each for file in files if isinstance(each := file.tables.get("fighters"), list)]
    tables = [table for each in listed for table in each if isinstance(table, dict)]
    if not has_sides(tables):
        for number, table in enumerate(tables):
            table["side"] = f"side {number}"
    return build(replace(files[-1], included=tuple(files[:-1])), overrides)


def has_sides(tables: Sequence[Tables]) -> bool:
    """Whether each of these fighters has a side, and they have not all the same one."""
    sides = {fold(str(table.get("side"))) for table in tables}
    return len(sides) > 1 and all("side" in table for table in tables)


def _name_every_stat(whole: Encounter, sheet: Tables) -> None:
    """Give the sheet a 0 for each stat that it lacks, as a formula may read any of the roster's."""
    system = system_of(whole)
    named = {name for key in system.free_stats for name in sheet.get(key, ())}
    for stat in stat_names_of(whole)[len(system.stats) :]:
        if stat not in named:
            sheet.setdefault(system.free_stats[-1], {})[stat] = 0


@dataclass(frozen=True)
class Pairing:
    """How one fighter fares against another."""

    one: str
    other: str
    wins: float  # one's, over both orders
    losses: float
    as_first: float  # one's wins when listed first
    as_second: float
    error: float
    rounds: float  # the mean length of their fights

    @property
    def score(self) -> float:
        """The first one's share of the wins, with a draw as half a win."""
        return (1 + self.wins - self.losses) / 2


@dataclass(frozen=True)
class Rank:
    """How one fighter fares against the whole roster."""

    name: str
    score: float  # on average, against all the others
    error: float


class Pair(NamedTuple):
    """Two sheets that are to meet, under a roster's rules."""

    roster: Roster
    one: Tables
    other: Tables


def round_robin(measurer: Measurer, *rosters: Roster) -> Iterator[Pairing]:
    """Every fighter against every other of the same roster."""
    pairs = [Pair(each, *two) for each in rosters for two in combinations(each.sheets, 2)]
    return play_duels(measurer, pairs, measurer.usual_margin(len(pairs)), solving=True)


def play_duels(
    measurer: Measurer, pairs: Sequence[Pair], within: float, solving: bool = False
) -> Iterator[Pairing]:
    """Measure each pair twice, with each of the two listed first."""
    orders = [(roster, *order) for roster, *sheets in pairs for order in permutations(sheets)]
    duels = LazyEncounters(lambda order: Roster.duel(*order), orders)
    measured = measurer.measure(duels, "Duels", within * sqrt(2), solving=solving)
    for _, one, other in pairs:
        ahead, behind = next(measured), next(measured)
        yield Pairing(
            one=str(one["name"]),
            other=str(other["name"]),
            wins=(ahead.wins["first"] + behind.wins["second"]) / 2,
            losses=(ahead.wins["second"] + behind.wins["first"]) / 2,
            as_first=ahead.wins["first"],
            as_second=behind.wins["second"],
            error=hypot(ahead.error, behind.error) / 2,
            rounds=(ahead.rounds + behind.rounds) / 2,
        )


def scores_of(pairings: Sequence[Pairing]) -> dict[tuple[str, str], tuple[float, float]]:
    """Each fighter's score against each other, with its error."""
    forth = {(each.one, each.other): (each.score, each.error) for each in pairings}
    return forth | {(other, one): (1 - s, error) for (one, other), (s, error) in forth.items()}


def ranking_of(pairings: Sequence[Pairing]) -> list[Rank]:
    """The fighters by their mean score, with the best first."""
    own: dict[str, list[tuple[float, float]]] = {}
    for (name, _), result in scores_of(pairings).items():
        own.setdefault(name, []).append(result)
    ranks = [  # the errors are not independent, as all are on the same dice
        Rank(name, *(sum(column) / len(results) for column in zip(*results, strict=True)))
        for name, results in own.items()
    ]
    return sorted(ranks, key=lambda rank: -rank.score)


def cycles_of(pairings: Sequence[Pairing]) -> list[tuple[str, ...]]:
    """Rings in which each clearly beats the next: the shortest through each such win."""
    beats: dict[str, list[str]] = {}
    for (one, other), (score, error) in scores_of(pairings).items():
        beats.setdefault(one, [])
        if score - error >= 0.5 + _CLEAR_LEAD:
            beats[one].append(other)
    rings: dict[frozenset[str], tuple[str, ...]] = {}
    for one, beaten in beats.items():
        for other in beaten:
            if way_back := _shortest_way(beats, other, one):
                rings.setdefault(frozenset(way_back), (one, *way_back[:-1]))
    return sorted(rings.values(), key=len)


def _shortest_way(beats: dict[str, list[str]], start: str, end: str) -> tuple[str, ...]:
    ways: dict[str, tuple[str, ...]] = {start: (start,)}
    reached = [start]
    for name in reached:  # the list grows as it is read
        for beaten in (each for each in beats[name] if each not in ways):
            ways[beaten] = (*ways[name], beaten)
            reached.append(beaten)
    return ways.get(end, ())
