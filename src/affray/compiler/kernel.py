"""A function as native code: compiled on first use, and kept in the user's cache folder."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from platformdirs import user_cache_path

from affray.compiler.errors import CannotCompileError, Halt
from affray.compiler.fingerprint import fingerprint
from affray.compiler.layout import Scalar, Shape, record_of
from affray.compiler.packing import Packed, Rooms

# Numba caches a function beside its file, so each fingerprint gets a file of its own.
_MODULE = '''"""Written by affray, and safe to delete."""


def kernel({arguments}):
    entry(({arguments},))
'''

_SEAL = "sha256"

_loaded: dict[str, Callable[..., None]] = {}
_loading = threading.Lock()


class Kernel:
    """Runs `function` on integers and packed dataclasses like the examples, without the GIL."""

    def __init__(
        self,
        function: Any,
        *examples: object,
        wait: Callable[[], AbstractContextManager[Any]] = nullcontext,
    ) -> None:
        self._shapes: list[Shape] = [
            Scalar.INT if isinstance(each, int) else record_of(each) for each in examples
        ]
        self._rooms: Rooms = {}
        self._blanks = threading.local()
        name = fingerprint(function, self._shapes)
        with _loading:
            if name not in _loaded:
                _loaded[name] = _load(name, function, self._shapes, wait)
        self._native = _loaded[name]

    def pack(self, value: object) -> Packed:
        shape = record_of(value)
        if shape not in self._shapes:
            raise TypeError(f"this kernel was not compiled for such a {type(value).__name__}")
        return Packed(shape, value, self._rooms)

    def blank(self, like: Hashable, make: Callable[[], object]) -> Packed:
        """A packed `make()` for this thread, which is used again while `like` stays the same."""
        if getattr(self._blanks, "like", None) != like:
            self._blanks.like, self._blanks.packed = like, self.pack(make())
        packed: Packed = self._blanks.packed
        packed.reset()
        return packed

    def __call__(self, *arguments: Packed | int) -> None:
        try:
            self._native(
                *(each.address if isinstance(each, Packed) else each for each in arguments)
            )
        except (ArithmeticError, IndexError, ValueError) as error:  # from Numba's own checks
            raise Halt from error


def cache_folder() -> Path:
    return Path(os.environ.get("AFFRAY_CACHE") or user_cache_path("affray", appauthor=False))


def _load(
    name: str,
    function: Any,
    shapes: list[Shape],
    wait: Callable[[], AbstractContextManager[Any]],
) -> Any:
    from numba import config, int64, njit

    if config.DISABLE_JIT:
        code = function.__code__
        raise CannotCompileError(code.co_filename, code.co_firstlineno, "NUMBA_DISABLE_JIT is set")
    source = _MODULE.format(arguments=", ".join(f"a{index}" for index in range(len(shapes))))
    file = cache_folder() / "kernels" / f"{name}-{_processor()}" / f"kernel_{name}.py"
    module = sys.modules[file.stem] = ModuleType(file.stem)
    exec(compile(source, file, "exec"), vars(module))

    def build(cache: bool) -> Any:
        return njit((int64,) * len(shapes), cache=cache, nogil=True)(module.kernel)

    def kept_in() -> Path:
        """Beside the file, unless that is read-only or NUMBA_CACHE_DIR is set."""
        return Path(njit(cache=True)(module.kernel).stats.cache_path)

    with suppress(Exception):  # without `entry`, only a sound cache can give a kernel
        if (kept_in() / _SEAL).read_bytes() == _digest_of(kept_in()):
            return build(cache=True)

    from affray.compiler.entry import entry_to

    with wait():
        vars(module)["entry"] = entry_to(function, shapes)
        try:
            _write_once(file, source)
            for stale in kept_in().glob("*.nb[ic]"):
                stale.unlink(missing_ok=True)
            native = build(cache=True)
        except Exception:  # a cache that cannot be used costs only time
            return build(cache=False)
    with suppress(Exception):
        (kept_in() / _SEAL).write_bytes(_digest_of(kept_in()))
    return native


def _processor() -> str:
    """Machines that share a home folder must not replace each other's code."""
    from numba.core.registry import cpu_target

    kind = cpu_target.target_context.codegen().magic_tuple()
    return hashlib.sha256(repr(kind).encode()).hexdigest()[:8]


def _digest_of(folder: Path) -> bytes:
    """Numba has no checksum, and would run damaged machine code."""
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob("*.nbc"))))).digest()


def _write_once(file: Path, source: str) -> None:
    """Numba drops a cache whose file has changed, so a second first run must leave it be."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), file.open("x", encoding="utf-8") as stream:
        stream.write(source)
