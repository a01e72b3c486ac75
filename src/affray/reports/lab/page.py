"""Everything about one encounter, as a single page that needs no network and no script."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from affray.reports.files import write_file
from affray.reports.lab.audit import Audit, Finding
from affray.reports.lab.coaching import Coaching
from affray.reports.lab.matchups import Matchups, cycles_in_words
from affray.reports.lab.phrases import STOPPED, how_measured
from affray.reports.lab.tuning import Tuning
from affray.reports.lab.weights import Weights
from affray.reports.layout import percent
from affray.reports.odds import Odds, fighter_averages, length_of, verdict_on
from affray.reports.result import CsvRow, Result

_CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_HEADLINES = 3  # findings that the verdict repeats


@dataclass(frozen=True, repr=False)
class Report(Result):
    """What `affray.report` returns. Print it for the verdict, and `save` it for the page."""

    name: str
    rules: str
    odds: Odds
    weights: Weights | None = None
    tuning: Tuning | None = None
    audit: Audit | None = None
    matchups: Matchups | None = None
    complete: bool = True  # False if it was stopped early
    coached: list[Coaching] = field(default_factory=list)  # a plan for each side of a team fight
    best: dict[str, Odds] = field(default_factory=dict)  # by the side that searches for its moves

    @property
    def verdict(self) -> list[str]:
        """The report's main conclusions, a sentence each."""
        lines = [verdict_on(self.odds), length_of(self.odds)]
        lines += [plan.text for plan in self.odds.plans[:1]]
        if self.tuning:
            answer = self.tuning.answer
            lines.append(f"Nearest to even: {answer[0].lower()}{answer[1:]}")
        if self.audit:
            flaws = [each.text for each in self.audit.findings[:_HEADLINES]]
            lines += flaws or ["The audit found no flaws."]
        return lines + [STOPPED] * (not self.complete)

    def to_dict(self) -> dict[str, Any]:
        parts = {
            name: part.to_dict() for name, part in vars(self).items() if isinstance(part, Result)
        }
        parts["coached"] = {plan.side: plan.to_dict() for plan in self.coached}
        parts["best"] = {side: odds.to_dict() for side, odds in self.best.items()}
        return {"name": self.name, "verdict": self.verdict, **parts, "complete": self.complete}

    def to_html(self) -> str:
        """Return the whole page."""
        style = Path(__file__).with_name("page.css").read_text("utf-8")
        return (
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}">\n'
            f"<title>{escape(self.name)}: is it fair?</title>\n<style>\n{style}</style>\n"
            f"<main>\n{self._repr_html_()}\n</main>\n</html>\n"
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to a file, replacing any that is there."""
        write_file(path, self.to_html(), replace=True)

    def __str__(self) -> str:
        return "\n".join(self.verdict)

    def _csv_rows(self) -> Iterator[CsvRow]:
        """Yield each part's own table, with the part's name in the first column."""
        for name, part in vars(self).items():
            if isinstance(part, Result):
                yield from ([name, *row] for row in part._csv_rows())

    def _chart(self) -> Any:
        return self.odds._chart()

    def _repr_html_(self) -> str:
        first, *rest = self.verdict
        parts = [
            _tag("p", f"{self.name}, by {self.rules}", 'class="source"'),
            _tag("h1", first),
            f"<ul>{''.join(_tag('li', each) for each in rest)}</ul>",
            *self._odds(),
            *self._tactics(),
        ]
        if self.tuning:
            lines = [_tag("p", line) for line in str(self.tuning).splitlines() if line]
            parts += [_tag("h2", "What would make it even"), _figure(self.tuning), *lines]
        if self.weights and self.weights.stats:
            parts += [_tag("h2", "What a point is worth"), _figure(self.weights)]
        if self.audit:
            parts += [_tag("h2", "Flaws"), *(_tag("p", note) for note in self.audit.notes)]
            parts += [*map(_finding, self.audit.findings)] or [_tag("p", "None were found.")]
        if self.matchups:
            parts += [_tag("h2", "One on one"), _figure(self.matchups)]
            parts += [_tag("p", cycle) for cycle in cycles_in_words(self.matchups)]
        return "\n".join(parts)

    def _odds(self) -> list[str]:
        rows = map(fighter_averages, self.odds.fighters)
        return [
            _tag("h2", "The odds"),
            _figure(self.odds),
            _table(("On average", "Side", "Deals", "Takes", "Falls"), rows),
            *(_tag("p", each) for each in (*self.odds.notes, how_measured([self.odds]))),
        ]

    def _tactics(self) -> list[str]:
        parts = [_tag("p", plan.text) for plan in self.odds.plans]
        for plan in self.coached:
            parts += [_tag("h3", f"Side {plan.side}"), _tag("p", plan.answer)]
            parts += [_table(("Who", "Tactics", "Worth"), plan.rows())] * bool(plan.lines)
            if odds := self.best.get(plan.side):
                low, high = (percent(end, 0) for end in odds.intervals[plan.side])
                wins = f"{percent(odds.wins[plan.side], 0)} (95% interval: {low} to {high})"
                parts.append(_tag("p", f"By a short search at each choice, it wins {wins}."))
        return [_tag("h2", "How much the plan matters"), *parts] if parts else []


def _tag(name: str, text: str, attributes: str = "") -> str:
    """Return an HTML element with its text escaped. Words between backticks become code."""
    shown = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
    return f"<{' '.join(filter(None, (name, attributes)))}>{shown}</{name}>"


def _figure(result: Result) -> str:
    return f"<figure>{result._svg()}</figure>"


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    body = "".join(f"<tr>{''.join(_tag('td', cell) for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{''.join(_tag('th', cell) for cell in heading)}</tr>{body}</table>"


def _finding(finding: Finding) -> str:
    kind, text = _tag("p", finding.kind, 'class="kind"'), _tag("h3", finding.text)
    example = "".join(_tag("p", line) for line in finding.example)
    return f"<section>{kind}{text}{example}<pre>{escape(finding.command)}</pre></section>"
