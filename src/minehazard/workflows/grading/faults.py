"""Why a row cannot be graded, with the cells to look at."""

from collections.abc import Iterable

import numpy as np

from minehazard.arrays import Ints, Mask
from minehazard.hazards.indicator import Step, Values
from minehazard.i18n import _, listing, sentences
from minehazard.tables.binding import Binding, impossible
from minehazard.tables.readings import Readings
from minehazard.tables.results import CAUTION, NOT_GRADED
from minehazard.tables.sheet import Sheet
from minehazard.workflows.grading.boxes import corners
from minehazard.workflows.grading.notes import Notes
from minehazard.workflows.grading.plan import Plan


def note_cells(notes: Notes, readings: Readings, values: Values) -> dict[str, Mask]:
    """Refuse rows with a faulty cell, unless it is a ratio that its columns give anyway.

    Returns, by indicator, the rows where no default or derivation may stand in for the cell.
    """
    ratios = readings.binding.hazard.ratios.keys()
    spoiled: dict[str, Mask] = {}
    for fault in readings.faults:
        rows = fault.positions
        mended = np.zeros(len(rows), bool)
        if fault.indicator in ratios:
            mended = ~np.isnan(values[fault.indicator][rows])
        notes.add_each(rows, fault.texts, CAUTION)
        notes.add(rows[mended], _("The ratio from its columns is used instead."))
        notes.status[rows[~mended]] = NOT_GRADED
        spoiled.setdefault(fault.indicator, np.zeros(len(notes.status), bool))[rows[~mended]] = True
    return spoiled


def note_derived(
    notes: Notes, sheet: Sheet, binding: Binding, steps: list[Step], rows: Ints, judged: Mask
) -> None:
    """Refuse the `judged` of `rows` whose cells cannot all be true."""
    for step in steps:
        derivation = step.derivation
        target = binding.hazard.by_name[derivation.target]
        wrong = rows[step.impossible & judged & (notes.status[rows] != NOT_GRADED)]
        cause = _(derivation.fault) or sentences(
            [_("They make {indicator} impossible.", indicator=target.words), impossible(target)]
        )
        _name_cells(notes, sheet, binding, wrong, list(derivation.inputs), cause)


def note_contradictions(
    notes: Notes, sheet: Sheet, binding: Binding, steps: list[Step], low: Values, high: Values
) -> None:
    """Caution where the row's other cells contradict a supplied value all through their ranges.

    `steps` are those at `low`. A value that is off the same way at every corner is off throughout.
    """
    doubts = {at: step.discord != 0 for at, step in enumerate(steps) if step.discord.any()}
    for batch, points in corners(low, high) if doubts else ():
        at_ends = binding.hazard.derive(points)[1]
        for at, doubtful in doubts.items():
            doubtful[batch] &= np.ptp(at_ends[at].discord.reshape(len(batch), -1), axis=1) == 0
    for at, doubtful in doubts.items():
        derivation, rows = steps[at].derivation, np.flatnonzero(doubtful)
        if derivation.checks:
            text = _(
                "The columns {columns} give {indicator} a value over 5% worse than the one used.",
                columns=_columns(binding, derivation.inputs),
                indicator=binding.hazard.by_name[derivation.target].words,
            )
            notes.add(rows, text, CAUTION)
        elif match := binding.matches.get(derivation.target):
            cause = _("That is over 5% from the ratio of its columns, which is used instead.")
            notes.add_each(rows, sheet.describe(rows, match.header, cause), CAUTION)


def note_gaps(notes: Notes, sheet: Sheet, binding: Binding, steps: list[Step]) -> None:
    """Caution where a default fills a gap in a column that other rows have."""
    for step in steps:
        match = binding.matches.get(step.derivation.target)
        if match and not step.derivation.inputs and not step.used.all():
            rows = np.flatnonzero(step.used & (notes.status != NOT_GRADED))
            cause = _(step.derivation.assumption)
            notes.add_each(rows, sheet.describe(rows, match.header, cause), CAUTION)


def note_blanks(notes: Notes, sheet: Sheet, plan: Plan, values: Values, left: Mask) -> None:
    """Refuse the rows that no assessor could take, naming their blank cells."""
    if not left.any():
        return
    wanted = {name for each in plan.assessors for name in each.needs or each.inputs}
    for derivation in reversed(plan.hazard.derivations):
        if derivation.target in wanted and derivation.target not in plan.binding.matches:
            wanted |= {*derivation.inputs}
    for name, match in plan.binding.matches.items():
        if name in wanted:
            rows = np.flatnonzero(left & np.isnan(values[name]))
            notes.add_each(rows, sheet.describe(rows, match.header, ""), NOT_GRADED)
    notes.add(np.flatnonzero(left), _("Too little is known to grade this row."), NOT_GRADED)


def _name_cells(
    notes: Notes, sheet: Sheet, binding: Binding, rows: Ints, names: list[str], cause: str
) -> None:
    template = sentences([_("Row {row}, columns {columns} cannot all be right."), "{cause}"])
    columns = _columns(binding, names)
    texts = [
        template.format(row=row, columns=columns, cause=cause) for row in sheet.rows[rows].tolist()
    ]
    notes.add_each(rows, texts, NOT_GRADED)


def _columns(binding: Binding, names: Iterable[str]) -> str:
    headers = (binding.matches[name].header if name in binding.matches else name for name in names)
    return listing(f"“{header}”" for header in headers)
