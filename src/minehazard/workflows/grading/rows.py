"""Grading one run of rows, from cells to result columns."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from minehazard.arrays import Floats, Ints, Mask
from minehazard.hazards.base import UNGRADED
from minehazard.hazards.indicator import Values
from minehazard.i18n import _
from minehazard.tables.readings import read_indicators
from minehazard.tables.results import (
    CAUTION,
    GRADE_COLUMNS,
    NOT_GRADED,
    OK,
    STATUSES,
    probability_columns,
    text_column,
)
from minehazard.tables.sheet import Sheet
from minehazard.workflows.grading import faults, reasons
from minehazard.workflows.grading.assessors import Assessor
from minehazard.workflows.grading.boxes import MOST_RANGES, spans, take
from minehazard.workflows.grading.criteria import judge
from minehazard.workflows.grading.notes import Notes
from minehazard.workflows.grading.oversight import oversee
from minehazard.workflows.grading.plan import Plan
from minehazard.workflows.grading.sweep import most_telling, sweep

_REASONS = ("drivers", "to_lower")


@dataclass(frozen=True)
class Graded:
    sheet: Sheet
    results: pd.DataFrame
    assessed: Ints  # UNGRADED where the status is NOT_GRADED
    status: Ints
    risk: Floats
    values: Values  # Of each row's worst point, derived ones included.
    assumptions: Counter[str]  # Rows, by the untranslated sentence.
    assessors: Counter[int]  # Rows, by place in the plan.


def grade_rows(plan: Plan, sheet: Sheet) -> Graded:
    work = _Work(plan, sheet)
    for place, assessor in enumerate(plan.assessors):
        work.grade_by(place, assessor)
    return work.finish()


class _Texts:
    """A column of sentences, filled for one assessor's rows at a time."""

    def __init__(self, size: int) -> None:
        self.codes, self.texts = np.zeros(size, np.intp), [""]

    def put(self, rows: Ints, codes: Ints | int, texts: list[str]) -> None:
        self.codes[rows] = codes + len(self.texts)
        self.texts += texts


