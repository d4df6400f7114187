"""The columns whose headers name an indicator, and the units that they are in."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from minehazard.hazards.indicator import Indicator
from minehazard.tables.headers import Matcher, Reading, split_unit, stated_unit, title_units
from minehazard.tables.levels import read_levels
from minehazard.tables.numbers import Numbers, parse_numbers
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import fold, key
from minehazard.tables.units import factor, find_unit


@dataclass(frozen=True)
class Match(Reading):
    """An indicator's column, and the unit that the column is in."""

    header: str = ""

    @property
    def unit_name(self) -> str:
        unit = find_unit(self.unit)
        return unit.name if unit else self.unit

    def read(self, cells: pd.Series, decimal: str | None) -> Numbers:
        if self.indicator.levels:
            return read_levels(cells, self.indicator, decimal)
        return parse_numbers(cells, decimal, self.indicator.unit, self.scale or 1.0)


def find_candidates(
    sheet: Sheet, indicators: Iterable[Indicator], taken: Iterable[str] = ()
) -> dict[str, list[Match]]:
    """For each indicator, the columns whose headers name it."""
    matcher, candidates = Matcher(indicators), defaultdict(list)
    with_dry = {group for group, own in sheet.tiers.values() if key(stated_unit(own)[0]) == "dry"}
    for header in sheet.frame.columns.difference(list(taken), sort=False):
        group, own = sheet.tiers.get(header, ("", header))
        group_name, group_unit = stated_unit(group)
        forms = [f"{group_name} {own}", f"{own} {group_name}", own, group] if group else [own]
        if group in with_dry and key(stated_unit(own)[0]) == "wet":
            forms = [group]  # Beside Dry, Wet is a state of the sample, and not the index.
        reading = next(filter(None, map(matcher.read, forms)), None)
        if reading and not re.search(reading.indicator.not_under or "(?!)", fold(group[:200])):
            shared = fitting(
                [stated_unit(own)[1], group_unit, *title_units(sheet.titles)], reading.indicator
            )
            match = Match(reading.indicator, reading.unit or shared, header)
            candidates[reading.indicator.name].append(match)
    return candidates


def fitting(units: Iterable[str], indicator: Indicator) -> str:
    return next((unit for unit in units if factor(unit, indicator.unit)), "")


def chosen_match(sheet: Sheet, indicator: Indicator, header: str) -> Match:
    """The column that the user chose. Its header may still state a unit."""
    splits = (
        split for text in [header, *sheet.tiers.get(header, ())] for split in split_unit(text)
    )
    endings = [unit for name, unit in splits if not (name[-1] + unit[0]).encode().isalpha()]
    unfitting = stated_unit(header)[1] if indicator.unit else ""
    unit = fitting(endings, indicator) or unfitting or fitting(title_units(sheet.titles), indicator)
    return Match(indicator, unit, header)
