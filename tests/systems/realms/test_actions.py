import pytest

import affray
from tests.staging import Stage, realms, realms_tables

HIT, TOP = (2, 1), (10, 1)
FIGHTER = {"class": "fighter"}
BOLT = {"name": "Bolt", "damage": "d8", "mana": 4}
PASSING = {"tactics": ["pass"]}
DRAINED = {"mana": 4, "spells": [BOLT]}


def test_slots_cycle_from_the_first_passing_over_those_with_none_left():
    tables = realms_tables(PASSING | {"slots": 1}, PASSING | {"slots": 3}, PASSING | {"slots": 0},
                           PASSING | {"slots": 2})  # fmt: skip
    assert affray.run(tables, dice="9 5 3", rounds=2).turns == list("ABDBDB") * 2


def test_four_warriors_have_24_slots():
    tables = realms_tables(PASSING | {"count": 4}, {"slots": 0})
    assert len(affray.run(tables, rounds=1).turns) == 24


def test_initiator_goes_first_and_the_rest_by_per_with_ties_by_lot():
    sheet = PASSING | {"slots": 1}
    tables = realms_tables(
        sheet, sheet | {"abilities": {"PER": 5}}, sheet | {"skills": ["attunement"]}
    )
    assert affray.run(tables, dice="d5=4, d12=5", rounds=1).turns == list("ACB")
    tied = {"".join(affray.run(tables, dice="4 4", rounds=1, seed=s).turns) for s in range(12)}
    assert tied == {"ABC", "ACB"}


def test_fighter_with_no_slots_never_acts_and_can_be_beaten():
    story = affray.run(realms_tables({}, {"slots": 0, "health": 30}), seed=1)
    assert (story.winner, set(story.turns)) == ("red", {"A"})


@pytest.mark.parametrize(
    ("a", "faces", "damage"),
    [
        (FIGHTER, (*TOP, 6, *HIT, 4), 21),
        (FIGHTER | {"npc": True}, (*TOP, 6, *HIT, 4), 21),
        (FIGHTER, (*TOP, 6, 1, 1), 17),
        (FIGHTER, (9, 1, 10), 21),
        (FIGHTER, (10, 10), 0),
        ({"class": "rogue"}, (*TOP, 6), 17),
    ],
)
def test_only_a_fighter_wins_a_critical_on_the_top_hit_face(a, faces, damage):
    fight = realms(a)
    fight.play("attack", *faces)
    assert fight["B"].taken == damage


def test_critical_roll_is_made_like_the_first():
    told = realms(FIGHTER, {"abilities": {"CON": 11}}).play("attack", *TOP, 6, 7, *HIT, 9, 3)
    assert "17 offence + 3 critical" in told


def test_without_a_hit_roll_the_top_damage_roll_is_the_trigger():
    assert "B takes 14" in realms(FIGHTER, damage_model="underling").play("attack", 10, *HIT, 4)


@pytest.mark.parametrize(
    ("a", "left", "rules", "critical"),
    [
        ({}, 0, {}, True),
        ({}, 1, {}, False),
        ({"npc": True}, 0, {}, False),
        ({"npc": True}, 0, {"npc_mana_criticals": True}, True),
    ],
)
def test_players_top_roll_against_an_emptied_pool_is_a_critical(a, left, rules, critical):
    fight = realms(a, DRAINED, **rules)
    fight["B"].pools[0].left = left
    fight.play("attack", *TOP, 6, *[4] * critical)
    assert fight["B"].taken == 17 + 4 * critical


@pytest.mark.parametrize(
    ("command", "rules", "times"),
    [("attack", {}, 2), ("use Force", {}, 4), ("use Force", {"multipliers_add": True}, 3)],
)
def test_surprise_doubles_the_first_attack_after_armour_with_no_critical(command, rules, times):
    a = FIGHTER | {"surprise": True, "skills": ["force"]}
    fight = realms(a, {"armor": [{"ac": 7}], "slots": 0}, **rules)
    assert f"B takes {10 * times}:" in fight.play(command, *TOP, 6)
    assert "B takes 10:" in fight.play("attack", *HIT, 6)


def test_surprise_can_miss_and_is_then_spent():
    fight = realms({"surprise": True}, {"slots": 0})
    fight.play("attack", 1, 1)
    assert "B takes 17" in fight.play("attack", *HIT, 6)


def test_force_doubles_for_one_more_slot():
    fight = realms({"skills": ["force"], "slots": 3}, {"slots": 0})
    assert "B takes 34" in fight.play("use Force", *HIT, 6)
    assert fight.refusal("use Force") == "that takes 2 slots; A has 1"


@pytest.mark.parametrize(
    ("answer", "taken", "slots"),
    [(("use Parry", 5, 4), 0, 4), (("use Parry", 4, 4, 6), 17, 4), (("pass", 6), 17, 5)],
)
def test_parry_is_the_defenders_choice_and_costs_a_slot(answer, taken, slots):
    fight = realms({}, {"skills": ["parry"]})
    fight.play("attack", *HIT)
    assert (fight.chooser, fight.choices) == ("B", ["use Parry", "pass"])
    fight.play(*answer)
    assert (fight["B"].taken, fight.pool("B", "slots"), fight.chooser) == (taken, slots, "B")


