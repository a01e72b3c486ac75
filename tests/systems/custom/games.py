import tomllib

from tests.staging import Stage


def tables(rules, *sheets, **settings):
    """A game with 20 health and a plain `hit`, unless it says otherwise. Only A is red."""
    game = tomllib.loads(rules)
    game["stats"] = {"health": 20} | game.get("stats", {})
    game.setdefault("actions", {"hit": {"damage": 3}})
    fighters = [
        {"name": "ABCD"[index], "side": "blue" if index else "red"} | sheet
        for index, sheet in enumerate([*sheets, {}, {}][: max(2, len(sheets))])
    ]
    return {"system": "custom", "game": game, "rules": settings, "fighters": fighters}


def custom(rules, *sheets, dice=None, **settings):
    return Stage(tables(rules, *sheets, **settings), dice=dice)
