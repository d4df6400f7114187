"""Calibration of the floors that `decision.decide` turns into ranges."""

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.validation.decision import COVERAGE, Grading

_NEEDLESS = 0.5  # a grade as probable as this is the likely one, and in the range already


def range_floors(truth: Ints, held_out: Grading, repeats: int = 1) -> Floats:
    """The highest floors whose ranges hold 9 in 10 unseen cases, and 9 in 10 of the worst grade.

    `held_out` grades cases that its models never saw, each case `repeats` times; its own ranges
    are ignored. This is conformal prediction: the worst grade's floor is set on its own cases, so
    that its rarity cannot hide it, then one floor for the other grades makes up the total.
    """
    probabilities = held_out.probabilities
    assert probabilities is not None
    n_grades = probabilities.shape[1]
    if not len(truth):
        # If the probabilities are true, the grades that this leaves out hold under a tenth.
        return np.full(n_grades, (1 - COVERAGE) / (n_grades - 1))
    grades, true = np.arange(n_grades), truth[:, None]
    under = np.maximum(held_out.assessed, held_out.likely) < truth
    over = np.minimum(held_out.assessed, held_out.likely) > truth
    # A range reaches a case's truth by taking in that grade, or any beyond it.
    beyond = np.where(under[:, None], grades >= true, grades <= true)
    needed = np.where(under | over, (probabilities * beyond).max(axis=1), _NEEDLESS)
    worst = _quantile(needed[truth == n_grades - 1], repeats)
    needed[under & (probabilities[:, -1] >= worst)] = _NEEDLESS
    common = _quantile(needed, repeats)
    return np.append(np.full(n_grades - 1, common), min(common, worst))


def _quantile(needed: Floats, repeats: int) -> float:
    """The floor that a new case will reach 9 times in 10, or failing that the lowest needed."""
    if not len(needed):
        return _NEEDLESS
    missed = int((1 - COVERAGE) * (len(needed) + repeats) + 1e-9) - (repeats + 1) // 2
    return min(float(np.sort(needed)[max(missed, 0)]), _NEEDLESS)
