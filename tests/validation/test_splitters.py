import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from minehazard.validation.splitters import ForwardFolds, GroupedFolds, near_duplicates

seeds = st.integers(0, 10_000)


def together(labels):
    return labels[:, None] == labels


@given(seeds)
def test_near_duplicates_match_a_comparison_of_every_pair(seed):
    random = np.random.default_rng(seed)
    X = random.choice([-5, 0, 5, 800, np.nan], (45, 2)) * random.uniform(0.95, 1.05, (45, 2))
    a, b = X[:, None], X[None]
    close = (np.abs(a - b) <= 0.02 * np.maximum(abs(a), abs(b))) | (np.isnan(a) & np.isnan(b))
    expected = connected_components(close.all(axis=2))[1]
    assert (together(near_duplicates(X)) == together(expected)).all()


def test_many_identical_rows_stay_together():
    X = np.random.default_rng(0).integers(1, 3, (50_000, 2))
    assert len(set(zip(near_duplicates(X), X[:, 0], X[:, 1], strict=True))) == 4
    assert near_duplicates(X).max() == 3


def test_a_dense_cloud_does_not_become_one_group():
    X = np.random.default_rng(0).uniform(50, 100, (5000, 1))
    assert np.bincount(near_duplicates(X)).max() < 250


def test_twins_are_found_where_no_column_varies_much():
    X = np.random.default_rng(0).uniform(100, 106, (3000, 20))
    labels = near_duplicates(np.vstack([X, X * 1.00001]))
    assert (labels[:3000] == labels[3000:]).mean() > 0.99 and labels.max() > 2900


@given(seeds, st.integers(2, 30))
def test_each_repeat_tests_every_row_once_and_keeps_groups_whole(seed, n_groups):
    random = np.random.default_rng(seed)
    groups, y = np.arange(60) ** 2 * n_groups // 3600, random.integers(0, 4, 60)
    folds = GroupedFolds(5, 2, seed)
    splits = list(folds.split(y[:, None], y, groups))
    assert len(splits) == folds.get_n_splits(groups=groups)
    for repeat in splits[: len(splits) // 2], splits[len(splits) // 2 :]:
        assert sorted(np.concatenate([test for _, test in repeat])) == list(range(60))
    for train, test in splits:
        assert len(test) and not set(groups[train]) & set(groups[test])


def test_nineteen_rows_are_stratified():
    y = np.repeat([0, 1, 2, 3], [9, 5, 3, 2])
    X = np.random.default_rng(0).normal(size=(19, 3))
    counts = np.array([np.bincount(y[test], minlength=4) for _, test in GroupedFolds().split(X, y)])
    assert np.ptp(counts, axis=0).max() == 1


def test_the_seed_decides_the_folds():
    X, y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) % 2

    def first(seed):
        return next(GroupedFolds(random_state=seed).split(X, y))[1].tolist()

    assert first(1) == first(1) != first(2)


def test_one_group_is_refused():
    with pytest.raises(ValueError, match="two groups"):
        list(GroupedFolds().split(np.ones((9, 2)), np.arange(9) % 2))


@given(seeds)
def test_time_runs_forward_and_groups_are_not_shared(seed):
    times, groups = np.random.default_rng(seed).integers(0, 25, (2, 80))
    splits = list(ForwardFolds(times=times).split(times[:, None], groups=groups))
    assert splits
    for train, test in splits:
        assert times[train].max() < times[test].min()
        assert not set(groups[train]) & set(groups[test])


@pytest.mark.parametrize(("folds", "count"), [(GroupedFolds(4), 4), (ForwardFolds(3), 3)])
def test_scikit_learn_takes_them(folds, count):
    X = np.random.default_rng(0).normal(size=(60, 2))
    scores = cross_val_score(LogisticRegression(), X, X[:, 0] > 0, cv=folds)
    assert len(scores) == count and scores.mean() > 0.8
