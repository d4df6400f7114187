"""Forecast the next shift's seismic hazard from a monitoring record's own past."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from minehazard import __version__
from minehazard.errors import InputError
from minehazard.files import StrPath
from minehazard.hazards.base import UNGRADED
from minehazard.hazards.seismic import EVENTS, HAZARD, HAZARDOUS_ENERGY, LAST_SHIFT
from minehazard.i18n import _, sentences
from minehazard.progress import Progress
from minehazard.tables.matches import find_candidates
from minehazard.tables.output import Look
from minehazard.tables.reader import fingerprint, read_sheet
from minehazard.tables.results import NOT_GRADED
from minehazard.tables.sheet import InputOptions, Source
from minehazard.tables.writer import write_table
from minehazard.workflows.forecasting import history
from minehazard.workflows.forecasting.catalogue import read_catalogue
from minehazard.workflows.forecasting.record import Record, Schedule
from minehazard.workflows.forecasting.shift_table import read_shift_table
from minehazard.workflows.forecasting.skill import Said, Skill, measure_skill
from minehazard.workflows.forecasting.table import note_faults, tabulate

ALWAYS_QUIET = "always_quiet"

_TIME_HEADERS = ("date", "time", "datetime", "timestamp", "日期", "时间", "发生时间", "发震时间")
_ONLY_OF_SHIFTS = ("nbumps", "maxenergy", "genergy", "gpuls")


@dataclass(frozen=True)
class Outlook:
    """A record's forecasts, and how they fared. `shifts` has one row a shift, oldest first."""

    record: Record
    history: history.History
    shifts: pd.DataFrame
    skill: Skill | None  # None until shifts of both kinds have followed a forecast.
    fingerprint: str

    @property
    def table(self) -> pd.DataFrame:
        """`shifts` in the user's order, after a row for each event whose time cannot be read."""
        table = self.shifts.iloc[:: -1 if self.record.newest_first else 1].reset_index(drop=True)
        if unplaced := self.record.unplaced:
            table = table.reindex(range(-len(unplaced), len(table))).reset_index(drop=True)
            table.loc[: len(unplaced) - 1, "status"] = "not_graded"
            table.loc[: len(unplaced) - 1, "notes"] = unplaced
        table.attrs["assumptions"] = self.assumptions
        return table

    @property
    def not_graded(self) -> int:
        return len(self.record.unplaced) + int((self.shifts["status"] == "not_graded").sum())

    @property
    def assumptions(self) -> list[str]:
        return [
            _(HAZARD.scope),
            _("Each forecast is about the shift after its row, and uses no later row."),
            _(
                "An alarm is a chance above the 80th percentile of the previous 270 forecasts, so "
                "about one shift in five has one, even in a calm spell. As a safeguard of this "
                "program's own, a chance of 50% or more is always an alarm."
            ),
            *self.record.remarks,
        ]

    def save(self, path: StrPath) -> None:
        """Write `table` as .csv, .xlsx, .json or .parquet."""
        headings = {"alarm_level": _("Alarm level")}
        if self.record.starts is not None:
            headings |= {"shift_start": _("Shift start"), "shift_end": _("Shift end")}
            headings |= {name: HAZARD.by_name[name].title for name in self.record.values}
        about = [
            f"{HAZARD.title}: {self.record.name} (minehazard {__version__})",
            *self.assumptions,
            *(f"{header} → {meaning}" for header, meaning in self.record.columns.items()),
        ]
        write_table(self.table, path, Look(HAZARD, headings, about))


def forecast(source: Source, **options: Any) -> pd.DataFrame:
    """Forecast from a table of shifts or a catalogue of events, as a file or a DataFrame.

    The result has one row a shift, and each row's forecast is about the shift that follows it.
    `options` are those of `outlook`. The assumptions are in `attrs["assumptions"]`.
    """
    result = outlook(source, **options)
    table = result.table
    if isinstance(source, pd.DataFrame) and result.record.rows is not None:
        table.index = source.index
    return table


