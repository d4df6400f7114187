"""Graded rows in plan, over contours of the inrush coefficient where there is one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from minehazard.arrays import Floats
from minehazard.i18n import _, sentences
from minehazard.reporting.document import Chart
from minehazard.reporting.figures.palette import INK, grade_fills
from minehazard.reporting.figures.site_charts import Sites, mark_sites, thinning

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MESH = 400  # points a side
_FLAT = 1e-3  # Boreholes in a strip this much narrower than it is long lie on a line.


@dataclass(frozen=True)
class Floor:
    """Water pressure and undamaged thickness at each borehole, and the limits of their ratio."""

    pressure: Floats
    barrier: Floats
    limits: tuple[float, ...]


def coefficient(pressure: Floats, barrier: Floats) -> Floats:
    """Pressure over thickness: infinite where no barrier is left, and never negative."""
    with np.errstate(all="ignore"):
        return np.where(barrier <= 0, np.inf, pressure / barrier)


def spans_an_area(x: Floats, y: Floats) -> bool:
    """Whether there are three points that do not lie on one line."""
    if len(x) < 3:
        return False
    narrow, wide = np.linalg.eigvalsh(np.cov(x, y))
    return bool(narrow > _FLAT**2 * wide and wide > 1e-6)


def interpolate(x: Floats, y: Floats, floor: Floor, at: tuple[Floats, Floats]) -> Floats:
    """The coefficient `at` some points; NaN outside the boreholes' hull.

    Pressure and thickness are each linear between boreholes. Their ratio is not: it soars where
    the barrier thins, which interpolating the coefficient itself would miss.
    """
    from scipy.interpolate import LinearNDInterpolator

    rows = np.lexsort([floor.barrier, -coefficient(floor.pressure, floor.barrier)])
    # Survey coordinates run to eight digits, which would leave triangles few to work with.
    points = np.column_stack([x[rows] - x[0], y[rows] - y[0]]).round(3)
    points, first = np.unique(points, axis=0, return_index=True)  # Of twins, the worse counts.
    ground = np.column_stack([floor.pressure, floor.barrier])[rows[first]]
    between = LinearNDInterpolator(points, ground)(at[0] - x[0], at[1] - y[0])
    return coefficient(between[..., 0], between[..., 1])


def plan_map(sites: Sites, x: Floats, y: Floats, floor: Floor | None = None) -> Chart:
    """Each row at its coordinates, which must all be known."""
    labels = ["x (m)", "y (m)"]
    if _x_is_north(x, y):
        x, y, labels = y, x, labels[::-1]
    notes = [_("The assessed grades in plan."), thinning(sites)]
    contours = None
    if floor:
        known = np.isfinite(floor.pressure) & np.isfinite(floor.barrier) & (sites.assessed >= 0)
        if spans_an_area(x[known], y[known]):
            measured = Floor(floor.pressure[known], floor.barrier[known], floor.limits)
            contours = x[known], y[known], measured
            note = _(
                "Contours show Ts in MPa/m, from pressure and thickness interpolated between the "
                "graded boreholes. They know nothing of faults, or of the ground beyond."
            )
        else:
            note = _("Contours need three graded boreholes that do not lie on one line.")
        notes.append(note)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        edge = 0.05 * np.max([np.ptp(x), np.ptp(y), 1])
        axes.update_datalim([(x.min() - edge, y.min() - edge), (x.max() + edge, y.max() + edge)])
        axes.set_aspect("equal", adjustable="datalim")
        axes.set(xlabel=labels[0], ylabel=labels[1])
        axes.locator_params(nbins=6)
        if contours:
            _draw_contours(axes, *contours)
        figure.set_layout_engine("constrained", rect=(0, 0, 1, 0.93))  # Room for the key.
        mark_sites(axes, sites, x, y)
        figure.legend(loc="upper center", ncols=6)

    height = np.clip(1 + 5.6 * np.ptp(y) / (np.ptp(x) or 1), 2.8, 5.2)
    return Chart("plan", sentences(notes), draw, float(height))


def _x_is_north(x: Floats, y: Floats) -> bool:
    """In Chinese surveys x is the seven-digit northing, and y an easting of six or eight."""
    return bool(1e6 <= x[0] < 1e7 and (1e5 <= y[0] < 1e6 or 1e7 <= y[0] < 1e8))


def _draw_contours(axes: Axes, x: Floats, y: Floats, floor: Floor) -> None:
    across, up = np.meshgrid(*(np.linspace(v.min(), v.max(), _MESH) for v in (x, y)))
    exact = interpolate(x, y, floor, (across, up))
    if np.isnan(exact).all():
        return
    limits = sorted({round(limit, 6) for limit in floor.limits})
    field = exact.round(9).clip(max=10 * limits[-1])
    # A value on the first limit is critical, and a value on the last still is.
    bounds = [-1, floor.limits[0] - 1e-9, floor.limits[-1] + 1e-9, np.inf]
    axes.contourf(across, up, field, bounds, colors=grade_fills(3), alpha=0.45).set_rasterized(True)
    if crossed := [limit for limit in limits if np.nanmin(field) < limit < np.nanmax(field)]:
        lines = axes.contour(across, up, field, crossed, colors=INK, linewidths=0.8)
        axes.clabel(lines, fmt=lambda value: f"{value:.3f}".removesuffix("0"), fontsize=8)
    if (bare := np.isinf(exact)).any():
        shading = axes.contourf(across, up, bare, [0.5, 1.5], colors="none", hatches=["xxxx"])
        shading.set(hatch_linewidth=0.4, rasterized=True)
        axes.fill([], [], fc="none", ec=INK, hatch="xxxx", lw=0.4, label=_("no barrier left"))
