"""The tree grower. Columns are ranked once a fit, so that no node sorts anything.

A node counts its rows by rank and class, and marks in a bit set the ranks that it meets. Reading
the bits back gives those ranks in order. Unsigned indices spare Numba its check for negative ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from minehazard.arrays import Floats, Ints, Mask
from minehazard.predictors.compiled import kernel
from minehazard.predictors.trees import LEAF, Links, descend

u32, u64 = np.uint32, np.uint64


class Table(NamedTuple):
    X: Floats
    y: Ints
    n_classes: int
    ranks: Ints  # By column and row.
    levels: Floats  # By column and rank: the value. A blank has the last rank, and NaN.
    categorical: Mask
    weights: Floats
    draws: int  # For each tree's sample; 0 to take every row with its weight.
    lots: Floats  # Cumulative weights to draw by; empty if all are alike.


class Growth(NamedTuple):
    max_features: int
    max_depth: int
    least_leaf: float


@kernel
def _uniform(state: Ints) -> float:
    """The next number in [0, 1), by SplitMix64."""
    state[0] += u64(0x9E3779B97F4A7C15)
    z = (state[0] ^ (state[0] >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> u64(27))) * u64(0x94D049BB133111EB)
    return np.int64((z ^ (z >> u64(31))) >> u64(11)) * 2.0**-53


@kernel
def _sample(table: Table, state: Ints, weights: Floats) -> None:
    """Set `weights` to how often each row is drawn."""
    lots = table.lots
    for row in range(len(weights)):
        weights[row] = 0.0 if table.draws else table.weights[row]
    for _ in range(table.draws):
        chance = _uniform(state)
        if len(lots):
            weights[np.searchsorted(lots, chance * lots[-1], side="right")] += 1
        else:
            weights[u32(chance * len(weights))] += 1


@kernel
def grow(table: Table, growth: Growth, seeds: Ints) -> tuple[Ints, Links, Floats]:
    """One tree a seed, as the arrays of `Nodes`. The first rows of values are the pure leaves."""
    y, ranks, levels, k = table.y, table.ranks, table.levels, table.n_classes
    (p, n), room = ranks.shape, 2 * len(y) * len(seeds)
    roots, feature, child = (
        np.empty(len(seeds), np.int32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
    )
    threshold, blank_left = np.zeros(room), np.zeros(room, np.bool_)
    codes, values = np.zeros(room * table.categorical.any(), np.int64), np.empty((k + room // 2, k))
    for c in range(k):
        for other in range(k):
            values[c, other] = c == other
    size, n_values = 0, k

    weights, rows, columns = np.empty(n), np.empty(n, u32), np.empty(p, u32)
    counts, met = np.zeros((levels.shape[1], k)), np.empty(levels.shape[1], u32)
    bits, words = np.zeros(len(met) // 64 + 1, u64), np.zeros(len(met) // 4096 + 1, u64)
    total, left, goes_left = np.empty(k), np.empty(k), np.zeros(len(met), np.bool_)
    stack, state, spare = np.empty((n + 1, 4), np.int64), np.empty(1, u64), np.empty(n, u32)
    for tree in range(len(seeds)):
        state[0] = seeds[tree]
        _sample(table, state, weights)
        drawn = 0
        for row in range(n):
            rows[u32(drawn)] = row
            drawn += weights[row] > 0
        for column in range(p):
            columns[column] = column
        roots[tree], stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = size, size, 0, drawn, 0
        size, waiting = size + 1, 1
        while waiting:
            waiting -= 1
            node, start, stop, depth = (
                stack[waiting, 0],
                u32(stack[waiting, 1]),
                u32(stack[waiting, 2]),
                stack[waiting, 3],
            )
            for c in range(k):
                total[c] = 0.0
            for place in range(start, stop):
                total[y[rows[place]]] += weights[rows[place]]
            weight, classes = 0.0, 0
            for c in range(k):
                weight, classes = weight + total[c], classes + (total[c] > 0)

            # The split with the least Gini has the most sum over children of Σ count² / weight.
            best, chosen, cut, above, set_left, blanks_left = 0.0, LEAF, 0, 0, 0, False
            splittable = (
                classes > 1 and depth < growth.max_depth and weight >= 2 * growth.least_leaf
            )
            for tried in range(p if splittable else 0):
                if tried >= growth.max_features and chosen != LEAF:
                    break
                pick = u32(tried + _uniform(state) * (p - tried))
                column = columns[pick]
                columns[pick], columns[tried] = columns[tried], column
                for place in range(start, stop):
                    row = rows[place]
                    rank = ranks[column, row]
                    counts[rank, y[row]] += weights[row]
                    bits[rank >> u32(6)] |= u64(1) << u64(rank & u32(63))
                    words[rank >> u32(12)] |= u64(1) << u64((rank >> u32(6)) & u32(63))
                m = _read_bits(words, bits, met)
                categorical = table.categorical[column]
                has_blank = np.isnan(levels[column, met[m - 1]]) and not categorical
                if categorical:
                    _line_up(met, m, counts)
                for blank_first in range(1 + (has_blank and m > 2)):
                    score, at, left_weight = _scan(
                        counts, met, m, blank_first, total, left, weight, growth.least_leaf
                    )
                    if score > best:
                        best, chosen, cut, above = score, column, met[at], met[at + 1]
                        blanks_left = blank_first == 1 if has_blank else 2 * left_weight > weight
                        if categorical:
                            set_left, blanks_left = _gather(
                                levels[column], met, m, at, blanks_left, goes_left
                            )
                for at in range(m):
                    for c in range(k):
                        counts[met[at], c] = 0.0

            feature[node] = chosen
            if chosen == LEAF:
                child[node] = y[rows[start]] if classes == 1 else n_values
                if classes > 1:
                    for c in range(k):
                        values[n_values, c] = total[c] / weight
                    n_values += 1
                continue
            column, categorical = u32(chosen), table.categorical[chosen]
            child[node], blank_left[node] = size, blanks_left
            if categorical:
                codes[node] = set_left
            else:
                threshold[node] = _between(levels[column, cut], levels[column, above])
            middle, moved = start, u32(0)
            for place in range(start, stop):
                row = rows[place]
                rank = ranks[column, row]
                is_left = (
                    goes_left[rank]
                    if categorical
                    else (rank <= cut) | (blanks_left & np.isnan(levels[column, rank]))
                )
                rows[middle], spare[moved] = row, row
                middle, moved = u32(middle + is_left), u32(moved + (not is_left))
            for place in range(moved):
                rows[u32(middle + place)] = spare[place]
            for side, (first, last) in enumerate(((start, middle), (middle, stop))):
                stack[waiting, 0], stack[waiting, 1], stack[waiting, 2], stack[waiting, 3] = (
                    size + side,
                    first,
                    last,
                    depth + 1,
                )
                waiting += 1
            size += 2
    links = (
        feature[:size].copy(),
        threshold[:size].copy(),
        child[:size].copy(),
        blank_left[:size].copy(),
        codes[:size].copy(),
    )
    return roots, links, values[:n_values].copy()


@kernel
def _read_bits(words: Ints, bits: Ints, met: Ints) -> int:
    """List the set bits in `met`, and clear them. `words` marks the words of `bits` in use."""
    m = 0
    for top in range(len(words)):
        used, words[top] = words[top], 0
        while used:
            word = u32(64 * top + np.int64(trailing_zeros(used)))
            ranks, bits[word], used = bits[word], 0, used & (used - u64(1))
            while ranks:
                met[u32(m)] = u64(64) * word + trailing_zeros(ranks)
                ranks, m = ranks & (ranks - u64(1)), m + 1
    return m


@kernel
def _scan(
    counts: Floats,
    met: Ints,
    m: int,
    blank_first: int,
    total: Floats,
    left: Floats,
    weight: float,
    least: float,
) -> tuple[float, int, float]:
    """The best score of a split after some rank in `met`, its place, and the weight to its left."""
    best, best_at, best_weight, left_weight = 0.0, 0, 0.0, 0.0
    for c in range(len(total)):
        left[c] = counts[met[m - 1], c] * blank_first
        left_weight += left[c]
    for at in range(m - 1 - blank_first):
        left_squares = right_squares = 0.0
        for c in range(len(total)):
            count = counts[met[at], c]
            so_far = left[c] + count
            left[c], left_weight = so_far, left_weight + count
            left_squares += so_far * so_far
            right_squares += (total[c] - so_far) ** 2
        right_weight = weight - left_weight
        score = (left_squares * right_weight + right_squares * left_weight) / (
            left_weight * right_weight
        )
        better = (score > best) & (min(left_weight, right_weight) >= least)
        best, best_at = (score if better else best), (at if better else best_at)
        best_weight = left_weight if better else best_weight
    return best, best_at, best_weight


@kernel
def _line_up(met: Ints, m: int, counts: Floats) -> None:
    """Order categories by their mean class. With two classes, the best split is then a cut."""
    for place in range(1, m):
        while place and _mean_class(counts[met[place - 1]]) > _mean_class(counts[met[place]]):
            met[place - 1], met[place] = met[place], met[place - 1]
            place -= 1


@kernel
def _mean_class(counts: Floats) -> float:
    moment = weight = 0.0
    for c in range(len(counts)):
        moment, weight = moment + c * counts[c], weight + counts[c]
    return moment / weight


@kernel
def _gather(
    levels: Floats, met: Ints, m: int, at: int, heavier_left: bool, goes_left: Mask
) -> tuple[int, bool]:
    """The bits of the categories up to `at`, and whether blanks go with them.

    What the node has not met joins its heavier child. The sign bit keeps the set from being 0.
    """
    codes, blanks_left = -1 if heavier_left else -(2**63), heavier_left
    for place in range(m):
        code, goes_left[met[place]] = levels[met[place]], place <= at
        if np.isnan(code):
            blanks_left = place <= at
        else:
            codes = codes | 1 << int(code) if place <= at else codes & ~(1 << int(code))
    return codes, blanks_left


@kernel
def _between(low: float, high: float) -> float:
    """The threshold between neighbouring values. If `high` is the blank, every value goes left."""
    middle = low / 2 + high / 2
    return np.inf if np.isnan(high) else middle if middle < high else low


@kernel
def out_of_bag(
    table: Table, seeds: Ints, roots: Ints, links: Links, values: Floats, permute: bool
) -> Any:
    """Each row's summed class shares from the trees that did not draw it, and for each tree and
    column the fall in accuracy on those rows when the column is permuted (NaN if it has none)."""
    (n, p), k, child = table.X.shape, table.n_classes, links[2]
    shares, falls = np.zeros((n, k)), np.zeros((len(seeds), p))
    state, weights, rows, room = np.empty(1, u64), np.empty(n), np.empty(n, u32), np.empty((n, p))
    at, moving, vote = np.empty(n, u32), np.empty(n, u32), np.zeros(len(values), u32)
    for leaf in range(len(values)):
        for c in range(k):
            vote[leaf] = c if values[leaf, c] >= values[leaf, vote[leaf]] else vote[leaf]
    for tree in range(len(seeds)):
        state[0], m = seeds[tree], 0
        _sample(table, state, weights)
        for row in range(n):
            rows[u32(m)] = row
            m += (weights[row] == 0) & (table.weights[row] > 0)
        X, right = room[:m], 0.0
        for place in range(m):
            for column in range(p):
                X[place, column] = table.X[rows[place], column]
        for column in range(-1, p if permute else 0):  # -1 is with no column permuted.
            for place in range(m if column >= 0 else 0):
                other = u32(_uniform(state) * (place + 1))
                X[place, column], X[other, column] = X[other, column], X[place, column]
            descend(links, np.int64(roots[tree]), X, at, moving)
            hits = tested = 0.0
            for place in range(m):
                row, leaf = rows[place], u32(child[at[place]])
                hits, tested = (
                    hits + table.weights[row] * (vote[leaf] == table.y[row]),
                    tested + table.weights[row],
                )
                if column >= 0:
                    X[place, column] = table.X[row, column]
                else:
                    for c in range(k):
                        shares[row, c] += values[leaf, c]
            if column < 0:
                right = hits
            else:
                falls[tree, column] = (right - hits) / tested
    return shares, falls
