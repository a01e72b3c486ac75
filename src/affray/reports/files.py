"""Writing a user's file, whole or not at all."""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

from affray.errors import AffrayError

_IS_WINDOWS = os.name == "nt"
# There these are devices, and a colon starts a hidden stream of another file.
_RESERVED = re.compile(r'(?i)^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(\.|$)|[<>:"|?*]')
_PAUSES = (0.05, 0.1, 0.2, 0.4)  # seconds


def write_file(path: str | os.PathLike[str], text: str | bytes, replace: bool = False) -> Path:
    file = Path(path)
    _check_name(file)
    if os.path.lexists(file) and not (replace and file.is_file()):
        raise AffrayError("it already exists", "Give another name.", place=str(file))
    draft = file.resolve().parent / f".affray-{os.urandom(6).hex()}"
    try:
        with draft.open("xb") as stream:
            stream.write(text.encode() if isinstance(text, str) else text)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists() and not _IS_WINDOWS:  # where a read-only draft could not be deleted
            shutil.copymode(file, draft)
        _move(draft, file.resolve())
    except OSError as error:
        cause = f"cannot write it: {error.strerror}"
        is_held = _IS_WINDOWS and isinstance(error, PermissionError) and os.path.exists(file)
        fix = "Close any program that has it open, and check that it is not read-only."
        raise AffrayError(cause, fix if is_held else "Check the folder.", place=str(file)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
    return file


def _check_name(file: Path) -> None:
    if _IS_WINDOWS and _RESERVED.search(file.name):
        raise AffrayError("Windows allows no file that name", "Give another.", place=str(file))


def _move(draft: Path, file: Path) -> None:
    """Windows moves nothing that is open, and a virus scanner opens each new file for a moment."""
    for pause in _PAUSES if _IS_WINDOWS else ():
        with suppress(PermissionError):
            draft.replace(file)
            return
        time.sleep(pause)
    draft.replace(file)


def picture_kind(file: Path) -> str:
    _check_name(file)
    kind = file.suffix.lower().removeprefix(".")
    if kind not in ("png", "svg"):
        fix = "End its name in .png or .svg."
        raise AffrayError("a plot is a PNG or an SVG", fix, place=str(file))
    if not file.parent.is_dir():
        raise AffrayError("cannot write it: there is no such folder", "Make it.", place=str(file))
    return kind
