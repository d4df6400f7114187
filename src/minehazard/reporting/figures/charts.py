"""Charts that several reports share. They take plain arrays, and names already translated.

Each returns a `Chart` at once; nothing is drawn, and Matplotlib is not loaded, until it is shown.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from minehazard.arrays import Floats, Ints
from minehazard.i18n import _, sentences
from minehazard.reporting.document import Chart
from minehazard.reporting.figures.palette import (
    BLUE,
    FAINT,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    SERIES,
    grade_fills,
)
from minehazard.reporting.layout import shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_BARS = 20
MOST_PANELS = 12
_MOST_DOTS = 60  # a grade, in each panel


@dataclass(frozen=True)
class Series:
    """Named values, with the ends of their intervals where they have any."""

    name: str
    values: ArrayLike
    low: ArrayLike | None = None
    high: ArrayLike | None = None


def confusion(counts: ArrayLike, grades: Sequence[str], caption: str = "") -> Chart:
    """`counts[observed, given]`. Cells graded too low, the costly kind, are orange."""

    def draw(figure: Figure) -> None:
        from matplotlib.colors import to_rgba
        from matplotlib.patches import Rectangle

        table, axes = np.asarray(counts), figure.subplots()
        shares = table / np.maximum(table.sum(axis=1, keepdims=True), 1e-9)
        for (row, column), count in np.ndenumerate(table):
            hue = BLUE if row == column else ORANGE if column < row else GREY
            fill = to_rgba(hue, 0.05 + 0.95 * shares[row, column] ** 0.8)
            edge = INK if row == column else "none"
            axes.add_patch(Rectangle((column - 0.47, row - 0.46), 0.94, 0.92, fc=fill, ec=edge))
            ink = "white" if shares[row, column] > {BLUE: 0.62, GREY: 0.85, ORANGE: 1}[hue] else INK
            axes.text(column, row, f"{round(count, 1):,g}", ha="center", va="center", color=ink)
        names, end = brief_grades(grades, 56), len(grades) - 0.5
        axes.set_xticks(range(len(names)), names)
        axes.set_yticks(range(len(names)), names)
        axes.set(xlim=(-0.5, end), ylim=(end, -0.5), aspect=0.5, frame_on=False)
        axes.set(xlabel=_("Grade given"), ylabel=_("Grade observed"))
        axes.tick_params(length=0)

    key = _("Framed cells are right; those to their left were graded too low.")
    caption = sentences([caption or _("Cases by the grade observed and the grade given."), key])
    return Chart("confusion", caption, draw, min(1.0 + 0.45 * len(grades), 4.0))


def calibration(
    stated: ArrayLike, observed: ArrayLike, counts: ArrayLike, caption: str = ""
) -> Chart:
    """For each bin of cases: the mean `stated` probability, and the share `observed`."""

    def draw(figure: Figure) -> None:
        filled = np.asarray(counts) > 0
        x, y, cases = (np.asarray(part)[filled] for part in (stated, observed, counts))
        top = 1.0 if max([*x, *y], default=1) > 0.5 else 1.2 * max(*x, *y, 0.01)
        axes = figure.subplots()
        axes.plot([0, top], [0, top], "--", color=GREY, linewidth=0.8, label=_("Perfect agreement"))
        axes.plot(x, y, "o-", clip_on=False, label=_("Observed (number of cases)"))
        for across, up, count in zip(x, y, cases, strict=True):
            beside = across + 0.025 * top, up - 0.015 * top
            axes.text(*beside, f"{count:,.0f}", va="top", fontsize=7.5, color=GREY)
        axes.set(xlim=(0, top), ylim=(-0.07 * top, top), box_aspect=0.8)
        axes.set(xlabel=_("Probability stated"), ylabel=_("How often it happened"))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(lambda share, _place: f"{100 * share:g}%")
        axes.grid()
        axes.legend(loc="upper left", bbox_to_anchor=(1.03, 1))

    caption = caption or _(
        "Stated probabilities against what happened. Above the line, the danger was understated."
    )
    return Chart("calibration", caption, draw, 2.8)


def importance(names: Sequence[str], scores: Series, caption: str = "") -> Chart:
    """A bar an indicator, the largest first. `scores.name` labels the axis."""
    order = np.argsort(-np.asarray(scores.values), kind="stable")[:MOST_BARS]

    def draw(figure: Figure) -> None:
        axes, places = figure.subplots(), np.arange(len(order))
        axes.barh(places, np.asarray(scores.values)[order], height=0.62, color=SERIES[3])
        if scores.low is not None and scores.high is not None:
            ends = np.asarray(scores.low)[order], np.asarray(scores.high)[order]
            axes.hlines(places, *ends, color=INK, linewidth=1)
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.set_xlabel(scores.name)
        name_rows(axes, [names[index] for index in order])

    caption = caption or _("How much each indicator matters.")
    return Chart(
        "importance", _first(caption, len(order), len(names)), draw, rows_height(len(order))
    )


def comparison(
    names: Sequence[str],
    scores: Sequence[Series],
    caption: str,
    baselines: Collection[str] = (),
    reference: float | None = None,
) -> Chart:
    """A row a method and a panel a score, with intervals. `baselines` are drawn hollow."""

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(scores), sharey=True, squeeze=False)[0]
        places, plain = np.arange(len(names)), np.array([name in baselines for name in names])
        for axes, score in zip(panels, scores, strict=True):
            if score.low is not None and score.high is not None:
                axes.hlines(places, score.low, score.high, color=np.where(plain, GREY, BLUE))
            values = np.asarray(score.values, dtype=float)
            axes.plot(values[~plain], places[~plain], "o", color=BLUE)
            axes.plot(values[plain], places[plain], "s", color=GREY, markerfacecolor="white")
            if reference is not None:
                axes.axvline(reference, color=INK, linewidth=0.8, linestyle="--")
            axes.set_xlabel(score.name)
            axes.locator_params(axis="x", nbins=max(8 // len(scores), 4))
            name_rows(axes, names)

    return Chart("comparison", caption, draw, rows_height(len(names)))


def curve(
    name: str,
    caption: str,
    x: ArrayLike,
    lines: Sequence[Series],
    labels: tuple[str, str],
    scale: Literal["linear", "log"] = "linear",
    mark: tuple[float, str] | None = None,
) -> Chart:
    """`lines` against `x`, each with its band. `labels` name the axes; `mark` names one x."""

    def draw(figure: Figure) -> None:
        axes, places = figure.subplots(), np.asarray(x)
        for index, line in enumerate(lines):
            colour, marker = SERIES[index % len(SERIES)], MARKERS[index % len(MARKERS)]
            axes.plot(
                places,
                line.values,
                color=colour,
                marker=marker,
                markevery=math.ceil(len(places) / 40),
                label=shorten(line.name, 48),
            )
            if line.low is not None and line.high is not None:
                axes.fill_between(places, line.low, line.high, color=colour, alpha=0.15, lw=0)
        if mark:
            axes.axvline(mark[0], color=INK, linewidth=0.8, linestyle="--", label=mark[1])
        axes.set(xscale=scale, xlabel=labels[0], ylabel=labels[1])
        if scale == "linear" and np.all(places == places.round()):
            axes.locator_params(axis="x", integer=True)
        axes.grid(axis="y")
        if len(lines) > 1 or mark:
            brief = all(shorten(line.name, 28) == line.name for line in lines)
            figure.legend(loc="outside upper center", ncols=3 if brief else 2)

    return Chart(name, caption, draw, 3.0)


def distributions(
    columns: Mapping[str, Floats], truth: Ints, grades: Sequence[str], caption: str = ""
) -> Chart:
    """A panel an indicator, with a box a grade. `truth` holds each case's place in `grades`."""
    shown = list(columns)[:MOST_PANELS]
    across = min(len(shown), 2 if len(shown) == 4 else 3)
    down = math.ceil(len(shown) / across)

    def draw(figure: Figure) -> None:
        for place, name in enumerate(shown):
            axes, values = figure.add_subplot(down, across, place + 1), np.asarray(columns[name])
            _boxes(axes, [values[(truth == k) & np.isfinite(values)] for k in range(len(grades))])
            room = 100 // across
            axes.set_xticks(range(len(grades)), brief_grades(grades, room), fontsize=8)
            axes.set_title(shorten(name, room))

    caption = caption or _(
        "Each indicator by grade. A box holds the middle half of the cases; its line is the median."
    )
    return Chart("distributions", _first(caption, len(shown), len(columns)), draw, 0.3 + 1.7 * down)