def test_no_parry_of_a_spell_or_without_a_slot():
    assert "B takes" in realms(DRAINED, {"skills": ["parry"]}).play("cast Bolt", *HIT, 1)
    assert "B takes" in realms({}, {"skills": ["parry"], "slots": 0}).play("attack", *HIT, 1)


def test_dodge_adds_dex_in_battle_only():
    leap = {"name": "leap", "score": "DEX", "against": 4}
    tables = realms_tables({}, {"skills": ["dodge"], "negotiations": [leap]})
    story = affray.run(tables, dice="1, d10=1, d4=1, d10=1, d12=12", rounds=1)
    assert "against B's 12 (d12)" in str(story)


def test_decider_has_advantage_against_one_enemy_and_it_cancels_disadvantage():
    others = [{"slots": 0, "health": 19}, {"slots": 0, "abilities": {"CON": 11}}]
    fight = realms({"class": "leader", "skills": ["decider"]}, *others)
    fight.play("use Decider B")
    assert "already decided" in fight.refusal("use Decider C")
    assert "C takes 14" in fight.play("attack C", *HIT, 8, 3)
    assert "B takes 19" in fight.play("attack B", 1, 2, 1, 3, 8)
    fight.play("use Decider C")
    assert "C takes 14" in fight.play("attack C", 1, 2, 1, 3)


def test_knower_of_the_way_is_given_directions_from_level_15():
    skill = {"skills": [{"name": "Knower of the Way", "directions": "Go north."}]}
    assert realms(skill | {"level": 14}).choices == ["attack B", "pass"]
    assert "Go north." in realms(skill | {"level": 15}).play("use Knower")


@pytest.mark.parametrize("lock", [{"level": 2}, {"learned": False}])
def test_what_is_not_yet_learned_is_hidden_from_its_player(lock):
    fight = realms({"mana": 9, "spells": [BOLT | lock], "skills": [{"name": "force"} | lock]})
    assert fight.choices == ["attack B", "pass"]
    for command in ("cast Bol", "cast Blot", "use Forc", "cast", "cast Bolt", "use Force"):
        with pytest.raises(affray.AffrayError) as refusal:
            fight.do(command)
        assert not {"Bolt", "Force"} & set(str(refusal.value).replace("'", " ").split())


HEAVY = {"weapon": {"name": "maul", "damage": "d10", "weight": 16}}


def test_wield_is_str_plus_half_dex_less_weight():
    light = {"weapon": HEAVY["weapon"] | {"weight": 15}}
    assert "interrupt" not in realms(light).play("attack", 1, 1)


@pytest.mark.parametrize(("faces", "taken"), [((5, 4), 0), ((4, 4, *HIT, 6), 17)])
def test_weak_wielder_takes_longer_and_can_be_interrupted(faces, taken):
    fight = realms(HEAVY)
    fight.play("attack", *faces)
    assert (fight["B"].taken, fight.pool("A", "slots")) == (taken, 4)


def test_interrupted_spell_is_lost_with_its_mana():
    fight = realms({"mana": 4, "spells": [BOLT | {"setup": 2}]})
    assert "loses the action" in fight.play("cast Bolt", 5, 4)
    assert (fight.pool("A", "mana"), fight.pool("A", "slots")) == (0, 3)


@pytest.mark.parametrize(
    ("kind", "healed"), [("cleric", [1, 0, 1, 0, 0]), ("wizard", [1, 0, 0, 0, 0])]
)
def test_clerics_area_spell_helps_each_ally_in_sight(kind, healed):
    rain = {"name": "Rain", "heal": "d4", "area": True, "range": 30}
    allies = [{"side": "red"} | each for each in ({}, {"visible": False}, {"position": 31})]
    fight = realms({"class": kind, "spells": [rain]}, {}, *allies)
    for me in fight.state.fighters:
        me.health = 1
    fight.play("cast Rain", *[2] * sum(healed))
    assert [me.health for me in fight.fighters] == [1 + 13 * each for each in healed]


def test_harmful_area_spell_rolls_to_hit_each_enemy_and_spares_allies():
    storm = BOLT | {"area": True, "effect": {"on": "enemy", "tick": -1}}
    fight = realms({"mana": 4, "spells": [storm]}, {}, {}, {"side": "red"})
    fight.play("cast Bolt", 1, 1, *HIT, 5)
    assert [(me.health, me.effects) for me in fight.fighters[1:]] == [
        (500, []),
        (484, ["Bolt"]),
        (500, []),
    ]


def test_banter_wears_down_resolve_and_not_health():
    talker = {"class": "negotiator", "abilities": {"CHR": 15}}
    fight = realms(talker, {"resolve": 12, "luck": 2, "slots": 0, "armor": [{"ac": 9}]})
    fight.play("banter", "d6=4")
    assert fight.pool("B", "resolve") == 12 - (15 + 1 + 4 - 10 - 1 - 2)
    fight.play("banter", 2)
    assert (fight.winner, fight["B"].health) == ("red", 500)
    assert "no dissuasion dice" in realms().refusal("banter")


