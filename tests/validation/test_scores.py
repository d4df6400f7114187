import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from minehazard.validation.decision import decide
from minehazard.validation.scores import Scorer

COSTS = np.full(3, 3.0)


def made_up(seed, n=80):
    random = np.random.default_rng(seed)
    truth = np.arange(n) % 4
    probabilities = random.dirichlet(np.ones(4), n).round(1) + np.eye(4)[truth] / 4
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    return truth, decide(probabilities, COSTS, np.full(4, 0.2)), random.integers(0, 9, n)


def test_the_goaf_papers_counts():
    counts = np.array([[6, 0, 0, 0], [2, 5, 2, 0], [0, 1, 9, 2], [0, 0, 0, 4]])
    truth, grades = np.repeat(np.indices((4, 4)).reshape(2, -1), counts.ravel(), axis=1)
    scorer = Scorer(truth, 4)
    scores = scorer.scores(grades)
    assert round(scores["accuracy"].value, 3) == 0.774
    assert scores["miss_rate"].value == 0.0625
    assert scores["false_alarm_rate"].value == pytest.approx(2 / 15)
    assert scores["weighted_error"].value == pytest.approx((3 * 3 + 4) / 31)
    assert (scorer.confusion(grades) == counts).all()


@given(st.integers(0, 1000))
def test_values_agree_with_scikit_learn(seed):
    truth, grading, groups = made_up(seed)
    p, given = grading.probabilities, grading.assessed
    briers = [
        metrics.brier_score_loss(truth <= k, p[:, : k + 1].sum(axis=1).clip(0, 1)) for k in range(3)
    ]
    expected = {
        "kappa": metrics.cohen_kappa_score(truth, given),
        "quadratic_kappa": metrics.cohen_kappa_score(truth, given, weights="quadratic"),
        "recall_1": metrics.recall_score(truth, given, average=None)[1],
        "auc": metrics.roc_auc_score(truth >= 2, p[:, 2:].sum(axis=1).round(9)),
        "nmse": 1 - metrics.r2_score(truth, p @ np.arange(4)),
        "rps": np.mean(briers),
    }
    scores = Scorer(truth, 4, groups).scores(grading)
    assert {name: scores[name].value for name in expected} == pytest.approx(expected)
    assert all(low <= value <= high for value, low, high in scores.values())


def test_the_auc_jackknife_matches_refitting_without_each_group():
    truth, grading, groups = made_up(1)
    a, b = grading.assessed, grading.likely

    def difference(rows):
        return np.subtract(*(metrics.roc_auc_score(truth[rows] >= 2, x[rows]) for x in (a, b)))

    without = [difference(groups != group) for group in range(9)]
    reach = stats.t.ppf(0.975, 8) * np.sqrt(8 * np.var(without))
    value, _low, high = Scorer(truth, 4, groups).differences(a, b)["auc"]
    assert (value, high - value) == pytest.approx((difference(groups >= 0), reach))


def test_independent_cases_give_about_wilsons_interval():
    right = np.arange(200) < 170
    _value, *ends = Scorer(np.ones(200), 2).scores(right)["accuracy"]
    assert ends == pytest.approx(
        stats.binomtest(170, 200).proportion_ci(method="wilson"), abs=0.002
    )


def test_no_errors_is_not_certainty_and_few_groups_even_less():
    truth = np.arange(60) % 2
    alone, grouped = (Scorer(truth, 2, g).scores(truth) for g in (None, np.arange(60) // 20))
    assert alone["miss_rate"].value == 0 and 0.1 < alone["miss_rate"].high < 0.15
    assert grouped["miss_rate"].high > 0.6
    assert alone["auc"].low < 0.9 and alone["weighted_error"].high > 0


def test_one_group_shows_nothing_and_no_cases_give_no_score():
    scores = Scorer([0, 1, 0, 1], 4, groups=[0] * 4).scores([0, 1, 1, 1])
    assert scores["accuracy"] == (0.75, 0, 1)
    assert not scores["miss_rate"].known and not scores["auc"].known


def test_repeats_add_no_certainty():
    truth, grading, groups = made_up(2)
    scorer = Scorer(truth, 4, groups)
    once, thrice = scorer.scores(grading.assessed), scorer.scores([grading.assessed] * 3)
    np.testing.assert_allclose(list(once.values()), list(thrice.values()))


@pytest.mark.parametrize("n_groups", [6, 30])
def test_intervals_hold_the_truth_when_sites_err_together(n_groups):
    random, held = np.random.default_rng(0), []
    for _ in range(100):
        groups = np.repeat(np.arange(n_groups), random.integers(2, 25, n_groups))
        right = random.random(len(groups)) < random.beta(2, 1, n_groups)[groups]
        _value, low, high = Scorer(np.ones(len(groups)), 2, groups).scores(right)["accuracy"]
        held.append(low <= 2 / 3 <= high)
    assert np.mean(held) >= 0.9


def test_differences_are_paired_on_the_cases_that_both_grade():
    truth = np.ones(19)
    perfect, partial = np.ones(19), np.r_[np.zeros(4), np.ones(6), np.full(9, -1)]
    assert Scorer(truth, 2).differences(perfect, partial)["accuracy"].value == pytest.approx(0.4)


@pytest.mark.parametrize(("errors", "sign"), [(0, 0), (4, 0), (7, 1)])
def test_a_handful_of_cases_is_no_real_difference(errors, sign):
    worse = np.arange(19) >= errors
    assert Scorer(np.ones(19), 2).differences(np.ones(19), worse)["accuracy"].sign == sign
