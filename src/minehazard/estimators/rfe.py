"""RF-RFE: dropping, one at a time, the column that a forest misses least."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from minehazard.arrays import Mask
from minehazard.estimators.forest import RandomForest


class ForestRFE(SelectorMixin, BaseEstimator):
    """Keep the subset of columns with the best out-of-bag accuracy; of equals, the smallest.

    That accuracy chose the subset, so it flatters it. For an honest score, put this and a
    classifier in a Pipeline and cross-validate the whole.

    Parameters are those of `RandomForest`.

    Attributes
    ----------
    order_ : the columns, from the last to be dropped to the first.
    scores_ : the out-of-bag accuracy with the first 1, 2, ... columns of `order_`.
    importances_ : each column's permutation importance in the forest on all columns.

    >>> X = np.random.default_rng(0).normal(size=(80, 4))
    >>> ForestRFE(100, random_state=0).fit(X, X[:, 2] > 0).get_support(indices=True)
    array([2])
    """

    def __init__(
        self,
        n_estimators: int = 1000,
        *,
        max_features: int | float | str | None = "sqrt",
        min_samples_leaf: int = 1,
        categorical_features: Sequence[int] | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.min_samples_leaf = min_samples_leaf
        self.categorical_features = categorical_features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        random = check_random_state(self.random_state)
        forest = RandomForest(**self.get_params() | {"random_state": random}, oob_importance=True)
        kept, dropped, scores = list(range(X.shape[1])), list[int](), []
        while kept:
            forest.fit(X[:, kept], y)
            if not dropped:
                self.importances_ = forest.oob_importances_
            scores.append(forest.oob_score_)
            dropped.append(kept.pop(int(forest.oob_importances_.argmin())))
            if self.categorical_features is not None:
                places = np.flatnonzero(np.isin(kept, self.categorical_features))
                forest.set_params(categorical_features=places)
        self.order_, self.scores_ = np.array(dropped[::-1]), np.array(scores[::-1])
        return self

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.order_.argsort() <= self.scores_.argmax()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags
