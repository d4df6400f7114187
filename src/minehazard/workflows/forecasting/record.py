"""A monitoring record as one row a shift, whichever form it came in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from minehazard.arrays import Floats, Ints
from minehazard.errors import InputError
from minehazard.hazards.base import UNGRADED
from minehazard.hazards.indicator import Values
from minehazard.hazards.seismic import HAZARDOUS_ENERGY
from minehazard.i18n import _
from minehazard.tables.binding import Binding
from minehazard.tables.readings import Fault, Readings, read_indicators
from minehazard.tables.sheet import Sheet
from minehazard.tables.times import HOUR, check_order, time_of_day

MOST_SHIFTS = 200_000
_SHORTEST_SHIFT, _LONGEST_SHIFT = 1, 168  # hours


@dataclass(frozen=True)
class Schedule:
    """When shifts begin, and how the record writes its dates."""

    hours: float = 8
    start: str = "00:00"
    dates: str | None = None

    def __post_init__(self) -> None:
        if not _SHORTEST_SHIFT <= self.hours <= _LONGEST_SHIFT:
            raise InputError(_("--shift-hours must be from 1 to 168."))
        if time_of_day(self.start) is None:
            raise InputError(_("--shift-start must be a time of day, such as 06:00."))
        check_order(self.dates)

    @property
    def seconds(self) -> int:
        return round(self.hours * HOUR)

    @property
    def offset(self) -> float:
        """Seconds from midnight to the start of a shift."""
        return time_of_day(self.start) or 0.0

    @property
    def per_day(self) -> int:
        """After how many shifts the same one comes round."""
        return max(round(24 / self.hours), 1)


@dataclass(frozen=True)
class Record:
    """Shifts, oldest first. `outcomes` is the only part of a row that looks ahead."""

    name: str
    schedule: Schedule
    inputs: pd.DataFrame  # What the output shows of each shift.
    values: Values  # NaN where a cell is blank or faulty.
    outcomes: Ints  # The grade of the shift that followed, or UNGRADED where it is not known.
    faults: Sequence[Fault]
    columns: Mapping[str, str]  # What each header was taken for.
    remarks: Sequence[str]
    rows: Ints | None = None  # Of a shift table: the number that the user sees beside each.
    starts: np.ndarray | None = None  # Of a catalogue: when each shift began.
    newest_first: bool = False  # Whether the user's table runs the other way.
    unplaced: Sequence[str] = field(default_factory=list)  # Why each event has no shift.

    def __len__(self) -> int:
        return len(self.outcomes)


def read_cells(sheet: Sheet, binding: Binding) -> Readings:
    """Read the indicators. Beside 1.250.000, a cell of 12.500 is no small tremor."""
    cells = pd.concat(sheet.frame[match.header].astype("str") for match in binding.matches.values())
    pointed = cells[cells.str.contains(r"\d\.\d")]
    in_threes = pointed.str.fullmatch(r"-?[1-9]\d{0,2}(\.\d{3})+").all()
    grouped = in_threes and (pointed.str.count(r"\.") > 1).any()
    return read_indicators(replace(sheet, decimal=",") if grouped else sheet, binding)


def measured(readings: Readings) -> dict[str, Floats]:
    """One value a cell: the top of a range, or the stated end of a limit such as >5000."""
    limits = {name: readings.binding.hazard.by_name[name].possible[1] for name in readings.high}
    return {
        name: np.where(high == limits[name], readings.low[name], high)
        for name, high in readings.high.items()
    }


def label_itself(largest: Floats) -> Ints:
    """For each shift, the grade of the next, from the largest energy in each.

    >>> label_itself(np.array([0, 1e4, 9e3, np.nan]))
    array([ 1,  0, -1, -1])
    """
    grades = np.where(np.isnan(largest), UNGRADED, largest >= HAZARDOUS_ENERGY)
    return np.append(grades[1:], UNGRADED)


def meanings(binding: Binding, times: Sequence[str]) -> dict[str, str]:
    """What each header was taken for, with the unit that it was read in."""
    taken = dict.fromkeys(times, _("time"))
    for match in binding.matches.values():
        unit = match.unit if match.scale != 1 else match.indicator.unit
        taken[match.header] = f"{match.indicator.words} ({unit})" if unit else match.indicator.words
    return taken
