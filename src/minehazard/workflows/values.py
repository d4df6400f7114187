"""One number a cell to learn from, with a finding on each cell that is not plainly one."""

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.hazards.indicator import CONTRADICTION, Step
from minehazard.i18n import _, sentences
from minehazard.tables.binding import Binding, impossible
from minehazard.tables.readings import read_indicators
from minehazard.workflows.findings import Log


def read_values(log: Log, binding: Binding) -> dict[str, Floats]:
    """Every indicator that the table has or implies. A faulty cell becomes a blank."""
    readings = read_indicators(log.sheet, binding)
    faulty: dict[str, list[int]] = {name: [] for name in binding.matches}
    for fault in readings.faults:
        if fault.indicator:
            faulty[fault.indicator] += fault.positions.tolist()
            text = sentences([fault.texts[0], _as_blank(log, fault.positions)])
            log.add("impossible", text, fault.positions, binding.matches[fault.indicator].header)
    middles = readings.middles()
    for name, match in binding.matches.items():
        low, high, column = readings.low[name], readings.high[name], match.header
        if len(ranges := np.flatnonzero(low < high)):
            text = _(
                "“{column}” holds a range or a limit in {rows}. A range is taken at its middle, "
                "and a limit at its stated value.",
                column=column,
                rows=log.rows(ranges),
            )
            log.add("ranges", text, ranges, column)
        blanks = np.setdiff1d(np.flatnonzero(np.isnan(low)), faulty[name])
        if 0 < len(blanks) < len(low):
            text = _("“{column}” is blank in {rows}.", column=column, rows=log.rows(blanks))
            log.add("blanks", text, blanks, column)
    values, steps = binding.hazard.derive(middles)
    for step in steps:
        _report(log, binding, step)
        target = step.derivation.target
        values[target] = np.where(step.impossible, np.nan, values[target])
    return values


def _as_blank(log: Log, positions: Ints) -> str:
    return _("Taken as a blank in {rows}.", rows=log.rows(positions))


def _report(log: Log, binding: Binding, step: Step) -> None:
    derivation = step.derivation
    target = binding.hazard.by_name[derivation.target]
    if derivation.assumption and step.used.any():
        log.add("assumption", _(derivation.assumption), np.flatnonzero(step.used))
    if len(rows := np.flatnonzero(step.impossible)):
        what = _("The {indicator} cannot be worked out.", indicator=target.words)
        cause = _(derivation.fault) or impossible(target)
        log.add("impossible", sentences([what, cause, _as_blank(log, rows)]), rows)
    if len(rows := np.flatnonzero(step.discord)):
        column = binding.matches[target.name].header if target.name in binding.matches else ""
        text = _(
            "“{column}” is over {share} off {formula} as worked out from its columns in {rows}.",
            column=column or target.words,
            share=f"{CONTRADICTION:.0%}",
            formula=target.symbol,
            rows=log.rows(rows),
        )
        kept = _("The columns are used.") if derivation.definition else _("It is used as it is.")
        log.add("contradiction", sentences([text, kept]), rows, column)
