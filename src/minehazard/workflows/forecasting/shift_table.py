"""A table with one row a shift, such as seismic-bumps."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.errors import InputError
from minehazard.hazards.base import UNGRADED
from minehazard.hazards.indicator import Values
from minehazard.hazards.seismic import HAZARD, HAZARDOUS_ENERGY
from minehazard.i18n import _
from minehazard.tables import limits
from minehazard.tables.binding import Binding, bind
from minehazard.tables.levels import read_grades
from minehazard.tables.readings import Fault
from minehazard.tables.results import number_types, with_numbers
from minehazard.tables.sheet import InputOptions, Sheet
from minehazard.tables.spelling import key
from minehazard.tables.times import DAY, Times, find_time_columns, has_clock, read_times
from minehazard.workflows.forecasting.record import (
    MOST_SHIFTS,
    Record,
    Schedule,
    label_itself,
    meanings,
    measured,
    read_cells,
)
from minehazard.workflows.forecasting.shift_order import direction_within_dates

_LABEL_HEADERS = {"class", "label", "target", "grade", "类别", "标签", "等级"} | {
    *HAZARD.grade_headers.split("|")
}


def read_shift_table(
    sheet: Sheet,
    options: InputOptions,
    time_headers: Mapping[str, str],
    schedule: Schedule,
    target: str | None,
) -> Record:
    limits.enforce(sheet.name, len(sheet), MOST_SHIFTS, _("shifts"))
    times = _times(sheet, time_headers, schedule)
    newest_first = times is not None and _runs_backwards(sheet, times)
    if newest_first:
        sheet = _reversed(sheet)
        times = _times(sheet, time_headers, schedule)
    binding, remarks = _bind(sheet, options)
    readings = read_cells(sheet, binding)
    values = measured(readings)
    faults = [*readings.faults, *(times.faults if times else ())]
    _fill_and_forget(values, faults)
    columns = meanings(binding, times.columns if times else ())
    label = sheet.column(target) if target else _label_column(sheet)
    if "maxenergy" in values:
        outcomes = label_itself(values["maxenergy"])
        remarks += [_unused_label(sheet, label, outcomes)] if label else []
    else:
        outcomes = _labels(sheet, label, values)
        columns[str(label)] = _("whether the next shift was hazardous")
    remarks.append(_("Each row is taken to be the shift after the one before it in time."))
    types = number_types([sheet], columns)
    return Record(
        sheet.name,
        schedule,
        with_numbers(sheet.frame, types),
        values,
        outcomes,
        faults,
        columns,
        [*remarks, *sheet.skipped],
        rows=sheet.rows,
        newest_first=newest_first,
    )


def _times(sheet: Sheet, headers: Mapping[str, str], schedule: Schedule) -> Times | None:
    """A shift table needs no times. Where it has them, they show which way it runs."""
    dates, clocks = find_time_columns(sheet, headers)
    if not dates:
        return None
    clock = clocks[0] if clocks and not has_clock(sheet, dates[0]) else None
    return read_times(sheet, dates[0], clock, schedule.dates)


def _runs_backwards(sheet: Sheet, times: Times) -> bool:
    """Refuse rows out of order, since each would be labelled by a shift that did not follow it."""
    known = np.flatnonzero(np.isfinite(times.seconds))
    steps = np.diff(times.seconds[known])
    if (steps % DAY).any() and (steps == 0).any():  # Dates alone may repeat.
        cause = _(
            "It is the same time as the row above. Remove a repeated shift, and forecast each "
            "working face from a table of its own."
        )
        raise sheet.error(known[np.argmax(steps == 0) + 1], times.columns[0], cause)
    backwards = bool(np.sign(steps).sum() < 0)
    if backwards:
        wrong = steps > 0
        cause = _("It is later than the row above. Correct it, or sort the shifts oldest first.")
    else:
        wrong = steps < 0
        cause = _("It is earlier than the row above. Correct it, or sort the shifts oldest first.")
    if wrong.any():
        raise sheet.error(known[wrong.argmax() + 1], times.columns[0], cause)
    if backwards and (steps == 0).any():
        _require_last_shift_first(sheet, times, known[np.argmax(steps == 0) + 1])
    return backwards


def _require_last_shift_first(sheet: Sheet, times: Times, repeat: int) -> None:
    """A spreadsheet that sorts by date, newest first, leaves each date's shifts as they were."""
    direction = direction_within_dates(sheet, times.seconds)
    if direction > 0:
        cause = _(
            "The dates run newest first, but the shifts of each date run oldest first. "
            "Sort the dates oldest first."
        )
        raise sheet.error(repeat, times.columns[0], cause)
    if direction == 0:
        cause = _(
            "The dates run newest first, and nothing shows the order of the shifts within a date. "
            "Add a column “shift” with their numbers, or sort the shifts oldest first."
        )
        raise sheet.error(repeat, times.columns[0], cause)


