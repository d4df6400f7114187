"""Which column serves which indicator, and in what unit. Settled once, on a table's first rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from minehazard.errors import InputError
from minehazard.hazards.base import Hazard
from minehazard.hazards.indicator import Indicator
from minehazard.i18n import _, listing
from minehazard.tables import questions
from minehazard.tables.headers import Matcher
from minehazard.tables.matches import Match, chosen_match, find_candidates
from minehazard.tables.numbers import Span
from minehazard.tables.results import earlier_results
from minehazard.tables.sheet import InputOptions, Sheet
from minehazard.tables.spelling import key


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
    results = earlier_results(sheet.frame.columns, hazard)
    candidates = find_candidates(sheet, hazard.indicators, [*taken.values(), *results])
    matches = {}
    for name, indicator in hazard.by_name.items():
        if name in taken:
            found = [chosen_match(sheet, indicator, taken[name])]
        else:
            found = [] if name in chosen else candidates[name]
        if name in constants or not found:
            continue
        if len(found) > 1:
            raise questions.which_column(sheet, found)
        matches[name] = replace(found[0], unit=units.get(name, found[0].unit))
        questions.check_unit(sheet, matches[name], stated=name in units)
    for name in units.keys() - matches.keys():
        raise InputError(
            _(
                "{file}: --unit is given for {name}, but no column is read as it.",
                file=sheet.name,
                name=name,
            )
        )
    overruled = tuple(match.header for name in constants for match in candidates[name])
    binding = Binding(hazard, matches, constants, overruled, settings)
    _ask_about_the_rest(sheet, binding, chosen, results)
    return binding


def _ask_about_the_rest(
    sheet: Sheet, binding: Binding, chosen: Iterable[str], results: list[str]
) -> None:
    """Question what is left unread, and what looks misread, unless the user has had their say."""
    hazard, matches = binding.hazard, binding.matches
    settled, given = {*chosen, *binding.constants}, {*matches, *binding.constants}
    unused = sheet.frame.columns.difference([*results, *(each.header for each in matches.values())])
    wanted = {
        name for each in hazard.derivations if each.target not in given for name in each.inputs
    }
    for name, indicator in hazard.by_name.items():
        if name in settled or not indicator.hint:
            continue
        if name in matches:
            questions.check_rivals(sheet, matches[name], unused)
        elif indicator.predictor or name in wanted:
            questions.check_hints(sheet, indicator, unused)
    for suspicion in hazard.suspicions:
        if matches.keys() - settled >= {*suspicion.inputs}:
            questions.check_suspicion(sheet, suspicion, matches)
    questions.check_scores(sheet, matches.values())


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
