"""The default method: a smooth model and a forest, which err in different places."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.utils import check_consistent_length, check_random_state

from minehazard.arrays import Floats, Ints
from minehazard.estimators.base import Classifier
from minehazard.estimators.forest import RandomForest, leaf_size
from minehazard.estimators.surface import fit_surface
from minehazard.estimators.terms import learn_terms, read_directions
from minehazard.predictors.blend import Blend

_USUAL_SHARE = 0.6  # the smooth model's, before the cases have their say
_SHARE_DOUBT = 0.15  # the standard deviation of that belief
_LEAST_SHARE = 0.05  # so that both have a voice where there were no cases


class AutoBlend(Classifier):
    """A weighted mean of an ordinal Gaussian process and a random forest. It has nothing to tune.

    The process follows ratios and gradual trends, which trees cut into stairs; the forest follows
    thresholds and odd corners. The weights lean towards whichever does better on cases left out.
    Classes are ordered as they sort, so number them from best to worst.

    Parameters
    ----------
    directions : for each column, 1 if larger is worse, -1 if better, or 0. They bind the overall
        trend, and the cases may still bend it: only `OrdinalRegression` is strictly monotone.
    categorical_features : indices of the columns that hold codes of unordered categories.
    random_state, n_jobs : as in `RandomForest`.

    Attributes
    ----------
    weights_ : of the process and of the forest.

    >>> X = np.arange(1.0, 31)[:, None]
    >>> AutoBlend(random_state=0).fit(X, np.repeat([0, 1, 2], 10)).predict([[3], [15], [40]])
    array([0, 1, 2])
    """

    def __init__(
        self,
        *,
        directions: Sequence[int] | None = None,
        categorical_features: Sequence[int] | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.directions = directions
        self.categorical_features = categorical_features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Cases that share a group count as one in choosing the weights."""
        X, y, categorical = self._read(X, y)
        check_consistent_length(X, groups)
        random = check_random_state(self.random_state)
        directions = read_directions(self.directions, categorical)
        surface, left_out = fit_surface(learn_terms(X, categorical), X, y, directions, random)
        forest = RandomForest(
            n_estimators=int(np.clip(500_000 // len(y), 60, 300)),
            min_samples_leaf=leaf_size(len(y)),
            oob_score=True,
            categorical_features=self.categorical_features,
            random_state=random,
            n_jobs=self.n_jobs,
        ).fit(X, y)
        units = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
        share = _share(left_out, forest.oob_decision_function_, y, units)
        self.weights_ = np.array([share, 1 - share])
        self.predictor_ = Blend((surface, forest.predictor_), self.weights_)
        return self


def _share(first: Floats, second: Floats, y: Ints, units: Ints) -> float:
    """The weight on `first` with the least RPS, shrunk to the usual as far as it is uncertain."""
    weights = 1 / np.bincount(units)[units, None]
    apart = np.nan_to_num(first - second).cumsum(axis=1)
    usual = np.nan_to_num(second).cumsum(axis=1) + _USUAL_SHARE * apart
    errors = (y[:, None] <= np.arange(apart.shape[1])) - usual
    pulls = np.bincount(units, (weights * apart * errors).sum(axis=1))
    stiffness = (weights * apart**2).sum()
    # Least squares would move by sum(pulls) / stiffness, with a variance of pulls² / stiffness².
    move = pulls.sum() * stiffness / (stiffness**2 + pulls @ pulls / _SHARE_DOUBT**2 + 1e-12)
    return float(np.clip(_USUAL_SHARE + move, _LEAST_SHARE, 1 - _LEAST_SHARE))
