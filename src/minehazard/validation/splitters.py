"""Folds that keep from a model whatever would give its test cases away.

Both splitters follow scikit-learn's protocol, so they serve as `cv` anywhere.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from minehazard.arrays import Floats, Ints

Split = tuple[Ints, Ints]

TOLERANCE = 0.02
_REACH = -np.log1p(-TOLERANCE) + 1e-9  # the tolerance as a distance between logarithms
_MOST_LINKS = 3_000_000
_BLOCK = 2_500


def near_duplicates(X: ArrayLike) -> Ints:
    """Number the rows so that those with every column within 2% share a number.

    A blank matches only a blank. Rows linked through others are together too, unless the chain
    holds over 50 rows and a tenth of the table, as in any dense cloud. It would then leave nothing
    to test on, and is cut into cells 2% wide. Identical rows are never parted.

    >>> near_duplicates([[100, 5], [70, 5], [101, 5.05], [100, 6]])
    array([1, 0, 1, 2])
    """
    points, point_of = np.unique(_logarithms(X), axis=0, return_inverse=True)
    cell = np.unique(np.floor(points / _REACH), axis=0, return_inverse=True)[1]
    chain, cell = _chains(points, cell)[point_of], cell[point_of]
    sprawling = np.bincount(chain)[chain] > max(50, len(chain) / 10)
    return codes(np.where(sprawling, len(chain) + cell, chain))


def _logarithms(X: ArrayLike) -> Floats:
    """Logarithms, with negative numbers, zeros and blanks each moved far from the rest."""
    values = np.asarray(X, dtype=float)
    size = np.log(np.abs(values), out=np.zeros_like(values), where=values != 0)
    return np.where(np.isfinite(values), np.sign(values) * (size + 1000), 5000)


def _chains(points: Floats, cell: Ints) -> Ints:
    """Link each point to its cell and to its neighbours, the nearest few in a large table."""
    n = len(points)
    ranks = range(1, min(n, max(8, _MOST_LINKS // n)) + 1)
    nearest = np.empty((n, len(ranks)), dtype=np.intp)
    for block in _blocks(points):
        tree = KDTree(points[block])
        found = tree.query(tree.data, ranks, p=np.inf, distance_upper_bound=_REACH)[1]
        nearest[block] = np.append(block, n)[found]
    point, rank = np.nonzero(nearest < n)
    ends = np.r_[point, np.arange(n)], np.r_[nearest[point, rank], n + cell]
    links = coo_array((np.ones(len(ends[0]), dtype=bool), ends), shape=(2 * n, 2 * n))
    return connected_components(links, directed=False)[1][:n]


def _blocks(points: Floats) -> list[Ints]:
    """The points to search together: all of them, unless no column varies by much more than 2%.

    A tree could then rule out no pair, so a large table is searched a neighbourhood at a time.
    """
    n = len(points)
    if (
        n <= 2 * _BLOCK
        or np.ptp(np.quantile(points, [0.25, 0.75], axis=0), axis=0).max() > 2 * _REACH
    ):
        return [np.arange(n)]
    return np.array_split(KDTree(points).indices, n // _BLOCK)


def codes(labels: ArrayLike) -> Ints:
    """Number distinct labels from 0, in sorted order."""
    return np.unique(np.asarray(labels), return_inverse=True)[1]


@dataclass(frozen=True)
class GroupedFolds:
    """Stratified folds that keep groups whole, or near-duplicates where no groups are given.

    With fewer groups than `n_splits`, each group is a fold. Repeats follow one another, and each
    tests every row once.
    """

    n_splits: int = 5
    n_repeats: int = 1
    random_state: int = 0

    def split(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Iterator[Split]:
        group, grade = near_duplicates(X) if groups is None else codes(groups), codes(y)
        counts = np.zeros((group.max() + 1, grade.max() + 1))
        np.add.at(counts, (group, grade), 1)
        n_splits = min(self.n_splits, len(counts))
        if n_splits < 2:
            raise ValueError("Validation needs at least two folds and two groups of cases.")
        random = np.random.default_rng(self.random_state)
        for _repeat in range(self.n_repeats):
            fold = _deal(counts, n_splits, random)[group]
            for tested in range(n_splits):
                yield np.flatnonzero(fold != tested), np.flatnonzero(fold == tested)

    def get_n_splits(
        self, X: ArrayLike | None = None, y: object = None, groups: ArrayLike | None = None
    ) -> int:
        if groups is None and X is not None:
            groups = near_duplicates(X)
        n_groups = self.n_splits if groups is None else len(np.unique(np.asarray(groups)))
        return min(self.n_splits, n_groups) * self.n_repeats


def _deal(counts: Floats, n_splits: int, random: np.random.Generator) -> Ints:
    """Give each group, roughly the largest first, to the fold that most lacks its grades."""
    order = np.argsort(-counts.sum(axis=1) * random.uniform(0.5, 1.5, len(counts)))
    # The small constant sends a tie to the smaller fold.
    weights = counts / counts.sum(axis=0) + 1e-9
    held = np.zeros((n_splits, counts.shape[1]))
    fold = np.empty(len(counts), dtype=np.intp)
    for group in order:
        fold[group] = chosen = (held @ weights[group]).argmin()
        held[chosen] += counts[group]
    return fold


@dataclass(frozen=True, eq=False)
class ForwardFolds:
    """Blocks of later rows, each predicted from the rows before it.

    The first `warm_up` share is never tested. Rows are in time order unless `times` is given, and
    equal times stay in one block. A block does not learn from earlier rows of its own `groups`.
    """

    n_splits: int = 6
    warm_up: float = 0.4
    times: ArrayLike | None = None

    def split(
        self, X: ArrayLike, y: object = None, groups: ArrayLike | None = None
    ) -> Iterator[Split]:
        n = np.shape(X)[0]
        time = np.arange(n) if self.times is None else codes(self.times)
        first_rows = np.linspace(int(self.warm_up * n), n, self.n_splits, endpoint=False)
        starts = np.unique(np.sort(time)[first_rows.astype(int)])
        block = np.searchsorted(starts, time, side="right")
        group = np.arange(n) if groups is None else codes(groups)
        for tested in range(1, len(starts) + 1):
            test = np.flatnonzero(block == tested)
            train = np.flatnonzero((block < tested) & ~np.isin(group, group[test]))
            if len(train):
                yield train, test

    def get_n_splits(
        self, X: ArrayLike | None = None, y: object = None, groups: ArrayLike | None = None
    ) -> int:
        return self.n_splits if X is None else sum(1 for _split in self.split(X, y, groups))
