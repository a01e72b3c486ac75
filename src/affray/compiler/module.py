"""What the functions of one kernel share: declarations, tables and advice to LLVM."""

from collections.abc import Hashable, Sequence

from affray.compiler.assumptions import Assumptions
from affray.compiler.types import ListContents

UNLIKELY = "!prof !0"
INVARIANT = "!invariant.load !1"
LENGTH_RANGE = "!range !2"  # tells LLVM that a length is far from overflowing
_METADATA = (
    '!0 = !{!"branch_weights", i32 1, i32 2000}',
    "!1 = !{}",
    f"!2 = !{{i64 0, i64 {2**48}}}",
    '!3 = !{!"cells"}',
)


class Module:
    """Collects what goes in a kernel's LLVM beside its functions. `str` gives that text."""

    def __init__(self, assumed: Assumptions) -> None:
        self.assumed = assumed
        self._declarations: dict[str, str] = {}
        self._tables: dict[str, int] = {}
        self._regions: dict[Hashable, int] = {}
        self.contents: dict[Hashable, ListContents] = {}  # by the expression that makes the lists

    def declare(self, result: str, name: str, parameters: Sequence[str]) -> None:
        """Declare an external function, by its LLVM types."""
        self._declarations[name] = f"declare {result} @{name}({', '.join(parameters)}) nounwind"

    def table(self, native: str, operands: Sequence[str]) -> str:
        """A pointer to an array of constants."""
        items = ", ".join(f"{native} {operand}" for operand in operands)
        text = f"[{len(operands)} x {native}] [{items}]"
        return f"@table.{self._tables.setdefault(text, len(self._tables))}"

    def region(self, key: Hashable) -> str:
        """A mark for loads and stores. LLVM takes it that those of different keys never overlap."""
        return f"!tbaa !{self._regions.setdefault(key, len(_METADATA) + 2 * len(self._regions))}"

    def __str__(self) -> str:
        lines = [*self._declarations.values(), *_METADATA]
        lines += [f"@table.{n} = private constant {text}" for text, n in self._tables.items()]
        for number in self._regions.values():
            lines.append(f"!{number} = !{{!{number + 1}, !{number + 1}, i64 0}}")
            lines.append(f'!{number + 1} = !{{!"region {number}", !3, i64 0}}')
        return "\n".join(lines)
