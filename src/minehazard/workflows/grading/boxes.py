"""Rows whose cells hold ranges, each a box between its `low` and `high` values."""

from collections.abc import Iterator

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.hazards.indicator import Values

MOST_RANGES = 12  # in one row
_BATCH = 60_000  # points


def take(values: Values, rows: Ints | Mask) -> dict[str, Floats]:
    return {name: column[rows] for name, column in values.items()}


def spans(low: Values, high: Values) -> dict[str, Mask]:
    """For each indicator that holds a range in some row, the rows where it does."""
    wide = {name: low[name] < high[name] for name in low if low[name] is not high[name]}
    return {name: rows for name, rows in wide.items() if rows.any()}


def patterns(wide: dict[str, Mask]) -> list[tuple[list[str], Ints]]:
    """Rows grouped by which of their indicators are ranges. Rows with none are left out."""
    if not wide:
        return []
    flags = np.column_stack(list(wide.values()))
    rows = np.flatnonzero(flags.any(axis=1))
    packed = np.packbits(flags[rows], axis=1)
    kinds = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)[1]
    groups = np.split(rows[kinds.argsort(kind="stable")], np.bincount(kinds).cumsum()[:-1])
    return [([name for name in wide if wide[name][group[0]]], group) for group in groups]


def grid(low: Values, rows: Ints, axes: dict[str, Floats]) -> dict[str, Floats]:
    """Every combination of each row's `axes`, the points of one row together."""
    places = np.indices([axis.shape[1] for axis in axes.values()]).reshape(len(axes), -1)
    points = take(low, rows.repeat(places.shape[1]))
    for (name, axis), chosen in zip(axes.items(), places, strict=True):
        points[name] = axis[:, chosen].ravel()
    return points


def batches(rows: Ints, points_each: int) -> list[Ints]:
    size = max(1, _BATCH // points_each)
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def corners(low: Values, high: Values) -> Iterator[tuple[Ints, dict[str, Floats]]]:
    """Batches of the rows that have ranges, each with the grid of their ends."""
    for names, rows in patterns(spans(low, high)):
        for batch in batches(rows, 2 ** len(names)) if len(names) <= MOST_RANGES else ():
            axes = {name: np.column_stack([low[name][batch], high[name][batch]]) for name in names}
            yield batch, grid(low, batch, axes)
