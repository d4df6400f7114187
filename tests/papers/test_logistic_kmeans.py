import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from minehazard.estimators import LogisticKMeans


def test_limits_worked_by_hand():
    # A category's P is its share of dangerous cases: 0.1, 0.2, 0.6 and 0.9 for ten cases each.
    # Three centres are best as {0.1, 0.2}, {0.6}, {0.9}, so the limits are 0.375 and 0.75.
    X = np.repeat(np.arange(4), 10)[:, None]
    y = np.concatenate([([2] * count + [0, 1] * 5)[:10] for count in (1, 2, 6, 9)])
    model = LogisticKMeans(2, alpha=1e-6, categorical_features=[0]).fit(X, y)
    assert model.danger(X[::10]) == pytest.approx([0.1, 0.2, 0.6, 0.9], abs=1e-3)
    assert model.limits_ == pytest.approx([0.375, 0.75], abs=1e-3)
    assert model.predict(X[::10]).tolist() == [0, 0, 1, 2]


@pytest.fixture
def graded():
    random = np.random.default_rng(0)
    X = random.uniform([0, -5, 100], [60, 5, 900], (200, 3))
    return X, np.digitize(X @ [-0.05, 0.3, 0.002] + random.logistic(size=200), [-2, -0.5, 1])


def test_the_equation_is_scikit_learns_in_the_columns_own_units(graded):
    X, y = graded
    model = LogisticKMeans(alpha=1e-9).fit(X, y)
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(X, y >= 2)
    assert model.coef_ == pytest.approx(peer.coef_[0], rel=1e-3)
    assert model.danger(X) == pytest.approx(expit(X @ model.coef_ + model.intercept_))


def test_the_grade_is_the_band_and_the_most_probable(graded):
    model = LogisticKMeans().fit(*graded)
    bands = np.digitize(model.danger(graded[0]), model.limits_)
    assert (model.predict(graded[0]) == bands).all()
    assert (model.predict_proba(graded[0]).argmax(axis=1) == bands).all()


def test_a_p_on_a_limit_takes_the_worse_grade():
    assert LogisticKMeans().fit([[1], [1]], [0, 1]).predict([[1]]) == [1]


def test_the_best_grade_cannot_be_dangerous(graded):
    with pytest.raises(ValueError, match=r"one of \[1, 2, 3\]"):
        LogisticKMeans(dangerous_from=0).fit(*graded)
