"""Li and Chen 2016: a random forest, scored by cross-validation for each number of folds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from minehazard.arrays import Floats
from minehazard.i18n import _
from minehazard.studies.bench import Bench
from minehazard.studies.new_cases import NewCases
from minehazard.studies.results import Line, Outcome, Pair, Study
from minehazard.validation.fitting import fit

RANKING = (
    "depth",
    "gas_content",
    "dip",
    "firmness",
    "thickness",
    "parting_ratio",
    "main_roof",
    "immediate_roof",
    "floor_flatness",
)
FOLD_COUNTS = range(2, 11)


@dataclass(frozen=True, repr=False)
class CavabilityStudy(Study):
    by_folds: Mapping[int, Outcome]
    best_folds: int
    best: Pair  # Its protocol has that number of folds.
    importances: Floats  # The fall in out-of-bag accuracy when each predictor is permuted.
    new_cases: NewCases | None


def run(bench: Bench) -> CavabilityStudy:
    cases, recipe = bench.cases, bench.recipe("forest")
    forest = recipe(cases.y).set_params(oob_score=True, oob_importance=True)
    trials = {count: bench.random_folds(count) for count in FOLD_COUNTS}
    jobs: dict[Any, Any] = {count: trial.jobs(recipe) for count, trial in trials.items()}
    jobs["leak-free"] = bench.leak_free.jobs(recipe)
    jobs["model"] = [partial(_fitted, forest, bench)]
    done = bench.run(jobs)

    by_folds = {count: Outcome(trial, done[count]) for count, trial in trials.items()}
    best_folds = max(by_folds, key=lambda count: round(by_folds[count].scores["accuracy"].value, 9))
    best = Pair(by_folds[best_folds], Outcome(bench.leak_free, done["leak-free"]))
    predictor, forest = done["model"][0]
    lines = [
        best.line(_("Accuracy at the best number of folds"), "accuracy", 0.910),
        best.line(_("Cohen's kappa"), "kappa", 0.881),
        Line(_("Out-of-bag error"), protocol=1 - forest.oob_score_, leak_free=best.leak_free.error),
    ]
    card = best.leak_free.card("forest")
    return CavabilityStudy(
        **bench.common(lines, card, bench.provenance(19, RANKING)),
        by_folds=by_folds,
        best_folds=best_folds,
        best=best,
        importances=forest.oob_importances_,
        new_cases=NewCases.graded(bench, predictor, card),
    )


def _fitted(forest: Any, bench: Bench) -> tuple[Any, Any]:
    cases = bench.cases
    return fit(lambda y: forest, cases.X, cases.y, cases.n_grades), forest
