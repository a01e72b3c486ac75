"""How compiling, and compiled code, can fail."""


class CannotCompileError(Exception):
    """A rule uses Python that has no translation. It still runs, interpreted."""

    def __init__(self, file: str, line: int, reason: str) -> None:
        super().__init__(f"{file}, line {line}: {reason}")


class Halt(Exception):  # noqa: N818
    """Compiled code stopped: where Python would raise, or at an overflow or a full list."""