def _boxes(axes: Axes, groups: list[Floats]) -> None:
    scatter = np.random.default_rng(0)
    for grade, (values, fill) in enumerate(zip(groups, grade_fills(len(groups)), strict=True)):
        axes.boxplot(
            values,
            positions=[grade],
            widths=0.62,
            whis=(0, 100),
            showcaps=False,
            patch_artist=True,
            boxprops={"facecolor": (fill, 0.7), "edgecolor": GREY, "linewidth": 0.6},
            whiskerprops={"color": GREY, "linewidth": 0.6},
            medianprops={"color": INK},
        )
        dots = scatter.choice(values, min(len(values), _MOST_DOTS), replace=False)
        across = grade + scatter.uniform(-0.2, 0.2, len(dots))
        axes.plot(across, dots, ".", color=INK, alpha=0.45, markersize=3.5, mew=0, zorder=3)
    every = np.concatenate(groups)
    if len(every) and every.min() > 0 and every.max() > 30 * np.median(every):
        axes.set_yscale("log")
    axes.grid(axis="y")


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Label a chart that has one line for each of `names`, from the top down."""
    axes.set_yticks(range(len(names)), [shorten(name, 44) for name in names])
    axes.set_ylim(max(len(names), 1) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x", color=FAINT)


def brief_grades(grades: Sequence[str], room: int) -> list[str]:
    """Names for `grades` that fit side by side in `room` characters.

    >>> brief_grades(["I none", "II light"], 10), brief_grades(["very low", "very high"], 14)
    (['I', 'II'], ['ver…low', 'ver…igh'])
    """
    each = max(room // len(grades), 3)
    codes = [grade.partition(" ")[0] for grade in grades]
    if any(shorten(grade, each) != grade for grade in grades) and len(set(codes)) == len(codes):
        grades = codes
    return [shorten(grade, each) for grade in grades]


def rows_height(count: int) -> float:
    """The height of a chart with `count` named lines."""
    return min(0.8 + 0.23 * count, 8.5)


def _first(caption: str, shown: int, total: int) -> str:
    if shown == total:
        return caption
    return _("{caption} ({shown} of {total} are shown.)", caption=caption, shown=shown, total=total)
