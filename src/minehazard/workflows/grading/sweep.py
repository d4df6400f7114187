"""Grading rows whose cells hold ranges: the worst over all that the cells allow."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.hazards.indicator import Values
from minehazard.workflows.grading.assessors import Assessor

MOST_RANGES = 12  # in one row
# Points tried for one row, where a model's worst need not be at a corner.
FOR_A_BLANK, FIRST_PASS, SECOND_PASS = 16, 1024, 20_000
ALONG_ONE = 1 / 5  # of those, for a row with one range
MARGIN = 0.1  # for each range: how near a worse grade earns a row the second pass
_BATCH = 60_000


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
    return np.array_split(rows, min(len(rows), 1 + len(rows) * points_each // _BATCH))


def corners(low: Values, high: Values) -> Iterator[tuple[Ints, dict[str, Floats]]]:
    """Batches of the rows that have ranges, each with the grid of their ends."""
    for names, rows in patterns(spans(low, high)):
        for batch in batches(rows, 2 ** len(names)) if len(names) <= MOST_RANGES else ():
            axes = {name: np.column_stack([low[name][batch], high[name][batch]]) for name in names}
            yield batch, grid(low, batch, axes)


@dataclass(frozen=True)
class Sweep:
    """What the points of each row came to. A row with no range is its own worst point."""

    worst: dict[str, Floats]  # As read, before anything is derived.
    score: Floats  # Of the worst point.
    low: Ints  # The span of the points' ranges; empty (low > high) where there were none.
    high: Ints
    possible: Mask  # Whether any point tried was possible.


def sweep(assessor: Assessor, low: Values, high: Values, typed: Mask) -> Sweep:
    """Find each row's worst point. `typed` rows had a range in a cell, and not only blanks."""
    wide, size = spans(low, high), len(typed)
    worst = {name: column.copy() if name in wide else column for name, column in low.items()}
    result = Sweep(
        worst, np.full(size, -np.inf), np.full(size, 127), np.full(size, -1), np.zeros(size, bool)
    )
    for names, rows in patterns(wide):
        if assessor.monotone:
            _search(assessor, low, high, names, rows, 0, result)
            continue
        budget = min(FOR_A_BLANK ** len(names), FIRST_PASS)
        _search(assessor, low, high, names, rows[~typed[rows]], budget, result)
        share = ALONG_ONE if len(names) == 1 else 1
        near = _search(assessor, low, high, names, rows[typed[rows]], FIRST_PASS * share, result)
        _search(assessor, low, high, names, near, SECOND_PASS * share, result)
    return result


def _search(
    assessor: Assessor,
    low: Values,
    high: Values,
    names: list[str],
    rows: Ints,
    budget: float,
    result: Sweep,
) -> Ints:
    """Try about `budget` points a row. Returns the rows that came near a worse grade."""
    count = max(2, round(budget ** (1 / len(names))))
    near = [rows[:0]]
    for batch in batches(rows, count ** len(names)) if len(rows) else ():
        axes = {
            name: _axis(assessor, name, low[name][batch], high[name][batch], count)
            for name in names
        }
        points = grid(low, batch, axes)
        values, steps = assessor.hazard.derive(points)
        verdict, shape = assessor.grade(values), (len(batch), -1)
        impossible = np.any(
            [np.zeros(len(verdict.risk), bool), *(s.impossible for s in steps)], axis=0
        )
        # Among equal grades a possible point is the one to show.
        scores = (verdict.assessed * 1e6 - impossible * 1e3 + verdict.risk).reshape(shape)
        best = scores.argmax(axis=1) + np.arange(len(batch)) * scores.shape[1]
        better = scores.ravel()[best] > result.score[batch]
        result.score[batch[better]] = scores.ravel()[best[better]]
        for name in names:
            result.worst[name][batch[better]] = points[name][best[better]]
        result.low[batch] = np.minimum(result.low[batch], verdict.low.reshape(shape).min(axis=1))
        result.high[batch] = np.maximum(result.high[batch], verdict.high.reshape(shape).max(axis=1))
        result.possible[batch] |= ~impossible.reshape(shape).all(axis=1)
        at_worst = verdict.assessed.reshape(shape) == verdict.assessed[best][:, None]
        # The more ranges, the coarser the grid, and the more it may have missed.
        close = assessor.nearness(verdict).reshape(shape) > 1 - MARGIN * min(len(names), 3)
        near.append(batch[(at_worst & close).any(axis=1)])
    return np.concatenate(near)


def _axis(assessor: Assessor, name: str, low: Floats, high: Floats, count: int) -> Floats:
    """For each row, `count` values that span its range, half of them between the model's jumps."""
    indicator, jumps = assessor.hazard.by_name[name], assessor.steps(name)
    if indicator.scored:
        levels = len(indicator.levels)
        return np.linspace(
            low, high, levels if count > 2 or not indicator.ordered else 2, axis=1
        ).round()
    between = min(count // 2, len(jumps) + 1) if count > 3 and len(jumps) else 0
    # Past the cases a model changes little, so an open limit such as >5 spends one point there.
    least, most = assessor.bounds.get(name, (-np.inf, np.inf))
    start, stop = np.clip(least, low, high), np.clip(most, low, high)
    even = np.linspace(start, stop, count - between, axis=1)
    even[:, 0], even[:, -1] = low, high
    if not between:
        return even
    first, last = jumps.searchsorted(low), jumps.searchsorted(high)
    edges = np.concatenate([[jumps[0] - 1], jumps, [jumps[-1] + 1]])
    cells = np.linspace(first, last, between, axis=1).round().astype(int)
    middles = (edges[cells] + edges[cells + 1]) / 2
    return np.hstack([even, middles.clip(low[:, None], high[:, None])])


def most_telling(assessor: Assessor, low: Values, high: Values, worst: Values) -> dict[str, Mask]:
    """For each indicator, the rows whose risk it would move most if it were measured."""
    wide = spans(low, high)
    moves = np.full((len(wide), len(next(iter(low.values())))), -1.0)
    for move, (name, rows) in zip(moves, wide.items(), strict=True):
        point = take(worst, rows)
        risks = [
            assessor.risk(assessor.hazard.derive(point | {name: end[name][rows]})[0])
            for end in (low, high, worst)
        ]
        move[rows] = np.ptp(risks, axis=0)
    return {name: wide[name] & (moves.argmax(axis=0) == place) for place, name in enumerate(wide)}
