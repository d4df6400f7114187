"""The split of a cost-sensitive tree: the one that minimises AS = (2^Gini - 1) * C."""

from typing import NamedTuple

import numpy as np

from minehazard.arrays import Floats, Ints, Mask


class Cut(NamedTuple):
    column: int
    threshold: float  # Amounts up to this go left,
    codes: Ints  # or else these categories do.
    blank_left: bool
    left: Mask  # Which of the rows go left.


def best_cut(X: Floats, dangerous: Mask, categorical: Mask, miss_cost: float) -> Cut | None:
    """The best split of these rows, or None if no column can split them.

    Categories are lined up by their share of dangerous rows. Blanks join the child with the larger
    share. Ties go to the lower Gini, then the first column, then the lower threshold.
    """
    values = X.T.copy()
    for coded in np.flatnonzero(categorical):
        values[coded] = _ranks_by_danger(values[coded], dangerous)
    order = values.argsort(axis=1)  # Blanks come last.
    ordered, known = np.take_along_axis(values, order, axis=1), ~np.isnan(values)
    column, place = np.nonzero(ordered[:, :-1] < ordered[:, 1:])
    if not len(column):
        return None

    rows, positives = len(dangerous), np.count_nonzero(dangerous)
    n_known, known_positives = known.sum(axis=1)[column], (known & dangerous).sum(axis=1)[column]
    size, hits = place + 1, dangerous[order].cumsum(axis=1)[column, place]
    blank_left = hits * n_known > known_positives * size
    size = size + blank_left * (rows - n_known)
    hits = hits + blank_left * (positives - known_positives)

    gini, cost = _gini_and_cost(
        np.array([size, rows - size]), np.array([hits, positives - hits]), miss_cost
    )
    criterion = (np.exp2(gini) - 1) * cost
    tied = np.flatnonzero(criterion <= criterion.min() * (1 + 1e-12))
    best = tied[gini[tied].round(12).argmin()]

    chosen = int(column[best])
    low, high = ordered[chosen, place[best] : place[best] + 2]
    middle = low / 2 + high / 2
    left = values[chosen] <= low
    codes = np.unique(X[left, chosen]).astype(int) if categorical[chosen] else np.empty(0, int)
    threshold = 0.0 if len(codes) else middle if middle < high else low
    blank = bool(blank_left[best])
    return Cut(chosen, threshold, codes, blank, left | (blank & ~known[chosen]))


def _gini_and_cost(sizes: Ints, positives: Ints, miss_cost: float) -> tuple[Floats, Floats]:
    """Each argument has a row for each child. A child is judged as whichever class costs less."""
    negatives, rows = sizes - positives, sizes[:, 0].sum()
    gini = (2 * positives * negatives / sizes).sum(axis=0) / rows
    alarm = positives * miss_cost >= negatives
    share_alarmed = (sizes * alarm).sum(axis=0) / rows
    false_alarms, misses = (negatives * alarm).sum(axis=0), (positives * ~alarm).sum(axis=0)
    return gini, share_alarmed * false_alarms + (1 - share_alarmed) * misses * miss_cost


def _ranks_by_danger(codes: Floats, dangerous: Mask) -> Floats:
    known = ~np.isnan(codes)
    category = np.unique(codes[known], return_inverse=True)[1]
    shares = np.bincount(category, dangerous[known]) / np.bincount(category)
    ranks = np.full(len(codes), np.nan)
    ranks[known] = shares.argsort(kind="stable").argsort()[category]
    return ranks
