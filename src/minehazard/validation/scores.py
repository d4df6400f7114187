"""Scores of graded cases, each with an interval that respects the grouping.

===================  ======================================================================
accuracy             share of cases whose assessed grade is right
likely_accuracy      the same for the most probable grade
miss_rate            dangerous cases graded as not dangerous: the type I error
false_alarm_rate     the reverse: the type II error
weighted_error       mean cost of the assessed grade
kappa                Cohen's; quadratic_kappa weighs an error by its squared size
recall_0, ...        share of each grade's cases that were given it
auc                  chance that a dangerous case ranks above one that is not
nmse                 squared error of the expected grade, over the variance of the true one
rps                  ranked probability score
coverage, width      how often the range holds the truth, and its mean number of grades
worst_coverage       coverage of the cases of the worst grade
===================  ======================================================================
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from minehazard.arrays import Floats, Ints, Mask
from minehazard.validation.decision import DEFAULT_MISS_COST, Grading, cost_matrix
from minehazard.validation.estimate import Estimate
from minehazard.validation.intervals import Jackknife
from minehazard.validation.splitters import codes

RANGE_SCORES = ("likely_accuracy", "coverage", "worst_coverage", "width")
_MOST_GROUPS = 2000  # more are pooled, which keeps each whole and the work linear


class _Score(NamedTuple):
    name: str
    jackknife: Jackknife
    least: float = 0.0
    most: float = 1.0
    counted: bool = True

    def estimate(self) -> Estimate:
        if np.isinf(self.most):
            return self.jackknife.symmetric(self.counted, self.least)
        return self.jackknife.bounded(self.least, self.most, self.counted)


def rps(truth: Ints, probabilities: Floats) -> Floats:
    """The ranked probability score of each case.

    >>> rps(np.array([0, 2]), np.array([[1, 0, 0], [0.5, 0.5, 0]]))
    array([0.   , 0.625])
    """
    at_most = truth[:, None] <= np.arange(probabilities.shape[-1] - 1)
    return ((probabilities.cumsum(axis=-1)[..., :-1] - at_most) ** 2).mean(axis=-1)


class Scorer:
    """Scores anything that grades these cases.

    What is scored is a `Grading` or plain grades, with one row a repeat where validation was
    repeated. Repeats are averaged and add no certainty. A grade of -1 leaves its case out.

    >>> scores = Scorer([0, 0, 1, 1], n_grades=2).scores([0, 1, 1, 1])
    >>> scores["accuracy"].value, scores["false_alarm_rate"].value
    (0.75, 0.5)
    """

    def __init__(
        self,
        truth: ArrayLike,
        n_grades: int,
        groups: ArrayLike | None = None,
        *,
        dangerous_from: int | None = None,
        costs: float | Floats = DEFAULT_MISS_COST,
    ) -> None:
        self.truth = np.asarray(truth, dtype=np.intp)
        self.n_grades = n_grades
        self.dangerous_from = n_grades // 2 if dangerous_from is None else dangerous_from
        self.costs = np.broadcast_to(np.asarray(costs, dtype=float), n_grades - 1)
        self._group = codes(np.arange(len(self.truth)) if groups is None else groups) % _MOST_GROUPS
        self._n_groups = int(self._group.max()) + 1

    def scores(self, given: Grading | ArrayLike) -> dict[str, Estimate]:
        """Every score that `given` supports, by name."""
        return {score.name: score.estimate() for score in self._all(given, graded(given))}

    def differences(self, a: Grading | ArrayLike, b: Grading | ArrayLike) -> dict[str, Estimate]:
        """Each score of `a` less that of `b`, paired on the cases that both grade."""
        both = graded(a) & graded(b)
        others = {score.name: score.jackknife for score in self._all(b, both)}
        return {
            score.name: (score.jackknife - others[score.name]).symmetric(score.counted)
            for score in self._all(a, both)
            if score.name in others
        }

    def mean(self, values: Floats) -> Estimate:
        """The mean of any value measured on each case. NaN leaves a case out."""
        return self._mean(values, _known(values)).symmetric()

    def confusion(self, given: Grading | ArrayLike) -> Floats:
        """Cases by true grade (rows) and assessed grade (columns), as a mean over repeats."""
        return self._confusions(_assessed(given), graded(given))[0]

    def _all(self, given: Grading | ArrayLike, rows: Mask) -> list[_Score]:
        grades = _assessed(given)
        with np.errstate(divide="ignore", invalid="ignore"):
            found = list(self._of_grades(grades, rows))
            if isinstance(given, Grading):
                found += self._of_ranges(given, rows)
                if given.probabilities is not None:
                    return found + list(self._of_probabilities(given.probabilities, rows))
            return [*found, self._auc(grades, rows), self._nmse(grades, rows)]

    def _of_grades(self, grades: Ints, rows: Mask) -> Iterator[_Score]:
        truth, dangerous = self.truth, self.truth >= self.dangerous_from
        alarm, cost = grades >= self.dangerous_from, cost_matrix(self.costs)
        yield _Score("accuracy", self._mean(grades == truth, rows))
        yield _Score("miss_rate", self._mean(~alarm, rows & dangerous))
        yield _Score("false_alarm_rate", self._mean(alarm, rows & ~dangerous))
        error = self._mean(cost[truth, grades], rows)
        yield _Score("weighted_error", error, most=float(cost.max()), counted=False)
        for grade in range(self.n_grades):
            yield _Score(f"recall_{grade}", self._mean(grades == grade, rows & (truth == grade)))
        seen = self._confusions(grades, rows)
        chance = seen.sum(2, keepdims=True) * seen.sum(1, keepdims=True)
        chance /= seen.sum((1, 2), keepdims=True)
        steps = np.subtract.outer(range(self.n_grades), range(self.n_grades))
        for name, weights in ("kappa", steps != 0), ("quadratic_kappa", steps**2):
            kappa = 1 - (seen * weights).sum((1, 2)) / (chance * weights).sum((1, 2))
            yield _Score(name, Jackknife(kappa, error.sizes), least=-1.0)

    def _of_ranges(self, given: Grading, rows: Mask) -> Iterator[_Score]:
        held = (given.low <= self.truth) & (self.truth <= given.high)
        yield _Score("likely_accuracy", self._mean(given.likely == self.truth, rows))
        yield _Score("coverage", self._mean(held, rows))
        yield _Score("worst_coverage", self._mean(held, rows & (self.truth == self.n_grades - 1)))
        width = self._mean(given.high - given.low + 1, rows)
        yield _Score("width", width, 1.0, float(self.n_grades), counted=False)

    def _of_probabilities(self, probabilities: Floats, rows: Mask) -> Iterator[_Score]:
        yield _Score("rps", self._mean(rps(self.truth, probabilities), rows), counted=False)
        yield self._auc(probabilities[..., self.dangerous_from :].sum(axis=-1).round(9), rows)
        yield self._nmse(probabilities @ np.arange(self.n_grades), rows)

    def auc(self, ranking: ArrayLike) -> Estimate:
        """The AUC of any number that should be larger for dangerous cases."""
        values = np.asarray(ranking, dtype=float)
        with np.errstate(divide="ignore", invalid="ignore"):
            return self._auc(values, _known(values)).estimate()

    def _auc(self, ranking: Floats | Ints, rows: Mask) -> _Score:
        """Mann and Whitney's count. A group takes with it every pair that it has a case in."""
        dangerous, group = self.truth >= self.dangerous_from, self._group
        values = pd.DataFrame(np.atleast_2d(ranking).T).where(pd.Series(rows), axis=0)
        # How many cases of the other kind each case outranks: in all, and in its own group.
        above = values.rank() - values.groupby(dangerous).rank()
        inside = values.groupby(group).rank() - values.groupby([group, dangerous]).rank()
        outranks, at_home = above.to_numpy().T, inside.to_numpy().T
        positives, negatives = rows & dangerous, rows & ~dangerous
        won = self._sums(outranks, positives)
        gone = won + self._sums(positives.sum() - outranks, negatives)
        gone -= self._sums(at_home, positives)
        n_positive, n_negative = self._sums(1, positives), self._sums(1, negatives)
        pairs = _leave_out(n_positive) * _leave_out(n_negative)
        auc = np.where(pairs > 0, (won.sum() - np.r_[0, gone]) / pairs, np.nan)
        if np.ptp(auc) > 0:
            return _Score("auc", Jackknife(auc, n_positive + n_negative), counted=False)
        # With no spread to go by, the evidence is the groups of the scarcer kind.
        return _Score("auc", Jackknife(auc, min(n_positive, n_negative, key=np.count_nonzero)))

    def _nmse(self, expected: Floats | Ints, rows: Mask) -> _Score:
        sizes = self._sums(1, rows)
        error, total, squares = (
            _leave_out(self._sums(values, rows))
            for values in ((expected - self.truth) ** 2, self.truth, self.truth**2)
        )
        nmse = error / (squares - total**2 / _leave_out(sizes))
        return _Score("nmse", Jackknife(nmse, sizes), most=np.inf)

    def _mean(self, values: ArrayLike, rows: Mask) -> Jackknife:
        sizes = self._sums(1, rows)
        with np.errstate(divide="ignore", invalid="ignore"):
            return Jackknife(_leave_out(self._sums(values, rows)) / _leave_out(sizes), sizes)

    def _sums(self, values: ArrayLike, rows: Mask) -> Floats:
        """Each group's sum of `values` over `rows`, as a mean over repeats."""
        each = np.broadcast_to(np.atleast_2d(values).mean(axis=0), rows.shape)
        return np.bincount(self._group[rows], each[rows], self._n_groups).astype(float)

    def _confusions(self, grades: Ints, rows: Mask) -> Floats:
        counts = np.zeros((self._n_groups, self.n_grades, self.n_grades))
        np.add.at(counts, (self._group[rows], self.truth[rows], grades[:, rows]), 1)
        return _leave_out(counts) / len(grades)


def _leave_out(sums: Floats) -> Floats:
    """The total over groups, then the total without each."""
    total = sums.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - sums])


def _known(values: Floats) -> Mask:
    return np.isfinite(np.atleast_2d(values).sum(axis=0))


def _assessed(given: Grading | ArrayLike) -> Ints:
    grades = given.assessed if isinstance(given, Grading) else given
    return np.atleast_2d(np.asarray(grades, dtype=np.intp))


def graded(given: Grading | ArrayLike) -> Mask:
    """Which cases have a grade in every repeat."""
    return _assessed(given).min(axis=0) >= 0
