"""Every estimator keeps scikit-learn's contract."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from minehazard import estimators

SMALL = {"n_estimators": 20, "n_trials": 1, "random_state": 0}


def small(name):
    estimator = getattr(estimators, name)()
    return estimator.set_params(**{k: v for k, v in SMALL.items() if k in estimator.get_params()})


EVERY = [small(name) for name in estimators.__all__]


def by_design(estimator):
    """The paper's vote weighs costs and its probabilities do not, so the two can disagree."""
    if isinstance(estimator, estimators.CostSensitiveTrees):
        return {"check_classifiers_train": "predict is not the argmax of predict_proba"}
    return {}


@parametrize_with_checks(EVERY, expected_failed_checks=by_design)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", EVERY, ids=estimators.__all__)
def test_a_grid_search_over_a_pipeline_with_awkward_headers(estimator):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(120, 3)), columns=["σθ (MPa)", "a, [b]", "埋深"])
    y = np.where(X["埋深"] > 0, "inrush", "dry")
    last = [] if is_classifier(estimator) else [small("RandomForest")]
    pipeline = make_pipeline(StandardScaler(), clone(estimator), *last).set_output(
        transform="pandas"
    )
    search = GridSearchCV(pipeline, {"standardscaler__with_std": [True, False]}, cv=2).fit(X, y)
    assert search.best_score_ > 0.85


@pytest.mark.parametrize("estimator", EVERY, ids=estimators.__all__)
def test_19_rows_with_a_constant_column_and_a_grade_of_one_case(estimator):
    X = np.column_stack([np.arange(19.0), np.ones(19)])
    fitted = type(estimator)().fit(X, np.repeat([0, 1, 2, 3], [8, 7, 3, 1]))
    if is_classifier(fitted):
        expected = fitted.predict_proba(X) @ np.arange(4)
        assert expected[0] < expected[-1]
    else:
        assert np.ptp(fitted.transform(X)[:, 0]) > 0
