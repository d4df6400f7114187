"""Cells to dates and times of day, as people, Excel and monitoring systems write them.

Times are taken as written, on the mine's clock. Every step works on a whole column at once.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from minehazard.arrays import Floats, Mask
from minehazard.errors import InputError
from minehazard.i18n import _, listing
from minehazard.tables.readings import Fault
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import key

HOUR, DAY = 3600, 86_400
ORDERS = ("ymd", "dmy", "mdy")

_EXCEL_1970 = 25_569  # Excel's number for 1 January 1970
_STAMP_SPANS = (20_000, 80_000), (5e8, 5e9), (5e11, 5e12)  # days, seconds, milliseconds
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_RESPELLINGS = (
    # Weekdays, and the dates that Excel puts before a bare time of day.
    (
        r"^'|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?|(星期|周).|^(1899-12-3.|1900-01-01|0 days) ",
        "",
    ),
    (r"(\d)(st|nd|rd|th)\b( of)?", r"\1"),
    (r"^((?:19|20)\d\d)(\d\d)(\d\d)[t _]?(\d\d)(\d\d)(\d\d)", r"\1-\2-\3 \4:\5:\6"),
    (r"^((?:19|20)\d\d)(\d\d)(\d\d)[t _]?(\d\d)(\d\d)$", r"\1-\2-\3 \4:\5"),
    (r"^((?:19|20)\d\d)(\d\d)(\d\d)(\.0$|$| )", r"\1-\2-\3 "),
    (r" (\d\d?)[-.](\d\d)[-.](\d\d)$", r" \1:\2:\3"),
    (r"[时点]$", ":00"),
)
_MOMENT = (
    r"^[\s,]*(?:(?P<a>\d{1,4}|[a-z]{3,9})[-/.年\s]+(?P<b>\d\d?|[a-z]{3,9})[-/.月,\s]+"
    r"(?P<c>\d{4}|\d\d?)(?:[日号.]?(?:[-t_,\s]+(?:at )?|$)|[日号]))?"
    r"(?:(?P<half>上午|下午)?\s*(?P<hour>\d\d?)[:时点h](?P<minute>\d\d?)分?"
    r"(?::?(?P<second>\d\d?)(?:[.,:]\d+)?秒?)?\s*(?P<noon>[ap]\.?m\.?)?"
    r"\s*(?P<zone>z|(?:utc|gmt)?\s*(?:[-+]\d\d?(?::?\d\d)?)?))?\s*$"
)
_TIME_WORDS = re.compile("date|day|time|日期|时间|时刻|^t$|^utc$")
_SPAN_WORDS = re.compile("dur|rise|持续")
_SAMPLE = 200


@dataclass(frozen=True)
class Times:
    """Each row's time, in seconds from the start of 1970. NaN where its cell is a fault."""

    seconds: Floats
    columns: tuple[str, ...]  # That of the date, then any that holds the time of day apart.
    faults: list[Fault]


class _Cells:
    """A column in its parts, before the order of year, month and day is known."""

    def __init__(self, cells: pd.Series) -> None:
        texts = pc.utf8_normalize(pa.array(cells.astype("str").fillna("")), "NFKC")
        texts = pc.utf8_lower(pc.utf8_trim_whitespace(texts))
        for pattern, plain in _RESPELLINGS:
            texts = pc.replace_substring_regex(texts, pattern, plain)
        parts = pc.extract_regex(texts, _MOMENT)
        self._part = {name: pc.struct_field(parts, name) for name in parts.type.names}
        self._number = _numbers(pc.replace_substring(texts, ",", "."), r"^\d+(\.\d+)?$")
        self._named = {place: self._month_names(place) for place in "ab"}
        self._digits = {place: _numbers(self._part[place]) for place in "abc"}
        self.has_date = ~np.isnan(self._digits["c"])
        self.year_first = self._digits["a"] > 99
        self.clock = self._clock()

    def _month_names(self, place: str) -> Floats:
        found = pc.index_in(pc.utf8_slice_codeunits(self._part[place], 0, 3), pa.array(_MONTHS))
        return found.to_numpy(zero_copy_only=False).astype(float) + 1

    def _is(self, part: str, pattern: str) -> Mask:
        return np.asarray(pc.match_substring_regex(self._part[part], pattern).fill_null(False))

    def _clock(self) -> Floats:
        """Seconds since midnight: NaN where none is given, and infinite where impossible."""
        hour, minute, second = (_numbers(self._part[name]) for name in ("hour", "minute", "second"))
        morning = self._is("noon", "a") | self._is("half", "上")
        evening = self._is("noon", "p") | self._is("half", "下")
        hour = np.where((morning | evening) & (hour <= 12), hour % 12 + 12 * evening, hour)
        clock = hour * HOUR + minute * 60 + np.nan_to_num(second)
        return np.where((clock > DAY) | (minute > 59) | (second > 60), np.inf, clock)

    def days(self, order: str) -> Floats:
        """Each date as days from 1970. A full year or a month's name overrules `order`."""
        a, b, c = self._digits.values()
        named_a, named_b = self._named.values()
        ymd = self.year_first | ((order == "ymd") & np.isnan(named_a) & np.isnan(named_b))
        mdy = ~ymd & (~np.isnan(named_a) | ((order == "mdy") & np.isnan(named_b)))
        year = np.where(ymd, a, c)
        year = np.where(year < 100, year + np.where(year < 70, 2000, 1900), year)
        month = np.where(mdy, np.fmax(a, named_a), np.fmax(b, named_b))
        day = np.select([ymd, mdy], [c, b], a)
        possible = (year >= 1900) & (month >= 1) & (month <= 12) & (day >= 1)
        months = np.where(possible, (year - 1970) * 12 + month - 1, 0).astype("datetime64[M]")
        first, following = ((months + n).astype("datetime64[D]").astype(float) for n in (0, 1))
        return np.where(possible & (first + day <= following), first + day - 1, np.nan)

    @property
    def stamps(self) -> Floats:
        """Seconds from 1970 for cells that are Excel's day numbers, or Unix times."""
        number = self._number
        spans = [(number > low) & (number < high) for low, high in _STAMP_SPANS]
        return np.select(spans, [(number - _EXCEL_1970) * DAY, number, number / 1000], np.nan)

    @property
    def times_of_day(self) -> Floats:
        """Seconds since midnight for cells with no date. Excel keeps them as parts of a day."""
        clock = _without_colons(self._number)
        if clock is None:
            clock = np.where(self._number < 1, self._number * DAY, np.nan)
        clock = np.where(np.isnan(clock), self.clock, clock)
        return np.where(self.has_date | np.isinf(clock), np.nan, clock)

    @property
    def offsets(self) -> list[int]:
        """The whole hours from UTC that the cells state."""
        zones = filter(None, pc.unique(self._part["zone"]).to_pylist())
        return [int(found[0]) if (found := re.search(r"[-+]\d\d?", zone)) else 0 for zone in zones]


