"""What every result can do: be JSON, CSV or a chart, and draw itself in a notebook."""

import csv
import html
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from affray.errors import AffrayError
from affray.reports.markup import for_spreadsheets

Cells = Sequence[object]


def csv_of(rows: Iterable[Cells]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [for_spreadsheets(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


class Result:
    def to_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    def to_csv(self) -> str:
        return csv_of(self._cells())

    def plot(self, path: str | os.PathLike[str]) -> None:
        """To a .png or .svg file."""
        from affray.reports.charts import save

        save(self._chart(), Path(path))

    def _cells(self) -> Iterable[Cells]:
        """A row of headings, then the figures."""
        raise NotImplementedError

    def _chart(self) -> Any:
        """Raises AffrayError if there is nothing to draw."""
        raise NotImplementedError

    def _svg(self) -> str:
        from affray.reports.charts import as_svg

        try:
            return as_svg(self._chart())
        except AffrayError:
            return ""

    def _repr_html_(self) -> str:
        return f"{self._svg()}<pre>{html.escape(str(self))}</pre>"
