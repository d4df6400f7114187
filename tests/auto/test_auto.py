from itertools import pairwise

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_predict

from minehazard.estimators import surface
from minehazard.estimators.auto import AutoBlend
from minehazard.estimators.ordinal import OrdinalRegression
from minehazard.validation.scores import rps

RULES = {
    "ratio": lambda X: np.searchsorted([0.9, 1.6], X[:, 0] / (X[:, 1] + 0.3)),
    "thresholds": lambda X: (X[:, 0] > 1.2).astype(int) + ((X[:, 1] > 1) & (X[:, 2] < 1.3)),
    "ring": lambda X: np.searchsorted([0.5, 1.0], np.hypot(*np.log(X[:, :2]).T)),
}


def made_up(rule, n, seed=0):
    X = np.random.default_rng(seed).lognormal(0, 0.6, (n, 4))
    return X, RULES[rule](X)


def unseen_rps(model, rule, n=150):
    X, y = made_up(rule, 1000, seed=1)
    return rps(y, model.fit(*made_up(rule, n)).predict_proba(X)).mean()


@pytest.mark.parametrize("rule", ["ratio", "ring"])
def test_it_beats_a_forest_on_smooth_rules(rule):
    forest = RandomForestClassifier(50, random_state=0)
    assert unseen_rps(AutoBlend(random_state=0), rule) < 0.7 * unseen_rps(forest, rule)


@pytest.mark.parametrize("rule", ["thresholds", "ring"])
def test_it_beats_a_straight_trend_on_crooked_rules(rule):
    assert unseen_rps(AutoBlend(random_state=0), rule) < 0.5 * unseen_rps(OrdinalRegression(), rule)


def test_the_weights_go_to_the_member_that_suits_the_rule():
    smooth, sharp = (
        AutoBlend(random_state=0).fit(*made_up(rule, 600)) for rule in ("ratio", "thresholds")
    )
    assert smooth.weights_[0] > 0.8
    assert sharp.weights_[1] > 0.8


def test_a_few_groups_move_the_weights_less_than_many_cases():
    X, y = made_up("thresholds", 300)
    alone, grouped = (AutoBlend(random_state=0).fit(X, y, g) for g in (None, np.arange(300) % 3))
    assert alone.weights_[0] < grouped.weights_[0] < 0.6


def test_it_beats_a_forest_on_real_noisy_cases():
    X, progress = load_diabetes(return_X_y=True)
    y = np.searchsorted([120, 200, 270], progress)
    ours, theirs = (
        rps(y, cross_val_predict(model, X, y, cv=3, method="predict_proba")).mean()
        for model in (AutoBlend(random_state=0), RandomForestClassifier(random_state=0))
    )
    assert ours < theirs


def test_shuffled_grades_give_little_more_than_their_shares():
    X, y = made_up("ratio", 200)
    model = AutoBlend(random_state=0).fit(X, np.random.default_rng(0).permutation(y))
    chances = model.predict_proba(made_up("ratio", 500, seed=1)[0])
    assert np.abs(chances - np.bincount(y) / len(y)).mean() < 0.08


def test_probabilities_change_only_at_the_listed_steps():
    X, y = made_up("ring", 60)
    X[:, 1] -= 1
    X[:, 2] = np.sqrt(X[:, 2]) + 5
    predictor = AutoBlend(random_state=0).fit(X, y).predictor_
    for column in range(4):
        steps = predictor.steps(column)
        edges = np.r_[steps[0] - 100, steps, steps[-1] + 100]
        spans = [span for span in pairwise(edges) if span[1] - span[0] > 1e-5]
        rows = np.tile(X[0], (len(spans), 5, 1))
        rows[..., column] = [np.linspace(low + 1e-6, high - 1e-6, 5) for low, high in spans]
        chances = predictor.probabilities(rows.reshape(-1, 4)).reshape(len(spans), 5, -1)
        assert np.ptp(chances, axis=1).max() < 1e-9


def test_columns_that_do_not_matter_add_little_distance():
    stretches = AutoBlend(random_state=0).fit(*made_up("ring", 150)).predictor_.members[0].stretches
    assert stretches[2:].max() < stretches[:2].min() / 3


def test_no_anchor_is_a_case():
    X, y = made_up("ratio", 19)
    smooth = AutoBlend(random_state=0).fit(X, y).predictor_.members[0]
    cases = smooth.trend.terms(X)
    assert len(smooth.anchors) <= len(X) / 2
    assert np.abs(smooth.anchors[:, None] / smooth.stretches - cases).max(axis=2).min() > 0.1


def test_a_sampled_table_keeps_a_grade_that_has_one_case(monkeypatch):
    monkeypatch.setattr(surface, "MOST_FOR_HEIGHTS", 100)
    monkeypatch.setattr(surface, "MOST_FOR_STRETCHES", 50)
    X, y = made_up("ratio", 500)
    y[0] = 3
    model = AutoBlend(random_state=0).fit(X, y)
    assert model.predict_proba(X).shape == (500, 4)
    assert model.score(X, y) > 0.9


@pytest.mark.parametrize("model", [AutoBlend(random_state=0), OrdinalRegression()], ids=repr)
@pytest.mark.parametrize("seed", range(12))
def test_awkward_tables_give_probabilities(model, seed):
    random = np.random.default_rng(seed)
    n = random.integers(3, 20)
    columns = [
        np.ones(n),
        np.full(n, np.nan),
        random.integers(0, 2, n),
        random.normal(size=n) * 1e30,
        10.0 ** random.uniform(-30, 30, n),
        1e9 + np.arange(n) * 1e-7,
        np.where(random.random(n) < 0.7, np.nan, random.random(n)),
        np.arange(n) == 0,
    ]
    X = np.column_stack([columns[each] for each in random.choice(8, random.integers(1, 5))])
    y = np.sort(np.r_[0, 1, random.integers(0, 4, n - 2)])
    chances = model.fit(X, y).predict_proba(np.vstack([X, -X, X * 1e6, X * np.nan]))
    assert (chances >= 0).all()
    assert chances.sum(axis=1) == pytest.approx(1)
