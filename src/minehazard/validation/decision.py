"""From probabilities to a grade and a range. Grades are 0 (best) to K - 1 (worst)."""

from dataclasses import dataclass

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.errors import InputError
from minehazard.hazards.base import DEFAULT_MISS_COST
from minehazard.i18n import _

RARE_SHARE = 0.10
COVERAGE = 0.90


@dataclass(frozen=True)
class Grading:
    """What a model or a formula says of some rows."""

    assessed: Ints
    likely: Ints
    low: Ints
    high: Ints
    probabilities: Floats | None = None


def limit_costs(
    truth: Ints, n_grades: int, default: float = DEFAULT_MISS_COST, chosen: float | None = None
) -> Floats:
    """The cost of grading too low across each limit, where one step too high costs 1.

    A limit with under a tenth of the cases above it costs (cases below / cases above) if that is
    more than `default`; otherwise a rare worst grade would never be given. A cost that the user
    has `chosen` holds for every limit.

    >>> limit_costs(np.array([0] * 10 + [1] * 9 + [2]), 3)
    array([ 3., 19.])
    """
    if chosen is not None:
        return np.full(n_grades - 1, float(chosen))
    below = np.bincount(truth, minlength=n_grades).cumsum()[:-1]
    above = len(truth) - below
    rare = (above > 0) & (above < RARE_SHARE * len(truth))
    return np.where(rare, np.maximum(default, below / np.maximum(above, 1)), float(default))


def cost_matrix(costs: Floats) -> Floats:
    """The cost of giving the column's grade when the row's is true."""
    grades = np.arange(len(costs) + 1)
    climb = np.concatenate([[0.0], np.cumsum(costs)])
    too_low = grades[:, None] > grades
    return np.where(too_low, climb[:, None] - climb, grades - grades[:, None])


def most_probable(scores: Floats) -> Ints:
    """The grade with the highest score in each row. A tie goes to the worse grade."""
    # One pass a grade: argmax along so short an axis is three times slower.
    grades, (best, *others) = np.zeros(len(scores), np.intp), scores.round(9).T
    for grade, column in enumerate(others, start=1):
        grades = np.maximum(grades, grade * (column >= best))
        best = np.maximum(best, column)
    return grades


def least_cost(probabilities: Floats, costs: Floats) -> Ints:
    """The grade of least expected cost.

    >>> least_cost(np.array([[0.8, 0.2], [0.75, 0.25]]), np.array([3.0]))
    array([0, 1])
    """
    return most_probable((-cost_matrix(costs).T @ probabilities.T).T)


def decide(
    probabilities: Floats, costs: Floats, floors: Floats, verdicts: Ints | None = None
) -> Grading:
    """Grade rows. The range spans every grade whose probability reaches its floor.

    A method's own `verdicts` have had their costs applied, and stand in for the least-cost grade.
    """
    assessed = least_cost(probabilities, costs) if verdicts is None else verdicts
    likely = most_probable(probabilities)
    low, high = np.minimum(assessed, likely), np.maximum(assessed, likely)
    for grade, floor in enumerate(floors):
        plausible = probabilities[:, grade] >= floor
        low = np.where(plausible, np.minimum(low, grade), low)
        high = np.where(plausible, np.maximum(high, grade), high)
    return Grading(assessed, likely, low, high, probabilities)


def check_miss_cost(cost: float | None) -> None:
    if cost is not None and not 0 < cost <= 1e6:
        raise InputError(_("--miss-cost must be above 0 and at most 1,000,000."))