def _numbers(texts: pa.Array, pattern: str = r"^\d+$") -> Floats:
    numbers = pc.if_else(pc.match_substring_regex(texts, pattern), texts, None).cast(pa.float64())
    return numbers.to_numpy(zero_copy_only=False)


def _without_colons(numbers: Floats) -> Floats | None:
    """Seconds since midnight, if a column shows that it holds times such as 1405, 140500 or 14.05.

    It does so by skipping 60 to 99, which decimal hours and counts of minutes or seconds do not.
    """
    known = np.isfinite(numbers)
    if not known.any():
        return None
    top = np.quantile(numbers[known], 0.9)
    scale = 10_000 if top <= 24 else 100 if top <= 2400 else 1
    digits = (np.where(known, numbers, np.nan) * scale).round(3)  # HHMMSS
    hour, minute, second = digits // 10_000, digits // 100 % 100, digits % 100
    fits = (digits <= 240_000) & (minute < 60) & (second < 60)
    _distinct, each = np.unique(digits[known], return_index=True)
    if fits[known][each].mean() < 0.9 or len(np.unique(hour[fits])) < 3:
        return None
    # A few round values, such as 14.5 or 600, could skip them by chance. A day has 1440 minutes.
    if len(np.unique(minute[fits])) < 10 and not (1440 < top <= 2400 or top > DAY):
        return None
    return np.where(fits, hour * HOUR + minute * 60 + second, np.nan)


def time_of_day(text: str) -> float | None:
    """Seconds since midnight, if `text` is a time of day or a whole hour.

    >>> time_of_day("6:30"), time_of_day("10 pm"), time_of_day("25")
    (23400.0, 79200.0, None)
    """
    text = re.sub(r"^\s*(\d\d?)\s*([ap]m)?\s*$", r"\1:00\2", text, flags=re.I)
    (seconds,) = _Cells(pd.Series([text])).clock
    return float(seconds) if np.isfinite(seconds) else None


