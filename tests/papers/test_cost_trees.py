from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_predict

from minehazard.estimators import CostSensitiveTrees
from minehazard.estimators.cost_split import best_cut
from minehazard.validation.splitters import GroupedFolds
from minehazard.workflows.cases import read_cases

X = np.arange(1.0, 9)[:, None]
Y = np.array([0, 0, 1, 0, 0, 0, 1, 1])


def test_a_small_tree_worked_by_hand():
    # At 6.5 the children are (5 safe, 1 dangerous) and (0, 2), and Gini = 5/24.
    # At 2.5 they are (2, 0) and (3, 3), and Gini = 3/8.
    # Cost 1: C = 6/8 * 1 at 6.5, AS = 0.117; C = 6/8 * 3 at 2.5, AS = 0.668.
    assert CostSensitiveTrees(1).fit(X, Y).rules(["H"]) == [
        "IF H <= 6.5 THEN 0 (5 of 6)",
        "IF H > 6.5 THEN 1 (2 of 2)",
    ]
    # Cost 10: both children at 6.5 are judged dangerous, C = 5, AS = 0.777; 2.5 is unchanged.
    model = CostSensitiveTrees(10).fit(X, Y)
    assert model.rules(["H"]) == ["IF H > 2.5 THEN 1 (3 of 6)", "IF H <= 2.5 THEN 0 (2 of 2)"]
    assert model.predict_proba([[1], [4]]).tolist() == [[1, 0], [0.5, 0.5]]


def by_the_formula(column, y, threshold, cost):
    gini = alarmed = false_alarms = misses = 0
    for child in y[column <= threshold], y[column > threshold]:
        gini += len(child) / len(y) * (1 - child.mean() ** 2 - (1 - child.mean()) ** 2)
        if child.sum() * cost >= (~child).sum():
            alarmed, false_alarms = alarmed + len(child) / len(y), false_alarms + (~child).sum()
        else:
            misses += child.sum()
    total = alarmed * false_alarms + (1 - alarmed) * misses * cost
    return round((2**gini - 1) * total, 9), round(gini, 9)


@given(st.integers(0, 10_000), st.sampled_from([1, 2.5, 10]))
def test_the_split_is_the_formulas_with_its_ties(seed, cost):
    random = np.random.default_rng(seed)
    X, y = random.integers(0, 4, (14, 3)) * 1.0, random.random(14) < 0.3
    *_scores, column, low = min(
        (*by_the_formula(X[:, column], y, low, cost), column, low)
        for column in range(3)
        for low in np.unique(X[:, column])[:-1]
    )
    cut = best_cut(X, y, np.zeros(3, bool), cost)
    assert (cut.column, cut.left.tolist()) == (column, (X[:, column] <= low).tolist())


def test_majority_leaves_undo_the_cost():
    X, y = [[0], [1], [1], [1]], [0, 0, 0, 1]
    assert CostSensitiveTrees().fit(X, y).predict([[1]]) == [1]
    assert CostSensitiveTrees(leaves="majority").fit(X, y).predict([[1]]) == [0]


def test_a_tied_vote_is_dangerous():
    model = CostSensitiveTrees(1).fit([[0, 0], [1, 1]], [0, 1])
    assert model.predict([[0, 0], [0, 1], [1, 0]]).tolist() == [0, 1, 1]


def test_equal_rules_merge_and_keep_the_headers():
    frame = pd.DataFrame({"水压（MPa）": [1, 1, 3, 3], "M, net [m]": [20, 40, 20, 40]})
    model = CostSensitiveTrees().fit(frame, [0, 0, 1, 0])
    rule = "IF 水压（MPa） > 2 AND M, net [m] <= 30 THEN 1 (1 of 1)"
    assert model.rules().count(rule) == 1
    assert [each.trees for each in model.predictor_.rules() if each.dangerous] == [2]


def test_blanks_and_unseen_categories_take_the_more_dangerous_side():
    codes = np.array([0, 1, 2, 3] * 2, dtype=float)[:, None]
    model = CostSensitiveTrees(categorical_features=[0]).fit(codes, codes[:, 0] % 2 == 0)
    assert model.predict([[0], [1], [2], [3], [9], [np.nan]]).tolist() == [1, 0, 1, 0, 1, 1]
    assert CostSensitiveTrees().fit(X, X[:, 0] < 3).predict([[np.nan]]) == [True]


def test_each_limit_has_its_own_trees():
    y = np.array([0, 0, 0, 1, 1, 1, 2, 2])
    model = CostSensitiveTrees([3, 10]).fit(X, y)
    assert (model.predict(X) == y).all()
    assert (model.predict_proba(X) == np.eye(3)[y]).all()
    assert "IF x0 > 3.5 THEN 1 or 2 (5 of 5)" in model.rules()


def test_stored_trees_may_not_share_nodes():
    vote = CostSensitiveTrees().fit(X, Y).predictor_
    with pytest.raises(ValueError, match="leaves"):
        replace(vote, trees=(replace(vote.trees[0], roots=np.zeros(2, int)),))


@pytest.mark.parametrize(
    ("file", "target"), [("stope_426.csv", "Stability"), ("seismic-bumps.arff", "class")]
)
def test_a_dearer_miss_finds_more_dangerous_cases(shared, file, target):
    cases = read_cases(shared / file, target=target, grades=[0, 1])

    def true_positive_rate(cost):
        trees = CostSensitiveTrees(cost, categorical_features=cases.categorical)
        return cross_val_predict(trees, cases.X, cases.y, cv=GroupedFolds())[cases.y == 1].mean()

    assert true_positive_rate(10) > true_positive_rate(1) + 0.05
