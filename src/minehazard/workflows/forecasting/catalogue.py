"""A catalogue with one row an event, binned into shifts."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from minehazard.arrays import Floats, Ints
from minehazard.errors import InputError
from minehazard.hazards.seismic import EVENTS, HAZARDOUS_ENERGY
from minehazard.i18n import _, listing
from minehazard.tables.binding import Binding, bind
from minehazard.tables.readings import Fault
from minehazard.tables.sheet import InputOptions, Sheet
from minehazard.tables.spelling import key
from minehazard.tables.times import (
    DAY,
    Times,
    find_time_columns,
    has_clock,
    read_times,
    refuse_unread_clock,
)
from minehazard.workflows.forecasting.record import (
    MOST_SHIFTS,
    Record,
    Schedule,
    label_itself,
    meanings,
    measured,
    read_cells,
)

_LOGARITHM = {"log", "log10", "lg", "log10j"}
_MOST_UNPLACED = 0.1  # of all events
_STRAY_DAYS, _MOST_STRAYS = 180, 10  # so few events, so far from the rest, are mistyped
_SILENT_DAYS = 7
_MOST_NAMED = 3  # faulty events, in the notes of one shift


def read_catalogue(
    sheet: Sheet, options: InputOptions, time_headers: Mapping[str, str], schedule: Schedule
) -> Record:
    binding = _bind(sheet, options)
    times = _times(sheet, time_headers, schedule)
    energy, faults = _energies(sheet, binding)
    placed = np.flatnonzero(np.isfinite(times.seconds))
    if len(placed) < (1 - _MOST_UNPLACED) * len(sheet):
        raise InputError(f"{sheet.name}: {times.faults[0].texts[0]}")
    events = placed[np.lexsort((energy[placed], times.seconds[placed]))]
    seconds, energy = times.seconds[events], energy[events]
    _refuse_strays(sheet, times.columns[0], events, seconds, schedule)

    origin = seconds[0] // DAY * DAY + schedule.offset
    numbers = ((seconds - origin) // schedule.seconds).astype(np.intp)
    edges = _moments(origin + schedule.seconds * np.arange(numbers[0], numbers[-1] + 2))
    shift_of = np.full(len(sheet), -1)
    shift_of[events] = numbers - numbers[0]
    values = _totals(shift_of[events], energy)
    inputs = pd.DataFrame({"shift_start": edges[:-1], "shift_end": edges[1:], **values})
    unplaced = {at: text for fault in times.faults for at, text in _cells(fault)}
    return Record(
        sheet.name,
        schedule,
        inputs.astype({"nbumps": "Int64"}),
        values,
        label_itself(values["maxenergy"]),
        list(_by_shift(faults, shift_of)),
        meanings(binding, times.columns),
        [*_remarks(seconds, edges, schedule), *sheet.skipped],
        starts=edges[:-1],
        unplaced=[unplaced[at] for at in sorted(unplaced)],
    )


def _bind(sheet: Sheet, options: InputOptions) -> Binding:
    """Find the one column of energies, or else of their logarithms."""
    columns, units = dict(options.columns), dict(options.units)
    if key(units.get("energy", "")) in _LOGARITHM:
        del units["energy"]
        plain = bind(sheet, EVENTS, replace(options, units={**units, "energy": "J"}))
        if match := plain.matches.get("energy"):
            columns = {"energy": "", "log_energy": match.header}
    binding = bind(sheet, EVENTS, replace(options, columns=columns, units=units))
    if binding.matches:
        name = min(binding.matches, key=lambda name: name not in columns)
        return replace(binding, matches={name: binding.matches[name]}, constants={})
    raise InputError(
        _(
            "{file} has no column of energies. A catalogue needs each event's time and energy; "
            'name the column, as in --column "energy=HEADER". A magnitude must first be turned '
            "into energy by the mine's own relation. For a table of shifts, see: minehazard "
            "hazards seismic. The file's columns are: {headers}.",
            file=sheet.name,
            headers=listing(sheet.frame, most=30),
        )
    )


def _times(sheet: Sheet, headers: Mapping[str, str], schedule: Schedule) -> Times:
    dates, clocks = find_time_columns(sheet, headers)
    whole = [header for header in dates if has_clock(sheet, header)]
    dates, clocks = (whole, []) if whole else (dates, clocks)
    if not dates:
        raise InputError(
            _(
                "{file} has no column of dates such as 2024-03-01 14:30. A catalogue needs each "
                "event's time and energy. The file's columns are: {headers}.",
                file=sheet.name,
                headers=listing(sheet.frame, most=30),
            )
        )
    for role, found in ("time" if whole else "date", dates), ("time", clocks):
        if len(found) > 1:
            raise InputError(
                _(
                    "{file}: more than one column could be {indicator}: {headers}. "
                    'Choose one, as in --column "{name}={header}"',
                    file=sheet.name,
                    indicator=_("time"),
                    headers=listing(f"“{header}”" for header in found),
                    name=role,
                    header=found[0],
                )
            )
    if not (whole or clocks) and (schedule.seconds % DAY or schedule.offset):
        refuse_unread_clock(sheet, headers, dates[0])
        raise InputError(
            _(
                "{file}, column “{header}”: there are dates but no times of day, so events cannot "
                "be put in shifts. Add the times, or forecast by the day with --shift-hours 24.",
                file=sheet.name,
                header=dates[0],
            )
        )
    return read_times(sheet, dates[0], clocks[0] if clocks else None, schedule.dates)


def _energies(sheet: Sheet, binding: Binding) -> tuple[Floats, list[Fault]]:
    """Each event's energy in joules. A blank is a fault: the tremor could have been any size."""
    ((name, match),) = binding.matches.items()
    readings = read_cells(sheet, binding)
    energy = measured(readings)[name]
    blank = np.isnan(energy)
    for fault in readings.faults:
        energy[fault.positions], blank[fault.positions] = np.nan, False
    template = _("Row {row}, column “{column}” is blank.")
    texts = [template.format(row=row, column=match.header) for row in sheet.rows[blank].tolist()]
    faults = [*readings.faults, Fault(name, np.flatnonzero(blank), texts)]
    return (10**energy if name == "log_energy" else energy).round(6), faults


