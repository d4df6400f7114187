"""LightGBM, plain and as the rockburst paper uses it. Fitted trees no longer need LightGBM."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, Self

import lightgbm
import numpy as np
from sklearn.model_selection import GroupKFold, check_cv
from sklearn.utils import check_random_state

from minehazard.arrays import Floats, Ints, Mask
from minehazard.estimators.contrast import Contrasting
from minehazard.estimators.entropy import EntropyWeighter
from minehazard.estimators.layout import Branch, lay_out
from minehazard.predictors.boosted import Boosted

_ENDLESS = 1e300  # LightGBM's threshold for a split of blanks from all the rest


class LightGBM(Contrasting):
    """LightGBM at its defaults, on one thread.

    One default differs: under 200 rows, a leaf needs a tenth of them and not 20, which would leave
    a small table with no split. A blank in a column that had none goes the way of most rows.

    Parameters
    ----------
    n_estimators : rounds of boosting.
    categorical_features : indices of the columns that hold codes of unordered categories.
    random_state : the seed.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        categorical_features: Sequence[int] | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.categorical_features = categorical_features
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y, categorical = self._read(X, y)
        booster = self._boost(X, y, categorical, self._settings())
        self.predictor_ = export(booster, np.zeros(X.shape[1]), np.ones(X.shape[1]))
        return self

    def _settings(self) -> dict[str, Any]:
        if not isinstance(self.n_estimators, Integral) or self.n_estimators < 1:
            raise ValueError(f"n_estimators must be a whole number above 0: {self.n_estimators!r}")
        n_classes = len(self.classes_)
        return {
            "objective": "binary" if n_classes == 2 else "multiclass",
            "num_class": 1 if n_classes == 2 else n_classes,
            "seed": check_random_state(self.random_state).randint(2**31 - 1),
            "num_threads": 1,
            "deterministic": True,
            "force_col_wise": True,
            "verbosity": -1,
        }

    def _boost(
        self, X: Floats, y: Ints, categorical: Mask, settings: Mapping[str, Any]
    ) -> lightgbm.Booster:
        leaf = int(np.clip(len(y) // 10, 1, 20))
        sizes = {
            "min_data_in_leaf": leaf,
            "min_data_per_group": 5 * leaf,
            "min_data_in_bin": min(leaf, 3),
        }
        data = lightgbm.Dataset(X, y, categorical_feature=np.flatnonzero(categorical).tolist())
        return lightgbm.train({**settings, **sizes}, data, self.n_estimators)


class EntropyLightGBM(LightGBM):
    """Zheng et al.'s model of rockburst: `EntropyWeighter`, then LightGBM tuned by Optuna.

    Optuna sees only the training rows, and minimises their cross-validated log loss. That measure
    and the ranges searched are our reading. Categories are not weighted.

    Parameters
    ----------
    n_trials : how many settings Optuna tries. With 0, LightGBM keeps its defaults.
    cv : the folds for tuning: a number of them, which keep `groups` whole, or a splitter.
    reverse : indices of the columns in which larger is safer.
    n_estimators, categorical_features, random_state : as in `LightGBM`.

    Attributes
    ----------
    weighter_ : the fitted `EntropyWeighter`.
    best_params_ : the chosen `max_depth`, `num_leaves`, `reg_alpha`, `reg_lambda` and
        `bagging_fraction`.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        n_trials: int = 12,
        cv: Any = 3,
        reverse: Sequence[int] | None = None,
        categorical_features: Sequence[int] | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        super().__init__(
            n_estimators, categorical_features=categorical_features, random_state=random_state
        )
        self.n_trials = n_trials
        self.cv = cv
        self.reverse = reverse

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        if not isinstance(self.n_trials, Integral) or self.n_trials < 0:
            raise ValueError(f"n_trials must be a whole number from 0 up: {self.n_trials!r}")
        X, y, categorical = self._read(X, y)
        settings = self._settings() | {"bagging_freq": 1}
        self.weighter_ = EntropyWeighter(self.reverse).fit(np.where(categorical, np.nan, X))
        as_given = categorical | (self.weighter_.scale_ == 0)
        origin = np.where(as_given, 0, self.weighter_.origin_)
        scale = np.where(as_given, 1, self.weighter_.scale_)
        weighted = (X - origin) * scale

        splits = list(self._splits(X, y, groups, settings["seed"])) if self.n_trials else []
        self.best_params_ = self._tune(weighted, y, categorical, splits, settings) if splits else {}
        booster = self._boost(weighted, y, categorical, settings | self.best_params_)
        self.predictor_ = export(booster, origin, scale)
        return self

    def _splits(self, X: Floats, y: Ints, groups: Any, seed: int) -> Iterable[tuple[Ints, Ints]]:
        if groups is not None and len(np.unique(groups)) < 2:
            groups = None  # A lone site can only be tested on itself.
        if not isinstance(self.cv, Integral):
            return check_cv(self.cv, y, classifier=True).split(X, y, groups)
        groups = np.arange(len(y)) if groups is None else groups
        count = min(int(self.cv), len(np.unique(groups)))
        return GroupKFold(count, shuffle=True, random_state=seed).split(X, y, groups)

    def _tune(
        self,
        X: Floats,
        y: Ints,
        categorical: Mask,
        splits: Sequence[tuple[Ints, Ints]],
        settings: dict[str, Any],
    ) -> dict[str, Any]:
        import optuna

        def loss(trial: optuna.Trial) -> float:
            depth = trial.suggest_int("max_depth", 2, 6)
            trial.suggest_int("num_leaves", 2, 2**depth - 1)
            trial.suggest_float("reg_alpha", 0.01, 10, log=True)
            trial.suggest_float("reg_lambda", 0.01, 100, log=True)
            # LightGBM fails on a bag of no rows, which a handful can give.
            trial.suggest_float("bagging_fraction", 0.5 if fewest > 20 else 1, 1)
            total = 0.0
            for train, test in splits:
                booster = self._boost(X[train], y[train], categorical, settings | trial.params)
                stated = np.asarray(booster.predict(X[test], num_threads=1))
                stated = stated if stated.ndim == 2 else np.column_stack([1 - stated, stated])
                total -= np.log(stated[np.arange(len(test)), y[test]].clip(1e-6)).sum()
            return total

        fewest = min(len(train) for train, _test in splits)
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        sampler = optuna.samplers.TPESampler(seed=settings["seed"], n_startup_trials=6)
        search = optuna.create_study(sampler=sampler)
        search.optimize(loss, n_trials=self.n_trials)
        return search.best_params


def export(booster: lightgbm.Booster, origin: Floats, scale: Floats) -> Boosted:
    """The trees of a booster that learned from (X - origin) * scale, as a predictor of X."""
    model = booster.dump_model()
    n_classes = max(model["num_class"], 2)

    def expand(item: tuple[dict[str, Any], int]) -> Branch | list[float]:
        node, grade = item
        if "leaf_value" in node:
            return [node["leaf_value"] * (each == grade) for each in range(n_classes)]
        column, threshold = node["split_feature"], node["threshold"]
        left, right = (node["left_child"], grade), (node["right_child"], grade)
        blank_left = _rows(left[0]) > _rows(right[0])
        if node["decision_type"] == "==":
            blank_left &= node["missing_type"] != "NaN"
            return Branch(
                column, 0.0, map(int, str(threshold).split("||")), blank_left, left, right
            )
        if node["missing_type"] == "NaN":
            blank_left = node["default_left"]
        threshold = (
            origin[column] + (np.inf if threshold >= _ENDLESS else threshold) / scale[column]
        )
        if scale[column] < 0:
            return Branch(column, np.nextafter(threshold, -np.inf), (), not blank_left, right, left)
        return Branch(column, threshold, (), blank_left, left, right)

    roots = [
        (tree["tree_structure"], 1 if n_classes == 2 else place % n_classes)
        for place, tree in enumerate(model["tree_info"])
    ]
    return Boosted(lay_out(roots, expand, len(origin)))


def _rows(node: Mapping[str, Any]) -> int:
    return node.get("internal_count") or node["leaf_count"]
