"""The reference half of each system's page. `python -m tests.pages` brings them up to date."""

from affray.encounter.registry import find_system
from affray.reports.reference import reference
from tests.staging import ROOT, SYSTEMS

MARKER = "<!-- From here on, `python -m tests.pages` writes this page from the declaration. -->"


def page_of(name):
    return ROOT / "docs" / "systems" / f"{name}.md"


def table(heading, columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    cells = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return f"{heading}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in cells)


def key_cells(key):
    default = "required" if key["required"] else key["default"] and f"`{key['default']}`"
    return [f"`{key['name']}`", default, key["help"]]


def current(name):
    about = reference(find_system(name))
    names = {
        "Stats, for formulas and bonuses": about["stats"],
        "Rolls, for effects": about["rolls"],
        "For conditions": ["health", *about["pools"], *about["effects"]],
    }
    parts = [
        table(
            "## Examples",
            ["Name", "What it is"],
            ([f"`{n}`", t] for n, t in about["examples"].items()),
        ),
        table(
            "## Rules and rulings",
            ["Whose", "Rule"],
            ([r["mark"], r["text"]] for r in about["rules"]),
        ),
        table(
            "## Commands",
            ["Command", "Does"],
            ([f"`{c['usage']}`", c["help"]] for c in about["commands"]),
        ),
        *(
            table(f"## Keys of `{owner}`", ["Key", "Default", "Meaning"], map(key_cells, keys))
            for owner, keys in about["sheet"].items()
        ),
        table("## Names", ["Kind", "Names"], ([kind, ", ".join(n)] for kind, n in names.items())),
        table(
            "## Settings, under `[rules]`",
            ["Setting", "Default", "Meaning", "Whose"],
            ([*key_cells(key), key["mark"]] for key in about["settings"]),
        ),
    ]
    guide = page_of(name).read_text("utf-8").partition(MARKER)[0]
    return f"{guide}{MARKER}\n\n" + "\n".join(parts)


if __name__ == "__main__":
    for system in SYSTEMS:
        page_of(system).write_text(current(system), "utf-8")
