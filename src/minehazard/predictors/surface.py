"""An ordinal regression whose score also bends, as the mean of a Gaussian process does."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from minehazard.arrays import Floats
from minehazard.predictors.base import Predictor, require
from minehazard.predictors.ordinal import NUMERIC, REACH, Ordinal

GRAIN = 1 / 16  # of a standard deviation
_BLOCK = 2048  # rows at a time, which keeps their distances in the processor's cache


def coarse(terms: Floats) -> Floats:
    """Round terms to the grain.

    A smooth surface can peak anywhere. One with a known list of steps can be searched exactly for
    the worst grade that a range of values allows.
    """
    return np.round(terms / GRAIN) * GRAIN


def squared_distances(points: Floats, others: Floats) -> Floats:
    squares = (points**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * points @ others.T
    return np.maximum(squares, 0.0)


def nearness(points: Floats, others: Floats) -> Floats:
    """The Matérn 3/2 kernel, which falls from 1 towards 0 with distance."""
    distances = np.sqrt(squared_distances(points, others))
    return (1 + distances) * np.exp(-distances)


@dataclass(frozen=True, eq=False)
class Surface(Predictor):
    """The score of `trend`, plus a bump of some height round each anchor.

    Distance is measured between terms times `stretches`. An anchor is the mean of several cases.
    """

    kind: ClassVar[str] = "surface"

    trend: Ordinal
    stretches: Floats
    anchors: Floats
    heights: Floats

    def __post_init__(self) -> None:
        require(isinstance(self.trend, Ordinal), "trend")
        require(self.stretches.shape == self.trend.weights.shape, "stretches")
        require(self.heights.ndim == 1, "heights")
        require(self.anchors.shape == (*self.heights.shape, *self.stretches.shape), "anchors")
        numbers = self.stretches, self.anchors, self.heights
        require(all((np.abs(part) < 1e50).all() for part in numbers), "bumps")

    @property
    def n_features(self) -> int:
        return self.trend.n_features

    @property
    def n_classes(self) -> int:
        return self.trend.n_classes

    def probabilities(self, X: Floats) -> Floats:
        scores = np.empty(len(X))
        for start in range(0, len(X), _BLOCK):
            terms = coarse(self.trend.terms(X[start : start + _BLOCK]))
            bumps = nearness(terms * self.stretches, self.anchors) @ self.heights
            scores[start : start + _BLOCK] = terms @ self.trend.weights + bumps
        return self.trend.shares(scores)

    def steps(self, feature: int) -> Floats:
        terms = np.flatnonzero((self.trend.columns == feature) & (self.trend.codes == NUMERIC))
        levels = np.arange(-REACH + GRAIN / 2, REACH, GRAIN)
        return self.trend.values_at(terms[0], levels) if len(terms) else np.empty(0)