class _Work:
    def __init__(self, plan: Plan, sheet: Sheet) -> None:
        self.plan, self.hazard, self.sheet = plan, plan.hazard, sheet
        size = len(sheet)
        self.notes = Notes(size)
        readings = read_indicators(sheet, plan.binding)
        absent = {name for each in plan.assessors for name in each.fills} - plan.binding.available
        blanks = {name: np.full(size, np.nan) for name in sorted(absent)}
        self.low, self.high = {**readings.low, **blanks}, {**readings.high, **blanks}
        self.values, steps = self.hazard.derive(self.low)
        self.spoiled = faults.note_cells(self.notes, readings, self.values)
        self.ranged = np.any([np.zeros(size, bool), *spans(self.low, self.high).values()], axis=0)
        faults.note_derived(self.notes, sheet, plan.binding, steps, np.arange(size), ~self.ranged)
        faults.note_contradictions(self.notes, sheet, plan.binding, steps, self.low, self.high)
        faults.note_gaps(self.notes, sheet, plan.binding, steps)
        self.assumptions = Counter({s.derivation.assumption: int(s.used.sum()) for s in steps})
        self.assessors: Counter[int] = Counter()
        self.grades = np.full((len(GRADE_COLUMNS), size), UNGRADED, np.int8)
        self.risk = np.full(size, np.nan)
        self.probabilities = np.full((len(self.hazard.grades), size), np.nan)
        explained = _REASONS if plan.reasons else ()
        self.texts = {name: _Texts(size) for name in (*explained, "basis")}
        self.judged_low, self.judged_high = self.low, self.high

    @property
    def waiting(self) -> Mask:
        return (self.grades[0] == UNGRADED) & (self.notes.status != NOT_GRADED)

    def grade_by(self, place: int, assessor: Assessor) -> None:
        """Grade the waiting rows that have what `assessor` needs: half of its inputs at least."""
        if not (ready := self.waiting).any():
            return
        known = {
            name: ~np.isnan(self.values[name]) for name in assessor.inputs if name in self.values
        }
        for name in assessor.needs:
            ready &= known[name]
        if not assessor.needs:
            ready &= 2 * np.sum(list(known.values()), axis=0) >= len(assessor.inputs)
        low, high = self._fill_blanks(assessor, ready)
        wide = spans(low, high)
        ready &= np.sum(list(wide.values()), axis=0) <= MOST_RANGES
        if len(rows := np.flatnonzero(ready)):
            self.assessors[place] = len(rows)
            self._grade(assessor, rows, *_take_both(low, high, rows))

    def _fill_blanks(self, assessor: Assessor, ready: Mask) -> tuple[Values, Values]:
        """Make each blank the range of all it could be. Ratios wait for what they are made of."""
        low, high, values = dict(self.low), dict(self.high), self.values
        ratios = self.hazard.ratios.keys()
        for name in sorted(assessor.fills, key=ratios.__contains__):
            if (blank := ready & np.isnan(values[name])).any():
                for ends, end in zip((low, high), assessor.fills[name], strict=True):
                    ends[name] = np.where(blank, end, ends.get(name, np.nan))
                values = self.hazard.derive(low)[0] if ratios else values
                indicator = self.hazard.by_name[name]
                text = _(
                    "No {indicator}: the worst over all its values is taken.",
                    indicator=indicator.words,
                )
                self.notes.add(np.flatnonzero(blank), text)
        if not self.plan.model:  # The criteria are the formula's own working.
            self.judged_low, self.judged_high = low, high
        return low, high

    def _grade(self, assessor: Assessor, rows: Ints, low: Values, high: Values) -> None:
        wide = spans(low, high)
        swept = sweep(assessor, low, high, self.ranged[rows]) if wide else None
        values, steps = self.hazard.derive(swept.worst) if swept else (take(self.values, rows), [])
        verdict = assessor.grade(values)
        grades = np.array([verdict.assessed, verdict.likely, verdict.low, verdict.high])
        if swept:
            hopeless = (swept.high >= 0) & ~swept.possible
            faults.note_derived(self.notes, self.sheet, self.plan.binding, steps, rows, hopeless)
            grades[2], grades[3] = (
                np.minimum(grades[2], swept.low),
                np.maximum(grades[3], swept.high),
            )
            for name, column in values.items():
                self.values[name] = self.values[name].copy()
                self.values[name][rows] = column
        self.grades[:, rows], self.risk[rows] = grades, verdict.risk
        if verdict.probabilities is not None:
            self.probabilities[:, rows] = verdict.probabilities.T
        graded = self.notes.status[rows] != NOT_GRADED
        if swept:
            self._note_ranges(
                assessor, rows, graded, most_telling(assessor, low, high, swept.worst)
            )
        for remark in assessor.remarks(values):
            self.notes.add(
                rows[remark.rows & graded], remark.text, CAUTION if remark.caution else OK
            )
        self.texts["basis"].put(rows, 0, [assessor.basis])
        if self.plan.reasons:
            self.texts["drivers"].put(rows, *reasons.drivers(assessor, values, verdict))
            self.texts["to_lower"].put(rows, *reasons.remedies(assessor, values, verdict))

    def _note_ranges(
        self, assessor: Assessor, rows: Ints, graded: Mask, telling: dict[str, Mask]
    ) -> None:
        for name, typed in spans(self.low, self.high).items():
            if not (indicator := self.hazard.by_name[name]).ordered:
                text = _(
                    "The cases never show this {indicator}, so the worst that they show is taken.",
                    indicator=indicator.words,
                )
                self.notes.add(rows[typed[rows] & graded], text, CAUTION)
        for name, chosen in telling.items():
            text = _(
                "Graded at the worst of its ranges. Measuring {indicator} would narrow it most.",
                indicator=self.hazard.by_name[name].words,
            )
            self.notes.add(rows[chosen & graded], text)

    def finish(self) -> Graded:
        plan, notes = self.plan, self.notes
        faults.note_blanks(notes, self.sheet, plan, self.values, self.waiting)
        refused = notes.status == NOT_GRADED
        self.grades[:, refused], self.probabilities[:, refused] = UNGRADED, np.nan
        self.risk[refused] = np.nan
        codes = self.hazard.codes
        if plan.model:
            certain = oversee(self.hazard, self.values, self.grades[0], self.grades[3], notes)
            self.grades[0, certain] = self.grades[3, certain] = len(codes) - 1
            for name in self.texts.keys() & _REASONS:  # They were the model's.
                self.texts[name].codes[certain] = 0
        columns: dict[str, Any] = {
            name: text_column(codes, grades)
            for name, grades in zip(GRADE_COLUMNS, self.grades, strict=True)
        }
        if plan.model:
            columns |= probability_columns(codes, self.probabilities.T)
        columns |= self._criteria(refused)
        for match in plan.binding.matches.values():
            for word, text in self.hazard.header_notes.items():
                if word in match.header.lower() and match.indicator.predictor:
                    notes.add(np.flatnonzero(~refused), _(text, header=match.header))
        columns |= {"status": text_column(list(STATUSES), notes.status), "notes": notes.column()}
        numbers = {f"{name}_used": self.values[name].round(6) for name in plan.derived}
        numbers |= {figure.name: figure.compute(self.values) for figure in plan.figures}
        columns |= {name: np.where(refused, np.nan, column) for name, column in numbers.items()}
        for name, texts in self.texts.items():
            columns[name] = text_column(texts.texts, np.where(refused, 0, texts.codes))
        del self.assumptions[""]
        return Graded(
            self.sheet,
            pd.DataFrame(columns, copy=False),
            self.grades[0],
            notes.status,
            self.risk,
            self.values,
            +self.assumptions,
            self.assessors,
        )

    def _criteria(self, refused: Mask) -> dict[str, Any]:
        columns: dict[str, Any] = {}
        judgements = judge(self.hazard, self.plan.criteria, self.judged_low, self.judged_high)
        leading = {}
        for criterion, (index, grades) in zip(self.plan.criteria, judgements, strict=True):
            void = np.zeros(len(refused), bool)
            for name in ("", *criterion.inputs):
                void |= self.spoiled.get(name, False)
            grades = np.where(void, UNGRADED, grades)
            columns[f"{criterion.name}_value"] = np.where(
                void | np.isinf(index), np.nan, index.round(6)
            )
            columns[f"{criterion.name}_grade"] = text_column(self.hazard.codes, grades)
            if criterion.leading:
                leading[_(criterion.label)] = ~refused & (grades >= self.grades[0] + 2)
        for label, rows in leading.items():
            text = _(
                "This criterion is two grades worse than the assessment: {criterion}.",
                criterion=label,
            )
            self.notes.add(np.flatnonzero(rows), text, CAUTION)
        return columns


def _take_both(low: Values, high: Values, rows: Ints) -> tuple[Values, Values]:
    """Some rows of both ends, still sharing the columns that hold no range."""
    lows = take(low, rows)
    return lows, {name: lows[name] if high[name] is low[name] else high[name][rows] for name in low}
