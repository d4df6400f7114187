"""Zheng et al.: entropy weights, then LightGBM tuned by Optuna, on one 150/29 split."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.estimators.entropy import EntropyWeighter
from minehazard.i18n import N_, _
from minehazard.studies.bench import Bench
from minehazard.studies.new_cases import NewCases
from minehazard.studies.results import Outcome, Study, answers
from minehazard.validation.crossval import Fold
from minehazard.validation.estimate import Estimate
from minehazard.validation.fitting import fit
from minehazard.validation.splitters import Split
from minehazard.workflows.trial import Trial

INDICATORS = ("sigma_theta", "sigma_c", "sigma_t", "stress_ratio", "brittleness", "wet")
SPLIT = 150, 29
MAIN = "entropy-lightgbm"
REPORTED = {MAIN: 0.931, "lightgbm": 0.7931, "forest": 0.7586, "xgboost": 0.7586}
LABELS = {
    MAIN: N_("Accuracy of tuned LightGBM with entropy weights"),
    "lightgbm": N_("Accuracy of plain LightGBM"),
    "forest": N_("Accuracy of the random forest"),
    "xgboost": N_("Accuracy of XGBoost"),
}
OTHER_SPLITS = 100


@dataclass(frozen=True, repr=False)
class RockburstStudy(Study):
    weighter: EntropyWeighter  # Fitted on every case, as in the paper.
    parameters: Mapping[str, float]
    split: Split
    given: Mapping[str, Ints]  # Each method's grade for each test case.
    plain: Floats  # Untuned LightGBM's accuracy on each of many splits,
    weighted: Floats  # and the same after entropy weights.
    gain: Estimate  # Leak-free accuracy, less that of plain LightGBM.
    new_cases: NewCases | None


def run(bench: Bench) -> RockburstStudy:
    cases = bench.cases
    # On a large table a split costs more, and one is much like the next.
    count = np.clip(OTHER_SPLITS * 500 // len(cases.y), 10, OTHER_SPLITS)
    splits = list(islice(bench.random_splits(*SPLIT), count))
    protocol, others = Trial(cases, splits[:1]), Trial(cases, splits)
    names, objections = bench.available(REPORTED)
    recipes = {name: bench.recipe(name) for name in names}
    untuned = recipes[MAIN](cases.y).set_params(n_trials=0)
    jobs: dict[str, Any] = {
        name: protocol.jobs(recipe) + bench.leak_free.jobs(recipe)
        for name, recipe in recipes.items()
    }
    jobs["plain"] = others.jobs(recipes["lightgbm"])
    jobs["weighted"] = others.jobs(untuned)
    jobs["model"] = [partial(_tuned, recipes[MAIN](cases.y), protocol)]
    done = bench.run(jobs)

    pairs = {name: bench.pair(protocol, done[name]) for name in names}
    card = pairs[MAIN].leak_free.card(MAIN)
    predictor, parameters = done["model"][0]
    lines = (pairs[name].line(_(LABELS[name]), "accuracy", REPORTED[name]) for name in names)
    return RockburstStudy(
        **bench.common(lines, card, bench.provenance(sum(SPLIT), INDICATORS) + objections),
        weighter=untuned.fit(cases.X, cases.y).weighter_,
        parameters=parameters,
        split=splits[0],
        given={name: pair.protocol.grades[0] for name, pair in pairs.items()},
        plain=_accuracies(done["plain"], cases.y),
        weighted=_accuracies(done["weighted"], cases.y),
        gain=_gain(pairs[MAIN].leak_free, pairs["lightgbm"].leak_free),
        new_cases=NewCases.graded(bench, predictor, card),
    )


def _tuned(estimator: Any, protocol: Trial) -> tuple[Any, Mapping[str, float]]:
    """The model of the paper's split, and the parameters that it chose."""
    cases, (train, _test) = protocol.cases, protocol.splits[0]
    groups = None if protocol.groups is None else protocol.groups[train]
    predictor = fit(lambda y: estimator, cases.X[train], cases.y[train], cases.n_grades, groups)
    return predictor, getattr(estimator, "best_params_", {})


def _accuracies(folds: list[Fold], y: Ints) -> Floats:
    return np.array([np.mean(answers(fold) == y[fold.test]) for fold in folds])


def _gain(a: Outcome, b: Outcome) -> Estimate:
    return a.trial.scorer.differences(a.grades, b.grades)["accuracy"]