def _refuse_strays(
    sheet: Sheet, column: str, events: Ints, seconds: Floats, schedule: Schedule
) -> None:
    """One mistyped year would add thousands of quiet shifts that never were."""
    gaps = np.diff(seconds, prepend=seconds[0])
    for after in np.flatnonzero(gaps > _STRAY_DAYS * DAY).tolist():
        if min(after, len(events) - after) <= _MOST_STRAYS:
            cause = _(
                "It is {days} days from the rest of the record. Correct it, or remove the row.",
                days=f"{gaps[after] / DAY:,.0f}",
            )
            raise sheet.error(events[after - (2 * after < len(events))], column, cause)
    if (seconds[-1] - seconds[0]) / schedule.seconds + 1 > MOST_SHIFTS:
        raise InputError(
            _(
                "{file} runs from row {first} ({start}) to row {last} ({end}), which is past the "
                "limit of {limit} shifts. Check the years, or use longer shifts.",
                file=sheet.name,
                first=sheet.rows[events[0]],
                start=moment(_moments(seconds[0])),
                last=sheet.rows[events[-1]],
                end=moment(_moments(seconds[-1])),
                limit=f"{MOST_SHIFTS:,}",
            )
        )


def _totals(shifts: Ints, energy: Floats) -> dict[str, Floats]:
    """Each shift's count and energies. An event of no energy only shows that the record goes on."""
    largest = np.zeros(shifts[-1] + 1)
    np.fmax.at(largest, shifts, energy)
    total = np.bincount(shifts, energy)
    # Beside an event of unknown size, all that can be known is that a shift was hazardous.
    largest[np.isnan(total) & (largest < HAZARDOUS_ENERGY)] = np.nan
    return {"nbumps": np.bincount(shifts, energy != 0), "energy": total, "maxenergy": largest}


def _cells(fault: Fault) -> Iterator[tuple[int, str]]:
    return zip(fault.positions.tolist(), fault.texts, strict=True)


def _by_shift(faults: list[Fault], shift_of: Ints) -> Iterator[Fault]:
    """The faults of events as faults of their shifts, each shift once in any one `Fault`."""
    for fault in faults:
        shifts = pd.Series(shift_of[fault.positions])
        turn = shifts.groupby(shifts).cumcount().where(shifts >= 0)
        for place in range(_MOST_NAMED):
            chosen = np.flatnonzero(turn == place)
            yield Fault("", shifts.to_numpy()[chosen], [fault.texts[at] for at in chosen.tolist()])


def _moments(seconds: Floats) -> np.ndarray:
    return np.floor(seconds).astype("int64").astype("datetime64[s]")


def moment(time: np.ndarray | np.datetime64) -> str:
    """A time as people read it: 2024-03-01 14:30."""
    return str(np.datetime_as_string(time, "m")).replace("T", " ")


def _remarks(seconds: Floats, edges: np.ndarray, schedule: Schedule) -> Iterator[str]:
    yield _(
        "{events} events were put in shifts of {hours} hours, the first from {start}. A shift with "
        "no event counts as quiet.",
        events=f"{len(seconds):,}",
        hours=f"{schedule.hours:g}",
        start=moment(edges[0]),
    )
    gaps = np.diff(seconds, prepend=seconds[0])
    if gaps[after := gaps.argmax()] > _SILENT_DAYS * DAY:
        yield _(
            "There is no event from {start} to {end}. If the system was off, those shifts were not "
            "truly quiet, and the scores flatter the forecast.",
            start=moment(_moments(seconds[after - 1])),
            end=moment(_moments(seconds[after])),
        )
