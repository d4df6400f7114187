"""`compare`: methods and simple rules on the same unseen cases, and which differences are real."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from minehazard.arrays import Ints
from minehazard.errors import InputError
from minehazard.i18n import sentences
from minehazard.models.card import Baseline, Protocol
from minehazard.progress import Progress
from minehazard.tables.sheet import Source
from minehazard.validation.crossval import Fold, gather
from minehazard.validation.decision import Grading
from minehazard.validation.estimate import UNKNOWN, Estimate
from minehazard.validation.fitting import Unfit
from minehazard.validation.parallel import spread
from minehazard.validation.scores import graded
from minehazard.workflows.cases import read_cases
from minehazard.workflows.check import Check, audit
from minehazard.workflows.methods import METHODS, Method, get
from minehazard.workflows.task import items
from minehazard.workflows.trial import Trial

SCORES = (
    "weighted_error",
    "miss_rate",
    "false_alarm_rate",
    "accuracy",
    "likely_accuracy",
    "kappa",
    "quadratic_kappa",
    "auc",
    "rps",
    "nmse",
    "coverage",
    "worst_coverage",
    "width",
)


@dataclass(frozen=True)
class Entry:
    """A method (`kind` is "method") or a simple rule (`kind` and `name` are as in `Baseline`)."""

    kind: str
    name: str
    cases: int
    scores: Mapping[str, Estimate]
    behind: Mapping[str, Estimate]  # Each score less the leading method's, paired.


@dataclass(frozen=True)
class Comparison:
    check: Check
    protocol: Protocol
    entries: tuple[Entry, ...]  # By weighted error, the lowest first.
    leader: Entry  # The method with the lowest.
    baselines: tuple[Baseline, ...]  # Against the leader.
    left_out: tuple[str, ...]  # A sentence on each method that could not take part.

    @property
    def table(self) -> pd.DataFrame:
        rows = []
        for entry in self.entries:
            only_one = entry.kind in ("majority", "cautious", "formula")
            row = {
                "method": entry.kind if only_one else entry.name,
                "kind": entry.kind,
                "cases": entry.cases,
            }
            estimates = {name: entry.scores.get(name, UNKNOWN) for name in SCORES}
            for name in ("weighted_error", "rps"):
                estimates[f"{name}_difference"] = entry.behind.get(name, UNKNOWN)
            for name, estimate in estimates.items():
                row |= dict(zip([name, f"{name}_low", f"{name}_high"], estimate, strict=True))
            rows.append(row | {"difference_is_real": entry.behind["weighted_error"].sign != 0})
        return pd.DataFrame(rows)


def compare(
    source: Source,
    *,
    methods: Sequence[str] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """Score `methods` (by default all that suit) and the simple rules on the same folds.

    It takes the keywords of `train`. There is one row each, the lowest weighted error first, and
    each score has its 95% interval in `_low` and `_high`. The `_difference` columns are paired
    against the leading method.
    """
    done = comparison(source, methods=methods, progress=progress, **keywords)
    done.check.warn()
    return done.table


def comparison(
    source: Source,
    *,
    methods: Sequence[str] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> Comparison:
    """`compare`, with all that a report needs."""
    chosen = list(dict.fromkeys(map(get, items(methods)))) or list(METHODS.values())
    cases = read_cases(source, **keywords)
    trial = Trial(cases)
    gradings, left_out = _run(trial, chosen, progress)
    if not gradings:
        raise InputError(sentences(left_out))
    scores = {name: trial.scorer.scores(grading) for name, grading in gradings.items()}
    first = min(scores, key=lambda name: scores[name]["weighted_error"].value)

    def entry(kind: str, name: str, given: Grading | Ints, own: Mapping[str, Estimate]) -> Entry:
        behind = trial.scorer.differences(given, gradings[first])
        return Entry(kind, name, int(graded(given).sum()), own, behind)

    learned = {name: entry("method", name, gradings[name], scores[name]) for name in gradings}
    simple = [entry(r.kind, r.name, r.given, trial.rule_scores(r)) for r in trial.rules]
    entries = sorted([*learned.values(), *simple], key=lambda e: e.scores["weighted_error"].value)
    return Comparison(
        audit(cases),
        trial.protocol,
        tuple(entries),
        learned[first],
        trial.baselines(gradings[first]),
        tuple(left_out),
    )


def _run(
    trial: Trial, chosen: Sequence[Method], progress: Progress | None
) -> tuple[dict[str, Grading], list[str]]:
    """Each method's held-out grades. One that fails does not stop the others."""
    cases = trial.cases
    left_out = [objection for method in chosen if (objection := method.objection(cases))]
    suited = [method for method in chosen if not method.objection(cases)]
    jobs = [partial(_attempt, job) for each in suited for job in trial.jobs(each.recipe(cases))]
    results, gradings = iter(spread(jobs, progress)), {}
    for method in suited:
        own = [next(results) for _split in trial.splits]
        if errors := [result for result in own if isinstance(result, Unfit)]:
            left_out.append(method.failure(errors[0]))
        else:
            folds = [result for result in own if isinstance(result, Fold)]
            gradings[method.name] = gather(folds, cases.y).grading
    return gradings, left_out


def _attempt(job: Callable[[], Fold]) -> Fold | Unfit:
    try:
        return job()
    except Unfit as error:
        return error
