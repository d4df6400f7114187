"""What every predictor is."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from minehazard.arrays import Floats, Ints


class Predictor(ABC):
    """A frozen dataclass of fitted parameters, which a model file stores field by field.

    A field is a numeric array, a JSON scalar, another predictor or a tuple of predictors. Field
    names and `kind` are part of the file format. The fields may come from a stranger's file, so
    `__post_init__` refuses, through `require`, any that `probabilities` could not safely use.

    X is a float64 matrix of `n_features` columns. NaN is a blank, and a category is its code.
    """

    kind: ClassVar[str]

    @property
    @abstractmethod
    def n_features(self) -> int: ...

    @property
    @abstractmethod
    def n_classes(self) -> int: ...

    @abstractmethod
    def probabilities(self, X: Floats) -> Floats:
        """One row a case and one column a class, best first. Each row sums to 1."""

    def verdicts(self, X: Floats) -> Ints | None:
        """The method's own classes, where it has a rule for them (a vote, fixed limits)."""
        return None

    def steps(self, feature: int) -> Floats:
        """The values of `feature` at which the probabilities can jump, in rising order."""
        return np.empty(0)


def require(condition: object, what: str) -> None:
    """Refuse parameters unless `condition` holds. `what` names the faulty part."""
    if not condition:
        raise ValueError(what)