def outlook(
    source: Source,
    *,
    shift_hours: float = 8,
    shift_start: str = "00:00",
    dates: str | None = None,
    target: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Outlook:
    """As `forecast`, with the scores and all else that a report is made from.

    A catalogue is binned into shifts of `shift_hours`, one of which begins at `shift_start`.
    `dates` is "ymd", "dmy" or "mdy". `target` names the labels of a shift table that has no
    largest energies. `options` are `sheet`, `encoding`, `columns`, `units` and `settings`.
    """
    schedule = Schedule(shift_hours, str(shift_start), dates)
    given = {name: value for name, value in options.items() if value is not None}
    record = read_record(source, InputOptions(**given), schedule, target)
    notes = note_faults(record)
    usable = notes.status != NOT_GRADED
    past = history.replay(record.values, record.outcomes, usable, schedule.per_day, progress)
    if np.isnan(past.chance).all():
        raise InputError(_too_short(record, list(notes.column()[~usable])))
    rules = simple_rules(record)
    never: Said = np.zeros(len(record)), np.zeros(len(record), int)
    skill = measure_skill(
        record.outcomes, (past.chance, past.alarms), {**rules, ALWAYS_QUIET: never}
    )
    return Outlook(record, past, tabulate(record, past, rules, notes), skill, fingerprint(source))


def read_record(
    source: Source, options: InputOptions, schedule: Schedule, target: str | None = None
) -> Record:
    """A table is one of shifts if it has any column that only a shift can have."""
    sheet = read_sheet(source, options, [*HAZARD.indicators, *EVENTS.indicators], _TIME_HEADERS)
    columns = dict(options.columns)
    times = {role: columns.pop(role) for role in columns.keys() & {"date", "time"}}
    options = replace(options, columns=columns)
    found = dict.fromkeys(find_candidates(sheet, HAZARD.indicators), "found") | columns
    if target or any(found.get(name) for name in _ONLY_OF_SHIFTS):
        return read_shift_table(sheet, options, times, schedule, target)
    return read_catalogue(sheet, options, times, schedule)


def simple_rules(record: Record) -> dict[str, Said]:
    """What "same as last shift" and the mine's own ratings say after each shift."""
    just_ended = np.append(UNGRADED, record.outcomes[:-1])
    rules = {LAST_SHIFT.name: (np.where(just_ended < 0, np.nan, just_ended), just_ended)}
    return rules | {
        criterion.name: criterion.apply(record.values)
        for criterion in HAZARD.criteria
        if {*criterion.inputs} <= record.values.keys()
    }


def _too_short(record: Record, faults: list[str]) -> str:
    hazardous, quiet = (int((record.outcomes == grade).sum()) for grade in (1, 0))
    said = [
        _(
            "{file} is too short a record to forecast from. Shifts: {shifts}; known to be "
            "hazardous: {hazardous}; known to be quiet: {quiet}. A forecast needs {fewest} shifts "
            "to learn from, at least {each} of each kind, and then 30 to 50 more to set the alarm "
            "level.",
            file=record.name,
            shifts=len(record),
            hazardous=hazardous,
            quiet=quiet,
            fewest=history.FEWEST_SHIFTS,
            each=history.FEWEST_OF_A_KIND,
        )
    ]
    largest = np.nan_to_num(record.values.get("maxenergy", HAZARDOUS_ENERGY)).max()
    if 0 < largest < HAZARDOUS_ENERGY:
        said.append(
            _(
                "No tremor reaches 10⁴ J: the largest is {energy} J. If the energies are in "
                "another unit, say so, as in --unit {name}=kJ. A catalogue also takes "
                "--unit energy=log10.",
                energy=f"{largest:g}",
                name="maxenergy" if record.starts is None else "energy",
            )
        )
    if faults:
        said[:0] = [_("Shifts that cannot be used: {count}.", count=len(faults)), faults[0]]
    return sentences(said)
