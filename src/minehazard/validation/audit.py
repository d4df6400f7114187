"""Signs that a column would flatter or mislead a model. NaN is a blank."""

import numpy as np
from scipy.special import gammaln

from minehazard.arrays import Floats, Ints, Mask
from minehazard.validation.splitters import codes

_BEYOND_LUCK = np.log(1e6)
_UNIT_GAP = np.log(20)


def gives_away(values: Floats, y: Ints, ordered: bool = True) -> bool:
    """Whether one column tells the grade almost without fail, as no measurement of rock does.

    It may do so by limits on its value, as a code for the grade, or by being a yes or no (or
    filled or blank, or zero or not) for one limit between grades.

    >>> y = np.repeat([0, 1, 2], 10)
    >>> gives_away(np.arange(30.0), y), gives_away(np.arange(30.0) % 7, y)
    (True, False)
    """
    blank = np.isnan(values)
    if _marks_a_limit(blank, y) or _marks_a_limit(blank | (values == 0), y):
        return True
    if blank.mean() > 0.5:
        return False
    value, y = codes(values[~blank]), y[~blank]
    table = np.zeros((value.max() + 1, y.max() + 1))
    np.add.at(table, (value, y), 1)
    # As a code, a value must be seen once before it can tell anything.
    right = table.max(axis=1).sum() - max(len(table) - table.shape[1], 0)
    if ordered:
        right = max(right, _right_by_limits(table), _right_by_limits(table[::-1]))
    return _nearly_perfect(len(y) - right, y) or (len(table) == 2 and _marks_a_limit(value > 0, y))


def _right_by_limits(table: Floats) -> float:
    """The most cases that rising limits on the value can grade right."""
    best = np.zeros(len(table) + 1)
    for of_grade in table.T:
        so_far = np.r_[0, of_grade.cumsum()]
        best = np.maximum.accumulate(best - so_far) + so_far
    return float(best[-1])


def _marks_a_limit(flag: Mask, y: Ints) -> bool:
    sides = (y >= limit for limit in range(1, y.max() + 1))
    return any(
        _nearly_perfect(min((flag != side).sum(), (flag == side).sum()), side.astype(int))
        for side in sides
    )


def _nearly_perfect(errors: float, y: Ints) -> bool:
    """Few errors, on grades that are too many for luck to have lined them up."""
    counts = np.bincount(y)
    arrangements = gammaln(len(y) + 1) - gammaln(counts + 1).sum()
    allowed = min(0.02 * len(y), 0.05 * (len(y) - counts.max()))
    return bool(errors <= allowed and arrangements > _BEYOND_LUCK)


def counts_rows(values: Floats) -> bool:
    """Whether a column is a running number, in any order and perhaps with a few gaps."""
    known = values[~np.isnan(values)]
    if len(known) < max(8, len(values) / 2) or (known % 1).any():
        return False
    distinct = np.unique(known)
    return len(distinct) >= 0.95 * len(known) and bool((np.diff(distinct) == 1).mean() >= 0.8)


def other_unit(values: Floats) -> Mask:
    """The few values that lie a factor of 20 or more from all the rest, as kPa among MPa do.

    The gap must also dwarf the spread of the rest, so that energies, which span many powers of
    ten by nature, pass.

    >>> np.flatnonzero(other_unit(np.array([90, 120, 105, 98_000, 150, 80, 0])))
    array([3])
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.where(values > 0, np.log(values), np.nan)
    ranked = np.sort(logs[~np.isnan(logs)])
    if len(ranked) < 5:
        return np.zeros(len(values), dtype=bool)
    cut = int(np.diff(ranked).argmax()) + 1
    few_are_low = cut < len(ranked) / 2
    rest = ranked[cut:] if few_are_low else ranked[:cut]
    wide = ranked[cut] - ranked[cut - 1] >= max(_UNIT_GAP, 3 * rest.std())
    return wide & (logs < ranked[cut] if few_are_low else logs >= ranked[cut])


def clusters(labels: Ints) -> list[Ints]:
    """The positions that share each label, where several do, in order of first appearance."""
    shared = np.flatnonzero(np.bincount(labels)[labels] > 1)
    shared = shared[np.argsort(labels[shared], kind="stable")]
    found = np.split(shared, np.flatnonzero(np.diff(labels[shared])) + 1) if len(shared) else []
    return sorted(found, key=lambda positions: positions[0])
