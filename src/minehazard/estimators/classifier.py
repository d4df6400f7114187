"""What every classifier that can be saved shares: reading its cases, and predicting."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from minehazard.arrays import Floats, Ints, Mask
from minehazard.predictors.base import Predictor


class Classifier(ClassifierMixin, BaseEstimator):
    """A subclass's `fit` starts with `_read` and ends by setting `predictor_`."""

    categorical_features: Sequence[int] | None
    predictor_: Predictor

    def _read(self, X: Any, y: Any) -> tuple[Floats, Ints, Mask]:
        """The cases, their classes numbered as in `classes_`, and which columns hold codes."""
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        columns = np.arange(X.shape[1])
        chosen = [] if self.categorical_features is None else list(self.categorical_features)
        if not np.isin(chosen, columns).all():
            raise ValueError(f"categorical_features must be column indices below {len(columns)}.")
        categorical = np.isin(columns, chosen)
        codes = np.nan_to_num(X[:, categorical])
        if (codes < 0).any() or (codes % 1).any():
            raise ValueError("A categorical column must hold whole numbers from 0, or NaN.")
        return X, y, categorical

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self, "predictor_")
        X = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return self.predictor_.probabilities(X)

    def predict(self, X: Any) -> Any:
        likely = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likely]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
