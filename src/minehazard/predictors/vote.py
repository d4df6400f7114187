"""Trees that vote on each limit between classes, and the IF-THEN rules that they amount to."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.predictors.base import Predictor, require
from minehazard.predictors.links import class_shares
from minehazard.predictors.trees import LEAF, Nodes


class Condition(NamedTuple):
    """One side of a split: `above` is the side over the threshold, or outside the categories."""

    column: int
    above: bool
    threshold: float
    codes: int  # A bit a category, or 0 for an amount.
    blank: bool  # Whether the training rows had blanks here, and they take this side.

    def holds(self, value: float) -> bool:
        left = self.codes >> int(value) & 1 if self.codes else value <= self.threshold
        return bool(left) != self.above


class Rule(NamedTuple):
    """IF every condition holds, THEN the class is above `limit` (`dangerous`), or it is not."""

    conditions: tuple[Condition, ...]
    limit: int  # The one between this class and the next.
    dangerous: bool
    cases: int  # The training rows that meet the conditions,
    right: int  # and those of them that bear the rule out.
    trees: int = 1


@dataclass(frozen=True, eq=False)
class Vote(Predictor):
    """`trees` has a set for each limit, whose leaves count the training rows below and above it.

    A leaf votes "above" if its rows above, at that limit's `leaf_costs` each, weigh as much as its
    rows below. The verdict is above the highest limit that half the trees vote for. Probabilities
    are mean leaf frequencies, which no cost has touched.
    """

    kind: ClassVar[str] = "vote"

    trees: tuple[Nodes, ...]
    leaf_costs: Floats
    had_blanks: Mask  # One a column.

    def __post_init__(self) -> None:
        costs = self.leaf_costs
        require(self.trees and costs.shape == (len(self.trees),), "trees")
        require(((costs > 0) & (costs < 1e100)).all() and self.had_blanks.ndim == 1, "costs")
        for nodes in self.trees:
            counts = nodes.values
            require(nodes.n_features == self.n_features and counts.shape[1] == 2, "shapes")
            require(((counts >= 0) & (counts < 2**53) & (counts % 1 == 0)).all(), "counts")
            require(counts.any(axis=1).all() and _are_short_trees(nodes), "leaves")

    @property
    def n_features(self) -> int:
        return len(self.had_blanks)

    @property
    def n_classes(self) -> int:
        return len(self.trees) + 1

    def probabilities(self, X: Floats) -> Floats:
        above = self._means(X)[0]
        return class_shares(np.maximum.accumulate(above[:, ::-1], axis=1)[:, ::-1])

    def verdicts(self, X: Floats) -> Ints:
        return ((self._means(X)[1] >= 0.5) * np.arange(1, self.n_classes)).max(axis=1)

    def steps(self, feature: int) -> Floats:
        return np.unique(np.concatenate([nodes.steps(feature) for nodes in self.trees]))

    def rules(self) -> list[Rule]:
        """One rule a leaf, with equal ones merged. Those that most rows bear out come first."""
        found = Counter(rule for limit in range(len(self.trees)) for rule in self._rules(limit))
        merged = (rule._replace(trees=count) for rule, count in found.items())
        return sorted(merged, key=lambda rule: (-rule.right, rule.cases, len(rule.conditions)))

    @cached_property
    def _ballots(self) -> list[Nodes]:
        """The same trees, whose leaves hold the share of rows above the limit, and the vote."""
        ballots = []
        for nodes, cost in zip(self.trees, self.leaf_costs, strict=True):
            below, above = nodes.values.T
            marks = np.column_stack([above / (below + above), above * cost >= below])
            ballots.append(replace(nodes, values=marks))
        return ballots

    def _means(self, X: Floats) -> Floats:
        """The shares, then the votes: each by row and limit."""
        return np.array([nodes.totals(X) / len(nodes.roots) for nodes in self._ballots]).T

    def _rules(self, limit: int) -> Iterator[Rule]:
        nodes, votes = self.trees[limit], self._ballots[limit].values[:, 1]
        paths: list[tuple[int, tuple[Condition, ...]]] = [(root, ()) for root in nodes.roots]
        while paths:
            node, path = paths.pop()
            column, child = int(nodes.feature[node]), nodes.child[node]
            if column == LEAF:
                counts, vote = nodes.values[child].astype(int).tolist(), bool(votes[child])
                yield Rule(tuple(sorted(path)), limit, vote, sum(counts), counts[vote])
                continue
            split = float(nodes.threshold[node]), int(nodes.codes[node]) if len(nodes.codes) else 0
            for above in (False, True):
                blank = bool(self.had_blanks[column] and nodes.blank_left[node] != above)
                paths.append((child + above, (*path, Condition(column, above, *split, blank))))


def _are_short_trees(nodes: Nodes) -> bool:
    """Whether no node has two parents and no path outruns the columns, so that rules stay few."""
    splits = nodes.feature != LEAF
    entered = np.concatenate([nodes.roots, nodes.child[splits], nodes.child[splits] + 1])
    if np.bincount(entered).max() > 1:
        return False
    level = nodes.roots
    for _depth in range(nodes.n_features + 1):
        left = nodes.child[level[splits[level]]]
        if not len(left):
            return True
        level = np.append(left, left + 1)
    return False
