"""A predictor for a whole scale, from one whose cases lacked some grades."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.predictors.base import Predictor, require


@dataclass(frozen=True, eq=False)
class Padded(Predictor):
    """Each row of `shares` spreads one of `inner`'s classes over the grades, most on its own."""

    kind: ClassVar[str] = "padded"

    inner: Predictor
    shares: Floats

    def __post_init__(self) -> None:
        require(isinstance(self.inner, Predictor), "inner")
        shares = self.shares
        require(isinstance(shares, np.ndarray) and shares.ndim == 2, "shares")
        require(len(shares) == self.inner.n_classes, "shares")
        require((shares >= 0).all() and np.allclose(shares.sum(axis=1), 1), "shares")

    @classmethod
    def around(cls, inner: Predictor, counts: Ints) -> Self:
        """Pad `inner`, which learned from `counts` cases of each grade.

        Not seen is not impossible: a missing grade weighs as one more case would, among all the
        cases or, for the grade nearest to it, among that grade's.
        """
        seen = np.flatnonzero(counts)
        shares = np.eye(len(counts))[seen]
        for unseen in np.flatnonzero(counts == 0):
            distance = np.abs(seen - unseen)
            among = np.where(distance == distance.min(), counts[seen], counts.sum())
            shares[:, unseen] = 1 / (among + 1)
        return cls(inner, shares / shares.sum(axis=1, keepdims=True))

    @property
    def n_features(self) -> int:
        return self.inner.n_features

    @property
    def n_classes(self) -> int:
        return self.shares.shape[1]

    def probabilities(self, X: Floats) -> Floats:
        return self.inner.probabilities(X) @ self.shares

    def verdicts(self, X: Floats) -> Ints | None:
        own = self.inner.verdicts(X)
        return None if own is None else self.shares.argmax(axis=1)[own]

    def steps(self, feature: int) -> Floats:
        return self.inner.steps(feature)
