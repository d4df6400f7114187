"""Each tree's sample of the rows, and its test on the rest. A seed gives both."""

from typing import Any, NamedTuple

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.predictors.compiled import inner, kernel, u32, u64
from minehazard.predictors.trees import LEAF, Links, descend


class Table(NamedTuple):
    X: Floats
    y: Ints
    n_classes: int
    by_class: Ints  # The rows, in order of class.
    ranks: Ints  # By column and row.
    levels: Floats  # By column and rank: the value. A blank has the last rank, and NaN.
    blanks: Ints  # By column: the rank that a blank has, or would have.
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
    (n, p), k, feature, child = table.X.shape, table.n_classes, links[0], links[2]
    shares, falls = np.zeros((n, k)), np.zeros((len(seeds), p))
    state, weights, room = np.empty(1, u64), np.empty(n), np.empty((n, p))
    listed, at, moving = np.empty(n, u32), np.empty(n, u32), np.empty(n, u32)
    starts = np.empty((p if permute else 0, n), u32)
    vote, parent = _votes(values), _parents(feature, child)
    for tree in range(len(seeds)):
        state[0] = seeds[tree]
        sample(table, state, weights)
        rows = listed[: _leave_out(table, weights, listed, room)]
        X, leaves = room[: len(rows)], at[: len(rows)]
        leaves[:] = roots[tree]
        descend(links, X, leaves, moving)
        for place, row in enumerate(rows):
            for c in range(k):
                shares[row, c] += values[u32(child[leaves[place]]), c]
        if not permute:
            continue
        _first_uses(feature, parent, roots[tree], leaves, starts)
        right, tested = _hits(table, rows, leaves, child, vote)
        for column in range(p):
            for place in range(len(rows)):
                other = u32(uniform(state) * (place + 1))
                X[place, column], X[other, column] = X[other, column], X[place, column]
            descend(links, X, starts[column], moving)
            hits, _tested = _hits(table, rows, starts[column], child, vote)
            falls[tree, column] = (right - hits) / tested
            for place, row in enumerate(rows):
                X[place, column] = table.X[row, column]
    return shares, falls


@inner
def _leave_out(table: Table, weights: Floats, rows: Ints, X: Floats) -> int:
    """List in `rows` those that were not drawn, copy them to X, and count them."""
    count = 0
    for row in range(len(weights)):
        rows[u32(count)] = row
        count += (weights[row] == 0) & (table.weights[row] > 0)
    for place in range(count):
        for column in range(X.shape[1]):
            X[place, column] = table.X[rows[place], column]
    return count


@inner
def _first_uses(feature: Ints, parent: Ints, root: int, leaves: Ints, starts: Ints) -> None:
    """By column and row, the first node on the row's path to ask about the column, or its leaf.

    Permuting the column changes nothing above that node, so the row need only start again there.
    """
    for column in range(len(starts)):
        for place, leaf in enumerate(leaves):
            starts[column, place] = leaf
    for place, node in enumerate(leaves):
        while node != root:
            node = parent[node]
            starts[u32(feature[node]), place] = node


@inner
def _hits(table: Table, rows: Ints, leaves: Ints, child: Ints, vote: Ints) -> tuple[float, float]:
    """The weight of the rows whose leaves vote for their class, and of them all."""
    hits = tested = 0.0
    for place, row in enumerate(rows):
        hits += table.weights[row] * (vote[u32(child[leaves[place]])] == table.y[row])
        tested += table.weights[row]
    return hits, tested


@kernel
def _votes(values: Floats) -> Ints:
    """Each leaf's likeliest class. A tie goes to the later."""
    vote = np.zeros(len(values), u32)
    for leaf in range(len(values)):
        for c in range(values.shape[1]):
            vote[leaf] = c if values[leaf, c] >= values[leaf, vote[leaf]] else vote[leaf]
    return vote


@kernel
def _parents(feature: Ints, child: Ints) -> Ints:
    parent = np.empty(len(child), u32)
    for node in range(len(child)):
        if feature[node] != LEAF:
            parent[child[node]] = parent[child[node] + 1] = node
    return parent
