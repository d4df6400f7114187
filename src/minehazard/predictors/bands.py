"""Grades as bands of one probability of danger."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.predictors.base import Predictor, require
from minehazard.predictors.links import logistic, softmax
from minehazard.predictors.ordinal import Ordinal


@dataclass(frozen=True, eq=False)
class Bands(Predictor):
    """`odds` gives Y, the log odds of danger, and P = logistic(Y). A grade is a band of P.

    The method has no probability for each grade, so these are our reading: the log odds of a
    grade against the one below it is `sharpness` times the distance from Y to their limit. The
    most probable grade is then always the band.
    """

    kind: ClassVar[str] = "bands"

    odds: Ordinal
    limits: Floats
    sharpness: float

    def __post_init__(self) -> None:
        require(isinstance(self.odds, Ordinal) and self.odds.n_classes == 2, "odds")
        require(self.limits.ndim == 1 and (np.diff(self.limits) >= 0).all(), "limits")
        require(((self.limits > 0) & (self.limits < 1)).all(), "limits")
        require(0 < self.sharpness < 1e6, "sharpness")

    @property
    def n_features(self) -> int:
        return self.odds.n_features

    @property
    def n_classes(self) -> int:
        return len(self.limits) + 1

    def danger(self, X: Floats) -> Floats:
        """P, the probability of a dangerous grade."""
        return logistic(self._log_odds(X))

    def bands(self, X: Floats) -> Ints:
        """A P on a limit takes the worse band. No cost is in them, so they are no `verdicts`."""
        return (self._distances(X) >= 0).sum(axis=1)

    def leanings(self, X: Floats) -> Floats:
        """The log odds of each grade against the best, at a sharpness of 1."""
        return np.pad(self._distances(X), ((0, 0), (1, 0))).cumsum(axis=1)

    def probabilities(self, X: Floats) -> Floats:
        return softmax(self.sharpness * self.leanings(X))

    def _log_odds(self, X: Floats) -> Floats:
        return self.odds.terms(X) @ self.odds.weights - self.odds.cuts[0]

    def _distances(self, X: Floats) -> Floats:
        return (self._log_odds(X)[:, None] - np.log(self.limits / (1 - self.limits))).round(9)
