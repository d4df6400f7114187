"""Entropy weights: a column counts for more the less evenly its values are spread."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import entr
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from minehazard.arrays import Floats


class EntropyWeighter(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Scale each column to [0, 1] on the training rows, and multiply it by its entropy weight.

    Blanks stay blank and play no part in the weights. A constant column has weight 0.

    Parameters
    ----------
    reverse : indices of the columns in which larger is safer. They are scaled from 1 down to 0.

    Attributes
    ----------
    entropies_, weights_ : one a column. The weights sum to 1.
    origin_, scale_ : the output is ``(X - origin_) * scale_``.

    >>> EntropyWeighter().fit([[0, 0], [0, 1], [0, 0], [1, 1]]).weights_.round(3)
    array([0.667, 0.333])
    """

    def __init__(self, reverse: Sequence[int] | None = None) -> None:
        self.reverse = reverse

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        columns = np.arange(X.shape[1])
        reverse = [] if self.reverse is None else list(self.reverse)
        if not np.isin(reverse, columns).all():
            raise ValueError(f"reverse must hold column indices below {len(columns)}: {reverse}")
        backwards = np.isin(columns, reverse)

        low, high = np.nan_to_num([np.fmin.reduce(X), np.fmax.reduce(X)])
        varies = high > low
        self.origin_ = np.where(backwards, high, low)
        span = np.where(varies, high - low, 1) * np.where(backwards, -1, 1)

        scaled = ((X - self.origin_) / span)[:, varies]
        shares = scaled / np.nansum(scaled, axis=0)
        rows = np.isfinite(scaled).sum(axis=0)
        self.entropies_ = np.ones(len(columns))
        self.entropies_[varies] = np.nansum(entr(shares), axis=0) / np.log(rows)

        divergence = 1 - self.entropies_ if varies.any() else np.ones(len(columns))
        self.weights_ = divergence / divergence.sum()
        self.scale_ = self.weights_ / span
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return (X - self.origin_) * self.scale_ + 0.0  # adding 0 turns -0 into 0

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
