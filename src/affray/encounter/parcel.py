"""An encounter as bytes for another of the user's own processes, even from the middle of a fight.

This is pickle, so a parcel is never stored, and is never taken from a stranger.
"""

import io
import pickle
import zlib
from dataclasses import dataclass, replace
from typing import Any

from affray.encounter.document import Document
from affray.encounter.encounter import Encounter, fights_of, system_of
from affray.encounter.games import system_for_game
from affray.engine.fighter import UNRATED
from affray.engine.system import System


@dataclass(frozen=True)
class Parcel:
    """An encounter without its rules, which whoever opens it must have too."""

    system: str
    game: str  # as JSON, for a system that is made from one
    module: str  # of the rules. For a user's Python file, its name depends on where the file is
    data: bytes

    def find_system(self) -> System:
        return system_for_game(self.system, self.game)


def parcel_of(encounter: Encounter) -> Parcel:
    """Pack an encounter to be measured. It cannot be loaded again with other values."""
    system, file = system_of(encounter), io.BytesIO()
    names = {
        id(part): name
        for fight in fights_of(encounter)
        for name, part in _sent_by_name(system_of(fight)).items()
    }

    class Pickler(pickle.Pickler):
        def persistent_id(self, value: object) -> str | None:
            return names.get(id(value))

    Pickler(file).dump(_without_source(encounter))
    data = zlib.compress(file.getvalue(), 1)
    return Parcel(system.name, system.game, system.apply.__module__, data)


def encounter_in(parcel: Parcel) -> Encounter:
    system = parcel.find_system()

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> object:
            return _sent_by_name(system)[name]

        def find_class(self, module: str, name: str) -> Any:
            is_of_the_rules = module == parcel.module
            return super().find_class(system.apply.__module__ if is_of_the_rules else module, name)

    encounter: Encounter = Unpickler(io.BytesIO(zlib.decompress(parcel.data))).load()
    return encounter


def _sent_by_name(system: System) -> dict[str, object]:
    """What a copy would not do for. A custom game's classes are made as it is read."""
    return {
        "system": system,
        "settings": system.settings,
        "sheet": system.sheet,
        "unrated": UNRATED,
    }


def _without_source(encounter: Encounter) -> Encounter:
    fights = tuple(map(_without_source, encounter._fights))
    return replace(encounter, _document=Document(encounter.name, {}), _overrides=(), _fights=fights)
