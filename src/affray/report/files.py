"""Writing a user's file, whole or not at all."""

import os
from contextlib import suppress
from pathlib import Path

from affray.errors import AffrayError


def write_file(path: str | os.PathLike[str], text: str, replace: bool = False) -> Path:
    file = Path(path)
    if os.path.lexists(file) and not (replace and file.is_file()):
        raise AffrayError("it already exists", "Give another name.", place=str(file))
    draft = file.parent / f".affray-{os.urandom(6).hex()}"
    try:
        with draft.open("x", encoding="utf-8") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    except OSError as error:
        cause = f"cannot write it: {error.strerror}"
        raise AffrayError(cause, "Check the folder.", place=str(file)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
    return file
