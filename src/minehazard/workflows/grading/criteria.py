"""The empirical rules, each at its own worst over a row's ranges."""

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.hazards.base import Criterion, Hazard
from minehazard.hazards.indicator import Values
from minehazard.workflows.grading.boxes import corners

Judgement = tuple[Floats, Ints]


def judge(hazard: Hazard, criteria: list[Criterion], low: Values, high: Values) -> list[Judgement]:
    """Each criterion's index and grade. Both are blank where its inputs are, or are impossible."""
    judgements = _at_points(hazard, criteria, low)
    for batch, points in corners(low, high):
        at_ends = _at_points(hazard, criteria, points, clip=True)
        for criterion, (index, grades), ends in zip(criteria, judgements, at_ends, strict=True):
            indices = ends[0].reshape(len(batch), -1)
            index[batch] = (np.fmax if criterion.danger > 0 else np.fmin).reduce(indices, axis=1)
            grades[batch] = ends[1].reshape(indices.shape).max(axis=1)
    return judgements


def _at_points(
    hazard: Hazard, criteria: list[Criterion], points: Values, clip: bool = False
) -> list[Judgement]:
    values, steps = hazard.derive(points)
    if not clip and (wrong := [step for step in steps if step.impossible.any()]):
        for step in wrong:
            target = step.derivation.target
            values[target] = np.where(step.impossible, np.nan, values[target])
        for step in steps:  # What was derived from an impossible value goes with it.
            lost = np.isnan([values[name] for name in step.derivation.inputs]).any(axis=0)
            target = step.derivation.target
            values[target] = np.where(step.used & lost, np.nan, values[target])
    return [criterion.apply(values) for criterion in criteria]
