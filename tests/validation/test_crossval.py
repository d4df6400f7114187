import time

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from minehazard.validation.crossval import Fold, cross_validate, gather
from minehazard.validation.decision import decide
from minehazard.validation.fitting import fit
from minehazard.validation.parallel import spread
from minehazard.validation.ranges import range_floors
from minehazard.validation.scores import Scorer
from minehazard.validation.splitters import GroupedFolds

COSTS = np.full(3, 3.0)


def overconfident(random, n):
    """Made-up grades with a rare worst one, and probabilities that claim too much."""
    true = random.dirichlet([2, 2, 1.5, 0.5], n)
    truth = (random.random((n, 1)) > true.cumsum(axis=1)).sum(axis=1)
    return truth, true**3 / (true**3).sum(axis=1, keepdims=True)


def test_ranges_hold_nine_in_ten_new_cases_and_of_the_worst_grade():
    random, held = np.random.default_rng(0), []
    for _ in range(60):
        truth, probabilities = overconfident(random, 250)
        floors = range_floors(truth, decide(probabilities, COSTS, np.ones(4)))
        truth, probabilities = overconfident(random, 1000)
        new = decide(probabilities, COSTS, floors)
        inside = (new.low <= truth) & (truth <= new.high)
        held.append([inside.mean(), inside[truth == 3].mean()])
    overall, worst = np.mean(held, axis=0)
    assert 0.89 < overall < 0.92 and 0.88 < worst < 0.95


def test_a_folds_ranges_do_not_depend_on_its_own_grades():
    truth, probabilities = overconfident(np.random.default_rng(1), 100)
    splits = list(GroupedFolds().split(probabilities, truth))
    folds = [Fold(train, test, COSTS, probabilities[test]) for train, test in splits]
    own, changed = splits[0][1], truth.copy()
    changed[own] = probabilities[own].argmin(axis=1)
    before, after = (gather(folds, y).grading for y in (truth, changed))
    same = ((before.low == after.low) & (before.high == after.high))[0]
    assert same[own].all() and not same.all()


def test_predictions_line_up_with_their_cases_and_importance_finds_the_cause():
    X = np.random.default_rng(0).normal(size=(120, 3))
    y = (X[:, 1] > 0).astype(int)
    splits = GroupedFolds(4, 2).split(X, y)
    held_out = cross_validate(LogisticRegression(), X, y, 2, splits, importance=True)
    assert held_out.grading.likely.shape == (2, 120)
    assert (held_out.grading.likely == y).mean() > 0.95
    noise, cause, _ = map(Scorer(y, 2).mean, held_out.harm.T)
    assert cause.low > 0.2 and abs(noise.value) < 0.01


@pytest.mark.parametrize("seen", [[0, 2], [1]])
def test_a_grade_that_the_rows_lack_is_unlikely_but_not_impossible(seen):
    y = np.repeat(seen, 20)
    X = y[:, None] + np.random.default_rng(0).normal(0, 0.1, (len(y), 1))
    probabilities = fit(LogisticRegression(), X, y, 4).probabilities(X)
    assert (probabilities.argmax(axis=1) == y).all()
    assert (probabilities > 0).all() and probabilities[:, 3].max() < 0.05
    assert probabilities.sum(axis=1) == pytest.approx(1)


@pytest.mark.filterwarnings("error")
def test_progress_can_cancel_the_jobs_that_wait():
    started = []

    def job():
        started.append(1)
        time.sleep(0.01)

    def cancel(done, _total):
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        spread([job] * 5000, cancel)
    assert len(started) < 5000
