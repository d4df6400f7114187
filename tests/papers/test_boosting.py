import lightgbm
import numpy as np
import pytest

from minehazard.estimators import EntropyLightGBM, LightGBM
from minehazard.estimators.boosting import export


def table(n_classes, seed=0):
    random = np.random.default_rng(seed)
    X = np.column_stack([random.normal(size=(400, 3)), random.integers(0, 7, 400)])
    score = X[:, 0] - X[:, 1] + 2 * np.isin(X[:, 3], [1, 4]) + random.normal(size=400)
    X[(score > 1) & (random.random(400) < 0.4), 1] = np.nan
    X[random.random(400) < 0.1, 0] = X[random.random(400) < 0.1, 3] = np.nan
    return X, np.digitize(score, np.quantile(score, np.arange(1, n_classes) / n_classes))


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("scale", [[1, 1, 1, 1], [0.1, -3, -0.5, 1]])
def test_exported_trees_give_lightgbms_probabilities(n_classes, scale):
    (X, y), unseen, origin = table(n_classes), table(n_classes, 1)[0], np.array([2, -1, 5, 0])
    settings = (
        {"objective": "multiclass", "num_class": 4} if n_classes > 2 else {"objective": "binary"}
    )
    data = lightgbm.Dataset((X - origin) * scale, y, categorical_feature=[3])
    booster = lightgbm.train(settings | {"verbosity": -1, "min_data_per_group": 10}, data, 20)
    predictor = export(booster, origin, np.array(scale))
    expected = booster.predict((unseen - origin) * scale).reshape(400, -1)
    assert predictor.nodes.codes.any()
    assert predictor.probabilities(unseen)[:, -expected.shape[1] :] == pytest.approx(expected)


def test_plain_lightgbm_is_lightgbm_at_its_defaults():
    X, y = table(3)
    peer = lightgbm.LGBMClassifier(n_estimators=15, verbosity=-1, n_jobs=1).fit(X, y)
    assert LightGBM(15).fit(X, y).predict_proba(X) == pytest.approx(peer.predict_proba(X))


def test_a_blank_is_not_taken_for_zero():
    X = np.arange(40.0)[:, None]
    assert LightGBM().fit(X, X[:, 0] > 9).predict([[0], [np.nan]]).tolist() == [False, True]


def test_tuning_uses_the_given_folds_and_groups_and_a_seed_repeats_it():
    class Halves:
        def split(self, X, y, groups):
            yield np.flatnonzero(groups == 0), np.flatnonzero(groups == 1)

    X, y = table(3)
    model = EntropyLightGBM(10, n_trials=3, cv=Halves(), reverse=[1], random_state=4)
    first = model.fit(X, y, np.arange(400) % 2).predict_proba(X)
    assert model.best_params_["num_leaves"] < 2 ** model.best_params_["max_depth"]
    assert set(model.best_params_) > {"reg_alpha", "reg_lambda", "bagging_fraction"}
    assert (model.fit(X, y, np.arange(400) % 2).predict_proba(X) == first).all()
    assert model.score(X, y) > 0.55
