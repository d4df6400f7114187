"""Proportional odds: one score of danger, and a cut on it between each pair of classes."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.predictors.base import Predictor, require
from minehazard.predictors.links import class_shares, logistic

REACH = 4.0  # standard deviations, beyond which a value counts for no more
NUMERIC = -1


def box_cox(values: Floats, power: float) -> Floats:
    """Bend values: power 1 is a straight line and power 0 the logarithm."""
    if power == 1:
        return values - 1
    logarithms = np.log(np.maximum(values, np.finfo(float).tiny))
    return np.expm1(power * logarithms) / power if power else logarithms


@dataclass(frozen=True, eq=False)
class Ordinal(Predictor):
    """P(class > k) = logistic(terms @ weights - cuts[k]), which is monotone in every column.

    Term j reads column `columns[j]`. If `codes[j]` is a category, the term is 1 for that category
    and 0 for others. Otherwise it is the Box-Cox transform of (value - origin) / unit. Either is
    then centred and scaled, and a blank is 0: the training mean.
    """

    kind: ClassVar[str] = "ordinal"

    width: int
    columns: Ints
    codes: Ints
    origins: Floats
    units: Floats
    powers: Floats
    centres: Floats
    spreads: Floats
    weights: Floats
    cuts: Floats

    def __post_init__(self) -> None:
        indices = self.columns, self.codes
        numbers = self.origins, self.units, self.powers, self.centres, self.spreads, self.weights
        require(self.columns.ndim == self.cuts.ndim == 1, "shapes")
        require(all(part.shape == self.columns.shape for part in indices + numbers), "shapes")
        require(all(part.dtype.kind == "i" for part in indices), "columns")
        require(((self.columns >= 0) & (self.columns < self.width)).all(), "columns")
        require(all((np.abs(part) < 1e100).all() for part in (self.weights, self.cuts)), "weights")
        require(all(np.isfinite(part).all() for part in numbers), "scaling")
        require((self.units > 0).all() and (self.spreads > 0).all(), "scaling")
        require(((self.powers >= 0) & (self.powers <= 1)).all(), "powers")
        require((np.diff(self.cuts) >= 0).all(), "cuts")

    @property
    def n_features(self) -> int:
        return self.width

    @property
    def n_classes(self) -> int:
        return len(self.cuts) + 1

    def probabilities(self, X: Floats) -> Floats:
        return self.shares(self.terms(X) @ self.weights)

    def shares(self, scores: Floats) -> Floats:
        """The probabilities that go with scores of danger."""
        return class_shares(logistic(scores[:, None] - self.cuts))

    def terms(self, X: Floats) -> Floats:
        terms = np.empty((len(X), len(self.columns)), order="F")
        for term, (column, code) in enumerate(zip(self.columns, self.codes, strict=True)):
            values = X[:, column]
            if code == NUMERIC:
                raw = box_cox((values - self.origins[term]) / self.units[term], self.powers[term])
            else:
                raw = values == code
            scaled = np.clip((raw - self.centres[term]) / self.spreads[term], -REACH, REACH)
            terms[:, term] = np.where(np.isnan(values), 0.0, scaled)
        return terms

    def values_at(self, term: int, levels: Floats) -> Floats:
        """The values at which a numeric term reaches `levels`, leaving out any it cannot reach."""
        bent, power = levels * self.spreads[term] + self.centres[term], self.powers[term]
        if power == 1:
            plain = bent + 1
        elif power == 0:
            plain = np.exp(bent)
        else:
            plain = np.exp(np.log1p(power * bent[power * bent > -1]) / power)
        return plain * self.units[term] + self.origins[term]
