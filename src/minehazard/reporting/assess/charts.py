"""Which charts an assessment gets, from what its rows have."""

from dataclasses import replace

import numpy as np
import pandas as pd

from minehazard.hazards import water_inrush
from minehazard.hazards.base import UNGRADED
from minehazard.i18n import _, sentences
from minehazard.reporting.assess.tables import ROLES, axis, worst_first
from minehazard.reporting.document import Chart
from minehazard.reporting.figures.plan_map import Floor, plan_map
from minehazard.reporting.figures.site_charts import (
    Index,
    Sites,
    grade_ranges,
    profile,
    two_criteria,
)
from minehazard.workflows.summary import Summary

MOST_LINES = 30  # Of a longer table, half as many.
_FARTHEST = 1e9  # m. A position beyond this is a slip of the keyboard.


def overview(summary: Summary, rows: pd.DataFrame) -> list[Chart]:
    """The profile and the map where the rows are placed, and then each row's grade and range."""
    charts = [*_profile(summary, rows), *_map(summary, rows)]
    if len(rows) <= MOST_LINES:
        return [*charts, grade_ranges(_sites(summary, rows), _("Each row's grade and range."))]
    worst = worst_first(rows)[: MOST_LINES // 2]
    caption = _("The grade and range of the {count} worst rows.", count=len(worst))
    return [*charts, grade_ranges(_sites(summary, worst), caption)]


def stress_and_proneness(summary: Summary, rows: pd.DataFrame) -> list[Chart]:
    """For rockburst: how hard the rock is loaded, against how much energy it can store."""
    criteria = [each for each in summary.plan.criteria if each.name in ROLES]
    known = rows.dropna(subset=[f"{each.name}_value" for each in criteria])
    if len(criteria) < len(ROLES) or known.empty:
        return []
    across, up = (
        Index(f"{_(ROLES[c.name])} {c.symbol}", known[f"{c.name}_value"].to_numpy(), c.limits)
        for c in criteria
    )
    caption = _(
        "Stress level against rock proneness. A burst needs both: high stress, and a rock that "
        "stores energy. The dashed lines are the two criteria's limits."
    )
    chart = two_criteria(_sites(summary, known), across, up, caption)
    return [_qualified(chart, summary, len(known))]


def _profile(summary: Summary, rows: pd.DataFrame) -> list[Chart]:
    """Scattered boreholes have depths too, but those make no profile."""
    places, placed = summary.plan.places, _placed(rows, "start", "end")
    scattered = places.axis == "depth" and (not places.has_stretches or rows["x"].nunique() > 1)
    if scattered or placed.empty or placed["start"].min() == placed["end"].max():
        return []
    start, end = placed["start"].to_numpy(), placed["end"].to_numpy()
    if not summary.complete:  # A sample's gaps are not gaps in the ground.
        start = end = (start + end) / 2
    chart = profile(_sites(summary, placed), start, end, *axis(summary), places.axis == "depth")
    return [_qualified(chart, summary, len(placed))]


def _map(summary: Summary, rows: pd.DataFrame) -> list[Chart]:
    placed = _placed(rows, "x", "y")
    if len(placed) < 2:
        return []
    floor = None
    if ts := next((each for each in summary.plan.criteria if each.name == "ts"), None):
        values = {str(name): v.to_numpy() for name, v in summary.values.loc[placed.index].items()}
        floor = Floor(values["water_pressure"], water_inrush.barrier(values), ts.limits)
    chart = plan_map(_sites(summary, placed), placed["x"].to_numpy(), placed["y"].to_numpy(), floor)
    return [_qualified(chart, summary, len(placed))]


def _placed(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    return rows[(rows[list(columns)].abs() < _FARTHEST).all(axis=1)]


def _qualified(chart: Chart, summary: Summary, shown: int) -> Chart:
    """`chart`, with a caption that owns up to any rows it leaves out."""
    if shown == summary.total:
        return chart
    template = (
        _("It shows {shown} of {total} rows; the others lack a value that it needs.")
        if summary.complete
        else _("It shows {shown} of {total} rows: the worst, and an even sample of the others.")
    )
    note = template.format(shown=f"{shown:,}", total=f"{summary.total:,}")
    return replace(chart, caption=sentences([chart.caption, note]))


def _sites(summary: Summary, rows: pd.DataFrame) -> Sites:
    places = {code: place for place, code in enumerate(summary.hazard.codes)}
    grades = (
        np.array([places.get(code, UNGRADED) for code in rows[name].tolist()], int)
        for name in ("assessed_grade", "likely_grade", "range_low", "range_high")
    )
    titles = [grade.title for grade in summary.hazard.grades]
    return Sites(titles, rows["name"].tolist(), *grades)
