"""A table's cells as values of indicators, with each faulty cell named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.hazards.indicator import Values
from minehazard.i18n import _
from minehazard.tables.binding import Binding, impossible
from minehazard.tables.headers import Matcher
from minehazard.tables.matches import Match
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import as_text
from minehazard.tables.units import factor

_LOOKED_AT = 200  # faulty cells of a column, for a second header


@dataclass(frozen=True)
class Fault:
    """Cells of one indicator that cannot be used, or with no indicator, whole rows."""

    indicator: str
    positions: Ints
    texts: Sequence[str]  # One a position: its row, column, content and cause.


@dataclass(frozen=True)
class Readings:
    """The least and the most that each cell allows, in the indicator's own unit.

    Both are NaN where the cell is blank or faulty. Nothing is derived yet.
    """

    binding: Binding
    low: Values
    high: Values
    faults: Sequence[Fault]

    def middles(self) -> dict[str, Floats]:
        """One value a cell: the middle of a range, or the stated end of a limit such as <768."""
        middles = {}
        for name, low in self.low.items():
            high, indicator = self.high[name], self.binding.hazard.by_name[name]
            least, most = indicator.limits
            middle = np.where(low == least, high, np.where(high == most, low, (low + high) / 2))
            middles[name] = middle if indicator.ordered else np.where(low == high, low, np.nan)
        return middles


def read_indicators(sheet: Sheet, binding: Binding) -> Readings:
    low: dict[str, Floats] = {}
    high: dict[str, Floats] = {}
    faults = []
    if sheet.faults:
        faults.append(Fault("", np.array(list(sheet.faults)), list(sheet.faults.values())))
    for name, match in binding.matches.items():
        numbers = match.read(sheet.frame[match.header], sheet.decimal)
        least, most = match.indicator.limits
        beyond = (numbers.high < least) | (numbers.low > most)
        for positions in numbers.faults.values():
            _refuse_second_header(sheet, binding, match, positions[:_LOOKED_AT])
        causes: Mapping[str, Ints] = numbers.faults
        if beyond.any():
            causes = {**causes, impossible(match.indicator): np.flatnonzero(beyond)}
        for cause, positions in causes.items():
            faults.append(Fault(name, positions, sheet.describe(positions, match.header, cause)))
        low[name] = high[name] = np.where(beyond, np.nan, np.maximum(numbers.low, least))
        if numbers.high is not numbers.low:
            high[name] = np.where(beyond, np.nan, np.minimum(numbers.high, most))
    for name, (least, most) in binding.constants.items():
        low[name] = np.full(len(sheet), float(least))
        high[name] = low[name] if least == most else np.full(len(sheet), float(most))
    return Readings(binding, low, high, faults)


def _refuse_second_header(sheet: Sheet, binding: Binding, match: Match, positions: Ints) -> None:
    """A faulty cell that is another unit or header means that the rows below would be misread."""
    matcher = Matcher(binding.hazard.indicators)
    for position, text in zip(
        positions, as_text(sheet.frame[match.header].iloc[positions]), strict=True
    ):
        other_unit = factor(text.strip("()[] "), match.indicator.unit) not in (None, match.scale)
        if other_unit or (len(text) > 1 and not match.indicator.levels and matcher.read(text)):
            cause = _(
                "That looks like a new unit or header for the rows under it. "
                "Put the unit in the column's header, and give each table a file of its own."
            )
            raise sheet.error(int(position), match.header, cause)
