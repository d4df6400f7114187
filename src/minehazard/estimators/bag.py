"""Each tree's sample of the rows, and its test on the rest. A seed gives both."""

from typing import Any, NamedTuple

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.predictors.compiled import inner, kernel, u32, u64
from minehazard.predictors.trees import Links, descend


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


@inner
def uniform(state: Ints) -> float:
    """The next number in [0, 1), by SplitMix64."""
    state[0] += u64(0x9E3779B97F4A7C15)
    z = (state[0] ^ (state[0] >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> u64(27))) * u64(0x94D049BB133111EB)
    return np.int64((z ^ (z >> u64(31))) >> u64(11)) * 2.0**-53


@inner
def sample(table: Table, state: Ints, weights: Floats) -> None:
    """Set `weights` to how often each row is drawn."""
    lots = table.lots
    for row in range(len(weights)):
        weights[row] = 0.0 if table.draws else table.weights[row]
    for _ in range(table.draws):
        chance = uniform(state)
        if len(lots):
            weights[np.searchsorted(lots, chance * lots[-1], side="right")] += 1
        else:
            weights[u32(chance * len(weights))] += 1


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
        sample(table, state, weights)
        for row in range(n):
            rows[u32(m)] = row
            m += (weights[row] == 0) & (table.weights[row] > 0)
        X, right = room[:m], 0.0
        for place in range(m):
            for column in range(p):
                X[place, column] = table.X[rows[place], column]
        for column in range(-1, p if permute else 0):  # -1 is with no column permuted.
            for place in range(m if column >= 0 else 0):
                other = u32(uniform(state) * (place + 1))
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
