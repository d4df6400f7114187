"""The TASK and input options, declared once for every command that learns from cases."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from minehazard.cli import options


def _keywords(
    *,
    hazard: options.Hazard = None,
    target: options.Target = None,
    grades: options.Grades = None,
    group: options.Group = None,
    time: options.Time = None,
    dates: options.Dates = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    categorical: options.Categorical = None,
    seed: options.Seed = 0,
    dangerous_from: options.DangerousFrom = None,
    miss_cost: options.MissCost = None,
    baseline: options.Baseline = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    unit: options.Unit = None,
    set_: options.Set = None,
) -> None:
    """Only this signature is used."""


def with_task(command: Callable[..., None]) -> Callable[..., None]:
    """Give `command` the options. Its `**keywords` get them as the public functions take them."""
    own = [p for p in inspect.signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
    names = {parameter.name for parameter in own}
    shared = [p for p in inspect.signature(_keywords).parameters.values() if p.name not in names]

    @wraps(command)
    def run(**given: Any) -> None:
        reading = (given.pop(name) for name in ("sheet", "encoding", "column", "unit", "set_"))
        command(**options.input_keywords(*reading), **given)

    run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in [*own, *shared]}
    return run
