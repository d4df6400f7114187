"""From columns to terms that a linear score can use: unskewed, scaled, and free of units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from minehazard.arrays import Floats, Mask
from minehazard.predictors.ordinal import NUMERIC, Ordinal, box_cox

POWERS = (1.0, 0.75, 0.5, 0.25, 0.0)
MOST_CATEGORY_TERMS = 200  # shared among the columns; their rarest categories go without


class _Term(NamedTuple):
    code: int
    origin: float = 0.0
    unit: float = 1.0
    power: float = 1.0
    centre: float = 0.0
    spread: float = 1.0


def learn_terms(X: Floats, categorical: Mask, power: float | None = None) -> Ordinal:
    """An `Ordinal` that has its terms, but as yet no weights or cuts. Constant columns get none."""
    columns, terms = [], []
    most = max(MOST_CATEGORY_TERMS // max(int(categorical.sum()), 1), 1)
    for column, values in enumerate(X.T):
        known = values[~np.isnan(values)]
        if len(known) and known.min() < known.max():
            found = _categories(known, most) if categorical[column] else [_number(known, power)]
            columns += [column] * len(found)
            terms += found
    codes, origins, units, powers, centres, spreads = np.reshape(terms, (-1, 6)).T.copy()
    indices = np.array(columns, dtype=np.int64), codes.astype(np.int64)
    scaling = origins, units, powers, centres, spreads
    return Ordinal(X.shape[1], *indices, *scaling, np.zeros(len(terms)), np.empty(0))


def read_directions(directions: Sequence[int] | None, categorical: Mask) -> Floats:
    """One sign a column. Categories have no order, and so no direction."""
    signs = np.zeros(len(categorical)) if directions is None else np.asarray(directions)
    if signs.shape != categorical.shape or not np.isin(signs, [-1, 0, 1]).all():
        raise ValueError(f"directions must be 1, -1 or 0 for each of {len(categorical)} columns.")
    return np.where(categorical, 0.0, signs)


def _categories(values: Floats, most: int) -> list[_Term]:
    codes, counts = np.unique(values, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:most]
    return [_Term(int(codes[each]), centre=counts[each] / len(values)) for each in commonest]


def _number(values: Floats, power: float | None) -> _Term:
    """Bend a column by `power`, or else by the power under which it looks most normal."""
    lowest = values.min()
    above = values[values > lowest]
    origin = 0.0 if lowest > 0 else lowest - np.quantile(above - lowest, 0.1)
    unit = np.exp(np.log(values - origin).mean())
    relative = (values - origin) / unit
    if power is None:
        # In units of the geometric mean, the Box-Cox likelihood peaks where the variance is least.
        candidates = POWERS if above.min() < above.max() else POWERS[:1]
        power = min(candidates, key=lambda each: box_cox(relative, each).var())
    bent = box_cox(relative, power)
    # Values that differ only by rounding are as good as constant.
    return _Term(NUMERIC, origin, unit, power, bent.mean(), max(bent.std(), 1e-9))