def test_game_master_can_call_a_miss():
    slow = {"conditions": [{"name": "slow", "miss": True}]}
    assert "misses, by the game master's call" in realms(slow).play("attack")


def test_concealed_modifier_is_shown_only_when_revealed():
    tables = realms_tables({"conditions": [{"name": "cursed", "dam": -3, "hidden": True}]})
    plain, cheat = (
        affray.run(tables, dice=[1, *HIT, 6], seed=1, rounds=1, reveal=r) for r in (False, True)
    )
    assert ("conditions" in str(plain), "- 3 from conditions" in str(cheat)) == (False, True)
    assert "B takes 14" in str(plain)
    assert plain.fighters == cheat.fighters


@pytest.mark.parametrize(
    ("keys", "faces", "success"),
    [
        ({"score": 1, "against": 100}, [], False),  # Tog's elvish
        ({"against": 0}, [], True),  # the bedbug
        ({"result": True}, [], True),
        ({"result": False}, [], False),
        ({}, ["d10=5", "d12=4"], True),
        ({}, [4, 4], False),
        ({"decided": True}, [1, 5, 4], True),
    ],
)
def test_negotiation_is_rolled_unless_its_result_is_plain(keys, faces, success):
    runes = {"name": "runes", "score": "INT", "against": 12, "reveals": "A warning."} | keys
    sheet = {"negotiations": [runes], "skills": ["decider"]}
    story = affray.run(realms_tables(sheet), dice=faces, rounds=1)
    assert ("A warning." in str(story), "no need to roll" in str(story)) == (success, not faces)


@pytest.mark.parametrize(("health", "fortitude"), [(125, 3), (126, 2)])
def test_surviving_on_a_quarter_of_health_earns_fortitude(health, fortitude):
    fight = realms({"fortitude": 2}, {"health": 1})
    fight["A"].health = health
    fight.play("attack", *HIT, 1)
    assert (fight["A"].fortitude, fight["B"].fortitude) == (fortitude, 0)


def test_fight_that_is_only_stopped_earns_none():
    tables = realms_tables(PASSING, PASSING, fortitude_percent=100)
    assert "fortitude" not in str(affray.run(tables, rounds=1))


def test_tactic_picks_the_weapon_spell_or_banter_that_does_the_most():
    mage = {"class": "wizard", "abilities": {"INT": 18, "STR": 3}} | DRAINED
    assert "casts Bolt" in realms(mage).told()
    assert "attacks" in realms(mage | {"abilities": {"INT": 3, "STR": 18}}).told()
    talker = {"class": "negotiator", "abilities": {"CHR": 18}}
    assert "banters" in realms(talker, {"resolve": 20}).told()


def test_tactic_heals_the_badly_hurt():
    healer = {"class": "cleric", "spells": [{"name": "Cure", "heal": "3d8"}]}
    fight = realms(healer, {}, {"side": "red"})
    assert "attacks" in fight.copy().told()
    fight["C"].health = 100
    assert "casts Cure on C" in fight.told()


@pytest.mark.parametrize(("strength", "parries"), [(60, True), (1, False)])
def test_tactic_parries_when_the_hit_is_worth_more_than_the_slot(strength, parries):
    fight = Stage(realms_tables({"abilities": {"STR": strength}}, {"skills": ["parry"]}))
    fight.play("attack", *HIT)
    assert ("to parry" in fight.told()) == parries


@pytest.mark.parametrize(
    ("spell", "faces", "lands"),
    [
        (BOLT, [1], False),
        (BOLT, [7], True),
        ({"name": "Bolt"}, [1, 1], False),
        ({"name": "Bolt"}, HIT, True),
    ],
)
def test_spells_effect_needs_a_hit_even_in_a_model_with_no_hit_roll(spell, faces, lands):
    hexer = {"mana": 4, "spells": [spell | {"effect": {"on": "enemy", "tick": -1}}]}
    fight = realms(hexer, {"level": 5}, damage_model="opposed")
    fight.play("cast Bolt", *faces)
    assert bool(fight.effects("B")) == lands


def test_the_stunned_cannot_parry():
    daze = {"name": "Daze", "effect": {"on": "enemy", "turns": 3, "stun": True}}
    fight = realms({"spells": [daze]}, {"skills": ["parry"]})
    fight.play("cast Daze", *HIT)
    assert "B takes" in fight.play("attack", *HIT, 1)


def test_hidden_call_looks_like_any_miss():
    curse = {"conditions": [{"name": "curse", "miss": True, "hidden": True}]}
    assert "A misses.\n" in realms(curse).play("attack")


def test_tactic_holds_back_a_blow_that_would_backfire():
    weak = {"abilities": {"STR": 1}}
    assert "passes" in realms(weak, {}, {"side": "red"}, damage_model="group").told()
    assert "passes" in realms(weak, {"armor": [{"ac": 20}]}).told()
