"""Charts of graded rows: one by one, along a line, and against two criteria.

However many rows there are, a chart has a bounded number of marks and never hides the worst.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.hazards.base import UNGRADED
from minehazard.i18n import _, sentences
from minehazard.reporting.document import Chart
from minehazard.reporting.figures.charts import brief_grades, name_rows, rows_height
from minehazard.reporting.figures.palette import GREY, INK, MARKERS, grade_fills
from minehazard.reporting.layout import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_MARKS = 2000
_MOST_NAMES = 30
_CELLS = 40  # a side, where rows are too many to mark each
_STEPS = 240  # along a profile, where rows are too many to show each
_RANGE = "#c9d0d8"


@dataclass(frozen=True)
class Sites:
    """Rows, and their places in `grades`. A row with no grade has `UNGRADED`."""

    grades: Sequence[str]
    names: Sequence[str]
    assessed: Ints
    likely: Ints
    low: Ints
    high: Ints

    def take(self, rows: Ints) -> Sites:
        arrays = {part: getattr(self, part)[rows] for part in ("assessed", "likely", "low", "high")}
        return replace(self, **arrays, names=[self.names[row] for row in rows])


def grade_ranges(sites: Sites, caption: str) -> Chart:
    """A line a row: its range, its assessed grade and, where that differs, its likely grade."""

    def draw(figure: Figure) -> None:
        axes, lines = figure.subplots(), np.arange(len(sites.assessed))
        graded = sites.assessed != UNGRADED
        low, high = sites.low[graded] - 0.2, sites.high[graded] + 0.2
        axes.barh(lines[graded], high - low, 0.36, low, color=_RANGE, label=_("Range"))
        for line in lines[~graded]:
            axes.text(-0.2, line, _("not graded"), va="center", color=GREY)
        fills = np.array(grade_fills(len(sites.grades)))[sites.assessed[graded]]
        axes.scatter(sites.assessed[graded], lines[graded], 90, fills, edgecolors=INK, lw=0.8)
        axes.scatter([], [], 70, "white", edgecolors=INK, lw=0.8, label=_("Assessed grade"))
        if (differs := graded & (sites.likely != sites.assessed)).any():
            label = _("Likely grade, where it differs")
            axes.scatter(sites.likely[differs], lines[differs], 20, INK, marker="D", label=label)
        axes.set_xticks(range(len(sites.grades)), brief_grades(sites.grades, 80))
        axes.set_xlim(-0.5, len(sites.grades) - 0.5)
        name_rows(axes, sites.names)
        figure.legend(loc="outside upper center", ncols=3)

    return Chart("grades", caption, draw, rows_height(len(sites.low)))


def worst_along(start: Floats, end: Floats, grades: Ints, edges: Floats) -> Ints:
    """The worst of `grades` on each step between `edges`, or `UNGRADED` where no row touches it.

    >>> worst_along(np.array([0, 1]), np.array([2, 2]), np.array([0, 3]), np.arange(4))
    array([ 0,  3, -1])
    """
    steps = len(edges) - 1
    first = (np.searchsorted(edges, start, "right") - 1).clip(0, steps - 1)
    past = np.searchsorted(edges, end).clip(first + 1, steps)
    worst = np.full(steps, UNGRADED)
    for grade in range(grades.max(initial=UNGRADED) + 1):
        opened, closed = (np.bincount(at[grades == grade], None, steps + 1) for at in (first, past))
        worst[(opened - closed).cumsum()[:-1] > 0] = grade
    return worst


def profile(
    sites: Sites,
    start: Floats,
    end: Floats,
    label: str,
    write: Callable[[float], str],
    downward: bool,
) -> Chart:
    """Grades along a line. A row whose `start` and `end` are equal is a point."""
    top = len(sites.grades) - 0.5

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        along, across = (axes.yaxis, axes.xaxis) if downward else (axes.xaxis, axes.yaxis)
        points = (start == end) & (len(start) <= _STEPS // 2)
        if not points.all():
            rows = np.flatnonzero(~points)
            _stretches(axes, sites.take(rows), start[rows], end[rows], downward)
        if points.any():
            _stations(axes, sites.take(np.flatnonzero(points)), start[points], downward)
        across.set_ticks(range(len(sites.grades)), brief_grades(sites.grades, 100))
        across.grid(True)
        along.set_label_text(label)
        along.set_major_formatter(lambda value, _place: write(value))
        axes.locator_params(nbins=7, axis="y" if downward else "x")
        if downward:
            axes.set(xlim=(-0.5, top), yinverted=True)
        else:
            axes.set(ylim=(-0.5, top))
        marks, names = axes.get_legend_handles_labels()
        keys = dict(zip(names, marks, strict=True))
        figure.legend(keys.values(), keys, loc="outside upper center", ncols=3)

    caption = _(
        "The assessed grade and its range by position. Where rows overlap, the worst shows."
    )
    return Chart("profile", caption, draw, 3.8 if downward else 1.4 + 0.3 * len(sites.grades))


def _stretches(axes: Axes, sites: Sites, start: Floats, end: Floats, downward: bool) -> None:
    edges = np.unique(np.concatenate([start, end]))
    if (start == end).any() or len(edges) > _STEPS:
        steps = min(len(edges) // 2, _STEPS) + 1 if (start == end).all() else _STEPS
        edges = np.linspace(edges[0], max(edges[-1], edges[0] + 1), steps + 1)
    last, ungraded = len(sites.grades) - 1, sites.assessed == UNGRADED

    def worst(grades: Ints) -> Ints:
        return worst_along(start, end, grades, edges)

    def band(where: Mask, low: Floats | float, high: Floats | float, **style: Any) -> None:
        if where.any():
            low, high = np.where(where, low, np.nan), np.where(where, high, np.nan)
            style["orientation"] = "horizontal" if downward else "vertical"
            axes.stairs(high, edges, baseline=low, fill=True, **style)

    assessed = worst(sites.assessed)
    low = last - worst(np.where(ungraded, UNGRADED, last - sites.low))
    band(assessed >= 0, low - 0.3, worst(sites.high) + 0.3, fc=_RANGE, label=_("Range"))
    blank = worst(np.where(ungraded, 0, UNGRADED)) == 0
    band(blank, -0.5, last + 0.5, fc="none", ec=GREY, hatch="///", label=_("Not graded"))
    outline = 0.5 if np.count_nonzero(np.diff(assessed)) < 40 else 0.15
    for grade, fill in enumerate(grade_fills(last + 1)):
        band(assessed == grade, grade - 0.3, grade + 0.3, fc=fill, ec=INK, lw=outline)
    axes.fill([], [], fc="white", ec=INK, lw=0.5, label=_("Assessed grade"))


def _stations(axes: Axes, sites: Sites, places: Floats, downward: bool) -> None:
    graded = sites.assessed != UNGRADED
    lines, at, grades = axes.hlines if downward else axes.vlines, places[graded], sites.assessed
    low, high = sites.low[graded] - 0.2, sites.high[graded] + 0.2
    lines(at, low, high, color=_RANGE, linewidth=5, zorder=1, label=_("Range"))
    if not graded.all():
        ends = -0.5, len(sites.grades) - 0.5
        lines(places[~graded], *ends, color=GREY, linestyle=":", label=_("Not graded"))
    x, y = (grades[graded], at) if downward else (at, grades[graded])
    fills = np.array(grade_fills(len(sites.grades)))[grades[graded]]
    axes.scatter(x, y, 60, fills, edgecolors=INK, lw=0.8, zorder=3)
    axes.scatter([], [], 60, "white", edgecolors=INK, lw=0.8, label=_("Assessed grade"))


@dataclass(frozen=True)
class Index:
    """A criterion's value in each row, and the limits between its grades."""

    label: str
    values: Floats
    limits: Sequence[float]


