"""The fighters that come with a game, which an encounter picks as it would from a roster."""

import re
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from affray.encounter.document_table import DocumentTable
from affray.engine.schema.keys import merged
from affray.engine.system import Bestiary, System
from affray.errors import AffrayError
from affray.words import did_you_mean, fold, quoted, suggest


def stock_table(system: System, own: Mapping[str, Any]) -> dict[str, Any] | None:
    """The stock fighter that a table names, if it names one."""
    if system.bestiary is None or _is_a_sheet(own, system.bestiary):
        return None
    return system.bestiary.stock().get(fold(str(own.get("like", own.get("name")))))


def fill_in_from_stock(entry: DocumentTable, system: System) -> None:
    """Give a fighter's table the values of the stock fighter that it names, under its own."""
    own, stock = entry.table, stock_table(system, entry.table)
    if stock:
        entry.table = merged(deepcopy(stock), {k: v for k, v in own.items() if k != "like"})
        entry.title = entry.group = entry.group or stock["name"]
    elif system.bestiary and not _is_a_sheet(own, system.bestiary):
        key = "like" if "like" in own else "name"
        name = own.get(key, "")
        needed = " or ".join(f"`{each}`" for each in system.bestiary.own_keys)
        with entry.checking(key):
            fix = f"{suggest_fighter(str(name), system)} For a sheet of your own, give {needed}."
            raise AffrayError(f"the game has nobody called {quoted(name)}", fix.strip())


def suggest_fighter(name: str, system: System, others: Iterable[str] = ()) -> str:
    """The likely fix for a name that is none of a game's stock fighters, nor of these others."""
    stock = system.bestiary.stock().values() if system.bestiary else ()
    names = [*others, *(each["name"] for each in stock)]
    singular = re.sub(r"(?i)ves$", "f", name)  # `Wolves` is too far from `Wolf` to be a slip
    return did_you_mean(singular, names) or suggest(name, names)


def _is_a_sheet(own: Mapping[str, Any], bestiary: Bestiary) -> bool:
    """Whether a table stands by itself, and so its name is not looked up."""
    return "like" not in own and bool(own.keys() & bestiary.own_keys)
