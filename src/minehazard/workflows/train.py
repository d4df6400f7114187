"""`train`: a model from graded cases, with a card that says how far to trust it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from minehazard.errors import InputError
from minehazard.i18n import _, listing
from minehazard.models.model import Model, Variant
from minehazard.progress import Progress
from minehazard.tables.sheet import Source
from minehazard.validation.crossval import gather
from minehazard.validation.fitting import Unfit, fit
from minehazard.validation.parallel import spread
from minehazard.workflows import methods
from minehazard.workflows.cases import read_cases
from minehazard.workflows.check import Check, audit
from minehazard.workflows.trial import Trial


@dataclass(frozen=True)
class Training:
    model: Model
    check: Check


def train(
    source: Source, *, method: str = "auto", progress: Progress | None = None, **keywords: Any
) -> Model:
    """Learn a model from a path or a DataFrame of graded cases, and validate it.

    Say what the cases are with `hazard`, or with `target` and `grades` (best to worst). The other
    keywords are `group`, `time`, `dates`, `ignore`, `keep`, `categorical`, `seed`,
    `dangerous_from`, `miss_cost` and `baseline`, and the input options `sheet`, `encoding`,
    `columns`, `units` and `settings`. A case, cell or give-away column that is left out raises a
    warning; `check` tells the rest.
    """
    done = training(source, method=method, progress=progress, **keywords)
    done.check.warn()
    return done.model


def training(
    source: Source, *, method: str = "auto", progress: Progress | None = None, **keywords: Any
) -> Training:
    """`train`, with the check that it starts from."""
    chosen = methods.get(method)
    if not chosen.saves:
        raise InputError(
            _(
                "{method} is for comparison only. Train one of {names}.",
                method=chosen.name,
                names=listing(name for name, each in methods.METHODS.items() if each.saves),
            )
        )
    cases = read_cases(source, **keywords)
    if objection := chosen.objection(cases):
        raise InputError(objection)
    checked, trial, recipe = audit(cases), Trial(cases), chosen.recipe(cases)
    whole = partial(fit, recipe, cases.X, cases.y, cases.n_grades, trial.groups)
    jobs: list[Any] = [whole, *trial.jobs(recipe, importance=True)]
    try:
        predictor, *folds = spread(jobs, progress)
    except Unfit as error:
        raise InputError(chosen.failure(error)) from error
    held_out = gather(folds, cases.y)
    card = trial.card(chosen.name, held_out)
    variant = Variant(cases.features, predictor, cases.costs(cases.y), held_out.floors, card)
    model = Model(cases.hazard.name, tuple(cases.hazard.codes), chosen.name, (variant,))
    return Training(model, checked)
