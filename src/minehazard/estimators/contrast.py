"""The base of the classifiers that learn by setting classes against each other."""

from typing import Any

from minehazard.arrays import Floats, Ints, Mask
from minehazard.estimators.base import Classifier


class Contrasting(Classifier):
    def _read(self, X: Any, y: Any) -> tuple[Floats, Ints, Mask]:
        read = super()._read(X, y)
        if len(self.classes_) < 2:
            raise ValueError("Every case is of one class. Learning needs two.")
        return read