def _reversed(sheet: Sheet) -> Sheet:
    return replace(
        sheet,
        frame=sheet.frame.iloc[::-1].reset_index(drop=True),
        rows=sheet.rows[::-1],
        faults={len(sheet) - 1 - at: cause for at, cause in sheet.faults.items()},
    )


def _bind(sheet: Sheet, options: InputOptions) -> tuple[Binding, list[str]]:
    """A column headed "shift" often numbers or names the shifts, rather than giving their kind."""
    binding = bind(sheet, HAZARD, options)
    if match := binding.matches.get("shift"):
        first = sheet.frame[match.header].head(30)
        if np.isnan(match.read(first, sheet.decimal).low[first.notna()]).sum() > len(first) / 4:
            others = {name: each for name, each in binding.matches.items() if each is not match}
            remark = _(
                "“{column}” is not used: it does not hold W (coal-getting) or N (preparation).",
                column=match.header,
            )
            return replace(binding, matches=others), [remark]
    return binding, []


def _fill_and_forget(values: dict[str, Floats], faults: list[Fault]) -> None:
    """With no tremors, a blank energy is zero. A row with cells out of place tells nothing."""
    for name in {"energy", "maxenergy"} & values.keys() if "nbumps" in values else ():
        values[name][np.isnan(values[name]) & (values["nbumps"] == 0)] = 0
    for fault in faults:
        for name in values:
            if fault.indicator in ("", name):
                values[name][fault.positions] = np.nan


def _label_column(sheet: Sheet) -> str | None:
    return next((header for header in sheet.frame if key(header) in _LABEL_HEADERS), None)


def _unused_label(sheet: Sheet, label: str, outcomes: Ints) -> str:
    """A record that can label itself does: a label about the wrong shift would give it away."""
    try:
        given = read_grades(sheet, label, HAZARD.grades)
    except InputError:
        given = np.full(len(sheet), UNGRADED)
    differing = np.flatnonzero((given != outcomes) & (np.minimum(given, outcomes) != UNGRADED))
    if not len(differing):
        return _(
            "“{column}” is not used: the next row's largest energy says what followed each shift.",
            column=label,
        )
    return _(
        "“{column}” is not used: the next row's largest energy says what followed each shift. "
        "The two disagree in {count} rows, first in row {row}. Check whether shifts are missing.",
        column=label,
        count=len(differing),
        row=sheet.rows[differing[0]],
    )


def _labels(sheet: Sheet, label: str | None, values: Values) -> Ints:
    if label is None:
        raise InputError(
            _(
                "{file} does not show which shifts were hazardous. Name its column of largest "
                'energies, as in --column "maxenergy=HEADER", or with --target a column that says '
                "whether the next shift was hazardous.",
                file=sheet.name,
            )
        )
    outcomes = read_grades(sheet, label, HAZARD.grades)
    # A hazardous shift has at least that much energy in all, which shows the shift that is meant.
    small = values.get("energy", np.full(len(sheet), np.nan)) < HAZARDOUS_ENERGY
    flagged = np.flatnonzero(outcomes[:-1] == 1)
    if small[flagged + 1].sum() > small[flagged].sum() + 2:
        raise InputError(
            _(
                "{file}: “{column}” seems to describe each row's own shift. It must say whether "
                "the next shift was hazardous: move its cells up one row.",
                file=sheet.name,
                column=label,
            )
        )
    return outcomes
