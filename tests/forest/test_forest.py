from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeClassifier

import minehazard as mh
from minehazard.estimators import ForestRFE, RandomForest
from minehazard.predictors.trees import LEAF, Trees
from minehazard.validation.scores import rps
from minehazard.validation.splitters import GroupedFolds
from minehazard.workflows.cases import read_cases


def tree(**settings):
    return RandomForest(1, bootstrap=False, max_features=None, random_state=0, **settings)


def made_up(rows, columns=5, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns)).astype(np.float32).astype(float)
    return X, np.digitize(X[:, 0] + X[:, 1] + 0.4 * random.normal(size=rows), [-0.7, 0.7])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("rows", "blanks", "weighted"), [(600, 0, 0), (600, 1, 0), (9000, 1, 1)])
def test_a_depth_3_tree_is_scikit_learns(seed, rows, blanks, weighted):
    X, y = made_up(rows, seed=seed)
    random = np.random.default_rng(seed)
    X[(random.random(X.shape) < 0.15 * blanks) & (y[:, None] != 1)] = np.nan
    weights = random.uniform(0.1, 3, rows) if weighted else None
    ours = tree(max_depth=3).fit(X, y, weights)
    theirs = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X, y, weights)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-9)


TABLES = {
    "rockburst_246": {"hazard": "rockburst"},
    "microseismic_rockburst_91": {"target": "grade", "grades": "None,Slight,Moderate,Intense"},
    "goaf_167": {"target": "Hazard level", "grades": "0,1"},
    "stope_426": {"target": "Stability", "grades": "0,1"},
    "squeezing_117": {"target": "Class", "grades": "1,2,3"},
}


@pytest.mark.parametrize("name", TABLES)
def test_the_forests_rps_is_within_3_percent_of_scikit_learns(shared, name):
    cases = read_cases(shared / f"{name}.csv", **TABLES[name])
    folds = list(GroupedFolds(5, random_state=0).split(cases.X, cases.y, cases.twins))
    ours, theirs = (
        rps(
            cases.y, cross_val_predict(forest, cases.X, cases.y, cv=folds, method="predict_proba")
        ).mean()
        for forest in (
            RandomForest(500, random_state=0),
            RandomForestClassifier(500, random_state=0),
        )
    )
    assert ours == pytest.approx(theirs, rel=0.03)


def test_a_seed_gives_one_model_on_any_threads_and_in_any_row_order():
    X, y = made_up(300)
    one, many = (
        RandomForest(200, oob_importance=True, random_state=1, n_jobs=jobs).fit(X[rows], y[rows])
        for jobs, rows in [(1, slice(None)), (4, slice(None, None, -1))]
    )
    assert (one.predict_proba(X) == many.predict_proba(X)).all()
    assert (one.oob_importances_ == many.oob_importances_).all()
    assert (one.oob_decision_function_ == many.oob_decision_function_[::-1]).all()


def test_out_of_bag_figures_agree_with_scikit_learns_trees():
    X, y = made_up(300)
    ours = RandomForest(400, oob_importance=True, random_state=0).fit(X, y)
    theirs = RandomForestClassifier(200, oob_score=True, random_state=0).fit(X, y)
    random, falls = np.random.default_rng(0), np.zeros(5)
    for each, drawn in zip(theirs.estimators_, theirs.estimators_samples_, strict=True):
        out = np.setdiff1d(range(300), drawn)
        for column in range(5):
            permuted = X[out]
            permuted[:, column] = random.permutation(permuted[:, column])
            falls[column] += each.score(X[out], y[out]) - each.score(permuted, y[out])
    assert ours.oob_score_ == pytest.approx(theirs.oob_score_, abs=0.03)
    assert ours.oob_importances_ == pytest.approx(falls / 200, abs=0.015)


def test_one_split_parts_unordered_categories():
    X = np.tile([0, 1, 2, 3, 4, 62, np.nan], 6)[:, None]
    y = np.isin(X[:, 0], [1, 62]) | np.isnan(X[:, 0])
    stump = tree(max_depth=1, categorical_features=[0]).fit(X, y)
    assert (stump.predict(X) == y).all()
    assert not stump.predict([[9]])[0], "an unseen category joins the larger child"
    with pytest.raises(ValueError, match="whole numbers"):
        tree(categorical_features=[0]).fit(X + 0.5, y)


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_a_full_tree_gives_each_distinct_row_its_own_class_shares(seed, n_classes):
    random = np.random.default_rng(seed)
    X, y = random.choice([0, 1, 2, 5, np.nan], (80, 3)), random.integers(n_classes, size=80)
    fitted = tree(categorical_features=[1]).fit(X, y)
    same = (np.nan_to_num(X, nan=-1)[:, None] == np.nan_to_num(X, nan=-1)).all(axis=2)
    shares = same @ (y[:, None] == fitted.classes_).astype(float) / same.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(fitted.predict_proba(X), shares)


def test_no_leaf_is_lighter_than_the_least():
    X, y = made_up(200)
    nodes = tree(min_samples_leaf=9).fit(X, y).predictor_.nodes
    leaves = np.flatnonzero(nodes.feature == LEAF)
    child = nodes.child.copy()
    child[leaves] = range(len(leaves))
    assert replace(nodes, child=child, values=np.eye(len(leaves))).totals(X).sum(axis=0).min() == 9


@pytest.mark.parametrize(
    ("field", "place", "value"),
    [
        *[("child", 0, value) for value in (0, -1, 10**6)],
        ("child", -1, 10**6),
        ("feature", 0, 5),
        ("feature", 0, -2),
        ("feature", -1, 0),
        ("roots", 0, 10**6),
        ("values", 0, 7),
    ],
)
def test_bad_links_never_reach_compiled_code(field, place, value):
    nodes = tree().fit(*made_up(50)).predictor_.nodes
    array = getattr(nodes, field).copy()
    array[place] = value
    for wrong in (array, array[:0], getattr(nodes, field)[None]):
        with pytest.raises(ValueError, match=r"^\w+$"):
            Trees(replace(nodes, **{field: wrong}))


def test_rfe_recovers_planted_indicators():
    X, y = made_up(300, columns=10)
    selector = ForestRFE(300, random_state=0).fit(X[:, ::-1], y)
    assert set(selector.order_[:2]) == {8, 9} <= set(selector.get_support(indices=True))


def test_select_scores_the_subset_outside_the_selection():
    X, y = made_up(110, columns=12)
    table = pd.DataFrame(X.round(3), columns=list("abcdefghijkl"))
    task = {"target": "grade", "grades": [0, 1, 2]}
    assert set(mh.select(table.assign(grade=y), **task).chosen[:2]) == {"a", "b"}
    noise = mh.select(table.assign(grade=np.random.default_rng(0).permutation(y)), **task)
    honest = noise.card.scores["likely_accuracy"]
    assert honest.low < 1 / 3 < honest.high
    assert noise.table.oob_accuracy.max() > honest.value
