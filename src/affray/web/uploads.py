"""Files that the host has chosen in the browser. They can name one another, and no other file."""

import base64
import json
import re
import tempfile
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from affray.encounter.document import Document, read_document
from affray.encounter.games import system_in
from affray.encounter.includes import with_named_files
from affray.encounter.patching import rewritten
from affray.encounter.registry import find_system, system_names
from affray.encounter.rosters import is_roster
from affray.encounter.rosters.rows import Spreadsheet
from affray.encounter.rosters.selection import tables_in
from affray.encounter.text import decode_text
from affray.errors import AffrayError, errors_at, gathered_notices
from affray.web.bodies import Json
from affray.words import fold, listing, quoted

_PASTED = "pasted"  # what the page calls text that came from no file
_NAMING_KEYS = "include", "roster", "game", "extends"
_SHARED = "system", "game"  # which a stage has from its series
_OF_A_GAME = re.compile(r"(?im)^[ \t\[]*(actions|extends)\b")
_OF_AN_ENCOUNTER = re.compile(r"(?im)^[ \t\[]*(system|game)\b")
_HEADER = re.compile(r"""(?m)^([ \t]*\[\[?)(?=[ \t]*["'\w][^,=\n\]]*\]\]?[ \t]*(?:#.*)?$)""")
_FIGHTERS = "".join(
    f'\n[[fighters]]\nname = "{name}"\nside = "{side}"\n'
    for name, side in (("First", "red"), ("Second", "blue"))
)


def decoded(content: str) -> bytes:
    """Return a file's bytes from their base 64."""
    try:
        return base64.b64decode(content.encode(errors="replace"))
    except ValueError:
        raise AffrayError("the content is not in base 64") from None


def read_upload(name: str, data: bytes, beside: Json | None) -> Json:
    """Read an uploaded encounter, game or roster into `tables`, with any `notices`.

    A roster is read for the game of the encounter `beside` it. Files that it names are not opened.
    """
    with tempfile.TemporaryDirectory() as folder, gathered_notices() as notices:
        file = Path(folder) / "upload"
        file.write_bytes(data)
        name = _named_for_its_content(file) if name == _PASTED else name
        if is_roster(file, name):
            sheet = Spreadsheet.read(file, name)
            rules = {k: v for k, v in (beside or {}).items() if k in ("system", "game", "rules")}
            system = system_in(Document(name, rules)) if rules else sheet.system()
            fighters = tables_in(sheet.rows(system))
            tables = {"system": system.name} | rules | {"fighters": fighters}
        else:
            tables = read_document(file, name).tables
    return {"tables": tables, "notices": notices}


def _named_for_its_content(pasted: Path) -> str:
    """A file's name for pasted text, by which it is read as records, a roster, or TOML."""
    return f"{_PASTED}.json" if is_roster(pasted, f"{_PASTED}.json") else f"{_PASTED}.txt"


def as_one_draft(files: dict[str, bytes]) -> Json:
    """Return the `name` and `text` of one encounter that has all that these files hold.

    Text with a mistake in it comes back as it is, to be mended. A roster alone gives `tables`.
    """
    with tempfile.TemporaryDirectory() as folder, gathered_notices() as notices:
        chosen = _ChosenFiles(Path(folder), files)
        name = chosen.main_name()
        if name in chosen.texts:
            found = {"text": chosen.whole_text(name)}
        else:
            found = read_upload(name, files[name], None)
    return found | {"name": Path(name).stem, "notices": [*notices, *found.get("notices", ())]}


