"""Li, Zhou and Li: cost-sensitive trees, over a sweep of costs and of imbalance."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import nan
from typing import Any, NamedTuple

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.estimators.cost_trees import CostSensitiveTrees
from minehazard.i18n import _
from minehazard.predictors.vote import Rule, Vote
from minehazard.studies.bench import Bench
from minehazard.studies.results import Line, Pair, Study
from minehazard.validation.crossval import Fold
from minehazard.validation.fitting import fit
from minehazard.validation.splitters import Split
from minehazard.workflows.trial import Trial

INDICATORS = ("aquifer_thickness", "aquiclude_thickness", "water_pressure", "depth")
RATES = ("recall_1", "recall_0", "accuracy")


class Setting(NamedTuple):
    imbalance: float  # Safe cases for each dangerous one.
    cost: float  # Of a miss, where a false alarm costs 1.


CHOSEN = Setting(2.8, 10)
COST_SWEEP = [Setting(2.8, cost) for cost in (1, 2, 3, 4, 6, 8, 10, 20, 50, 100, 1000)]
# The paper gives the costs at the two ends. Those between are our reading.
IMBALANCE_SWEEP = [Setting(imbalance, 4 * (imbalance - 1)) for imbalance in range(2, 7)]
REPORTED = {
    CHOSEN: (0.9267, 0.9771, 0.9651),
    Setting(2.8, 4): (0.96,),
    Setting(2, 4): (0.9306, 0.9785, 0.9625),
    Setting(6, 20): (1.0, 0.9937, 0.9947),
}


@dataclass(frozen=True)
class Coefficient:
    """Ts for each case, its grade on the hazard's own scale, and the trees' held-out answer."""

    values: Floats
    grades: Ints
    trees: Ints  # -1 where the case was never tested.


@dataclass(frozen=True, repr=False)
class WaterInrushStudy(Study):
    majority: Mapping[Setting, Pair]  # Leaves labelled as in the paper,
    cheaper: Mapping[Setting, Pair]  # and the same trees with the cheaper class at each leaf.
    cart: Mapping[Setting, Pair]
    rules: list[Rule]  # From all the cases, with cheaper-class leaves.
    rules_cost: float
    coefficient: Coefficient | None


def run(bench: Bench) -> WaterInrushStudy:
    bench = bench.in_two_grades()
    cases, settings = bench.cases, COST_SWEEP + IMBALANCE_SWEEP
    trials = {ratio: _trials(bench, ratio) for ratio in {each.imbalance for each in settings}}
    cart = bench.recipe("tree")(cases.y).set_params(min_samples_leaf=1)
    rules_cost = cases.task.miss_cost or CHOSEN.cost
    trees = partial(CostSensitiveTrees, categorical_features=cases.categorical)
    jobs: dict[Any, Any] = {"rules": [partial(trees(rules_cost).fit, cases.X, cases.y)]}
    for each in settings:
        splits = [split for trial in trials[each.imbalance] for split in trial.splits]
        jobs[each] = [partial(_grow, trees(each.cost), cases.X, cases.y, s) for s in splits]
    for each in IMBALANCE_SWEEP:
        jobs["cart", each] = [job for trial in trials[each.imbalance] for job in trial.jobs(cart)]
    done = bench.run(jobs)

    def pair(setting: Setting, folds: list[Fold]) -> Pair:
        return bench.pair(trials[setting.imbalance][0], folds)

    majority, cheaper = (
        {each: pair(each, [both[leaves] for both in done[each]]) for each in settings}
        for leaves in (0, 1)
    )
    carts = {each: pair(each, done["cart", each]) for each in IMBALANCE_SWEEP}
    lines = [
        *(line for each, paper in REPORTED.items() for line in _lines(majority[each], each, paper)),
        carts[Setting(6, 20)].line(_("True positive rate of plain CART, imbalance 6"), RATES[0], 1),
        *_lines(cheaper[CHOSEN], CHOSEN, (nan,) * 3, _("Cheaper-class leaves: {figure}")),
    ]
    theory = _("Some of the paper's 95 cases were theoretical, not observed.")
    notes = [*bench.provenance(95, INDICATORS), theory]
    return WaterInrushStudy(
        **bench.common(lines, majority[CHOSEN].leak_free.card("cost-trees"), notes),
        majority=majority,
        cheaper=cheaper,
        cart=carts,
        rules=done["rules"][0].predictor_.rules(),
        rules_cost=rules_cost,
        coefficient=_coefficient(bench, cheaper[CHOSEN]),
    )


def thinned(rows: Ints, y: Ints, imbalance: float, seed: int) -> Ints:
    """As many of `rows` as give `imbalance` safe cases for each dangerous one.

    The paper thins the dangerous cases. Where they are too few for that, the safe ones are thinned.
    """
    mixed = np.random.default_rng(seed).permutation(rows)
    safe, dangerous = mixed[y[mixed] == 0], mixed[y[mixed] == 1]
    if not len(safe) or not len(dangerous):
        return rows
    most_safe, most_dangerous = len(dangerous) * imbalance, max(len(safe) / imbalance, 1)
    return np.sort(np.append(safe[: round(most_safe)], dangerous[: round(most_dangerous)]))


def _trials(bench: Bench, imbalance: float) -> tuple[Trial, Trial]:
    """The paper thins the table and then splits it. Leak-free folds thin only what they learn."""
    thin = partial(thinned, y=bench.cases.y, imbalance=imbalance, seed=bench.seed)
    protocol = bench.random_folds(rows=thin(np.arange(len(bench.cases.y))))
    splits = [(thin(train), test) for train, test in bench.leak_free.splits]
    return protocol, Trial(bench.cases, splits)


def _grow(trees: CostSensitiveTrees, X: Floats, y: Ints, split: Split) -> tuple[Fold, Fold]:
    """One fit's answers with majority leaves, and with cheaper-class leaves."""
    train, test = split
    cheaper = fit(trees, X[train], y[train], 2)
    majority = replace(cheaper, leaf_costs=np.ones(1)) if isinstance(cheaper, Vote) else cheaper
    fold = Fold(train, test, np.array([trees.miss_cost]), cheaper.probabilities(X[test]))
    return (
        replace(fold, verdicts=majority.verdicts(X[test])),
        replace(fold, verdicts=cheaper.verdicts(X[test])),
    )


def _lines(
    pair: Pair, setting: Setting, paper: tuple[float, ...], label: str = "{figure}"
) -> list[Line]:
    where = {"imbalance": f"{setting.imbalance:g}", "cost": f"{setting.cost:g}"}
    figures = (
        _("True positive rate, imbalance {imbalance}, cost {cost}", **where),
        _("True negative rate, imbalance {imbalance}, cost {cost}", **where),
        _("Accuracy, imbalance {imbalance}, cost {cost}", **where),
    )
    return [
        pair.line(label.format(figure=figure), rate, reported)
        for figure, rate, reported in zip(figures, RATES, paper, strict=False)
    ]


def _coefficient(bench: Bench, trees: Pair) -> Coefficient | None:
    values = bench.cases.values
    criteria = bench.check.cases.hazard.criteria or bench.paper.criteria
    if not bench.on_own_hazard or not values.keys() >= set(criteria[0].inputs):
        return None
    answers = np.full(len(bench.cases.y), -1)
    answers[trees.leak_free.trial.rows] = trees.leak_free.grades[0]
    return Coefficient(*criteria[0].apply(values), answers)
