"""What the classifiers share: reading X and y, and predicting through their predictor."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from minehazard.arrays import Floats, Ints, Mask
from minehazard.predictors.base import Predictor
from minehazard.predictors.trees import MOST_CATEGORIES

_FLOATS: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class Classifier(ClassifierMixin, BaseEstimator):
    """A subclass's `fit` starts with `_read` and ends by setting `predictor_`."""

    categorical_features: Sequence[int] | None
    predictor_: Predictor

    def _read(self, X: Any, y: Any) -> tuple[Floats, Ints, Mask]:
        """X as floats, y as places in `classes_`, and which columns are categories."""
        X, y = validate_data(self, X, y, **_FLOATS)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        categorical = np.zeros(X.shape[1], bool)
        chosen = np.array([] if self.categorical_features is None else self.categorical_features)
        if not np.isin(chosen, range(X.shape[1])).all() or chosen.dtype == bool:
            raise ValueError(f"categorical_features must be indices of the {X.shape[1]} columns")
        categorical[chosen.astype(int)] = True
        codes = X[:, categorical]
        if not np.isin(codes[~np.isnan(codes)], range(MOST_CATEGORIES)).all():
            raise ValueError(f"Categories must be whole numbers from 0 to {MOST_CATEGORIES - 1}")
        return X, y, categorical

    def _checked(self, X: Any) -> Floats:
        check_is_fitted(self, "predictor_")
        return validate_data(self, X, reset=False, **_FLOATS)

    def predict_proba(self, X: Any) -> Floats:
        X = self._checked(X)
        return self.predictor_.probabilities(X)

    def predict(self, X: Any) -> Any:
        """The method's own verdict if it has one, and otherwise the most probable class.

        A tie goes to the first class, as scikit-learn requires. Assessments do not come this way.
        """
        X = self._checked(X)
        own = self.predictor_.verdicts(X)
        return self.classes_[
            self.predictor_.probabilities(X).argmax(axis=1) if own is None else own
        ]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
