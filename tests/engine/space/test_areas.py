"""Where to aim an area, against trying every cell for every fighter."""

import random

import pytest

import affray
from affray.encounter.encounter import opening_of
from affray.engine.space.areas import catches, cells_to_try
from affray.engine.space.cells import NOWHERE
from affray.engine.space.ground import Area, Shape
from tests.maps import on_map

ROWS = "......... ...#..... ...#..~.. ......... ......#.. ........."


@pytest.mark.parametrize("diagonals", [{}, {"diagonals": "alternate"}])
@pytest.mark.parametrize("shape", Shape)
def test_best_placing_is_the_first_cell_that_catches_most(shape, diagonals):
    sheets = "E4", {"at": "A1", "cells": 2}, "E1", "I6", "F4", "B5", {"at": "H2", "cells": 2}
    fight, luck = opening_of(affray.load(on_map(ROWS, *sheets, **diagonals))), random.Random(1)
    terrain, everyone = fight.ground.terrain, fight.fighters
    for me in everyone:
        area = Area(shape, luck.randint(0, 4) * terrain.cell, luck.randint(0, 8) * terrain.cell)
        worths = [luck.randint(-2, 4) for _ in everyone]
        cells = cells_to_try(fight, terrain, me, area)
        totals = {NOWHERE: 0} | {
            cell: sum(worths[it.id] for it in everyone if catches(terrain, me, area, cell, it))
            for cell in cells
        }
        assert len(set(cells)) == len(cells)
        best = max(totals.items(), key=lambda pair: pair[1])
        assert fight.ground.best_placing(fight, me, area, worths) == best
