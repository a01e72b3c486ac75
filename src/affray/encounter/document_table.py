"""One table of a document, which gives an error its file, line and keys."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from affray import limits
from affray.encounter.document import Document
from affray.encounter.overrides import Override
from affray.errors import AffrayError, KeyPath, Mistakes


@dataclass
class DocumentTable:
    """A fighter's table, the rules or a whole document, with where each value came from."""

    document: Document
    origin: KeyPath  # the keys that lead to it from the top of the document
    title: str  # what a message calls it: a fighter's name, "rules", or "" for the top
    table: dict[str, Any]
    group: str = ""  # a fighter's name before `count` numbered it: `Rat`, for `Rat 2`
    overridden: dict[KeyPath, Override] = field(default_factory=dict)
    blamed: dict[KeyPath, str] = field(default_factory=dict)  # shared by the fighters of a `count`
    # For each key whose value was written in another table: that table, and the path there.
    borrowed: dict[str | int, tuple["DocumentTable", KeyPath]] = field(default_factory=dict)

    def override(self, override: Override, steps: str) -> None:
        """Apply an override at the dotted path `steps`, and blame it for later errors there."""
        self.overridden[override.apply(self.table, steps)] = override

    def borrow(self, key: str, value: Any, other: "DocumentTable", path: KeyPath) -> None:
        """Take a value from `path` in another table, and blame that for later errors in it."""
        self.table[key] = value
        self.borrowed = self.borrowed | {key: (other, path)}
        self.overridden = {at: it for at, it in self.overridden.items() if at[0] != key}

    @contextmanager
    def checking(self, *path: str | int) -> Iterator[None]:
        """Give a place to any error that is raised inside, as one about the value at `path`."""
        try:
            yield
        except AffrayError as error:
            for each in error.mistakes:
                self.blame(each, path)
            raise

    def blame(self, mistake: AffrayError, path: KeyPath = ()) -> None:
        """Give a mistake its place under `path` in this table, unless it has one."""
        if not mistake.place:
            table, path = self._writer_of((*path, *mistake.path))
            _, mistake.origin = table.document.source_of((*table.origin, *path))
            mistake.place = table.place(path)

    def _writer_of(self, path: KeyPath) -> tuple["DocumentTable", KeyPath]:
        if path and path[0] in self.borrowed and path[:1] not in self.overridden:
            return self.borrowed[path[0]]
        return self, path

    @contextmanager
    def gathering(self, mistakes: Mistakes, *path: str | int) -> Iterator[None]:
        """As `checking`, but add the error to `mistakes` and go on.

        The fighters of one `count` share their lines, so only the first with a mistake is blamed.
        """
        try:
            yield
        except AffrayError as error:
            if self.blamed.setdefault((*path, *error.path), self.title) == self.title:
                with mistakes.gathering(), self.checking(*path):
                    raise

    def place(self, path: KeyPath) -> str:
        """The override that set the value at `path`; or else its file, line and keys."""
        for changed, override in reversed(self.overridden.items()):
            if path and path[: len(changed)] == changed[: len(path)]:
                return override.place
        words = [self.title]
        node: Any = self.table
        for step in path:
            is_item = isinstance(node, list) and isinstance(step, int) and step < len(node)
            node = node[step] if is_item or step in _keys(node) else None
            if isinstance(step, str):
                words.append(step[: limits.NAME_LENGTH])
            elif "name" in _keys(node):
                words[-1] = str(node["name"])[: limits.NAME_LENGTH]
        where, keys = self.document.place((*self.origin, *path)), ".".join(filter(None, words))
        return f"{where}, {keys}" if keys else where


def top_of(document: Document) -> DocumentTable:
    """A copy of a document's tables, which is free to be changed."""
    return DocumentTable(document, (), "", deepcopy(document.tables))


def _keys(node: object) -> Any:
    return node if isinstance(node, dict) else ()
