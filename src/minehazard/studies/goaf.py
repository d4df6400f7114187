"""Huang and Chu 2019: RF-RFE, logistic regression and K-means, on one 79/31 split."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.estimators.logistic_kmeans import LogisticKMeans
from minehazard.estimators.rfe import ForestRFE
from minehazard.i18n import _
from minehazard.studies.bench import Bench
from minehazard.studies.results import Line, Outcome, Pair, Study
from minehazard.validation.crossval import Fold
from minehazard.validation.scores import Scorer
from minehazard.validation.splitters import Split
from minehazard.workflows import methods
from minehazard.workflows.cases import Cases
from minehazard.workflows.select import eliminate, held_out_fold, narrowed
from minehazard.workflows.trial import Trial

RANKING = (
    "rqd",
    "pillars",
    "rock_structure",
    "height",
    "geological_structure",
    "layout",
    "groundwater",
    "span",
    "nearby_mining",
    "exposed_area",
    "goaf_shape",
    "depth",
)
SPLIT = 79, 31
CONFUSION = np.array([[6, 0, 0, 0], [2, 5, 2, 0], [0, 1, 9, 2], [0, 0, 0, 4]])
MAIN = "logistic-kmeans"


@dataclass(frozen=True, repr=False)
class GoafStudy(Study):
    selector: ForestRFE  # Fitted on every case, as in the paper.
    kept_share: Floats  # How often each predictor was kept in the leak-free folds.
    model: LogisticKMeans  # Of the kept predictors, on the paper's split.
    split: Split
    pair: Pair

    @property
    def kept(self) -> Ints:
        return self.selector.get_support(indices=True)

    @property
    def test_danger(self) -> Floats:
        return self.model.danger(self.cases.X[np.ix_(self.split[1], self.kept)])


def reported() -> dict[str, float]:
    """The paper's scores, from its counts."""
    truth, given = (np.repeat(grades, CONFUSION.ravel()) for grades in np.divmod(range(16), 4))
    return {name: score.value for name, score in Scorer(truth, 4).scores(given).items()}


def run(bench: Bench) -> GoafStudy:
    cases = bench.cases
    split = next(s for s in bench.random_splits(*SPLIT) if np.ptp(cases.y[s[0]]))
    jobs: dict[str, Any] = {
        "selector": [partial(eliminate, cases, np.arange(len(cases.y)))],
        "leak-free": [partial(_select_and_test, cases, each) for each in bench.leak_free.splits],
    }
    done = bench.run(jobs)
    selector = done["selector"][0]
    supports, forests, models = zip(*done["leak-free"], strict=True)

    kept, (train, _test) = narrowed(cases, selector.get_support(indices=True)), split
    model = methods.get(MAIN).recipe(kept)(cases.y[train]).fit(kept.X[train], cases.y[train])
    pair = bench.pair(Trial(cases, [split]), [held_out_fold(kept, MAIN, split), *models])
    paper, selected = reported(), Outcome(bench.leak_free, forests).scores["accuracy"]
    lines = [
        pair.line(_("Accuracy"), "accuracy", paper["accuracy"]),
        pair.line(_("Type I error: dangerous called safe"), "miss_rate", paper["miss_rate"]),
        pair.line(
            _("Type II error: safe called dangerous"), "false_alarm_rate", paper["false_alarm_rate"]
        ),
        Line(_("Accuracy of the forest after RF-RFE"), 0.91, selector.scores_.max(), selected),
    ]
    notes = bench.provenance(sum(SPLIT), RANKING)
    return GoafStudy(
        **bench.common(lines, pair.leak_free.card(MAIN), notes),
        selector=selector,
        kept_share=np.mean(supports, axis=0),
        model=model,
        split=split,
        pair=pair,
    )


def _select_and_test(cases: Cases, split: Split) -> tuple[Mask, Fold, Fold]:
    """Choose the predictors from the training rows alone, and test both models on them."""
    support = eliminate(cases, split[0]).get_support()
    kept = narrowed(cases, np.flatnonzero(support))
    return support, held_out_fold(kept, "forest", split), held_out_fold(kept, MAIN, split)
