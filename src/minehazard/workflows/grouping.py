"""The groups and times of cases, which decide what validation keeps together."""

import re

import numpy as np
import pandas as pd

from minehazard.arrays import Ints
from minehazard.i18n import _, listing
from minehazard.tables.levels import category
from minehazard.tables.numbers import parse_numbers
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import fold, is_blank, key
from minehazard.tables.times import read_times
from minehazard.validation.audit import clusters
from minehazard.validation.splitters import codes
from minehazard.workflows.findings import Log


def read_groups(log: Log, column: str) -> Ints:
    """Number the groups. Spellings that differ in case, spacing or punctuation are one."""
    cell_of, cells = pd.factorize(log.sheet.frame[column].astype("str").fillna(""))
    names = ["" if is_blank(fold(cell)) else _group_name(cell) for cell in cells]
    group_of = codes(np.array(names, dtype=object))
    merged = [at for at in clusters(group_of) if names[at[0]]]
    if merged:
        spellings = listing(" = ".join(f"“{cell}”" for cell in cells[at]) for at in merged)
        text = _(
            "In “{column}”, these spellings are taken for one group: {spellings}.",
            column=column,
            spellings=spellings,
        )
        rows = np.flatnonzero(np.isin(cell_of, np.concatenate(merged)))
        log.add("spelling", text, rows, column)
    if len(blank := np.flatnonzero(np.array([not name for name in names])[cell_of])):
        text = _(
            "“{column}” is blank in {rows}. They are kept together as one group.",
            column=column,
            rows=log.rows(blank),
        )
        log.add("groups", text, blank, column)
    return group_of[cell_of]


def rank_times(sheet: Sheet, column: str, positions: Ints, order: str | None) -> Ints:
    """The place in time of each of these rows, from plain numbers or from dates."""
    times = parse_numbers(sheet.frame[column], sheet.decimal).low[positions]
    if np.isnan(times).mean() > 0.5:
        times = read_times(sheet, column, order=order).seconds[positions]
    if (unread := np.isnan(times)).any():
        cause = _("It must be a number, or a date such as 2024-03-01.")
        raise sheet.error(positions[unread.argmax()], column, cause)
    return codes(times)


def _group_name(cell: str) -> str:
    """Its letters and its numbers, so that panel 1-12 is not 11-2, nor level -100 level 100."""
    plain = category(cell)
    sign = "-" if re.search(r"(^|\s)-\d", plain) else ""
    return sign + " ".join(filter(None, map(key, re.split(r"(\d+)", plain)))) or fold(cell)
