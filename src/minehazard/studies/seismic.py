"""Li, Guo and Kang: five classifiers on a mine's shift record, by five-fold NMSE."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import nan

import numpy as np

from minehazard.arrays import Ints, Mask
from minehazard.hazards.seismic import HAZARDOUS_ENERGY
from minehazard.i18n import N_, _
from minehazard.studies.bench import Bench
from minehazard.studies.results import Line, Outcome, Pair, Study, answers, error_rate
from minehazard.validation.crossval import Fold
from minehazard.validation.estimate import Estimate
from minehazard.workflows.cases import Cases
from minehazard.workflows.select import narrowed
from minehazard.workflows.trial import Trial

RATINGS = ("seismic", "seismoacoustic")
INDICATORS = (*RATINGS, "shift", "genergy", "gpuls", "gdenergy", "gdpuls", "energy", "maxenergy")
METHODS = ("forest", "tree", "bagging", "svm", "knn")
SHIFTS, HAZARDOUS_SHIFTS, ENERGETIC_SHIFTS = 2584, 167, 2035
TRAINING_NMSE, TEST_NMSE = 9.67e-5, 0.06733
ALL = N_("all")


@dataclass(frozen=True)
class Result:
    """One method. NMSE is of its probabilities, and training scores are means over the folds."""

    pair: Pair
    training_nmse: float
    training_error: float
    test_nmse: float
    leak_free_nmse: Estimate


@dataclass(frozen=True, repr=False)
class SeismicStudy(Study):
    results: Mapping[str, Result]
    subsets: Mapping[str, Mask]  # By energy, and last all the cases.
    energetic: Mask  # The cases that the paper summarises.
    ratings: Mapping[str, Ints]  # Counts of a to d: on hazardous, following and all shifts.


def run(bench: Bench) -> SeismicStudy:
    bench = bench.in_two_grades()
    used = [at for at, each in enumerate(bench.cases.predictors) if each.name in INDICATORS]
    if bench.on_own_hazard and used:
        bench = replace(bench, cases=narrowed(bench.cases, used))
    cases, protocol = bench.cases, bench.random_folds()
    # Each of the paper's models grades its training rows too.
    both = Trial(cases, [(train, np.arange(len(cases.y))) for train, _test in protocol.splits])
    recipes = {name: bench.recipe(name) for name in METHODS}
    done = bench.run({name: both.jobs(r) + bench.leak_free.jobs(r) for name, r in recipes.items()})
    results = {name: _result(bench, protocol, folds) for name, folds in done.items()}

    forest = results["forest"]
    pair = forest.pair
    lines = [
        Line(
            _("Test NMSE of the forest"), TEST_NMSE, forest.test_nmse, forest.leak_free_nmse, False
        ),
        Line(_("Training NMSE of the forest"), TRAINING_NMSE, forest.training_nmse, is_share=False),
        Line(
            _("Test error rate of the forest"), nan, pair.protocol.error.value, pair.leak_free.error
        ),
        Line(
            _("Error rate of never raising an alarm"), nan, cases.y.mean(), _never(bench.leak_free)
        ),
        pair.line(_("Dangerous cases that the forest finds"), "recall_1"),
        pair.line(_("Other cases that the forest grades right"), "recall_0"),
    ]
    known = cases.values if bench.on_own_hazard else {}
    energy = known.get("genergy", np.full(len(cases.y), nan))
    subsets = {
        "E ≥ 10⁵ J": energy >= 10 * HAZARDOUS_ENERGY,
        "E ≥ 10⁴ J": energy >= HAZARDOUS_ENERGY,
        "E < 10⁴ J": energy < HAZARDOUS_ENERGY,
        ALL: np.ones(len(energy), dtype=bool),
    }
    energetic = energy > HAZARDOUS_ENERGY
    return SeismicStudy(
        **bench.common(lines, pair.leak_free.card("forest"), _provenance(bench, energetic)),
        results=results,
        subsets={name: rows for name, rows in subsets.items() if rows.any()},
        energetic=energetic,
        ratings={name: _ratings(cases, name) for name in RATINGS if name in known},
    )


def _result(bench: Bench, protocol: Trial, folds: list[Fold]) -> Result:
    y, whole = bench.cases.y, folds[: len(protocol.splits)]
    trained = [_on(fold, fold.train) for fold in whole]
    tested = [_on(fold, test) for fold, (_train, test) in zip(whole, protocol.splits, strict=True)]
    pair = bench.pair(protocol, tested + folds[len(whole) :])
    squares = np.mean([np.mean((f.probabilities[:, 1] - y[f.test]) ** 2) for f in trained])
    error = np.mean([np.mean(answers(fold) != y[fold.test]) for fold in trained])
    test, leak_free = _nmse(pair.protocol), _nmse(pair.leak_free)
    return Result(pair, float(squares / y.var()), float(error), test.value, leak_free)


def _on(fold: Fold, rows: Ints) -> Fold:
    """What a fold that graded every case said of these."""
    return replace(fold, test=rows, probabilities=fold.probabilities[rows])


def _nmse(outcome: Outcome) -> Estimate:
    return outcome.trial.scorer.scores(outcome.held_out.grading)["nmse"]


def _never(trial: Trial) -> Estimate:
    return error_rate(trial.scorer.scores(np.zeros(len(trial.rows), dtype=int))["accuracy"])


def _ratings(cases: Cases, name: str) -> Ints:
    """A case's label is about the next shift, so the case after it is the hazardous shift."""
    labelled = cases.y == 1
    chosen = labelled, np.append(False, labelled[:-1]), np.ones_like(labelled)
    levels = [level.value for level in cases.hazard.by_name[name].levels]
    return np.array([(cases.values[name][rows, None] == levels).sum(axis=0) for rows in chosen])


def _provenance(bench: Bench, energetic: Mask) -> list[str]:
    cases = bench.cases
    counts = _(
        "The paper used the public seismic-bumps record and counts {shifts} shifts, {hazardous} "
        "of them hazardous and {energetic} above 10⁴ J. This table has {count} cases, {dangerous} "
        "of them dangerous and {above} above 10⁴ J.",
        shifts=f"{SHIFTS:,}",
        hazardous=HAZARDOUS_SHIFTS,
        energetic=f"{ENERGETIC_SHIFTS:,}",
        count=f"{len(cases.y):,}",
        dangerous=f"{cases.y.sum():,}",
        above=f"{energetic.sum():,}",
    )
    misnamed = _(
        "The paper's two NMSE figures look like error rates: they are 174 errors in 2,584 test "
        "rows and 1 in 10,336 training rows. A true NMSE of 1 is no better than guessing the mean."
    )
    return [counts, *bench.mismatch(INDICATORS), misnamed]