def two_criteria(sites: Sites, across: Index, up: Index, caption: str) -> Chart:
    """Each row against two criteria, with their limits dashed."""

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for index, line, axis in [(across, axes.axvline, "x"), (up, axes.axhline, "y")]:
            for limit in index.limits:
                line(limit, color=GREY, linewidth=0.6, linestyle="--", zorder=0)
            most = 1.12 * np.nanmax(index.values, initial=max(index.limits))
            axes.set(**{f"{axis}label": index.label, f"{axis}lim": (0, most)})
        axes.secondary_xaxis("top").set_xticks(across.limits, map("{:g}".format, across.limits))
        axes.secondary_yaxis("right").set_yticks(up.limits, map("{:g}".format, up.limits))
        mark_sites(axes, sites, across.values, up.values)
        figure.legend(loc="outside right upper", title=_("Assessed grade"))

    return Chart("criteria", sentences([caption, thinning(sites)]), draw)


def worst_in_each_cell(x: Floats, y: Floats, badness: Floats | Ints, cells: int) -> Ints:
    """The worst row in each occupied cell of a square grid over the points."""
    column, line = (((v - v.min()) / (np.ptp(v) or 1) * (cells - 1)).round() for v in (x, y))
    cell = (column * cells + line).astype(np.intp)
    worst = np.full(cells * cells, -np.inf)
    np.maximum.at(worst, cell, badness)
    rows = np.flatnonzero(badness == worst[cell])
    return rows[np.unique(cell[rows], return_index=True)[1]]