class _ChosenFiles:
    """The files, written to a folder under names of our own, so that none can lead out of it."""

    def __init__(self, folder: Path, files: dict[str, bytes]) -> None:
        self._folder, self._named = folder, set[str]()
        self._paths = {
            name: folder / f"{number}{_suffix_of(name)}" for number, name in enumerate(files)
        }
        self._missing: list[str] = []
        self.texts: dict[str, str] = {}  # of those that are no rosters
        self._tables: dict[str, Json] = {}  # of those that can be read
        for name, path in self._paths.items():
            path.write_bytes(files[name])
            if not is_roster(path, name):
                with errors_at(name):
                    self.texts[name] = decode_text(files[name], name).replace("\r\n", "\n")
                with suppress(AffrayError):
                    document = read_document(path, name)
                    self._tables[name], self.texts[name] = document.tables, document.text
        for name, tables in self._tables.items():
            self._paths[name].write_text(json.dumps(self._renamed(tables), default=str), "utf-8")

    def _renamed(self, table: Json) -> Json:
        """The table, with each file that it names under our name for it."""
        own = {key: self._ours(key, table[key]) for key in _NAMING_KEYS if key in table}
        if isinstance(stages := table.get("stages"), list):
            own["stages"] = [self._renamed(it) if isinstance(it, dict) else it for it in stages]
        return table | own

    def _ours(self, key: str, given: Any) -> Any:
        if isinstance(given, dict):
            return self._renamed(given)
        if isinstance(given, list):
            return [self._ours(key, each) for each in given]
        wanted = PureWindowsPath(str(given).strip()).name
        for name, path in self._paths.items():
            if fold(wanted) == fold(PureWindowsPath(name).name):
                self._named.add(name)
                return path.name
        is_a_template = key in ("game", "extends") and re.fullmatch(r"\w\w+(:\w+)?", str(given))
        self._missing += [] if is_a_template else [wanted]
        return given

    def main_name(self) -> str:
        """The one file that no other names."""
        names = [name for name in self._paths if name not in self._named]
        for broken in [
            name for name in self._named & self.texts.keys() if name not in self._tables
        ]:
            read_document(self._paths[broken], broken)
        if len(names) != 1:
            cause = (
                f"no one file names all the others: {listing(map(quoted, names or self._paths))}"
            )
            raise AffrayError(cause, "Choose one encounter, and only the files that it names.")
        if self._missing:
            missing = listing(map(quoted, dict.fromkeys(self._missing)))
            fix = "Choose them all at once, holding Ctrl or Cmd."
            raise AffrayError(f"{quoted(names[0])} also needs {missing}", fix)
        return names[0]

    def whole_text(self, name: str) -> str:
        """A file's text, with what it names put into it. A game's rules get two fighters."""
        text, tables = self.texts[name], self._tables.get(name)
        if tables is not None and self._named:
            try:
                document = read_document(self._paths[name], name)
                tables = _flattened(with_named_files(document, self._folder))
            except AffrayError as error:
                error.place = self._as_they_were_called(error.place)
                raise
        text = text if tables is None else rewritten(text, tables)
        is_a_game = _OF_A_GAME.search(text) and not _OF_AN_ENCOUNTER.search(text)
        return _as_an_encounter(text) if is_a_game else text

    def _as_they_were_called(self, place: str) -> str:
        for name, path in self._paths.items():
            place = place.replace(str(path), name)
        return re.sub(r", line 1\b", "", place)  # the tables were written again as one line


def _suffix_of(name: str) -> str:
    suffix = Path(name).suffix.lower()
    return suffix if re.fullmatch(r"\.[a-z]{1,5}", suffix) else ""


def _flattened(document: Document) -> Json:
    """A document's tables, with the fighters of the files that it includes listed in them."""
    tables = {key: value for key, value in document.tables.items() if key != "include"}
    files = *document.included, document
    if fighters := [each for file in files for each in file.tables.get("fighters", ())]:
        tables["fighters"] = fighters
    if document.stages:
        stages = map(_flattened, document.stages)
        tables["stages"] = [{k: v for k, v in it.items() if k not in _SHARED} for it in stages]
    return tables


def _as_an_encounter(game: str) -> str:
    """The text of a game's rules, moved under `[game]` line by line, even if it has a mistake."""
    system = next(each for each in system_names() if find_system(each).needs_a_game)
    moved = _HEADER.sub(r"\1game.", game)
    return f'system = "{system}"\n\n[game]\n{moved.rstrip()}\n{_FIGHTERS}'
