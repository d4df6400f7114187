"""Other libraries' classifiers, set up to take any table that ours do. For comparison only.

Each function takes the columns that hold codes, a seed, and the grades to be learned.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from minehazard.arrays import Floats, Ints
from minehazard.validation.splitters import codes


def svm(categorical: Sequence[int], seed: int, y: Ints) -> Pipeline:
    """A radial kernel, with Platt's probabilities. A grade of one case leaves no inner folds."""
    rarest = int(np.unique(y, return_counts=True)[1].min())
    everything = np.arange(len(y))
    inner = (
        StratifiedKFold(min(5, rarest), shuffle=True, random_state=seed)
        if rarest > 1
        else [(everything, everything)]
    )
    return _prepared(CalibratedClassifierCV(SVC(), cv=inner, ensemble=False), categorical)


def knn(categorical: Sequence[int], seed: int, y: Ints) -> Pipeline:
    return _prepared(KNeighborsClassifier(min(5, len(y))), categorical)


def xgboost(categorical: Sequence[int], seed: int, y: Ints) -> Pipeline:
    from xgboost import XGBClassifier

    return _prepared(_Renumbered(XGBClassifier(random_state=seed, n_jobs=1)), categorical)


def _prepared(classifier: BaseEstimator, categorical: Sequence[int]) -> Pipeline:
    amounts = make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()
    )
    dummies = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer((dummies, list(categorical)), remainder=amounts)
    return make_pipeline(columns, classifier)


class _Renumbered(ClassifierMixin, BaseEstimator):
    """XGBoost insists on classes 0, 1, 2, ... with none missing."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier

    def fit(self, X: Floats, y: Ints) -> Self:
        self.classes_ = np.unique(y)
        self.classifier_ = clone(self.classifier).fit(X, codes(y))
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self.classifier_.predict_proba(X).astype(float)

    def predict(self, X: Floats) -> Ints:
        return self.classes_[self.classifier_.predict(X)]
