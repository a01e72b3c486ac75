"""An encounter that is packed for a cluster plays as it did before."""

import pytest

import affray
from affray.encounter.encounter import opening_of
from affray.encounter.parcel import encounter_in, parcel_of
from affray.engine.fighter import UNRATED
from affray.fight import record_of
from affray.referee.views.odds import rest_of_series


def figures(encounter):
    return affray.odds(encounter, fights=2, engine="interpreted", seed=1).to_dict() | {"seconds": 0}


@pytest.mark.parametrize("example", ["micle", "realms:team", "celestial:evening", "custom:d20"])
def test_fight_under_way_goes_on_alike(example):
    fight = affray.Fight(example, seed=1)
    fight.do()
    rest = rest_of_series(record_of(fight).live_fight())
    assert figures(encounter_in(parcel_of(rest))) == figures(rest)


def test_fighter_who_is_unrated_stays_so():
    opened = encounter_in(parcel_of(affray.load("micle")))
    assert opening_of(opened).fighters[0].threat_rating is UNRATED
