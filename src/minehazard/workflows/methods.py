"""The methods that can be trained or compared, and which tables each suits."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np

from minehazard import estimators
from minehazard.arrays import Floats, Ints
from minehazard.errors import InputError
from minehazard.i18n import _, listing
from minehazard.validation.splitters import ForwardFolds, GroupedFolds
from minehazard.workflows.cases import MOST_CASES, Cases

if TYPE_CHECKING:
    from minehazard.validation.fitting import Recipe


@dataclass(frozen=True)
class Setup:
    """What a method may know of the cases, besides the rows that it learns from."""

    categorical: list[int]
    directions: list[int]
    dangerous_from: int
    costs: Callable[[Ints], Floats]
    inner_folds: GroupedFolds | ForwardFolds
    seed: int

    @classmethod
    def of(cls, cases: Cases) -> "Setup":
        seed, timed = int(cases.task.seed), cases.times is not None
        return cls(
            cases.categorical,
            cases.directions,
            cases.dangerous_from,
            cases.costs,
            ForwardFolds(3) if timed else GroupedFolds(3, random_state=seed),
            seed,
        )


@dataclass(frozen=True)
class Method:
    name: str
    make: Callable[[Setup, Ints], Any]  # An estimator for rows with these grades.
    most_cases: int = MOST_CASES  # Past this it is too slow.
    width_power: int = 0  # `most_cases` is divided by the number of predictors to this power.
    saves: bool = True  # False where it is for comparison only.

    def recipe(self, cases: Cases) -> "Recipe":
        return partial(self.make, Setup.of(cases))

    def objection(self, cases: Cases) -> str:
        """Why it does not suit these cases, or nothing."""
        if len(cases.y) > (most := self.most_cases // len(cases.predictors) ** self.width_power):
            return _(
                "{method} takes at most {most} cases with this many predictors.",
                method=self.name,
                most=f"{most:,}",
            )
        if self.name == "xgboost" and not find_spec("xgboost"):
            return _('xgboost is not installed. Add it with: pip install "minehazard[xgboost]"')
        return ""

    def failure(self, error: Exception) -> str:
        return _("{method} cannot learn from these cases: {cause}", method=self.name, cause=error)


def _auto(setup: Setup, y: Ints) -> Any:
    return estimators.AutoBlend(
        directions=setup.directions,
        categorical_features=setup.categorical,
        random_state=setup.seed,
        n_jobs=1,
    )


def _ordinal(setup: Setup, y: Ints) -> Any:
    return estimators.OrdinalRegression(
        directions=setup.directions, categorical_features=setup.categorical
    )


def _forest(setup: Setup, y: Ints, **changes: Any) -> Any:
    from minehazard.estimators.forest import leaf_size

    settings = {
        "n_estimators": 500 if len(y) <= 10_000 else 100,
        "min_samples_leaf": leaf_size(len(y)),
    }
    return estimators.RandomForest(
        categorical_features=setup.categorical,
        random_state=setup.seed,
        n_jobs=1,
        **settings | changes,
    )


def _tree(setup: Setup, y: Ints) -> Any:
    """Leaves of five cases, as is usual, since a leaf of one states only 0% or 100%."""
    leaf = max(min(5, len(y) // 10), len(y) // 1000, 1)
    return _forest(
        setup, y, n_estimators=1, bootstrap=False, max_features=None, min_samples_leaf=leaf
    )


def _cost_trees(setup: Setup, y: Ints) -> Any:
    seen = np.unique(y)
    costs = np.maximum.reduceat(setup.costs(y)[: seen[-1]], seen[:-1])
    return estimators.CostSensitiveTrees(
        miss_cost=costs.tolist(), categorical_features=setup.categorical
    )


def _logistic_kmeans(setup: Setup, y: Ints) -> Any:
    seen = np.unique(y)
    first = seen[np.clip(np.searchsorted(seen, setup.dangerous_from), 1, len(seen) - 1)]
    return estimators.LogisticKMeans(
        dangerous_from=int(first), categorical_features=setup.categorical
    )


def _entropy_lightgbm(setup: Setup, y: Ints) -> Any:
    return estimators.EntropyLightGBM(
        reverse=[column for column, danger in enumerate(setup.directions) if danger < 0],
        categorical_features=setup.categorical,
        cv=setup.inner_folds,
        random_state=setup.seed,
    )


def _lightgbm(setup: Setup, y: Ints) -> Any:
    return estimators.LightGBM(categorical_features=setup.categorical, random_state=setup.seed)


def _outsider(name: str, setup: Setup, y: Ints) -> Any:
    from minehazard.validation import outsiders

    return getattr(outsiders, name)(setup.categorical, setup.seed, y)


METHODS = {
    method.name: method
    for method in (
        Method("auto", _auto),
        Method("ordinal", _ordinal),
        Method("forest", _forest),
        Method("cost-trees", _cost_trees, most_cases=8_000_000, width_power=2),
        Method("logistic-kmeans", _logistic_kmeans),
        Method("entropy-lightgbm", _entropy_lightgbm, most_cases=20_000),
        Method("lightgbm", _lightgbm),
        Method("tree", _tree),
        Method("bagging", partial(_forest, max_features=None)),
        Method("svm", partial(_outsider, "svm"), most_cases=5_000, saves=False),
        Method("knn", partial(_outsider, "knn"), most_cases=20_000, saves=False),
        Method("xgboost", partial(_outsider, "xgboost"), saves=False),
    )
}


def get(name: str) -> Method:
    if method := METHODS.get(name.strip().lower().replace("_", "-")):
        return method
    raise InputError(
        _("There is no method “{name}”. Choose from {names}.", name=name, names=listing(METHODS))
    )