def thinning(sites: Sites) -> str:
    """What to add to the caption of a chart made with `mark_sites`."""
    many = len(sites.assessed) > MOST_MARKS
    return _("Of rows that lie close together, only the worst is marked.") if many else ""


def mark_sites(axes: Axes, sites: Sites, x: Floats, y: Floats) -> None:
    """A mark a row, in its grade's colour and shape, with the worst on top. Few rows are named."""
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(rows) > MOST_MARKS:  # A row with no grade may hide one of the best grade, and no other.
        badness = np.where(sites.assessed[rows] == UNGRADED, 0.5, sites.assessed[rows])
        rows = rows[worst_in_each_cell(x[rows], y[rows], badness, _CELLS)]
    size, edge = (42, 0.7) if len(rows) <= 150 else (14, 0.3)
    for grade, fill in enumerate(grade_fills(len(sites.grades))):
        these, shape = rows[sites.assessed[rows] == grade], MARKERS[grade % len(MARKERS)]
        style: dict[str, Any] = {"ec": INK, "lw": edge, "label": shorten(sites.grades[grade], 20)}
        axes.scatter(x[these], y[these], size, fill, marker=shape, zorder=3, **style)
    if len(blank := rows[sites.assessed[rows] == UNGRADED]):
        axes.scatter(
            x[blank], y[blank], size, INK, marker="x", lw=1, zorder=3, label=_("not graded")
        )
    if len(rows) <= _MOST_NAMES:
        _name_marks(axes, sites, x, y, rows[np.argsort(-sites.assessed[rows], kind="stable")])


def _name_marks(axes: Axes, sites: Sites, x: Floats, y: Floats, rows: Ints) -> None:
    """Name each mark in turn, on the first side where the name covers nothing."""
    from matplotlib.transforms import Bbox

    if figure := axes.get_figure(root=True):
        figure.draw_without_rendering()  # This settles the layout.
    centres = axes.transData.transform(np.column_stack([x[rows], y[rows]]))
    taken = [Bbox([centre - 3, centre + 3]) for centre in centres]
    for row in rows:
        for right, above in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
            name = axes.annotate(
                shorten(sites.names[row], 18),
                (x[row], y[row]),
                (4 * right, 3 * above),
                textcoords="offset points",
                ha="left" if right > 0 else "right",
                va="bottom" if above > 0 else "top",
                fontsize=7.5,
                in_layout=False,
                zorder=4,
            )
            box = name.get_window_extent()
            if not box.count_overlaps(taken) and box.x1 < axes.bbox.x1:
                taken.append(box)
                break
            name.remove()
