"""A function as native code: compiled on first use, and kept in the cache."""

import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from typing import Any

from affray.compiler import machine
from affray.compiler.assumptions import Assumptions
from affray.compiler.cache import cached
from affray.compiler.fingerprint import fingerprint
from affray.compiler.fitting import Survey
from affray.compiler.layout import Scalar, Shape, record_of
from affray.compiler.packing import Packed, Rooms
from affray.compiler.runtime import run_kernel

_loaded: dict[str, Callable[..., int]] = {}
_loading = threading.Lock()


class Kernel:
    """Runs `function` on integers and packed dataclasses like the examples, without the GIL.

    Making one raises CannotCompileError if the function cannot be compiled, or an example cannot be
    packed. `wait` is entered for as long as compiling takes. `first_room` is how many items an
    empty list has room for, until it fills up and all is packed again.
    """

    general: "Kernel | None" = None  # of a fitted kernel: the one that can play where it halts

    def __init__(
        self,
        function: Any,
        *examples: object,
        wait: Callable[[], AbstractContextManager[Any]] = nullcontext,
        first_room: int = 4,
    ) -> None:
        self._function, self._first_room = function, first_room
        self._shapes: list[Shape] = [
            Scalar.INT if isinstance(each, int) else record_of(each) for each in examples
        ]
        self._rooms: Rooms = {}

        def compile_it() -> bytes:
            from affray.compiler.program import translate

            with wait():
                return machine.machine_code(translate(function, self._shapes))

        key = f"{fingerprint(function, self._shapes)} {machine.description()}"
        with _loading:
            if key not in _loaded:
                _loaded[key] = machine.load(cached(key, compile_it), len(examples))
        self._entry = _loaded[key]
        for each in examples:  # refuse now, while the caller can still choose the interpreter
            if not isinstance(each, int):
                self.pack(each)

    def fitted(self, records: Sequence[object], try_out: Callable[["Kernel"], None]) -> "Kernel":
        """A faster kernel for just these records. `try_out` runs a kernel on them as usual."""
        survey = Survey(records)
        trial = survey.trial()
        try_out(self._assuming(Assumptions(trial=trial)))
        return self._assuming(survey.assumptions_after(trial))

    def _assuming(self, assumed: Assumptions) -> "Kernel":
        from affray.compiler.program import translate

        text, kernel = translate(self._function, self._shapes, assumed), copy(self)
        code = machine.machine_code(text, is_optimised=not assumed.trial)
        kernel._entry, kernel.general = machine.load(code, len(self._shapes)), self
        return kernel

    def pack(self, value: object) -> Packed:
        """Copy a dataclass to native memory. Raises CannotCompileError if a field won't fit."""
        shape = record_of(value)
        if shape not in self._shapes:
            raise TypeError(f"this kernel was not compiled for such a {type(value).__name__}")
        return Packed(shape, value, self._rooms, self._first_room)

    def __call__(self, *arguments: Packed | int, check: Callable[[], None] = lambda: None) -> None:
        """Run the function, or raise Halt. `check` is called now and then, and may raise too."""
        words = [each.address if isinstance(each, Packed) else each for each in arguments]
        run_kernel(self._entry, words, check)
