"""Logistic regression of dangerous against safe, with K-means to cut its P into grades."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.utils import Tags

from minehazard.arrays import Floats, Ints
from minehazard.estimators.contrast import Contrasting
from minehazard.estimators.kmeans import optimal_centres
from minehazard.estimators.odds import fit_odds
from minehazard.estimators.terms import learn_terms
from minehazard.predictors.bands import Bands
from minehazard.predictors.ordinal import NUMERIC, Ordinal, box_cox

_SHARPNESS = 0.01, 10.0


class LogisticKMeans(Contrasting):
    """Huang and Chu's grading of goafs. Classes are ordered as they sort, from best to worst.

    Logistic regression gives P, the probability of a dangerous class. Exact K-means on the training
    rows' P gives one centre for each class, and the midpoints between centres are the limits. Where
    P takes fewer values than there are classes, the limits are evenly spaced. A blank counts as the
    training mean, and a value more than four standard deviations from the mean counts as four.

    Parameters
    ----------
    dangerous_from : the first dangerous class. By default the worse half, the middle one included.
    alpha : a slight ridge on the standardised weights, which keeps them finite where the classes
        separate perfectly.
    categorical_features : indices of the columns that hold codes of unordered categories.

    Attributes
    ----------
    coef_, intercept_ : the log odds of danger, in the columns' own units. `predictor_.odds.columns`
        gives the column of each coefficient: none for a constant, and one for each category.
    limits_ : the values of P between the classes.

    >>> model = LogisticKMeans().fit([[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1])
    >>> model.limits_.round(2), model.predict([[3], [4]])
    (array([0.5]), array([0, 1]))
    """

    predictor_: Bands

    def __init__(
        self,
        dangerous_from: Any = None,
        *,
        alpha: float = 0.01,
        categorical_features: Sequence[int] | None = None,
    ) -> None:
        self.dangerous_from = dangerous_from
        self.alpha = alpha
        self.categorical_features = categorical_features

    def fit(self, X: Any, y: Any) -> Self:
        if not 0 < self.alpha < np.inf:
            raise ValueError(f"alpha must be above 0: {self.alpha}")
        X, y, categorical = self._read(X, y)
        n_classes = len(self.classes_)
        dangerous = (y >= self._first_dangerous()).astype(int)

        odds = learn_terms(X, categorical, power=1)
        size = len(odds.columns)
        found = fit_odds(odds.terms(X), dangerous, np.full(size, self.alpha), np.zeros(size))
        odds = replace(odds, weights=found.weights, cuts=found.cuts)
        self.coef_, self.intercept_ = _in_own_units(odds)

        bands = Bands(odds, np.arange(1, n_classes) / n_classes, sharpness=1.0)
        centres = optimal_centres(bands.danger(X).round(12), n_classes)
        if len(centres) == n_classes:
            limits = np.clip((centres[:-1] + centres[1:]) / 2, 1e-12, 1 - 1e-12)
            bands = replace(bands, limits=limits)
        self.limits_ = bands.limits
        self.predictor_ = replace(bands, sharpness=_sharpness(bands.leanings(X), y))
        return self

    def predict(self, X: Any) -> Any:
        """The class whose band holds P. A P on a limit takes the worse."""
        X = self._checked(X)
        return self.classes_[self.predictor_.bands(X)]

    def danger(self, X: Any) -> Floats:
        """P, the probability of a dangerous class."""
        X = self._checked(X)
        return self.predictor_.danger(X)

    def _first_dangerous(self) -> int:
        classes = self.classes_.tolist()
        if self.dangerous_from is None:
            return len(classes) // 2
        if self.dangerous_from not in classes[1:]:
            raise ValueError(
                f"dangerous_from must be one of {classes[1:]}: {self.dangerous_from!r}"
            )
        return classes.index(self.dangerous_from)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on classes that have no order
        return tags


def _in_own_units(odds: Ordinal) -> tuple[Floats, float]:
    slopes = odds.weights / odds.spreads
    at_zero = np.where(odds.codes == NUMERIC, box_cox(-odds.origins / odds.units, 1), 0)
    return slopes / odds.units, float(slopes @ (at_zero - odds.centres) - odds.cuts[0])


def _sharpness(leanings: Floats, y: Ints) -> float:
    """The one under which the training classes are most probable."""

    def loss(sharpness: float) -> float:
        return -log_softmax(sharpness * leanings, axis=1)[np.arange(len(y)), y].mean()

    return float(minimize_scalar(loss, bounds=_SHARPNESS).x)
