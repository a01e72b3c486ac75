"""Which attacks a monster can make in one action, and with its legendary actions."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from affray.systems.srd5.importer.prose import Prose, number_in
from affray.systems.srd5.importer.saves import Item

_BETWEEN_ROUTINES = re.compile(
    r"alternatively,|\. in \w+ form,"
    r"| ?-*,? ?\bor (?=(?:it )?(?:uses|makes|casts|one|two|three|four)\b)"
)


@dataclass
class _Routine:
    """One way to make a multiattack: so many in all, and at most so many of each."""

    total: int = 0
    most: Counter[str] = field(default_factory=Counter)


class _Names:
    """Finds items by their names as prose has them, in the singular or the plural."""

    def __init__(self, items: list[Item]) -> None:
        self._items = {_stem(item["name"]): item for item in reversed(items)}
        stems = sorted(self._items, key=len, reverse=True)
        self.pattern = rf"((?:{'|'.join(map(re.escape, stems)) or '(?!)'})(?:e?s)?)\b"

    def __getitem__(self, word: str) -> Item:
        return self._items.get(_stem(word)) or self._items[word.removesuffix("es")]


def _stem(name: str) -> str:
    return re.sub(r" ?\(.*", "", name).lower().removesuffix("s")


def read_multiattack(prose: Prose, attacks: list[Item], powers: list[Item]) -> dict[str, Any]:
    """Set how often each attack comes in a multiattack, and return the sheet's keys for it."""
    names, power_names = _Names(attacks), _Names(powers)
    if opening := prose.take(
        rf"(?:if <rest>, )?<it> can (?:also )?use <its> {power_names.pattern}(?: once)?"
    ):
        power_names[opening[1]]["when"] = "before attacks"
    prose.reword(r"<it> attacks <number>(?: times)?", r"it makes \1 attacks")
    prose.take_all(r"<it> (?:then |can )?makes?(?: either)?\b", r"\(\w+ form\)")
    swap = prose.take(
        rf"can (?:replace one of (?:those|its) attacks with an? {names.pattern}(?: attack)?"
        rf"|use <its> {names.pattern} in place of one [\w ]+? attack)"
    )
    unread = prose.take(r"[^.]*\b(?:in place of|instead of)\b<rest>")  # its numbers would mislead
    routines, left = list[_Routine](), [unread[0] if unread else ""]
    for text in _BETWEEN_ROUTINES.split(prose.text):
        part = Prose(text)
        routines += _routines_in(part, attacks, names)
        left.append(part.text)
    prose.text = " ".join(left) + " more routines" * (len(routines) > 2)
    sheet = {}
    for routine, which in zip(routines, ("", "other_"), strict=False):
        if swap:
            routine.most[names[swap[1] or swap[2]]["name"]] = 1
        sheet[f"{which}attacks_per_action"] = routine.total
        for item in attacks:
            item[f"{which}times"] = routine.most[item["name"].removesuffix(" (grab)")]
    return sheet


def _routines_in(prose: Prose, attacks: list[Item], names: _Names) -> list[_Routine]:
    name, routine = names.pattern, _Routine()
    if either := prose.take(rf"<number> attacks, either with <its> {name} or <its> {name}"):
        total = number_in(either[1])
        return [_Routine(total, Counter({names[it]["name"]: total})) for it in either.groups()[1:]]
    only_one = prose.take(rf"only one of which can be (?:an?|with <its>) {name}(?: attack)?")
    prose.take(rf"if it has an? {name} drawn")
    counted = (
        rf"<number> (?:melee |ranged )?(?:attacks? )?(?:with <its>|to) {name}"
        rf"(?: or (?:<its> )?{name})?",
        rf"<number> {name} (?:attacks?|strikes?)",
    )
    while found := prose.take(counted[0]) or prose.take(counted[1]):
        routine.total += number_in(found[1])
        routine.most.update(
            {names[it]["name"]: number_in(found[1]) for it in found.groups()[1:] if it}
        )
    if found := prose.take(rf"uses? (?:<its> )?{name} <number>(?: times)?"):
        routine.total += number_in(found[2])
        routine.most[names[found[1]]["name"]] += number_in(found[2])
    any_of = prose.take(r"<number> (melee |ranged )?(?:weapon )?attacks")
    if any_of and not routine.total:
        routine.total, key = number_in(any_of[1]), "range" if any_of[2] == "ranged " else "reach"
        most = 1 if prose.take(r"each one with a different weapon") else routine.total
        routine.most.update({it["name"]: most for it in attacks if it[key] or not any_of[2]})
    elif any_of:
        routine.total = min(routine.total, number_in(any_of[1]))
    if only_one:
        routine.most[names[only_one[1]]["name"]] = 1
    return [routine] if routine.total else []


def read_legendary_attacks(prose: Prose, attacks: list[Item], cost: int) -> bool:
    """Give a cost to each attack that a legendary action makes. False if it makes none."""
    names, found = _Names(attacks), False
    if prose.take(r"^<it> makes (?:an?|one)(?: attack with <its>)?"):
        while attack := prose.take(rf"{names.pattern}(?: attack)?"):
            names[attack[1]]["legendary"], found = cost, True
    return found


def attack_called(word: str, attacks: list[Item]) -> Item | None:
    """The attack that a trait names, such as `claw` for `Claws`."""
    names = _Names(attacks)
    return names[word] if re.fullmatch(names.pattern, word) else None
