"""Forecasts as the columns of an assessment. No cell depends on a later shift."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from minehazard.arrays import Ints, Mask
from minehazard.hazards.base import UNGRADED
from minehazard.hazards.seismic import HAZARD
from minehazard.i18n import _, listing
from minehazard.tables.results import (
    CAUTION,
    GRADE_COLUMNS,
    NOT_GRADED,
    STATUSES,
    attach,
    probability_columns,
    text_column,
)
from minehazard.validation.decision import COVERAGE, decide
from minehazard.workflows.forecasting.history import ENERGY, RATE, History, predictors
from minehazard.workflows.forecasting.record import Record
from minehazard.workflows.forecasting.skill import Said
from minehazard.workflows.grading.notes import Notes

_LEAST_PUSH, _MOST_DRIVERS = 0.05, 3


def note_faults(record: Record) -> Notes:
    """Refuse the shifts that have a faulty cell, or nothing to go by."""
    notes = Notes(len(record))
    for fault in record.faults:
        notes.add_each(fault.positions, fault.texts, NOT_GRADED)
    names = _activity(record)
    blank = np.all([np.isnan(record.values[name]) for name in names], axis=0)
    words = listing(HAZARD.by_name[name].words for name in names or ENERGY)
    cause = _("There is nothing to forecast from. Blank: {indicators}.", indicators=words)
    notes.add(np.flatnonzero(blank & (notes.status != NOT_GRADED)), cause, NOT_GRADED)
    return notes


def _activity(record: Record) -> list[str]:
    return [name for name in predictors(record.values) if name != "shift"]


def tabulate(
    record: Record, history: History, rules: Mapping[str, Said], notes: Notes
) -> pd.DataFrame:
    """The record's rows, oldest first, and what is said after each. Warm-up rows stay blank."""
    made = np.isfinite(history.chance)
    _note_cautions(notes, record, made)
    shown = made | (notes.status == NOT_GRADED)
    probabilities = np.column_stack([1 - history.chance, history.chance])
    floors = np.full(2, 1 - COVERAGE)
    grading = decide(np.nan_to_num(probabilities), np.ones(1), floors, history.alarms)
    grades = grading.assessed, grading.likely, grading.low, grading.high
    results = {name: _coded(each, made) for name, each in zip(GRADE_COLUMNS, grades, strict=True)}
    results |= probability_columns(HAZARD.codes, probabilities)
    results["alarm_level"] = history.threshold
    for name, (index, alarms) in rules.items():
        results[f"{name}_value"] = np.where(shown, index, np.nan)
        results[f"{name}_grade"] = _coded(alarms, shown)
    results["drivers"] = _drivers(history)
    results["status"] = text_column(list(STATUSES), np.where(shown, notes.status, UNGRADED))
    results["notes"] = pd.Series(notes.column()).where(shown)
    return attach(record.inputs, pd.DataFrame(results))


def _coded(grades: Ints, rows: Mask) -> pd.api.extensions.ExtensionArray:
    return text_column(HAZARD.codes, np.where(rows, grades, UNGRADED))


def _note_cautions(notes: Notes, record: Record, made: Mask) -> None:
    used = _activity(record)
    for name, column in record.values.items():
        values, words = pd.Series(column), HAZARD.by_name[name].words
        if name in used:
            lapsed = values.isna() & (values.notna().expanding().mean() > 0.5)
            blank = _("Blank: {indicator}. Its recent average was used.", indicator=words)
            notes.add(np.flatnonzero(made & lapsed), blank, CAUTION)
        if name in (*used, "maxenergy"):
            highest = values > values.cummax().ffill().shift()
            beyond = _("Higher than in any earlier shift: {indicator}.", indicator=words)
            notes.add(np.flatnonzero(made & highest), beyond, CAUTION)


def _drivers(history: History) -> pd.api.extensions.ExtensionArray:
    """For each alarm, the indicators whose recent values raise the chance most."""
    lately = _("past hazardous shifts")
    words = [lately if name == RATE else HAZARD.by_name[name].words for name in history.pushes]
    raised = np.flatnonzero(history.alarms == 1)
    pushes = np.column_stack(list(history.pushes.values()))[raised]
    order = np.argsort(-pushes, axis=1, kind="stable")[:, :_MOST_DRIVERS]
    order[np.take_along_axis(pushes, order, axis=1) < _LEAST_PUSH] = -1
    distinct, which = np.unique(order, axis=0, return_inverse=True)
    codes = np.full(len(history.chance), -1)
    codes[raised] = which
    return text_column([listing(words[at] for at in row if at >= 0) for row in distinct], codes)
