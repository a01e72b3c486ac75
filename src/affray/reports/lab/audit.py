"""The flaws that an audit found."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from affray.analysis.lab.audit import KINDS
from affray.analysis.lab.audit.findings import AuditContext, Flaw
from affray.encounter.encounter import Encounter, source_of
from affray.encounter.overrides import format_value
from affray.reports.lab.phrases import STOPPED, command_line
from affray.reports.layout import Paragraph, Sections, TerminalLine
from affray.reports.result import CsvRow, Result
from affray.words import listing, plural


@dataclass(frozen=True)
class Finding:
    """One flaw, as an audit reports it."""

    kind: str
    text: str
    size: float
    error: float
    unit: str  # of `size` and `error`: "points" of chance, or "health"
    example: list[str]
    command: str  # a shell command that reproduces it


@dataclass(frozen=True)
class Audit(Result):
    """What `affray.audit` returns. Print it for the findings."""

    findings: list[Finding]
    notes: list[str]
    complete: bool = True  # False if it was stopped early

    def _sections(self) -> Sections:
        count = plural(len(self.findings), "finding")
        nothing = "No flaws were found" + (", but:" if self.notes else ".")
        parts: Sections = [[f"{count}." if self.findings else nothing, *self.notes]]
        for each in self.findings:
            example = [Paragraph(text, "  ", "    ") for text in each.example]
            heading = Paragraph(f"{each.kind}: {each.text}", "", "    ")
            parts.append([heading, *example, TerminalLine(f"  $ {each.command}")])
        return [*parts, [STOPPED] * (not self.complete)]

    def _csv_rows(self) -> Iterator[CsvRow]:
        yield ["kind", "text", "size", "error", "unit", "example", "command"]
        for each in self.findings:
            yield list((asdict(each) | {"example": " ".join(each.example)}).values())

    def _chart(self) -> Any:
        from affray.reports.lab.charts import findings_chart

        sized = [each for each in self.findings if each.unit == "points" and each.size]
        return findings_chart([(each.text, each.size, each.error) for each in sized])


def audit_of(flaws: list[Flaw], context: AuditContext, complete: bool) -> Audit:
    """Return flaws as an Audit, with the largest first and stats that do nothing last."""
    flaws = sorted(flaws, key=lambda each: (-each.size, KINDS.index(each.kind)))
    notes = [*context.warnings] if complete else []
    if context.left_out:
        notes.append(f"The stats and actions of {listing(context.left_out)} were not looked at.")
    if complete and max(context.odds.wins.values()) > 0.97:
        notes.append("This fight is so one-sided that few flaws can move it. Tune it first.")
    return Audit([_finding(each, context.encounter) for each in flaws], notes, complete)


def _finding(flaw: Flaw, encounter: Encounter) -> Finding:
    verb, *rest = flaw.arguments
    changes = (f"{each.path}={format_value(each.value)}" for each in source_of(encounter)[1])
    earlier = [word for change in changes for word in ("--set", change)]
    command = command_line(["affray", verb, encounter.name, *earlier, *rest])
    return Finding(flaw.kind, flaw.text, flaw.size, flaw.error, flaw.unit, flaw.example, command)