def find_time_columns(sheet: Sheet, chosen: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The columns that hold dates, and those that hold only times of day.

    `chosen` may name a "date" and a "time". Otherwise columns headed as such come before others,
    and only they may hold bare numbers.
    """
    dates: dict[str, tuple[bool, bool]] = {}
    clocks: dict[str, tuple[bool, bool]] = {}
    named = [sheet.column(header) for header in chosen.values() if header]
    for header, column in sheet.frame.items():
        sample = column.head(50 * _SAMPLE).dropna().head(_SAMPLE)
        headed = header in named or bool(_TIME_WORDS.search(key(header)))
        if sample.empty or (column.dtype.kind in "iufb" and not headed):
            continue
        cells = _Cells(sample)
        dated = np.isfinite([cells.days(order) for order in ORDERS]).any(axis=0)
        timed = np.isfinite(_Cells(_spread(column)).times_of_day if headed else cells.clock)
        rank = header in named, headed
        if np.mean(dated | (headed & np.isfinite(cells.stamps))) > 0.5:
            dates[str(header)] = rank
        elif timed.mean() > 0.5 and not _SPAN_WORDS.search(key(header)):
            clocks[str(header)] = rank
    return _foremost(dates), _foremost(clocks)


def _spread(column: pd.Series) -> pd.Series:
    """Cells from all over a column, since its first may lie within one hour."""
    filled = column.dropna()
    return filled.sample(min(len(filled), 5 * _SAMPLE), random_state=0)


def refuse_unread_clock(sheet: Sheet, chosen: Mapping[str, str], date: str) -> None:
    """Name a column beside `date` that is meant to hold the times of day, where none was found."""
    for header in [sheet.column(chosen["time"])] if chosen.get("time") else sheet.frame:
        filled = sheet.frame[header].notna()
        meant = chosen.get("time") or re.search("time|hour|时间|时刻|时分", key(header))
        if meant and header != date and filled.any() and not _SPAN_WORDS.search(key(header)):
            cause = _(
                "The column does not show which times of day these are. "
                "Write hours and minutes with a colon, as in 14:05."
            )
            raise sheet.error(int(filled.argmax()), header, cause)


def _foremost(ranks: Mapping[str, tuple[bool, bool]]) -> list[str]:
    return [header for header, rank in ranks.items() if rank == max(ranks.values())]


def has_clock(sheet: Sheet, column: str) -> bool:
    """Whether a column of dates gives times of day too. Midnight throughout is none."""
    cells = _Cells(sheet.frame[column].iloc[:: max(len(sheet) // _SAMPLE, 1)])
    return bool((cells.clock > 0).any() or (cells.stamps % DAY > 0).any())


def read_times(
    sheet: Sheet, date: str, clock: str | None = None, order: str | None = None
) -> Times:
    """Read the column `date`, with its times of day in the column `clock` if they stand apart.

    `order` is one of `ORDERS`. Without it, the column must show which is the day and which the
    month.
    """
    cells = _Cells(sheet.frame[date])
    if np.ptp(cells.offsets or [0]) > 1:  # Summer time moves the shifts with the clock.
        raise InputError(
            _(
                "{file}, column “{header}”: the times are in different time zones. "
                "Give them all in the mine's own time.",
                file=sheet.name,
                header=date,
            )
        )
    days = cells.days(order or _settle_order(sheet, date, cells))
    seconds = np.fmax(days * DAY + np.where(np.isnan(cells.clock), 0, cells.clock), cells.stamps)
    seconds[np.isinf(seconds)] = np.nan
    cause = _("It is not a date or a time such as 2024-03-01 14:30.")
    faults = [_fault(sheet, date, np.isnan(seconds), cause)]
    if clock:
        within = _Cells(sheet.frame[clock]).times_of_day
        seconds = seconds // DAY * DAY + within
        faults.append(_fault(sheet, clock, np.isnan(within), _("It is not a time such as 14:30.")))
    columns = (date, clock) if clock else (date,)
    # Excel's 08:00 is a hair short of it, and would fall in the shift before.
    return Times(seconds.round(2), columns, [fault for fault in faults if len(fault.positions)])


def _fault(sheet: Sheet, column: str, unread: Mask, cause: str) -> Fault:
    positions = np.flatnonzero(unread)
    return Fault("time", positions, sheet.describe(positions, column, cause))


def _settle_order(sheet: Sheet, column: str, cells: _Cells) -> str:
    """The one order of year, month and day that the column allows."""
    readings = np.array([cells.days(order) for order in ORDERS])
    read = np.isfinite(readings)
    # A few mistyped cells are faults of their own. They neither settle the order nor unsettle it.
    counts = read.sum(axis=1)
    best = int(counts.argmax())
    rivals = counts >= counts[best] - min(2, counts[best] // 100)
    doubtful = read[best] & (readings[rivals] != readings[best]).any(axis=0)
    if doubtful.any():
        choices = [f"--dates {order}" for order, rival in zip(ORDERS, rivals, strict=True) if rival]
        cause = _(
            "The dates do not show which number is the day and which the month or year. "
            "Say so with one of: {choices}.",
            choices=listing(choices),
        )
        raise sheet.error(int(doubtful.argmax()), column, cause)
    strangers = read.any(axis=0) & ~read[best]
    if strangers.sum() > 2 or _half_converted(readings[best], cells.year_first):
        cause = _(
            "The column seems to mix dates that have the day first with dates that have the month "
            "first. Export the record again with the year first, as in 2024-03-01."
        )
        at = strangers if strangers.any() else cells.year_first
        raise sheet.error(int(at.argmax()), column, cause)
    return ORDERS[best]


def _half_converted(days: Floats, year_first: Mask) -> bool:
    """Excel swaps day and month in foreign dates up to the 12th, and leaves the rest as text."""
    known = np.isfinite(days)
    early = pd.DatetimeIndex(days[known].astype("datetime64[D]")).day <= 12
    return bool(0 < early.sum() < len(early) and (early == year_first[known]).all())


def check_order(order: str | None) -> None:
    if order not in (None, *ORDERS):
        raise InputError(_("--dates must be ymd, dmy or mdy."))
