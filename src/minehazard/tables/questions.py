"""Where a guess about a column could lower a grade, the user is asked."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from minehazard.arrays import Floats
from minehazard.errors import InputError
from minehazard.hazards.base import Suspicion
from minehazard.hazards.indicator import CONTRADICTION, Indicator
from minehazard.i18n import _, listing, sentences
from minehazard.tables.headers import title_units
from minehazard.tables.matches import Match, chosen_match, fitting
from minehazard.tables.numbers import parse_numbers
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import as_text, fold
from minehazard.tables.units import alternatives, factor, find_unit

_LOOKED_AT = 5000  # rows
_NO_AMOUNT = re.compile(r"(\b(date|time|year|id|no\.?|source|method)|日期|时间|年份|号|来源|方法)$")
_A_VALUE = r"\D{0,12}(?!(19|20)\d\d[年/.-]|20\d\d$|\d+[号#月])\d"  # and not a date or a name


def which_column(sheet: Sheet, rivals: list[Match]) -> InputError:
    indicator = rivals[0].indicator
    return InputError(
        _(
            "{file}: more than one column could be {indicator}: {headers}. "
            'Choose one, as in --column "{name}={header}"',
            file=sheet.name,
            indicator=indicator.words,
            headers=listing(f"“{match.header}”" for match in rivals),
            name=indicator.name,
            header=rivals[0].header,
        )
    )


def check_rivals(sheet: Sheet, match: Match, unused: Iterable[str]) -> None:
    """Ask about a worse column that may be the same indicator, such as a second aquifer's."""
    indicator = match.indicator
    for header in _hinted(indicator, unused):
        if (rival := chosen_match(sheet, indicator, header)).scale:
            own, other = _worse_ends(sheet, match), _worse_ends(sheet, rival)
            if (indicator.danger * (other - own) > CONTRADICTION * np.abs(own)).any():
                raise which_column(sheet, [rival, match])


def check_suspicion(sheet: Sheet, suspicion: Suspicion, matches: Mapping[str, Match]) -> None:
    """`matches` has all of its inputs."""
    said = (
        part for each in matches.values() for part in sheet.tiers.get(each.header, [each.header])
    )
    if any(re.search(suspicion.settled_by, fold(part)) for part in said):
        return
    inputs = [matches[name] for name in suspicion.inputs]
    columns = np.array([_worse_ends(sheet, match) for match in inputs])
    known = columns[:, ~np.isnan(columns).any(axis=0)]
    if known.size and suspicion.looks_wrong(*known).all():
        raise InputError(
            _(
                "{file}, columns {headers}: {cause} "
                'If they are right, say --column "{name}={header}".',
                file=sheet.name,
                headers=listing(f"“{match.header}”" for match in inputs),
                cause=_(suspicion.text),
                name=suspicion.inputs[0],
                header=inputs[0].header,
            )
        )


def _hinted(indicator: Indicator, headers: Iterable[str]) -> list[str]:
    texts = {header: fold(header[:200]) for header in headers}
    return [
        header
        for header, text in texts.items()
        if re.search(indicator.hint, text) and not _NO_AMOUNT.search(text)
    ]


def _worse_ends(sheet: Sheet, match: Match) -> Floats:
    numbers = match.read(sheet.frame[match.header].iloc[:_LOOKED_AT], sheet.decimal)
    return numbers.low if match.indicator.danger < 0 else numbers.high


def check_hints(sheet: Sheet, indicator: Indicator, unused: Iterable[str]) -> None:
    """Ask about a header, a title or a note that may give `indicator`, which has no column."""
    where = {"file": sheet.name, "indicator": indicator.words, "name": indicator.name}
    otherwise = _('To go without it, say --column "{name}=".', name=indicator.name)
    for header in _hinted(indicator, unused):
        text = _(
            "{file}: the column “{header}” may be {indicator}. "
            'If so, say --column "{name}={header}".',
            header=header,
            **where,
        )
        raise InputError(sentences([text, otherwise]))
    for line in (*sheet.titles, *sheet.footnotes):
        if re.search(f"({indicator.hint}){_A_VALUE}", fold(line[:200])):
            text = _(
                "{file}: the line “{line}” may give {indicator}. If so, say --set {name}=VALUE.",
                line=line[:60],
                **where,
            )
            raise InputError(sentences([text, otherwise]))


def check_unit(sheet: Sheet, match: Match, stated: bool) -> None:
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
    noted = "" if match.unit else fitting(title_units(sheet.footnotes), indicator)
    if noted and factor(noted, indicator.unit) != 1:  # A note may be about anything.
        raise InputError(
            _(
                "{file}, column “{header}” has no unit, and a note speaks of {unit}. {advice}",
                unit=noted,
                **where,
            )
        )
    # A spreadsheet shows 0.36 as 36%, so a header that says % settles nothing.
    settled = stated or (find_unit(match.unit) and match.scale == 1 and indicator.unit != "%")
    if settled or indicator.usual is None:
        return
    cells = sheet.frame[match.header].iloc[:_LOOKED_AT]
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


def check_scores(sheet: Sheet, matches: Iterable[Match]) -> None:
    """Scores that run from 0 to 3 would each be read one too low."""
    scored = [m for m in matches if m.indicator.is_score and m.indicator.limits[0] == 1]
    values = [parse_numbers(sheet.frame[match.header].iloc[:_LOOKED_AT]).low for match in scored]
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
