"""A weighted mean of other predictors."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from minehazard.arrays import Floats
from minehazard.predictors.base import Predictor, require


@dataclass(frozen=True, eq=False)
class Blend(Predictor):
    kind: ClassVar[str] = "blend"

    members: tuple[Predictor, ...]
    weights: Floats

    def __post_init__(self) -> None:
        require(all(isinstance(member, Predictor) for member in self.members), "members")
        require(len({(each.n_features, each.n_classes) for each in self.members}) == 1, "members")
        require(self.weights.shape == (len(self.members),), "weights")
        require((self.weights >= 0).all() and abs(self.weights.sum() - 1) < 1e-9, "weights")

    @property
    def n_features(self) -> int:
        return self.members[0].n_features

    @property
    def n_classes(self) -> int:
        return self.members[0].n_classes

    def probabilities(self, X: Floats) -> Floats:
        mean = np.zeros((len(X), self.n_classes))
        for member, weight in zip(self.members, self.weights, strict=True):
            mean += weight * member.probabilities(X)
        return mean

    def steps(self, feature: int) -> Floats:
        return np.unique(np.concatenate([member.steps(feature) for member in self.members]))
