"""Grading rows whose cells hold ranges: the worst over all that the cells allow.

A formula's worst is at a corner. A trained model's can be anywhere, so it is searched for: on a
grid, and then, since a grid over several ranges is coarse, by climbing from promising points.
"""

from dataclasses import dataclass

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.hazards.indicator import Values
from minehazard.workflows.grading.assessors import Assessor
from minehazard.workflows.grading.boxes import batches, grid, patterns, spans, take

FOR_A_BLANK, COARSE, FINE = 16, 256, 4096  # points in a row's grid
NEAR = 0.75  # The `Assessor.nearness` that earns a row a closer search.
FEW, MANY = 8, 32  # climbers for a row
_STARTS, _TRIES = 64, 32  # for each climber: points to start among, and to try at each step
_STRIDES = (0.4, 0.3, 0.2, 0.1, 0.05)  # as shares of a range
_STOPS = 1024  # along each range, where a climber may stand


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
        search = _Search(assessor, low, high, names, result)
        if assessor.monotone:
            search.on_grid(rows, 0)
            continue
        search.on_grid(rows[~typed[rows]], min(FOR_A_BLANK ** len(names), 1024))
        rows = rows[typed[rows]]
        nearness = search.on_grid(rows, COARSE)
        if len(names) == 1:
            search.on_grid(rows[nearness > NEAR], FINE)
        else:
            rows = rows[nearness >= 0]  # Those not yet at the worst grade.
            search.climb(rows[search.climb(rows, FEW) > NEAR], MANY)
    return result


@dataclass(frozen=True)
class _Search:
    """Tries points of rows whose ranges are in `names`, and keeps what they show in `result`.

    Both ways of searching return how near each row came to a worse grade: -1 if there is none.
    """

    assessor: Assessor
    low: Values
    high: Values
    names: list[str]
    result: Sweep

    def on_grid(self, rows: Ints, budget: int) -> Floats:
        """Try about `budget` points a row, and every corner."""
        count, reached = max(2, round(budget ** (1 / len(self.names)))), []
        for batch in batches(rows, count ** len(self.names)):
            heights = self._try(batch, grid(self.low, batch, self._axes(batch, count)))
            reached.append(heights.max(axis=1))
        return self._nearness(reached)

    def climb(self, rows: Ints, climbers: int) -> Floats:
        """Start from the highest of some scattered points, and step up in shortening strides.

        Every row gets the same random numbers, so its grade does not depend on its neighbours.
        """
        random, size = np.random.default_rng(climbers), len(self.names)
        starts = random.uniform(-0.15, 1.15, (climbers * _STARTS, size))  # Some land on an end.
        shape = len(_STRIDES), climbers, _TRIES, size
        moves = random.normal(size=shape) * (random.random(shape) < 2.5 / max(size, 4))
        moves[:, :, 0] = 0  # A climber may stay.
        reached = []
        for batch in batches(rows, len(starts)):
            axes = {name: np.sort(axis) for name, axis in self._axes(batch, _STOPS).items()}
            heights = self._try_at(batch, axes, np.tile(starts, (len(batch), 1, 1)))
            places = starts[np.argsort(-heights, kind="stable")[:, :climbers]]
            for stride, move in zip(_STRIDES, moves, strict=True):
                places = places.clip(0, 1)
                heights = self._try_at(batch, axes, places[:, :, None] + stride * move)
                places += stride * move[np.arange(climbers), heights.argmax(axis=2)]
            reached.append(heights.max(axis=(1, 2)))
        return self._nearness(reached)

    def _axes(self, batch: Ints, count: int) -> dict[str, Floats]:
        return {
            name: _axis(self.assessor, name, self.low[name][batch], self.high[name][batch], count)
            for name in self.names
        }

    def _try_at(self, batch: Ints, axes: dict[str, Floats], places: Floats) -> Floats:
        """Try points given as shares along the axes. `places` is by row first and by axis last."""
        shares = places.clip(0, 1).reshape(len(batch), -1, len(axes))
        points = take(self.low, batch.repeat(shares.shape[1]))
        for (name, axis), share in zip(axes.items(), np.moveaxis(shares, 2, 0), strict=True):
            stops = (share * axis.shape[1]).astype(int).clip(max=axis.shape[1] - 1)
            points[name] = np.take_along_axis(axis, stops, axis=1).ravel()
        return self._try(batch, points).reshape(places.shape[:-1])

    def _try(self, batch: Ints, points: Values) -> Floats:
        """Returns, by row and point, a height: the grade, plus half its nearness to a worse one."""
        assessor, result = self.assessor, self.result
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
        for name in self.names:
            result.worst[name][batch[better]] = points[name][best[better]]
        result.low[batch] = np.minimum(result.low[batch], verdict.low.reshape(shape).min(axis=1))
        result.high[batch] = np.maximum(result.high[batch], verdict.high.reshape(shape).max(axis=1))
        result.possible[batch] |= ~impossible.reshape(shape).all(axis=1)
        return (verdict.assessed + assessor.nearness(verdict).clip(max=1.9) / 2).reshape(shape)

    def _nearness(self, reached: list[Floats]) -> Floats:
        grades, halves = np.divmod(np.concatenate([np.empty(0), *reached]), 1)
        return np.where(grades < len(self.assessor.hazard.grades) - 1, 2 * halves, -1)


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
