"""What it costs to export, import and verify a long fight of 100 a side."""

import tempfile
from pathlib import Path

from measuring import show, whole_command

_ENCOUNTER = ("micle", "--set", "Rook.count=100", "--set", "Sable.count=100", "--seed", 1)
_ENCOUNTER += ("--set", "rules.base_health=1000")  # so that the fight outlasts the posts
_POSTS_OF_500_TURNS = 3


def long_fight(folder: Path) -> None:
    """Tactics play both sides, for 1,503 entries."""
    first, second, file = folder / "first.db", folder / "second.db", folder / "long.json"
    whole_command("fight", "new", "long", *_ENCOUNTER, "--auto=red", "--auto=blue", "--db", first)
    for _ in range(_POSTS_OF_500_TURNS - 1):
        whole_command("fight", "do", "long", "auto", "--db", first)
    commands = {
        "export": (("long", file, "--db", first), file),
        "import": ((file, "--db", second), second),
        "verify": ((file,), file),
    }
    size = first.stat().st_size
    rows = [("Whole command", "Seconds", "Peak MB", "Its file, in MB", "Against the database")]
    for word, (arguments, result) in commands.items():
        seconds, peak = whole_command("fight", word, *arguments)
        ratio = result.stat().st_size / size
        figures = f"{seconds:.0f}", f"{peak:.0f}", f"{ratio * size / 1e6:.1f}", f"{ratio:.2f}"
        rows.append((f"`fight {word}`", *figures))
    show("Exporting a long fight of 100 a side", *rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        long_fight(Path(scratch))
