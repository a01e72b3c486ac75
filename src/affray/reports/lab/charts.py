"""The lab's charts. Colour never carries a meaning alone: shapes, labels or lightness do too."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt

from affray.analysis.lab.axes import Values
from affray.analysis.lab.builds import Build
from affray.analysis.lab.sweep import SweepPoint
from affray.analysis.lab.weigh import StatWorth
from affray.encounter.overrides import format_value
from affray.errors import AffrayError
from affray.reports.charts import BLUE, MOST_MARKED, ORANGE, chance_axis, chart_of, side_colours
from affray.reports.lab.points import most_moved, sides_in

_MOST_LABELLED = 20  # cells along a side
_MOST_BARS = 15
_LABEL_LIMIT, _FIGURE_WIDTH = 400, 40  # pixels
_LETTER_WIDTH = 6.2  # pixels, on average, in the widest font that a browser is likely to use

_Labels = tuple[str, list[str]]  # an axis's title, and its labels in order


def are_numbers(values: Sequence[object]) -> bool:
    """Whether values are whole numbers that differ, and so can lie along an axis."""
    return all(type(value) is int for value in values) and len(set(values)) > 1


def number_axis(title: str, padding: int = 8) -> Any:
    """Return a horizontal axis of whole numbers, for the field `x`. `padding` is in pixels."""
    axis = alt.Axis(tickMinStep=1, format="d", grid=False)
    scale = alt.Scale(zero=False, nice=False, padding=padding)
    return alt.X("x:Q", title=title, scale=scale, axis=axis)


def variant_label(values: Values) -> str:
    """Return a variant's values without their paths, as a label on an axis."""
    return ", ".join(map(format_value, values.values()))


def _names_axis(names: Sequence[str]) -> Any:
    """Return an axis with room for whole names.

    An SVG is laid out in one font and may be shown in a wider one, which would cut the longest.
    """
    room = min(_LABEL_LIMIT, _LETTER_WIDTH * max(map(len, names))) + 10
    return alt.Axis(labelLimit=_LABEL_LIMIT, minExtent=room, maxExtent=_LABEL_LIMIT + 10)


def sweep_chart(points: list[SweepPoint], source: str) -> Any:
    """Chart a sweep: lines for a number, bars for a setting's options, a heat map for two."""
    paths, sides = list(points[0].values), sides_in(points)
    if len(paths) > 2:
        raise AffrayError("a chart shows one or two values", "Vary fewer, or use --csv.")
    if len(paths) == 2:
        shown = most_moved(points)
        cells = [(*map(format_value, p.values.values()), p.odds.wins.get(shown, 0)) for p in points]
        title = alt.Title(f"How often side {shown} wins", subtitle=source)
        ys, xs = (list(dict.fromkeys(str(cell[axis]) for cell in cells)) for axis in (0, 1))
        heat = _heat_map(cells, (paths[0], ys[::-1]), (paths[1], xs), "Wins")
        return heat.properties(title=title)
    values = [point.values[paths[0]] for point in points]
    is_line = are_numbers(values)
    rows = [
        {"x": x if is_line else format_value(x), "side": side, "chance": chance}
        | dict(zip(("low", "high"), point.odds.intervals[side], strict=True))
        for x, point in zip(values, points, strict=True)
        for side, chance in point.odds.wins.items()
    ]
    title = alt.Title(f"Who wins, by {paths[0]}", subtitle=source)
    legend = alt.Legend(title="Side", orient="bottom", symbolOpacity=1)
    colour = alt.Color("side:N", scale=side_colours(sides), legend=legend)
    if not is_line:
        base = chart_of(rows, 520, alt.Step(18)).encode(
            alt.Y("x:N", title=paths[0], sort=None), alt.YOffset("side:N", sort=sides)
        )
        bars = base.mark_bar().encode(chance_axis(alt.X, "chance"), colour)
        label = "datum.side + ' ' + format(datum.chance, '.1%')"
        labels = base.transform_calculate(said=label).mark_text(align="left", dx=4)
        return (bars + labels.encode(x="chance:Q", text="said:N")).properties(title=title)
    base = chart_of(rows, 560, 280).encode(number_axis(paths[0]), colour)
    band = base.mark_area(opacity=0.25).encode(chance_axis(alt.Y, "low"), alt.Y2("high:Q"))
    size = 48 if len(points) <= MOST_MARKED else 10
    lines = base.mark_line().encode(chance_axis(alt.Y, "chance"))
    shape = alt.Shape("side:N", scale=alt.Scale(domain=sides), legend=legend)
    marks = base.mark_point(size=size, filled=True, opacity=1).encode(y="chance:Q", shape=shape)
    return (band + lines + marks).properties(title=title)


