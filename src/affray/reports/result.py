"""The base class of results, which gives each its JSON, CSV, chart and notebook display."""

import csv
import html
import io
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from affray.errors import AffrayError
from affray.reports.layout import Sections, sections
from affray.reports.markup import for_spreadsheets

CsvRow = Sequence[object]


def csv_of(rows: Iterable[CsvRow]) -> str:
    """Return rows as CSV, in which no cell can run as a spreadsheet's formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [for_spreadsheets(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


class Result:
    """The base of every result: a dataclass with `_sections`, `_csv_rows` and `_chart`.

    A chart module is imported inside the method that draws, as the chart library is slow to load.
    """

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with --json."""
        return asdict(self)  # type: ignore[call-overload,no-any-return]

    def to_csv(self) -> str:
        """Return what the command prints with --csv."""
        return csv_of(self._csv_rows())

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the chart to a .png or .svg file."""
        from affray.reports.charts import save

        save(self._chart(), Path(path))

    def __str__(self) -> str:
        return sections(self._sections())

    def _sections(self) -> Sections:
        """Return the answer's sentences and tables, for a terminal or a page to lay out."""
        raise NotImplementedError

    def _changes(self) -> dict[str, object]:
        """Return the values, by path, that the answer advises for the encounter."""
        return {}

    def _csv_rows(self) -> Iterable[CsvRow]:
        """Return a row of headings, then the rows of figures."""
        raise NotImplementedError

    def _chart(self) -> Any:
        """Return an Altair chart. Raises AffrayError if there is nothing to draw."""
        raise NotImplementedError

    def _svg(self) -> str:
        """Return the chart as SVG, or "" if there is nothing to draw."""
        from affray.reports.charts import as_svg

        try:
            return as_svg(self._chart())
        except AffrayError:
            return ""

    def _repr_html_(self) -> str:
        return f"{self._svg()}<pre>{html.escape(str(self))}</pre>"
