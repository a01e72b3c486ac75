"""Reading a user's file: its bytes, up to a limit, and their text in whatever encoding."""

import os
import re
import warnings
from pathlib import Path

import chardet

from affray.errors import AffrayError, Notice

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le")
_WESTERN = ("ascii", *_UNICODE, "utf-32-be", "cp1252")
_NON_LATIN = re.compile(rb"[\x81\x8d\x8f\x90\x9d]|[\xc0-\xff][\xa1-\xff]{2}|[\x82\x83].[\x82\x83]")
_NOT_TEXT = {b"PK\x03\x04": "a Word, Excel or zip file", b"{\\rtf": "rich text", b"%PDF": "a PDF"}
_SAVE_AGAIN = "Save it again as plain text, in UTF-8."


def path_of(source: object, reader: str) -> Path:
    """The path that a caller gave in place of a dict. Raises if it is none, or is a file's text.

    `reader` is the function that would make a dict of such a text.
    """
    if not isinstance(source, str | os.PathLike):
        cause = f"this takes a path or a dict, not a value of type {type(source).__name__}"
        raise AffrayError(cause)
    is_a_text = isinstance(source, str) and re.search(r"\S\s*\n\s*\S|^\s*\{", source)
    if is_a_text and not os.path.exists(source):
        fix = f"Save it as a file. From Python, you can also pass `{reader}(text)`."
        raise AffrayError("this is a file's text, and not its path", fix)
    return Path(source)


def read_bytes(path: Path, limit: int, fix: str) -> bytes:
    """The file's bytes. One of more than `limit` is refused, with the advice `fix`."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise AffrayError(f"cannot read it: {error.strerror}", "Check the path.") from None
    if len(data) > limit:
        raise AffrayError(f"the file is past the limit of {limit // 10**6} MB", fix)
    return data


def decode_text(data: bytes, name: str) -> str:
    """The text of the file `name`, with plain line ends. A guessed code page gives a `Notice`."""
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise AffrayError(f"this is {kind}, not plain text", _SAVE_AGAIN)
    # chardet sees only what can tell: the English keys would outweigh the few names, and a stray
    # zero would pass for UTF-16. An accent here and there is too little to tell code pages apart,
    # so it counts as Western Windows.
    words = re.split(rb"[\s\"']+", data.replace(b"\0", b""))
    sample = b" ".join(word for word in words if not word.isascii())
    sample = data if re.search(rb"\0\w\0", data) else sample
    choices = None if _NON_LATIN.search(sample) else _WESTERN
    guess = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=choices)
    encoding = guess["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise AffrayError("the text is in no encoding that can be read", _SAVE_AGAIN) from None
    if not encoding.lower().startswith(("ascii", "utf")):
        notice = f"{name}: read as {encoding}. If a name looks wrong, save the file in UTF-8."
        warnings.warn(notice, Notice, 1)
    return re.sub(r"(?<!\r)\r+\n|[\r\u2028\u2029]", "\n", text).rstrip("\x1a\0")
