"""A node's best Gini split. Columns are ranked once a fit, so that no node sorts anything.

A node counts its rows by rank and class, and marks in a bit set the ranks that it meets. Reading
the bits back gives those ranks in order.
"""

from typing import NamedTuple

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.estimators.bag import Table, uniform
from minehazard.predictors.compiled import i64, inner, kernel, lowest_bit, u32, u64
from minehazard.predictors.trees import LEAF


class Growth(NamedTuple):
    max_features: int
    max_depth: int
    least_leaf: float


class Scratch(NamedTuple):
    """Made once for many trees, so that a node allocates nothing."""

    state: Ints  # Of the random numbers.
    weights: Floats  # By row: how often this tree drew it.
    columns: Ints  # Shuffled as they are tried.
    total: Floats  # By class: the node's weight,
    left: Floats  # and the part of it to the left of a cut.
    counts: Floats  # By rank and class. All 0 between searches, as are the bits.
    bits: Ints  # One a rank,
    words: Ints  # and one for each word of those.
    met: Ints  # The ranks in the node, in order,
    passed: Floats  # and the weight up to each.
    goes_left: Mask  # By rank, for a split of categories.


class Split(NamedTuple):
    column: int  # LEAF if there is none.
    last_left: int  # The ranks on either side of the cut.
    first_right: int
    codes: int
    blank_left: bool


@kernel
def make_scratch(table: Table) -> Scratch:
    (p, n), k, ranks = table.ranks.shape, table.n_classes, table.levels.shape[1]
    return Scratch(
        np.empty(1, u64),
        np.empty(n),
        np.empty(p, u32),
        np.empty(k),
        np.empty(k),
        np.zeros((ranks, k)),
        np.zeros(ranks // 64 + 1, u64),
        np.zeros(ranks // 4096 + 1, u64),
        np.empty(ranks, u32),
        np.empty(ranks),
        np.zeros(ranks, np.bool_),
    )


@inner
def best_split(table: Table, growth: Growth, scratch: Scratch, rows: Ints, weight: float) -> Split:
    """Try `max_features` columns at random, and more only while none can split `rows`.

    The usual numbers of classes each get a copy of the search, compiled with that number known.
    """
    if table.n_classes == 2:
        return _search(table, growth, scratch, rows, weight, i64(2))
    if table.n_classes == 3:
        return _search(table, growth, scratch, rows, weight, i64(3))
    if table.n_classes == 4:
        return _search(table, growth, scratch, rows, weight, i64(4))
    return _search(table, growth, scratch, rows, weight, table.n_classes)


@inner
def _search(
    table: Table, growth: Growth, scratch: Scratch, rows: Ints, weight: float, k: int
) -> Split:
    columns, counts, met = scratch.columns, scratch.counts, scratch.met
    best_score, best = 0.0, Split(LEAF, 0, 0, 0, False)
    for tried in range(len(columns)):
        if tried >= growth.max_features and best.column != LEAF:
            break
        pick = u32(tried + uniform(scratch.state) * (len(columns) - tried))
        column = columns[pick]
        columns[pick], columns[tried] = columns[tried], column
        if best_score >= weight:  # Both children are pure.
            continue
        m = _tally(table, scratch, rows, column)
        categorical = table.categorical[column]
        has_blank = met[m - 1] == table.blanks[column] and not categorical
        if categorical:
            _line_up(met, m, counts)
        for blank_first in range(1 + (has_blank and m > 2)):
            score, at, left_weight = _scan(scratch, k, m, blank_first, weight, growth.least_leaf)
            if score > best_score:
                codes, blank_left = 0, blank_first == 1 if has_blank else 2 * left_weight > weight
                if categorical:
                    codes, blank_left = _gather(table.levels[column], scratch, m, at, blank_left)
                best_score = score
                best = Split(i64(column), i64(met[at]), i64(met[at + 1]), codes, blank_left)
        for at in range(m):
            for c in range(k):
                counts[met[at], c] = 0.0
    return best


@inner
def _tally(table: Table, scratch: Scratch, rows: Ints, column: int) -> int:
    """Fill `counts` and `met` for a column. Returns how many ranks were met."""
    bits, words, m = scratch.bits, scratch.words, 0
    for row in rows:
        rank = table.ranks[column, row]
        scratch.counts[rank, table.y[row]] += scratch.weights[row]
        bits[rank >> u32(6)] |= u64(1) << u64(rank & u32(63))
        words[rank >> u32(12)] |= u64(1) << u64((rank >> u32(6)) & u32(63))
    for top in range(len(words)):
        used, words[top] = words[top], 0
        while used:
            word = u32(64 * top + i64(lowest_bit(used)))
            ranks, bits[word], used = bits[word], 0, used & (used - u64(1))
            while ranks:
                scratch.met[u32(m)] = u64(64) * word + lowest_bit(ranks)
                ranks, m = ranks & (ranks - u64(1)), m + 1
    return m


@inner
def _scan(
    scratch: Scratch, k: int, m: int, blank_first: int, weight: float, least: float
) -> tuple[float, int, float]:
    """The best cut after a rank in `met`: its score, its place, and the weight to its left.

    The least Gini is the most sum, over the two children, of Σ count² / weight.
    """
    counts, met, total, left = scratch.counts, scratch.met, scratch.total, scratch.left
    best, best_at, left_weight = 0.0, 0, 0.0
    for c in range(k):
        left[c] = counts[met[m - 1], c] * blank_first
        left_weight += left[c]
    for at in range(m - 1 - blank_first):
        left_squares = right_squares = 0.0
        for c in range(k):
            count = counts[met[at], c]
            so_far = left[c] + count
            left[c], left_weight = so_far, left_weight + count
            left_squares += so_far * so_far
            right_squares += (total[c] - so_far) ** 2
        right_weight = weight - left_weight
        score = (left_squares * right_weight + right_squares * left_weight) / (
            left_weight * right_weight
        )
        score = score if min(left_weight, right_weight) >= least else 0.0
        best, best_at = max(best, score), at if score > best else best_at
        scratch.passed[at] = left_weight
    return best, best_at, scratch.passed[u32(best_at)]


@inner
def _line_up(met: Ints, m: int, counts: Floats) -> None:
    """Order categories by their mean class. With two classes, the best split is then a cut."""
    for place in range(1, m):
        while place and _mean_class(counts[met[place - 1]]) > _mean_class(counts[met[place]]):
            met[place - 1], met[place] = met[place], met[place - 1]
            place -= 1


@inner
def _mean_class(counts: Floats) -> float:
    moment = weight = 0.0
    for c in range(len(counts)):
        moment, weight = moment + c * counts[c], weight + counts[c]
    return moment / weight


@inner
def _gather(
    levels: Floats, scratch: Scratch, m: int, at: int, heavier_left: bool
) -> tuple[int, bool]:
    """The bits of the categories up to `at`, and whether blanks go with them.

    What the node has not met joins its heavier child. The sign bit keeps the set from being 0.
    """
    codes, blanks_left = -1 if heavier_left else -(2**63), heavier_left
    for place in range(m):
        rank = scratch.met[place]
        code, scratch.goes_left[rank] = levels[rank], place <= at
        if np.isnan(code):
            blanks_left = place <= at
        else:
            codes = codes | 1 << int(code) if place <= at else codes & ~(1 << int(code))
    return codes, blanks_left
