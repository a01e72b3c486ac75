"""A result as data for a page to lay out: its sentences, tables, chart and advice."""

from contextlib import suppress

from affray.errors import AffrayError
from affray.reports.layout import Bar, Block, Paragraph, Sections, Table, TerminalLine
from affray.reports.result import Result
from affray.web.bodies import Json


def answer_json(result: Result) -> Json:
    """Return a result in every form that the lab's page offers."""
    forms = {"data": result.to_dict(), "text": str(result), "csv": result.to_csv(), "chart": None}
    with suppress(AffrayError):
        forms["chart"] = result._chart().to_dict(validate=False)
    return forms | {"sections": sections_json(result._sections()), "changes": result._changes()}


def sections_json(sections: Sections) -> list[list[Json]]:
    """Return each section's blocks, without those that are only for a terminal."""
    shown = ([it for it in part if not isinstance(it, TerminalLine)] for part in sections)
    return [list(map(_block_json, part)) for part in shown if part]


def _block_json(block: Block) -> Json:
    if not isinstance(block, Table):
        return {"text": (block.text if isinstance(block, Paragraph) else block).strip()}
    rows = [[it.share if isinstance(it, Bar) else it for it in row] for row in block.rows]
    heading = rows.pop(0) if block.has_heading else None
    return {"heading": heading, "rows": rows, "align": block.align}
