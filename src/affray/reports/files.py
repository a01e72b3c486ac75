"""Writing a user's file, whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from affray.errors import AffrayError


def write_file(path: str | os.PathLike[str], text: str | bytes, replace: bool = False) -> Path:
    file = Path(path)
    if os.path.lexists(file) and not (replace and file.is_file()):
        raise AffrayError("it already exists", "Give another name.", place=str(file))
    draft = file.resolve().parent / f".affray-{os.urandom(6).hex()}"
    try:
        with draft.open("xb") as stream:
            stream.write(text.encode() if isinstance(text, str) else text)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file.resolve())
    except OSError as error:
        cause = f"cannot write it: {error.strerror}"
        raise AffrayError(cause, "Check the folder.", place=str(file)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
    return file


def picture_kind(file: Path) -> str:
    kind = file.suffix.lower().removeprefix(".")
    if kind not in ("png", "svg"):
        fix = "End its name in .png or .svg."
        raise AffrayError("a plot is a PNG or an SVG", fix, place=str(file))
    if not file.parent.is_dir():
        raise AffrayError("cannot write it: there is no such folder", "Make it.", place=str(file))
    return kind
