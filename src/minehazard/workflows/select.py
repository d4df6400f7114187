"""`select`: which indicators are worth measuring, and what the chosen few score on unseen cases."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from minehazard.arrays import Floats, Ints, Mask
from minehazard.estimators.rfe import ForestRFE
from minehazard.i18n import _
from minehazard.models.card import Card
from minehazard.progress import Progress
from minehazard.tables import limits
from minehazard.tables.sheet import Source
from minehazard.validation.crossval import Fold, gather, run_fold
from minehazard.validation.estimate import Estimate
from minehazard.validation.parallel import spread
from minehazard.validation.splitters import Split
from minehazard.workflows import methods
from minehazard.workflows.cases import Cases, read_cases
from minehazard.workflows.check import Check, audit
from minehazard.workflows.trial import Trial

MOST_CASES, MOST_PREDICTORS = 20_000, 60


@dataclass(frozen=True, repr=False)
class Selection:
    check: Check
    selector: ForestRFE  # Fitted on every case.
    kept_share: Floats  # By predictor: the share of folds whose own selection kept it.
    card: Card  # Of a forest on the subset that each fold chose from its training rows.
    with_all: Mapping[str, Estimate]  # The scores of a forest on every predictor.
    difference: Estimate  # The subset's weighted error less that forest's, paired.

    @property
    def chosen(self) -> list[str]:
        """The indicators to keep, the most important first."""
        return self.table.query("kept")["indicator"].tolist()

    @property
    def table(self) -> pd.DataFrame:
        """The ranking. `oob_accuracy` is with an indicator and those above it, and flatters."""
        order, predictors = self.selector.order_, self.check.cases.predictors
        return pd.DataFrame(
            {
                "indicator": [predictors[column].name for column in order],
                "importance": self.selector.importances_[order],
                "oob_accuracy": self.selector.scores_,
                "kept": self.selector.get_support()[order],
                "kept_in_folds": self.kept_share[order],
            }
        )

    def __repr__(self) -> str:
        return repr(self.table)


def select(source: Source, *, progress: Progress | None = None, **keywords: Any) -> Selection:
    """Rank a table's indicators by RF-RFE. It takes the keywords of `train`, but for `method`."""
    done = selection(source, progress=progress, **keywords)
    done.check.warn()
    return done


def selection(source: Source, *, progress: Progress | None = None, **keywords: Any) -> Selection:
    """`select`, for a caller that shows the check itself."""
    cases = read_cases(source, **keywords)
    limits.enforce(cases.sheet.name, len(cases.y), MOST_CASES, _("cases to select on"))
    limits.enforce(cases.sheet.name, cases.X.shape[1], MOST_PREDICTORS, _("indicators to rank"))
    whole = Trial(cases)
    # Each fold repeats the whole elimination, so the folds are dealt only once.
    trial = Trial(cases, whole.splits[: whole.protocol.folds])
    jobs: list[Any] = [
        partial(eliminate, cases, np.arange(len(cases.y))),
        *(partial(_select_and_test, cases, split) for split in trial.splits),
    ]
    selector, *folds = spread(jobs, progress)
    supports, on_subset, on_all = zip(*folds, strict=True)
    subset, everything = gather(on_subset, cases.y), gather(on_all, cases.y).grading
    return Selection(
        audit(cases),
        selector,
        np.mean(supports, axis=0),
        trial.card("forest", subset),
        trial.scorer.scores(everything),
        trial.scorer.differences(subset.grading, everything)["weighted_error"],
    )


def eliminate(cases: Cases, rows: Ints) -> ForestRFE:
    """RF-RFE on some of the cases: 1,000 trees a step, or fewer past 1,000 cases."""
    return ForestRFE(
        int(np.clip(1_000_000 // len(cases.y), 100, 1000)),
        categorical_features=cases.categorical,
        random_state=int(cases.task.seed),
    ).fit(cases.X[rows], cases.y[rows])


def narrowed(cases: Cases, columns: Iterable[int]) -> Cases:
    """The same cases with only these predictors."""
    kept = list(columns)
    predictors = tuple(cases.predictors[column] for column in kept)
    return replace(cases, predictors=predictors, X=cases.X[:, kept])


def held_out_fold(cases: Cases, method: str, split: Split) -> Fold:
    recipe, costs = methods.get(method).recipe(cases), cases.costs(cases.y[split[0]])
    return run_fold(recipe, cases.X, cases.y, None, split, costs)


def _select_and_test(cases: Cases, split: Split) -> tuple[Mask, Fold, Fold]:
    support = eliminate(cases, split[0]).get_support()
    kept = narrowed(cases, np.flatnonzero(support))
    return support, held_out_fold(kept, "forest", split), held_out_fold(cases, "forest", split)
