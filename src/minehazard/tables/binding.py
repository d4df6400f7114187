"""Which column serves which indicator, and in what unit. Settled once, on a table's first rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from minehazard.errors import InputError
from minehazard.hazards.base import Hazard
from minehazard.hazards.indicator import Indicator
from minehazard.i18n import _, listing, sentences
from minehazard.tables.headers import Matcher, Reading, split_unit, stated_unit, title_units
from minehazard.tables.levels import read_levels
from minehazard.tables.numbers import Numbers, Span, parse_numbers
from minehazard.tables.sheet import InputOptions, Sheet
from minehazard.tables.spelling import as_text, fold, key
from minehazard.tables.units import alternatives, factor, find_unit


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


@dataclass(frozen=True)
class Binding:
    hazard: Hazard  # With the user's settings.
    matches: Mapping[str, Match]
    constants: Mapping[str, Span]  # One value for every row.
    overruled: tuple[str, ...] = ()  # Headers that a constant stands in for.
    settings: tuple[str, ...] = ()  # The hazard's own, as NAME=VALUE.

    @property
    def available(self) -> set[str]:
        """The indicators that the table has, or that can be worked out from it."""
        return self.hazard.available([*self.matches, *self.constants])


def bind(sheet: Sheet, hazard: Hazard, options: InputOptions | None = None) -> Binding:
    """Match the columns of `sheet` to the indicators of `hazard`. Asks rather than guesses."""
    options = options or InputOptions()
    hazard, constants, settings = _apply_settings(hazard, options.settings)
    units = {_indicator(hazard, name).name: unit for name, unit in options.units.items()}
    chosen = {_indicator(hazard, name).name: header for name, header in options.columns.items()}
    taken = {name: sheet.column(header) for name, header in chosen.items() if header}
    candidates = find_candidates(sheet, hazard.indicators, taken.values())
    matches = {}
    for name, indicator in hazard.by_name.items():
        if name in taken:
            found = [_chosen_match(sheet, indicator, taken[name])]
        else:
            found = [] if name in chosen else candidates[name]
        if name in constants or not found:
            continue
        if len(found) > 1:
            raise InputError(
                _(
                    "{file}: more than one column could be {indicator}: {headers}. "
                    'Choose one, as in --column "{name}={header}"',
                    file=sheet.name,
                    indicator=indicator.words,
                    headers=listing(f"“{match.header}”" for match in found),
                    name=name,
                    header=found[0].header,
                )
            )
        matches[name] = replace(found[0], unit=units.get(name, found[0].unit))
        _check_unit(sheet, matches[name], stated=name in units)
    for name in units.keys() - matches.keys():
        raise InputError(
            _(
                "{file}: --unit is given for {name}, but no column is read as it.",
                file=sheet.name,
                name=name,
            )
        )
    unused = sheet.frame.columns.difference([match.header for match in matches.values()])
    for name in hazard.by_name.keys() - {*matches, *chosen, *constants}:
        if hazard.by_name[name].hint:
            _check_hints(sheet, hazard.by_name[name], unused)
    _check_scores(sheet, matches.values())
    overruled = tuple(match.header for name in constants for match in candidates[name])
    return Binding(hazard, matches, constants, overruled, settings)


def find_candidates(
    sheet: Sheet, indicators: Iterable[Indicator], taken: Iterable[str] = ()
) -> dict[str, list[Match]]:
    """For each indicator, the columns whose headers name it."""
    matcher, candidates = Matcher(indicators), defaultdict(list)
    for header in sheet.frame.columns.difference(list(taken), sort=False):
        group, own = sheet.tiers.get(header, ("", header))
        group_name, group_unit = stated_unit(group)
        forms = [f"{group_name} {own}", f"{own} {group_name}", own, group] if group else [own]
        if reading := next(filter(None, map(matcher.read, forms)), None):
            shared = _fitting(
                [stated_unit(own)[1], group_unit, *title_units(sheet.titles)], reading.indicator
            )
            match = Match(reading.indicator, reading.unit or shared, header)
            candidates[reading.indicator.name].append(match)
    return candidates


def _fitting(units: Iterable[str], indicator: Indicator) -> str:
    return next((unit for unit in units if factor(unit, indicator.unit)), "")


def _chosen_match(sheet: Sheet, indicator: Indicator, header: str) -> Match:
    """The column that the user chose. Its header may still state a unit."""
    splits = (
        split for text in [header, *sheet.tiers.get(header, ())] for split in split_unit(text)
    )
    endings = [unit for name, unit in splits if not (name[-1] + unit[0]).encode().isalpha()]
    unfitting = stated_unit(header)[1] if indicator.unit else ""
    unit = (
        _fitting(endings, indicator) or unfitting or _fitting(title_units(sheet.titles), indicator)
    )
    return Match(indicator, unit, header)


def _check_hints(sheet: Sheet, indicator: Indicator, unused: Iterable[str]) -> None:
    """Ask about a header or a title that may give `indicator`, which has no column."""
    where = {"file": sheet.name, "indicator": indicator.words, "name": indicator.name}
    otherwise = _('To go without it, say --column "{name}=".', name=indicator.name)
    for header in unused:
        if re.search(indicator.hint, fold(header[:200])):
            text = _(
                "{file}: the column “{header}” may be {indicator}. "
                'If so, say --column "{name}={header}".',
                header=header,
                **where,
            )
            raise InputError(sentences([text, otherwise]))
    for title in sheet.titles:
        if re.search(rf"({indicator.hint})\D{{0,12}}\d", fold(title[:200])):
            text = _(
                "{file}: the title “{title}” may give {indicator}. If so, say --set {name}=VALUE.",
                title=title[:60],
                **where,
            )
            raise InputError(sentences([text, otherwise]))


def _indicator(hazard: Hazard, name: str) -> Indicator:
    if name in hazard.by_name:
        return hazard.by_name[name]
    if (reading := Matcher(hazard.indicators).read(name)) and not reading.unit:
        return reading.indicator
    names = [*hazard.by_name, *(setting.name for setting in hazard.settings)]
    raise InputError(
        _("“{name}” is not known here. Choose from {names}.", name=name, names=listing(names, 30))
    )


def _apply_settings(
    hazard: Hazard, given: Mapping[str, object]
) -> tuple[Hazard, dict[str, Span], tuple[str, ...]]:
    settings = {key(setting.name): setting for setting in hazard.settings}
    chosen, constants, typed = {}, {}, []
    for name, value in given.items():
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        try:
            if setting := settings.get(key(name)):
                chosen[setting.name] = setting.parse(text)
                typed.append(f"{setting.name}={text}")
            else:
                indicator = _indicator(hazard, name)
                constants[indicator.name] = read_value(indicator, text)
        except ValueError as error:
            cause = _(setting.help) if setting else error
            raise InputError(f"--set {name}={text}: {cause}") from error
    if chosen and hazard.configure:  # A model's own grades and columns stay.
        new = hazard.configure(**chosen)
        criteria = new.criteria if hazard.criteria else ()
        hazard = replace(hazard, criteria=criteria, figures=new.figures, formula=new.formula)
    return hazard, constants, tuple(typed)


def read_value(indicator: Indicator, text: str) -> Span:
    """What one typed value allows. Raises ValueError with the cause."""
    numbers = Match(indicator).read(pd.Series([text]), ".")
    least, most = indicator.limits
    if not (numbers.low[0] <= most and numbers.high[0] >= least):
        raise ValueError(next(iter(numbers.faults), impossible(indicator)))
    return max(numbers.low[0], least), min(numbers.high[0], most)


def impossible(indicator: Indicator) -> str:
    """The cause to give for a value that `indicator` cannot take."""
    least, most = indicator.limits
    return _("It must be from {least} to {most}.", least=f"{least:g}", most=indicator.show(most))


def _check_unit(sheet: Sheet, match: Match, stated: bool) -> None:
    """Refuse a unit that does not fit, and ask about values that look like another unit."""
    indicator = match.indicator
    choices = alternatives(indicator.unit) or ["-"]
    advice = _(
        "State the column's unit with --unit {name}=UNIT, one of: {units}.",
        name=indicator.name,
        units=listing(choices),
    )
    where = {"file": sheet.name, "header": match.header, "advice": advice}
    if match.scale is None:
        raise InputError(
            _(
                "{file}, column “{header}”: “{unit}” is not a unit of {indicator}. {advice} "
                'If the column holds something else, say --column "{name}=".',
                name=indicator.name,
                unit=match.unit,
                indicator=indicator.words,
                **where,
            )
        )
    # A spreadsheet shows 0.36 as 36%, so a header that says % settles nothing.
    settled = stated or (find_unit(match.unit) and match.scale == 1 and indicator.unit != "%")
    if settled or indicator.usual is None:
        return
    cells = sheet.frame[match.header].iloc[:5000]
    values = match.read(cells[~as_text(cells).str.contains(r"[^\d\s.,eE+~-]")], sheet.decimal).high
    values = values[values > 0]
    least, most = indicator.usual
    if max((values < least).sum(), (values > most).sum()) > len(values) / 2:
        raise InputError(
            _(
                "{file}, column “{header}”: values such as {value} are unusual for {indicator} "
                "in {unit}. {advice}",
                value=f"{np.median(values):g}",
                indicator=indicator.words,
                unit=indicator.unit,
                **where,
            )
        )


def _check_scores(sheet: Sheet, matches: Iterable[Match]) -> None:
    """Scores that run from 0 to 3 would each be read one too low."""
    scored = [m for m in matches if m.indicator.is_score and m.indicator.limits[0] == 1]
    values = [parse_numbers(sheet.frame[match.header].iloc[:5000]).low for match in scored]
    zeros = [
        match.header for match, column in zip(scored, values, strict=True) if (column == 0).any()
    ]
    if len(zeros) > 1 and not any((column == 4).any() for column in values):
        raise InputError(
            _(
                "{file}: the scores in {headers} seem to start at 0. They must run from 1 to 4.",
                file=sheet.name,
                headers=listing(f"“{header}”" for header in zeros),
            )
        )
