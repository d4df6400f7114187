"""Gradient-boosted trees, which need no LightGBM once they are grown."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from minehazard.arrays import Floats
from minehazard.predictors.base import Predictor, require
from minehazard.predictors.links import softmax
from minehazard.predictors.trees import Nodes


@dataclass(frozen=True, eq=False)
class Boosted(Predictor):
    """The softmax of the sum, over trees, of each class's score in a row's leaf."""

    kind: ClassVar[str] = "boosted"

    nodes: Nodes

    def __post_init__(self) -> None:
        require((np.abs(self.nodes.values) < 1e100).all(), "scores")

    @property
    def n_features(self) -> int:
        return self.nodes.n_features

    @property
    def n_classes(self) -> int:
        return self.nodes.values.shape[1]

    def probabilities(self, X: Floats) -> Floats:
        return softmax(self.nodes.totals(X))

    def steps(self, feature: int) -> Floats:
        return self.nodes.steps(feature)
