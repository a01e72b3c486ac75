"""The speed of `srd5`, beside that of dnd5e-engine.

python benchmarks/fifth_edition.py PYTHON

PYTHON is a Python 3.12 that has dnd5e-engine 0.7.
"""

import subprocess
import sys
from pathlib import Path

from measuring import best_of_each, show
from simulating import fights_a_second, fitted, simulator_of

import affray

HERE = Path(__file__).parent
BRAWL = HERE / "srd5-brawl.toml"


def against_the_other_engine(python: str) -> None:
    stories = [str(affray.run(BRAWL, seed=seed)) for seed in range(100)]
    turns = sum(story.count("'s turn\n") for story in stories) / len(stories)
    brawl, theirs = simulator_of(BRAWL), [python, HERE / "brawl_dnd5e.py"]
    fitted_brawl = fitted(BRAWL, 1_000)
    rates = best_of_each(
        {
            "dnd5e-engine": lambda: float(subprocess.check_output(theirs)),
            "affray": lambda: turns * fights_a_second(brawl, 20_000),
            "affray, fitted": lambda: turns * fights_a_second(fitted_brawl, 20_000),
        }
    )
    rows = ((name, f"{n:,.0f}", f"{n / rates['dnd5e-engine']:.0f}") for name, n in rates.items())
    show("Four against four", ("", "Turns a second", "Times as fast"), *rows)


def examples() -> None:
    simulators = {
        name: simulator_of(name) for name in ("srd5", "srd5:team", "srd5:map", "srd5:dragon")
    }
    measures = {name: lambda it=it: fights_a_second(it, 1_000) for name, it in simulators.items()}
    rows = ((f"`{name}`", f"{rate:,.0f}") for name, rate in best_of_each(measures, 3).items())
    show("The examples", ("", "Fights a second"), *rows)


if __name__ == "__main__":
    against_the_other_engine(sys.argv[1])
    examples()
