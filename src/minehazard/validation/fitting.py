"""From any scikit-learn classifier and some graded rows to a predictor of the whole scale."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import has_fit_parameter

from minehazard.arrays import Floats, Ints
from minehazard.predictors.base import Predictor
from minehazard.predictors.padded import Padded

Recipe: TypeAlias = BaseEstimator | Callable[[Ints], BaseEstimator]
"""An estimator, or a function that makes one for the grades of the rows it will learn from."""


class Unfit(ValueError):
    """An estimator refused its rows."""


@dataclass(frozen=True)
class _Unsaved(Predictor):
    """A predictor that is scored and thrown away."""

    function: Callable[[Floats], Floats]
    shape: tuple[int, int]

    @property
    def n_features(self) -> int:
        return self.shape[0]

    @property
    def n_classes(self) -> int:
        return self.shape[1]

    def probabilities(self, X: Floats) -> Floats:
        return self.function(X)


def fit(recipe: Recipe, X: Floats, y: Ints, n_grades: int, groups: Ints | None = None) -> Predictor:
    """Fit a fresh estimator. One that tunes is given `groups`."""
    counts = np.bincount(y, minlength=n_grades)
    shape = X.shape[1], int(np.count_nonzero(counts))
    if shape[1] == 1:
        return Padded.around(_Unsaved(lambda rows: np.ones((len(rows), 1)), shape), counts)
    estimator = clone(recipe) if hasattr(recipe, "fit") else recipe(y)
    try:
        estimator.fit(X, y, **{"groups": groups} if has_fit_parameter(estimator, "groups") else {})
    except ValueError as error:
        raise Unfit(str(error)) from error
    predictor = getattr(estimator, "predictor_", None) or _Unsaved(estimator.predict_proba, shape)
    return predictor if counts.all() else Padded.around(predictor, counts)
