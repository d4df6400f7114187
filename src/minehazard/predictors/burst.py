"""A burst needs both a load and a rock that stores it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from minehazard.arrays import Floats
from minehazard.predictors.base import Predictor, require
from minehazard.predictors.links import class_shares, logistic


@dataclass(frozen=True, eq=False)
class Burst(Predictor):
    """P(class > k) = P(the load sets off a burst) * P(the burst it sets off is above class k).

        load  = log(X) @ exponents
        store = X / (1 + X) @ storage
        P(class > k) = logistic(sharpness * load - onset) * logistic(slope * load + store - cuts[k])

    Every column is positive. Wet / (1 + Wet) is the share of strain energy that a rock gives back,
    so no Wet, however high, makes up for a missing load. Each column moves every probability one
    way.
    """

    kind: ClassVar[str] = "burst"

    exponents: Floats
    storage: Floats
    sharpness: float
    onset: float
    slope: float
    cuts: Floats

    def __post_init__(self) -> None:
        require(self.exponents.ndim == self.cuts.ndim == 1, "shapes")
        require(self.storage.shape == self.exponents.shape, "shapes")
        require(all((np.abs(part) < 1e6).all() for part in vars(self).values()), "weights")
        require(min(self.sharpness, self.slope) >= 0, "directions")
        require((self.exponents * self.storage >= 0).all(), "directions")
        require((np.diff(self.cuts) >= 0).all(), "cuts")

    @property
    def n_features(self) -> int:
        return len(self.exponents)

    @property
    def n_classes(self) -> int:
        return len(self.cuts) + 1

    def probabilities(self, X: Floats) -> Floats:
        X = np.maximum(X, np.finfo(float).tiny)
        load = np.log(X) @ self.exponents
        severity = self.slope * load + X / (1 + X) @ self.storage
        # Limits run down the first axis, so that NumPy's inner loops are the long ones.
        above = logistic(severity - self.cuts[:, None]) * logistic(
            self.sharpness * load - self.onset
        )
        return class_shares(above.T)
