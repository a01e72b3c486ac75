"""Each function here runs as Python and as native code, and must come to the same."""

import operator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import pytest

from affray.compiler.errors import CannotCompileError, Halt
from affray.compiler.kernel import Kernel
from affray.engine import Event
from affray.engine.copying import Checkpoint


class Colour(IntEnum):
    RED = 1
    BLUE = 2


class Pair(NamedTuple):
    left: int
    right: int = 7


@dataclass(frozen=True)
class Fixed:
    numbers: tuple[int, ...] = (3, 4)
    name: str = "fixed"


@dataclass
class Box:
    count: int = 0
    flag: bool = False

    @property
    def double(self):
        return 2 * self.count

    def add(self, amount=1):
        self.count += amount
        return self.count


@dataclass
class World:
    fixed: Fixed = field(default_factory=Fixed)
    maybe: Fixed | None = None
    boxes: list[Box] = field(default_factory=lambda: [Box(1), Box(2)])
    pairs: list[Pair] = field(default_factory=list)
    table: dict[str, int] = field(default_factory=dict)


@dataclass
class Out:
    numbers: list[int] = field(default_factory=list)


class Seen(Event):
    number: int


def lists(world, out, n):
    for number in range(n):
        world.pairs.append(Pair(number))
    world.pairs.insert(1, Pair(right=1, left=50))
    world.pairs.insert(-1, Pair(60))
    world.pairs.insert(99, Pair(70))
    out.numbers.append(world.pairs.pop().left + world.pairs.pop(0).left + world.pairs.pop(-2).left)
    world.pairs[-1] = world.pairs[-1]._replace(right=9)
    for index, (left, right) in enumerate(world.pairs):
        out.numbers.append(index * 1000 + left * 10 + right)
    world.pairs.clear()
    out.numbers.append(0 if world.pairs else len(world.fixed.numbers))


def records(world, out, n):
    first, alias = world.boxes[0], world.boxes[-2]
    alias.add()
    first.add(amount=n)
    first.flag = not first.flag
    out.numbers.append(alias.double + alias.flag + (first is alias) + (first is world.boxes[1]))
    out.numbers.append(world.maybe is None)
    world.maybe = world.fixed
    out.numbers.append(world.maybe.numbers[1] if world.maybe is not None else -1)


def _reason(n):
    return f"{n} is too many" if n > 3 else ""


def words_and_enums(world, out, n):
    out.numbers.append(1 if _reason(n) else 0)
    out.numbers.append(not (_reason(0) or world.fixed.name))
    match Colour(n % 2 + 1):
        case Colour.RED:
            out.numbers.append(10)
        case _:
            out.numbers.append(Colour.BLUE)
    out.numbers.append(n not in (Colour.RED, 9))
    Seen(world.boxes[0].add(5))  # an event is not built, but what its arguments do still happens
    out.numbers.append(world.boxes[0].count)


def _factorial(n: int) -> int:
    return 1 if n < 2 else n * _factorial(n - 1)


def arithmetic(world, out, n):
    for number in [operator.neg(n) // 2, -n % 4, min(n, 3), abs(-n), _factorial(n)]:
        out.numbers.append(number)


def natively(function, n):
    kernel = Kernel(function, World(), Out(), 0)
    while True:
        world, out = kernel.pack(World()), kernel.pack(Out())
        try:
            kernel(world, out, n)
        except Halt:
            if not (world.make_room() or out.make_room()):
                raise
        else:
            return out.unpack()


@pytest.mark.parametrize("n", [2, 9])
@pytest.mark.parametrize("function", [lists, records, words_and_enums, arithmetic])
def test_compiled_code_does_what_python_does(function, n):
    expected = Out()
    function(World(), expected, n)
    assert natively(function, n) == expected


def troubles(world, out, n):
    match n:
        case 0:
            out.numbers.append(7 // n)
        case 1:
            out.numbers.append(world.boxes[n + 1].count)
        case 2:
            out.numbers.append(world.fixed.numbers[-n - 1])
        case 3:
            world.pairs.pop()
        case 4:
            out.numbers.append(n * 2_000_000_000 * 2_000_000_000)
        case 5:
            out.numbers.append(n + 9_223_372_036_854_775_805)
        case 6:
            raise ValueError(f"{n} is wrong")


@pytest.mark.parametrize("n", range(7))
def test_trouble_halts_and_gives_no_wrong_result(n):
    with pytest.raises(Halt):
        natively(troubles, n)


def restores(checkpoint, out):
    for _ in range(3):
        world = checkpoint.restore()
        world.pairs.append(Pair(1))
        out.numbers.append(world.boxes[1].add() + len(world.pairs))


def test_checkpoint_starts_afresh_each_time():
    kernel = Kernel(restores, Checkpoint(World()), Out())
    out = kernel.pack(Out())
    kernel(kernel.pack(Checkpoint(World())), out)
    assert out.unpack() == Out([4, 4, 4])


def reads_a_dict(world, out, n):
    out.numbers.append(world.table["x"])


def compares_words(world, out, n):
    out.numbers.append(world.fixed.name == "other")


def changes_what_is_frozen(world, out, n):
    world.fixed.numbers[0] = 1


def raises_to_a_power(world, out, n):
    out.numbers.append(n**40)


@pytest.mark.parametrize(
    "function", [reads_a_dict, compares_words, changes_what_is_frozen, raises_to_a_power]
)
def test_what_cannot_compile_is_named_by_file_and_line(function):
    line = function.__code__.co_firstlineno + 1
    with pytest.raises(CannotCompileError, match=rf"test_translation.py, line {line}: \S"):
        natively(function, 1)
