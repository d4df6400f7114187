"""The tree grower. A node's rows are one run of `rows`, which its split parts in two.

Every run stays in order of class, so its ends show whether it is pure.
"""

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.estimators.bag import Table, sample
from minehazard.estimators.gini_split import Growth, Scratch, Split, best_split, make_scratch
from minehazard.predictors.compiled import inner, kernel, u32
from minehazard.predictors.trees import LEAF, Links


@kernel
def grow(table: Table, growth: Growth, seeds: Ints) -> tuple[Ints, Links, Floats]:
    """One tree a seed, as the arrays of `Nodes`. The first rows of values are the pure leaves."""
    n, k, scratch = len(table.y), table.n_classes, make_scratch(table)
    room = 2 * n * len(seeds)
    roots, feature, child = (
        np.empty(len(seeds), np.int32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
    )
    threshold, blank_left = np.zeros(room), np.zeros(room, np.bool_)
    codes, values = np.zeros(room * table.categorical.any(), np.int64), np.empty((k + room // 2, k))
    for c in range(k * k):
        values[c // k, c % k] = c // k == c % k
    rows, spare = np.empty(n, u32), np.empty(n, u32)
    stack = np.empty((n + 1, 4), np.int64)  # Nodes to grow: number, run of rows, and depth.
    size, n_values = 0, k

    for tree in range(len(seeds)):
        waiting = _push(stack, 0, size, 0, _plant(table, scratch, seeds[tree], rows), 0)
        roots[tree], size = size, size + 1
        while waiting:
            waiting -= 1
            node, start, stop, depth = (
                stack[waiting, 0],
                stack[waiting, 1],
                stack[waiting, 2],
                stack[waiting, 3],
            )
            own, split = rows[start:stop], Split(LEAF, 0, 0, 0, False)
            pure = table.y[own[0]] == table.y[own[-1]]
            weight = 0.0 if pure else _weigh(table, scratch, own)
            if not pure and depth < growth.max_depth and weight >= 2 * growth.least_leaf:
                split = best_split(table, growth, scratch, own, weight)
            feature[node] = split.column
            if pure:
                child[node] = table.y[own[0]]
            elif split.column == LEAF:
                for c in range(k):
                    values[n_values, c] = scratch.total[c] / weight
                child[node], n_values = n_values, n_values + 1
            else:
                child[node], blank_left[node] = size, split.blank_left
                if split.codes:
                    codes[node] = split.codes
                else:
                    threshold[node] = _threshold(table.levels[split.column], split)
                middle = start + _part(table, scratch, split, own, spare)
                waiting = _push(stack, waiting, size, start, middle, depth + 1)
                waiting = _push(stack, waiting, size + 1, middle, stop, depth + 1)
                size += 2

    links = (
        feature[:size].copy(),
        threshold[:size].copy(),
        child[:size].copy(),
        blank_left[:size].copy(),
        codes[:size].copy(),
    )
    return roots, links, values[:n_values].copy()


@inner
def _plant(table: Table, scratch: Scratch, seed: int, rows: Ints) -> int:
    """Start a tree: list the rows that it draws, and return how many they are."""
    scratch.state[0], drawn = seed, 0
    sample(table, scratch.state, scratch.weights)
    for row in table.by_class:
        rows[u32(drawn)] = row
        drawn += scratch.weights[row] > 0
    for column in range(len(scratch.columns)):
        scratch.columns[column] = column
    return drawn


@inner
def _weigh(table: Table, scratch: Scratch, rows: Ints) -> float:
    """Fill `total`, one run of a class at a time, and return its sum."""
    total, weight, run, last = scratch.total, 0.0, 0.0, table.y[rows[0]]
    for c in range(len(total)):
        total[c] = 0.0
    for row in rows:
        if table.y[row] != last:
            total[last], weight, run, last = run, weight + run, 0.0, table.y[row]
        run += scratch.weights[row]
    total[last] = run
    return weight + run


@inner
def _part(table: Table, scratch: Scratch, split: Split, rows: Ints, spare: Ints) -> int:
    """Put the rows that go left first, and count them. Writing to both sides spares a branch."""
    ranks, blank = table.ranks[split.column], table.blanks[split.column] if split.blank_left else -1
    left = right = 0
    for row in rows:
        rank = ranks[row]
        if split.codes:
            goes_left = scratch.goes_left[rank]
        else:
            goes_left = (rank <= split.last_left) | (rank == blank)
        rows[u32(left)], spare[u32(right)] = row, row
        left, right = left + goes_left, right + (not goes_left)
    for place in range(right):
        rows[u32(left + place)] = spare[place]
    return left


@inner
def _threshold(levels: Floats, split: Split) -> float:
    """Midway between the values on either side. If only blanks go right, every value goes left."""
    low, high = levels[split.last_left], levels[split.first_right]
    middle = low / 2 + high / 2
    return np.inf if np.isnan(high) else middle if middle < high else low


@inner
def _push(stack: Ints, at: int, node: int, start: int, stop: int, depth: int) -> int:
    stack[at, 0], stack[at, 1], stack[at, 2], stack[at, 3] = node, start, stop, depth
    return at + 1
