"""Ordinal regression: the straightest model of ordered classes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from minehazard.estimators.base import Classifier
from minehazard.estimators.odds import fit_by_evidence, fit_odds
from minehazard.estimators.terms import learn_terms, read_directions


class OrdinalRegression(Classifier):
    """Proportional-odds logistic regression on power-transformed, standardised columns.

    Classes are ordered as they sort, so number them from best to worst. Results do not depend on
    the columns' units. A blank counts as the training mean, and a value more than four standard
    deviations from the mean counts as four.

    Parameters
    ----------
    alpha : the ridge on the standardised weights. By default, the one that makes the cases most
        probable, which needs no cross-validation.
    power : the Box-Cox power of every column, from 0 (logarithms) to 1 (as given). By default each
        column gets the power under which it looks most normal. A column that reaches 0 is shifted.
    directions : for each column, 1 if larger can only be worse, -1 if only better, or 0.
    categorical_features : indices of the columns that hold codes of unordered categories.

    Attributes
    ----------
    coef_ : the weight of each term. `predictor_.columns` gives the column that each reads.
    thresholds_ : the score at which each next class becomes as likely as not.

    >>> model = OrdinalRegression().fit([[1], [2], [4], [8], [16], [32]], [0, 0, 1, 1, 2, 2])
    >>> model.predict([[1], [6], [50]])
    array([0, 1, 2])
    """

    def __init__(
        self,
        alpha: float | None = None,
        *,
        power: float | None = None,
        directions: Sequence[int] | None = None,
        categorical_features: Sequence[int] | None = None,
    ) -> None:
        self.alpha = alpha
        self.power = power
        self.directions = directions
        self.categorical_features = categorical_features

    def fit(self, X: Any, y: Any) -> Self:
        if self.alpha is not None and not 0 < self.alpha < np.inf:
            raise ValueError(f"alpha must be above 0, or None to learn it: {self.alpha}")
        if self.power is not None and not 0 <= self.power <= 1:
            raise ValueError(f"power must be from 0 to 1, or None to learn it: {self.power}")
        X, y, categorical = self._read(X, y)
        model = learn_terms(X, categorical, self.power)
        terms, signs = model.terms(X), read_directions(self.directions, categorical)[model.columns]
        if self.alpha is None:
            odds = fit_by_evidence(terms, y, np.zeros(len(signs), dtype=int), signs)
        else:
            odds = fit_odds(terms, y, np.full(len(signs), self.alpha), signs)
        self.coef_, self.thresholds_ = odds.weights, odds.cuts
        self.predictor_ = replace(model, weights=odds.weights, cuts=odds.cuts)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on classes that have no order
        return tags
