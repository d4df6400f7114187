"""A hazard's formula keeps watch over a trained model, which may not know all that it does."""

import math

import numpy as np

from minehazard import hazards
from minehazard.arrays import Ints
from minehazard.hazards.base import UNGRADED, Hazard
from minehazard.hazards.indicator import Values
from minehazard.i18n import _
from minehazard.tables.results import CAUTION
from minehazard.workflows.grading.boxes import take
from minehazard.workflows.grading.notes import Notes


def oversee(hazard: Hazard, values: Values, assessed: Ints, high: Ints, notes: Notes) -> Ints:
    """Where the formula is two grades worse, caution, and stretch `high` to its grade.

    Returns the rows that physics makes worst.
    """
    formula = hazard.formula
    if not formula or not values.keys() >= {*formula.needs}:
        return np.empty(0, int)
    by_formula = formula.where_known(values)
    rows = np.flatnonzero((by_formula != UNGRADED) & (assessed != UNGRADED))
    values, by_formula = take(values, rows), by_formula[rows]
    scale, top = hazards.get(hazard.name).grades, len(hazard.grades) - 1
    worse = by_formula >= assessed[rows] * (len(scale) - 1) / top + 2
    certain = (assessed[rows] < top) & (formula.certain(values) if formula.certain else False)
    for place, grade in enumerate(scale):
        text = _(
            "The {formula} gives {grade}, two grades worse than the model.",
            formula=_(formula.label),
            grade=grade.short,
        )
        doubted = rows[worse & ~certain & (by_formula == place)]
        notes.add(doubted, text, CAUTION)
        high[doubted] = np.maximum(high[doubted], math.ceil(place * top / (len(scale) - 1)))
    text = _("Our own safeguard gives the worst grade, whatever the model says.")
    notes.add(rows[certain], text, CAUTION)
    for remark in formula.remarks(values):
        notes.add(rows[remark.rows & (worse | certain)], remark.text)
    return rows[certain]
