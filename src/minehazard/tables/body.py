"""Telling a table's rows from the notes, totals and rules among them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from minehazard.arrays import Ints, Mask
from minehazard.i18n import _
from minehazard.tables.layout import RULE, Header, cell_text, is_number

_EMPTY = f"[-–—/\\s\u3000\xa0\\x00\\x1a]*|{RULE}"
_TOTAL = r"\s*((grand |sub-?)?totals?|sum|合\s*计|总\s*计|小\s*计)\s*[:：]?\s*"
_NOTE = (
    r"([#*]+\s|(notes?|sources?|remarks?)\b|(注|备注|说明|数据来源|制表人?)(\d?[:：.、]|\s|$)).*"
)
_SENTENCE = r".*([:：。]|\.$).*|(\S+\s+){5,}\S+"


class Body(NamedTuple):
    keep: Mask
    skipped: tuple[str, ...]  # A sentence on each other row that holds anything,
    footnotes: tuple[str, ...]  # and the text of those that are notes.


def find_body(frame: pd.DataFrame, rows: Ints, header: Header) -> Body:
    """Empty rows, rules, repeated headers, totals and notes do not belong. A bare id does."""
    titles = [name for name in header.names if name]
    keep, skipped, footnotes = np.ones(len(frame), bool), [], []
    positions = np.flatnonzero(_doubtful(frame, titles[0]))
    for position, row in zip(
        positions, frame.iloc[positions].to_numpy(object, na_value=None), strict=True
    ):
        cells = list(filter(None, map(cell_text, row)))
        if cells == titles or all(re.fullmatch(_EMPTY, cell) for cell in cells):
            keep[position] = False
        elif (note := _is_note(cells, frame.shape[1])) or re.fullmatch(_TOTAL, cells[0], re.I):
            keep[position] = False
            if note:
                footnotes.append(" ".join(cells))
            skipped.append(
                _(
                    "Row {row} is a note or a total, and is left out: “{text}”.",
                    row=rows[position],
                    text=" ".join(cells)[:60],
                )
            )
    return Body(keep, tuple(skipped), tuple(footnotes))


def _doubtful(frame: pd.DataFrame, title: str) -> Mask:
    """The few rows worth a closer look, told in bulk by their first filled cell."""
    columns = [pa.array(frame[name].astype("str")) for name in frame]
    lead = pc.coalesce(*columns, "")

    def leads_with(pattern: str) -> Mask:
        return np.asarray(pc.match_substring_regex(lead, f"(?is)^({pattern})$"))

    doubtful = leads_with(f"{_TOTAL}|{_EMPTY}|{_NOTE}") | np.asarray(pc.equal(lead, title))
    sparse = sum(np.asarray(cells.is_valid(), int) for cells in columns) <= _most_in_note(
        len(columns)
    )
    return doubtful | (sparse & leads_with(_SENTENCE)) if np.any(sparse) else doubtful


def _most_in_note(width: int) -> int:
    return width * 3 // 4


def _is_note(cells: list[str], width: int) -> bool:
    if len(cells) > _most_in_note(width):
        return False
    if re.fullmatch(_NOTE, cells[0], re.I | re.S):
        # "Prepared by:" may have a date beside it. A remark beside more numbers leads a row.
        allowed = 1 if re.search("[:：]", cells[0]) else 0
        return sum(bool(re.match(r"[<>≤≥~+-]*\d", cell)) for cell in cells[1:]) <= allowed
    return all(re.fullmatch(_SENTENCE, cell[:200], re.S) and not is_number(cell) for cell in cells)
