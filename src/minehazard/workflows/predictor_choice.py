"""Choosing the predictors: a hazard's indicators, the user's own columns, and no give-away."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from minehazard.arrays import Ints
from minehazard.hazards.base import Hazard
from minehazard.hazards.indicator import Indicator, Values
from minehazard.i18n import _, listing, sentences
from minehazard.tables import limits
from minehazard.tables.binding import Binding, bind
from minehazard.tables.matches import find_candidates
from minehazard.tables.results import earlier_results
from minehazard.tables.sheet import InputOptions, Sheet
from minehazard.tables.spelling import fold, key
from minehazard.validation.audit import gives_away
from minehazard.workflows import task as tasks
from minehazard.workflows.columns import own_indicators
from minehazard.workflows.findings import Log
from minehazard.workflows.task import Task

MOST_PREDICTORS = 200
MOST_VALUES = 5_000_000


def meant_headers(sheet: Sheet, hazard: Hazard, names: Sequence[str]) -> set[str]:
    """The indicators or columns that the user means. A header's own commas split it, so rejoin."""
    headers, found, start = {key(header) for header in sheet.frame if "," in fold(header)}, set(), 0
    while start < len(names):
        ends = range(min(start + 6, len(names)), start + 1, -1)
        end = next((end for end in ends if key("".join(names[start:end])) in headers), start + 1)
        name, start = ",".join(names[start:end]), end
        found.add(name if name in hazard.by_name else sheet.column(name))
    return found


def bind_cases(
    log: Log, task: Task, options: InputOptions, roles: Mapping[str, str]
) -> tuple[Binding, list[Indicator]]:
    """Match the hazard's indicators, then the user's own. Also gives the possible predictors."""
    sheet, base = log.sheet, task.base
    ignored, kept, coded = (
        meant_headers(sheet, base, names) for names in (task.ignore, task.keep, task.categorical)
    )
    rest = replace(
        sheet, frame=sheet.frame.drop(columns=[roles["target"], *ignored], errors="ignore")
    )
    dropped = dict.fromkeys(ignored & base.by_name.keys(), "")
    known = Binding(base, {}, {})
    if base.name:
        known = bind(rest, base, replace(options, columns={**options.columns, **dropped}))
        dropped |= {name: "" for name, found in _named(sheet, base).items() if found & ignored}
        options = InputOptions()
    taken = {match.header for match in known.matches.values()} | set(roles.values()) - kept
    spare = [header for header in rest.frame if header not in taken]
    shown = replace(base, grades=tasks.scales(task)[1])
    if results := [each for each in earlier_results(spare, shown) if each not in kept | coded]:
        text = _(
            "These columns are the results of an assessment, and are not learned from: {columns}.",
            columns=listing((f"“{header}”" for header in results), most=30),
        )
        log.add("unused", text)
    spare = [header for header in spare if header not in results]
    chosen = [header for header in spare if not base.name or header in kept | coded]
    limits.enforce(sheet.name, len(chosen), MOST_PREDICTORS, _("columns to learn from"))
    limits.enforce(sheet.name, len(chosen) * len(sheet), MOST_VALUES, _("values to learn from"))
    if unused := [header for header in spare if header not in chosen]:
        text = _(
            "These columns are not indicators of {hazard}, and are not learned from: {columns}. "
            "--keep adds one.",
            hazard=_(base.label),
            columns=listing((f"“{header}”" for header in unused), most=30),
        )
        log.add("unused", text)
    own = tuple(own_indicators(log, chosen, coded, kept))
    columns = {each.name: each.name for each in own}
    added = bind(rest, Hazard("", "", (), own), replace(options, columns=columns))
    hazard = replace(known.hazard, grades=shown.grades, indicators=known.hazard.indicators + own)
    if shown.grades != base.grades:
        hazard = replace(hazard, criteria=(), formula=None)
    binding = Binding(
        hazard, {**known.matches, **added.matches}, {**known.constants, **added.constants}
    )
    available = binding.available.difference(dropped.keys() - known.matches.keys())
    coded |= {name for name, match in known.matches.items() if match.header in coded}
    return binding, [
        replace(each, ordered=False) if each.name in coded and each.scored else each
        for each in hazard.indicators
        if each.name in available and (each.predictor or each.name in kept)
    ]


def _named(sheet: Sheet, hazard: Hazard) -> dict[str, set[str]]:
    """For each indicator, the headers that name it."""
    found = find_candidates(sheet, hazard.indicators)
    return {name: {match.header for match in matches} for name, matches in found.items()}


def informs(
    log: Log, binding: Binding, indicator: Indicator, values: Values, y: Ints, kept: set[str]
) -> bool:
    """Whether to learn from an indicator. One of the hazard's is measured before the event."""
    match, column = binding.matches.get(indicator.name), values[indicator.name]
    header = match.header if match else indicator.words
    if len(np.unique(column[~np.isnan(column)])) < 2:
        if match:
            text = _("“{column}” never varies, and is not learned from.", column=header)
            log.add("constant", text, column=header)
        return False
    if not gives_away(column, y, indicator.ordered):
        return True
    used = bool(indicator.label) or header in kept
    found = _("“{column}” gives the grade away: alone, it tells nearly every case.", column=header)
    if used:
        action = _(
            "If the grades were worked out from it, the scores show only that the model has "
            "learned that rule."
        )
    else:
        action = _(
            "It is not learned from. If it is known before the event and the grades were not "
            "worked out from it, bring it back with --keep."
        )
    log.add("gives_away", sentences([found, action]), column=header)
    return used
