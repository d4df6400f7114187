from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from minehazard.estimators.odds import fit_odds, left_out_scores
from minehazard.estimators.ordinal import OrdinalRegression


def made_up(n=300, seed=0, weights=(2.0, -1.0, 0.0), cuts=(-1.5, 0.5, 2.5)):
    """Cases that follow proportional odds in the logarithms of their columns."""
    random = np.random.default_rng(seed)
    logs = random.normal(size=(n, len(weights))).clip(-3, 3)
    return np.exp(logs), np.searchsorted(cuts, logs @ weights + random.logistic(size=n))


def test_it_recovers_planted_weights_and_finds_the_logarithm():
    X, y = made_up(20_000)
    model = OrdinalRegression().fit(X, y)
    assert model.predictor_.powers.tolist() == [0, 0, 0]
    assert model.coef_ == pytest.approx([2, -1, 0], abs=0.06)
    assert model.thresholds_ == pytest.approx([-1.5, 0.5, 2.5], abs=0.08)


def test_two_classes_give_scikit_learns_logistic_regression():
    X, y = made_up(cuts=[0.5])
    logs = (np.log(X) - np.log(X).mean(axis=0)) / np.log(X).std(axis=0)
    theirs = LogisticRegression(C=0.5, tol=1e-9).fit(logs, y).predict_proba(logs)
    ours = OrdinalRegression(alpha=2, power=0).fit(X, y).predict_proba(X)
    assert ours == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize("signs", [(0, 0, 0), (1, 1, -1), (-1, -1, 1)])
def test_newton_agrees_with_a_general_optimiser(signs):
    X, y = made_up()
    terms = np.log(X) @ [[1, 0.8, 0.5], [0, 0.6, 0.5], [0, 0, 0.7]]

    def loss(point):
        edges, scores = np.r_[-np.inf, point[3:].cumsum(), np.inf], terms @ point[:3]
        chances = expit(edges[y + 1] - scores) - expit(edges[y] - scores)
        return point[:3] @ point[:3] / 2 - np.log(chances + 1e-100).sum()

    bounds = [{1: (0, 9), -1: (-9, 0), 0: (-9, 9)}[sign] for sign in signs]
    bounds += [(-9, 9), (0.01, 9), (0.01, 9)]
    best = minimize(loss, [0, 0, 0, -1, 1, 1], bounds=bounds, tol=1e-13).x
    odds = fit_odds(terms, y, np.ones(3), np.array(signs))
    assert np.r_[odds.weights, odds.cuts] == pytest.approx(
        np.r_[best[:3], best[3:].cumsum()], abs=1e-3
    )


def test_left_out_scores_follow_refits():
    X, y = made_up(60, cuts=[0.0])
    terms, settings = np.log(X) + 5, (np.ones(3), np.zeros(3))
    odds = fit_odds(terms, y, *settings)
    refits = [fit_odds(np.delete(terms, i, 0), np.delete(y, i), *settings) for i in range(60)]
    exact = [row @ each.weights - each.cuts[0] for row, each in zip(terms, refits, strict=True)]
    one_step = left_out_scores(terms, y, odds) - odds.cuts[0]
    assert expit(one_step) == pytest.approx(expit(exact), abs=0.005)


def test_left_out_scores_stay_right_when_classes_are_far_apart():
    X, _y = made_up(300)
    terms = np.log(X[:, :1])
    y = np.searchsorted([-0.5, 0.8], terms[:, 0])
    odds = fit_odds(terms, y, np.full(1, 1e-3), np.zeros(1))
    assert (np.searchsorted(odds.cuts, left_out_scores(terms, y, odds)) == y).mean() > 0.98


def test_the_learned_ridge_tells_noise_from_signal():
    X, y = made_up(60, weights=np.zeros(20), cuts=[0.0])
    learned, loose = (OrdinalRegression(alpha).fit(X, y).coef_ for alpha in (None, 0.01))
    assert np.linalg.norm(learned) < np.linalg.norm(loose) / 2


@given(st.lists(st.floats(1e-9, 1e9), min_size=3, max_size=3))
def test_units_change_nothing(factors):
    X, y = made_up(50)
    X[:, 1] -= 1
    plain = OrdinalRegression().fit(X, y).predict_proba(X)
    scaled = OrdinalRegression().fit(X * factors, y).predict_proba(X * factors)
    assert scaled == pytest.approx(plain, abs=1e-6)


def test_a_stated_direction_is_never_contradicted():
    X, y = made_up()
    model = OrdinalRegression(directions=[1, 1, 0]).fit(X, y)
    assert model.coef_[0] > 1
    assert model.coef_[1] == 0


def test_categories_have_no_order_and_a_new_one_lies_between():
    codes = np.tile([0, 1, 2], 20)[:, None]
    model = OrdinalRegression(categorical_features=[0]).fit(codes, (codes == 1).ravel())
    low, high, other, new, blank = model.predict_proba([[0], [1], [2], [7], [np.nan]])[:, 1]
    assert low == pytest.approx(other)
    assert low < min(new, blank) <= max(new, blank) < high


def test_a_column_that_says_nothing_leaves_the_shares_of_the_classes():
    X = np.column_stack([np.full(10, 3.0), np.full(10, np.nan)])
    model = OrdinalRegression().fit(X, [0] * 5 + [1] * 4 + [2])
    assert model.predict_proba([[9, 9]])[0] == pytest.approx([0.5, 0.4, 0.1], abs=1e-4)


@pytest.mark.parametrize(
    "settings", [{"alpha": 0}, {"power": 2}, {"directions": [1]}, {"directions": [1, 2, 0]}]
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        OrdinalRegression(**settings).fit(*made_up(30))


@pytest.mark.parametrize(
    "damage",
    [
        {"columns": np.array([0, 1, 3])},
        {"cuts": np.array([1.0, 0.0])},
        {"spreads": np.zeros(3)},
        {"weights": np.array([1.0, np.nan, 0.0])},
        {"powers": np.ones(2)},
    ],
)
def test_damaged_parameters_are_refused(damage):
    predictor = OrdinalRegression().fit(*made_up(30)).predictor_
    with pytest.raises(ValueError, match=r"columns|cuts|scaling|weights|shapes"):
        replace(predictor, **damage)
