"""A seismic record through time: the chance stated, the alarms, and the tremors that came."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.hazards.seismic import HAZARDOUS_ENERGY
from minehazard.i18n import _
from minehazard.reporting.document import Chart
from minehazard.reporting.figures.palette import BLUE, GREY, INK, ORANGE, RED
from minehazard.reporting.formats import measure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_VECTOR_MARKS = 600


@dataclass(frozen=True)
class Timeline:
    """One entry a shift: what was said before it, and what happened in it. The last is to come."""

    edges: np.ndarray  # Times or shift numbers; one more than there are shifts.
    chance: Floats
    threshold: Floats
    alarms: Ints
    hazardous: Mask
    largest: Floats | None

    def last(self, count: int) -> Timeline:
        parts = {name: part[-count:] for name, part in vars(self).items() if part is not None}
        return replace(self, **parts | {"edges": self.edges[-count - 1 :]})


def timeline(shifts: Timeline, name: str, caption: str) -> Chart:
    """Forecasts above and tremors below, with alarms as bands through both."""

    def draw(figure: Figure) -> None:
        from matplotlib import dates

        heights = (3, 0.5 if shifts.largest is None else 2.2)
        above, below = figure.subplots(2, sharex=True, height_ratios=heights)
        dated = shifts.edges.dtype.kind == "M"
        edges = dates.date2num(shifts.edges) if dated else shifts.edges
        _forecasts(above, shifts, edges)
        _tremors(below, shifts, (edges[:-1] + edges[1:]) / 2)
        _alarms(above, shifts, edges, _("Alarm"))
        _alarms(below, shifts, edges, "")
        below.set_xlim(edges[0], edges[-1] + (edges[-1] - edges[0]) / 200)
        if dated:
            below.xaxis.set_major_locator(dates.AutoDateLocator(minticks=3, maxticks=7))
            below.xaxis.set_major_formatter(dates.DateFormatter("%Y-%m-%d"))
        else:
            below.set_xlabel(_("Shift number"))
        for axes in (above, below):
            for artist in (*axes.lines, *axes.collections):
                artist.set_rasterized(len(edges) > _MOST_VECTOR_MARKS)
        figure.align_ylabels()
        figure.legend(loc="outside upper center", ncols=3)

    return Chart(name, caption, draw, 3.0 if shifts.largest is None else 4.0)


def _forecasts(axes: Axes, shifts: Timeline, edges: Floats) -> None:
    width = 1.1 if len(edges) < _MOST_VECTOR_MARKS else 0.5
    chance, level = (np.append(each, each[-1]) for each in (shifts.chance, shifts.threshold))
    axes.step(edges, chance, where="post", color=BLUE, lw=width, label=_("Chance stated"))
    axes.step(edges, level, "--", where="post", color=INK, lw=0.8, label=_("Alarm level"))
    axes.set_ylim(bottom=0)
    axes.set_ylabel(_("Chance of a\nhazardous shift"))
    axes.yaxis.set_major_formatter(lambda share, _place: f"{100 * share:g}%")


def _alarms(axes: Axes, shifts: Timeline, edges: Floats, label: str) -> None:
    changes = np.flatnonzero(np.diff(shifts.alarms == 1, prepend=False, append=False))
    starts, ends = edges[changes].reshape(-1, 2).T
    axes.broken_barh(
        list(zip(starts, ends - starts, strict=True)),
        (0, 1),
        transform=axes.get_xaxis_transform(),
        facecolor=(ORANGE, 0.35),
        label=label,
        zorder=0,
    )


def _tremors(axes: Axes, shifts: Timeline, middles: Floats) -> None:
    if shifts.largest is None:
        heights = np.ones(len(middles))
        axes.set_yticks([])
    else:
        heights = np.where(shifts.largest > 0, shifts.largest, np.nan)
        other = ~shifts.hazardous | (shifts.alarms < 0)
        axes.plot(middles[other], heights[other], ".", color=GREY, ms=3, label=_("Other tremors"))
        axes.axhline(HAZARDOUS_ENERGY, color=GREY, linewidth=0.6)
        axes.set(yscale="log", ylabel=_("Largest tremor (J)"))
        axes.yaxis.set_major_formatter(lambda joules, _place: measure(joules))
    caught, missed = (shifts.hazardous & (shifts.alarms == alarm) for alarm in (1, 0))
    size = 5 if len(middles) < _MOST_VECTOR_MARKS else 3.5
    axes.plot(
        middles[caught], heights[caught], "o", color=BLUE, ms=size, label=_("Hazardous, caught")
    )
    axes.plot(
        middles[missed], heights[missed], "x", color=RED, ms=size, label=_("Hazardous, missed")
    )
