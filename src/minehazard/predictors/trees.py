"""Trees as plain arrays, and the one routine that walks them."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.predictors.base import Predictor, require
from minehazard.predictors.compiled import i64, in_threads, kernel, u32

LEAF = -1
MOST_CATEGORIES = 63
_BLOCK = 512  # rows walked together
_PIECE = 2_000_000  # rows times trees, for one thread at a time

Links = tuple[Ints, Floats, Ints, Mask, Ints]


@dataclass(frozen=True, eq=False)
class Nodes:
    """The nodes of some trees. A split's children are neighbours, and come after it.

    A row goes left if its value is at most `threshold`; if it is blank, where `blank_left`; or,
    where `codes` is not 0, if its category's bit is set there. With no such split it is empty.
    """

    n_features: int
    roots: Ints
    feature: Ints  # LEAF at a leaf.
    threshold: Floats
    child: Ints  # The left child, or at a leaf, a row of `values`. Leaves may share one.
    blank_left: Mask
    codes: Ints
    values: Floats

    def __post_init__(self) -> None:
        """Compiled code checks no bounds, so every link is checked here."""
        size, leaf = len(self.feature), self.feature == LEAF
        arrays = (self.feature, self.threshold, self.child, self.blank_left)
        require(all(array.shape == (size,) for array in arrays) and size < 2**31, "nodes")
        require(self.codes.shape in ((0,), (size,)), "codes")
        require(self.roots.ndim == 1 and len(self.roots) and self.values.ndim == 2, "trees")
        require(self.roots.min() >= 0 and self.roots.max() < size, "roots")
        require(
            LEAF <= self.feature.min() <= self.feature.max() < self.n_features < 2**31, "feature"
        )
        to_value = (self.child >= 0) & (self.child < len(self.values))
        forward = (self.child > np.arange(size)) & (self.child < size - 1)
        require(((leaf & to_value) | (~leaf & forward)).all(), "child")
        require(np.isfinite(self.values).all() and not np.isnan(self.threshold).any(), "values")

    @cached_property
    def links(self) -> Links:
        """What `descend` takes."""
        arrays = (self.feature, self.threshold, self.child, self.blank_left, self.codes)
        kinds = (np.int32, np.float64, np.int32, np.bool_, np.int64)
        return tuple(map(_plain, arrays, kinds))

    def totals(self, X: Floats) -> Floats:
        """For each row, the sum of the `values` of its leaves."""
        if X.ndim != 2 or X.shape[1] != self.n_features:
            raise ValueError(f"X must have {self.n_features} columns, but has shape {X.shape}")
        X, totals = _plain(X, np.float64), np.zeros((len(X), self.values.shape[1]))
        roots, values = _plain(self.roots, np.int32), _plain(self.values, np.float64)
        step = max(_BLOCK, _PIECE // len(roots))
        pieces = [slice(start, start + step) for start in range(0, len(X), step)]

        def work(rows: slice) -> None:
            _add_leaves(self.links, roots, values, X[rows], totals[rows])

        list(in_threads(work, pieces, os.cpu_count() or 1))
        return totals

    def steps(self, feature: int) -> Floats:
        thresholds = np.unique(self.threshold[self.feature == feature])
        return thresholds[np.isfinite(thresholds)]


def _plain(array: Any, kind: type) -> Any:
    """One layout for each argument, so that each kernel is compiled once."""
    return np.require(array, kind, ["C", "W", "E"])


@kernel
def descend(links: Links, X: Floats, at: Ints, moving: Ints) -> None:
    """Move each row from its node in `at` to a leaf. `moving` is scratch. Both are uint32.

    All rows take a step in turn, so the processor overlaps them and has no branch to guess.
    """
    feature, threshold, child, blank_left, codes = links
    count = 0
    for row in range(len(X)):
        moving[u32(count)] = row
        count += feature[at[row]] != LEAF
    while count:
        kept = u32(0)
        for place in range(count):
            row = moving[place]
            node = at[row]
            value = X[row, u32(feature[node])]
            right = value > threshold[node]
            if np.isnan(value):
                right = not blank_left[node]
            elif len(codes) and codes[node]:
                right = not (0 <= value < MOST_CATEGORIES and codes[node] >> int(value) & 1)
            node = u32(child[node] + right)
            at[row], moving[kept] = node, row
            kept = u32(kept + (feature[node] != LEAF))
        count = i64(kept)


@kernel
def _add_leaves(links: Links, roots: Ints, values: Floats, X: Floats, totals: Floats) -> None:
    at, moving, child = np.empty(_BLOCK, u32), np.empty(_BLOCK, u32), links[2]
    for start in range(0, len(X), _BLOCK):
        rows, sums = X[start : start + _BLOCK], totals[start : start + _BLOCK]
        for root in roots:
            at[: len(rows)] = root
            descend(links, rows, at, moving)
            for column in range(values.shape[1]):
                for row in range(len(rows)):
                    sums[row, column] += values[u32(child[at[row]]), column]


@dataclass(frozen=True, eq=False)
class Trees(Predictor):
    """The mean over trees of the class shares in each row's leaf."""

    kind: ClassVar[str] = "trees"

    nodes: Nodes

    def __post_init__(self) -> None:
        shares = self.nodes.values
        require((shares >= 0).all() and (np.abs(shares.sum(axis=1) - 1) < 1e-6).all(), "shares")

    @property
    def n_features(self) -> int:
        return self.nodes.n_features

    @property
    def n_classes(self) -> int:
        return self.nodes.values.shape[1]

    def probabilities(self, X: Floats) -> Floats:
        return self.nodes.totals(X) / len(self.nodes.roots)

    def steps(self, feature: int) -> Floats:
        return self.nodes.steps(feature)
