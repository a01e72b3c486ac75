"""A file's text, however it was saved or wherever it was pasted from."""

import codecs
import re
from pathlib import Path

from affray import limits
from affray.errors import AffrayError
from affray.words import plain

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {b"PK\x03\x04": "a Word, Excel or zip file", b"{\\rtf": "rich text", b"%PDF": "a PDF"}
_SAVE_AGAIN = "Save it again as plain text, in UTF-8."

_PIECES = re.compile(
    r"""
    (?P<kept> \#.* | \"\"\"[\s\S]*?\"\"\" | '''[\s\S]*?'''
        | "(?:[^"\\\n]|\\.)*"(?![^\W_]) | '[^'\n]*' )
    | ["\u201c\u201d\u201e] (?P<double> [^"\n]*? ) ["\u201c\u201d] (?= [^\S\n]* (?:[,\]}=:\#.]|$) )
    | [\u2018\u2019] (?P<single> [^"\n]*? ) ['\u2018\u2019] (?= [^\S\n]* (?:[,\]}=:\#.]|$) )
    | (?P<unclosed> ["\u201c\u201d\u201e\u2018\u2019] .* )  # or each later quote is searched again
    | (?P<truth> \b(?i:true|false)\b )
    | [^\x00-\x7f]
    """,
    re.VERBOSE | re.MULTILINE,
)
_FENCE = re.compile(r"(?im)^[^\S\n]*(```\w*|\[code(=\w+)?\])|(```|\[/code\])[^\S\n]*$")


def read_bytes(path: Path, limit: int) -> bytes:
    """One more than the limit, at most."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise AffrayError(f"cannot read it: {error.strerror}", "Check the path.") from None


def read_text(path: Path) -> str:
    data = read_bytes(path, limits.FILE_BYTES)
    if len(data) > limits.FILE_BYTES:
        raise AffrayError(
            f"the file is past the limit of {limits.FILE_BYTES // 10**6} MB",
            "Check that this is the encounter, and use `count` for fighters who are alike.",
        )
    return decoded(data)


def decoded(data: bytes) -> str:
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise AffrayError(f"this is {kind}, not plain text", _SAVE_AGAIN)
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError):
        raise AffrayError("the text is in no encoding that can be read", _SAVE_AGAIN) from None
    return re.sub(r"(?<!\r)\r+\n|[\r\u2028\u2029]", "\n", text).rstrip("\x1a\0")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[:200].count(0) > len(data[:200]) // 4:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeError:
        return _older_encoding(data)
    return "utf-8"


def _older_encoding(data: bytes) -> str:
    """An accent here and there gives a detector too little to go on, and is Western Windows."""
    if not re.search(rb"[\x81\x8d\x8f\x90\x9d]|[\xc0-\xff][\xa1-\xff]{2}", data):
        return "cp1252"
    import chardet

    words = b" ".join(word for word in re.split(rb"[\s\"']+", data) if not word.isascii())
    return chardet.detect(words)["encoding"] or "utf-8"


def straighten(text: str) -> str:
    """Undo what phones and forums do to the marks of TOML and JSON. Strings keep what they hold."""

    def mended(piece: re.Match[str]) -> str:
        if piece["kept"]:
            return piece[0]
        if piece["truth"]:
            return piece[0].lower()
        inside = piece["double"] if piece["single"] is None else piece["single"]
        return plain(piece[0]) if inside is None else f'"{inside}"'

    return _PIECES.sub(mended, _FENCE.sub("", text))