def _heat_map(cells: Sequence[tuple[Any, ...]], down: _Labels, across: _Labels, what: str) -> Any:
    """Chart (row, column, chance) cells: orange for losing, purple for winning, palest if even."""
    rows = [{"y": y, "x": x, "chance": chance} for y, x, chance in cells]
    (y_title, ys), (x_title, xs) = down, across
    step, label = max(12, min(48, 620 // max(len(xs), len(ys)))), 7 * max(map(len, xs))
    is_wordy = label > max(step, 620 // len(xs))
    base = chart_of(
        rows, alt.Step(step if is_wordy else max(step, label)), alt.Step(min(step, 32))
    ).encode(
        alt.X("x:O", title=x_title, sort=xs).axis(labelAngle=-45 * is_wordy, labelOverlap=False),
        alt.Y("y:O", title=y_title, sort=ys),
    )
    scale = alt.Scale(
        domain=[0, 0.5, 1], range=["#B35806", "#F7F7F7", "#542788"], interpolate="rgb"
    )
    legend = alt.Legend(format="%", title=what, values=[0, 0.25, 0.5, 0.75, 1])
    heat = base.mark_rect().encode(alt.Color("chance:Q", scale=scale, legend=legend))
    if max(len(xs), len(ys)) > _MOST_LABELLED:
        return heat
    is_dark = (alt.datum.chance > 0.8) | (alt.datum.chance < 0.08)
    labels = base.transform_calculate(said=alt.expr.round(100 * alt.datum.chance)).mark_text()
    colour = alt.when(is_dark).then(alt.value("white")).otherwise(alt.value("black"))
    return heat + labels.encode(text="said:Q", color=colour)


def matchups_chart(matrix: Mapping[str, Mapping[str, float]], source: str) -> Any:
    """Chart each fighter's score against each other as a heat map."""
    cells = [(one, other, score) for one, own in matrix.items() for other, score in own.items()]
    title = alt.Title(
        "Each fighter's score against each other", subtitle=f"Strongest first. {source}"
    )
    names = list(matrix)
    return _heat_map(cells, ("Fighter", names), ("Against", names), "Score").properties(title=title)


def matchup_sweep_chart(
    scores: Mapping[str, Sequence[float | None]], variants: Sequence[Values], source: str
) -> Any:
    """Chart each fighter's score in each variant as a heat map."""
    paths, labels = ", ".join(variants[0]), list(map(variant_label, variants))
    cells = [
        (name, label, score)
        for name, own in scores.items()
        for label, score in zip(labels, own, strict=True)
        if score is not None
    ]
    subtitle = ["In percent, against the rest. The palest column is the most even.", source]
    title = alt.Title(f"Each fighter's score, by {paths}", subtitle=subtitle)
    heat = _heat_map(cells, ("Fighter", list(scores)), (paths, labels), "Score")
    return heat.properties(title=title)


def _bars(rows: Sequence[tuple[str, float, float]], axis: str, width: int) -> Any:
    """Chart the first few (name, size, error) rows as bars."""
    data = [
        {"name": name, "size": size, "low": size - error, "high": size + error}
        | {"end": max(0, size + error), "said": f"{size:.1f}"}
        for name, size, error in rows[:_MOST_BARS]
    ]
    labels = _names_axis([name for name, _, _ in rows[:_MOST_BARS]])
    names = alt.Y("name:N", title=None, sort=None, axis=labels)
    base = chart_of(data, width, alt.Step(22)).encode(names)
    colour = alt.when(alt.datum.size < 0).then(alt.value(ORANGE)).otherwise(alt.value(BLUE))
    bars = base.mark_bar().encode(alt.X("size:Q", title=axis), color=colour)
    whiskers = base.mark_rule(color="black").encode(x="low:Q", x2="high:Q")
    figures = base.mark_text(align="left", dx=4).encode(x="end:Q", text="said:N")
    # An unseen mark past the longest bar stretches the axis, to keep its figure in the frame.
    ends = [0, *(size + sign * error for _, size, error in rows[:_MOST_BARS] for sign in (-1, 1))]
    room = chart_of([{"x": max(ends) + (max(ends) - min(ends)) * _FIGURE_WIDTH / width}])
    return bars + whiskers + figures + room.mark_point(opacity=0, tooltip=False).encode(x="x:Q")


def weights_chart(by_fighter: Sequence[Sequence[StatWorth]]) -> Any:
    """Chart what a point of each stat is worth, in a panel for each fighter."""
    if not by_fighter:
        raise AffrayError("there is nothing to draw")
    panels = [
        _bars(
            [(each.stat, 100 * each.worth, 100 * each.error) for each in own],
            "Points of win chance",
            240,
        ).properties(title=own[0].fighter)
        for own in by_fighter
    ]
    subtitle = "For the fighter's own side, on average near its present value"
    title = alt.Title("What one more point is worth", subtitle=subtitle, anchor="middle")
    return alt.concat(*panels, columns=2, title=title).resolve_scale(x="shared")


def findings_chart(rows: Sequence[tuple[str, float, float]]) -> Any:
    """Chart an audit's findings, given as (text, size, error), by their size."""
    if not rows:
        raise AffrayError("no finding has a size in points, so there is nothing to draw")
    plain = [
        (text.replace("`", "").split(": ")[0].rstrip("."), size, error)
        for text, size, error in rows
    ]
    return _bars(plain, "Points of chance", 320).properties(title="The findings, by size")


def lines_chart(rows: Sequence[tuple[str, float, float]]) -> Any:
    """Chart the lines of a plan, given as (text, worth, error)."""
    return _bars(rows, "Points of chance", 320).properties(title="What each line is worth")


def builds_chart(builds: Sequence[Build], title: str) -> Any:
    """Chart each build's score against the roster."""
    rows = []
    for build in builds:
        name = ", ".join(f"{stat} {value}" for stat, value in build.values.items())
        rows.append((name, 100 * build.against_roster, 100 * build.error))
    return _bars(rows, "Score against the roster, in percent", 320).properties(title=title)
