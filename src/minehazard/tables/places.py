"""Where rows are: their ids, chainages, depths and coordinates."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from minehazard.arrays import Floats
from minehazard.hazards.base import Hazard
from minehazard.hazards.positions import ID_HEADERS, POSITIONS
from minehazard.tables.matches import Match, find_candidates
from minehazard.tables.numbers import Numbers, Span, parse_cells, parse_span
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import as_text, fold, key

_MARK = r"(?:[a-z]{0,3}\d?k)? ?(\d+) ?\+ ?(\d+(?:\.\d+)?)"
_CHAINAGE = re.compile(rf"{_MARK}(?: ?(?:[-~〜–—至]|to) ?(?:{_MARK}|\+?(\d{{1,3}}(?:\.\d+)?)))?")
_IDS = frozenset(map(key, ID_HEADERS.split("|")))


def parse_chainage(text: str) -> Span | None:
    """The metres at which a chainage starts and ends, if `text` is one.

    >>> parse_chainage("K12+340"), parse_chainage("DK12+340～DK12+520"), parse_chainage("K1+9~+50")
    ((12340.0, 12340.0), (12340.0, 12520.0), (1009.0, 1050.0))
    """
    if not (found := _CHAINAGE.fullmatch(fold(text)[:60])):
        return None
    km, metres, end_km, end_metres, same_km_metres = found.groups()
    start = 1000 * float(km) + float(metres)
    end = 1000 * float(end_km or km) + float(end_metres or same_km_metres or metres)
    return min(start, end), max(start, end)


def write_chainage(metres: float) -> str:
    """
    >>> write_chainage(12040.0)
    'K12+040'
    """
    km, rest = divmod(round(metres), 1000)
    return f"K{km}+{rest:03d}"


@dataclass(frozen=True)
class Places:
    """The columns that place a table's rows. A cell that cannot be read leaves its row unplaced."""

    id_column: str | None
    matches: dict[str, Match]
    has_stretches: bool  # Whether a range on its axis is a stretch of ground, and not a doubt.

    @classmethod
    def find(cls, sheet: Sheet, hazard: Hazard, taken: list[str]) -> "Places":
        found = find_candidates(sheet, POSITIONS)
        matches = {name: each[0] for name, each in found.items() if each[0].scale is not None}
        placing = [*taken, *(match.header for match in matches.values())]
        ids = [name for name in sheet.frame if key(name) in _IDS]
        if (first := sheet.frame.columns[0]) not in placing:
            ids.append(first)
        elif "chainage" in matches:
            ids.append(matches["chainage"].header)
        stretches = "depth" not in hazard.by_name or bool({"chainage", "depth_from"} & {*matches})
        return cls(next(iter(ids), None), matches, stretches)

    @property
    def axis(self) -> str | None:
        """What the rows lie along: "chainage", "depth" or nothing."""
        if "chainage" in self.matches:
            return "chainage"
        return "depth" if {"depth", "depth_from"} & {*self.matches} else None

    def extents(self, sheet: Sheet) -> tuple[Floats, Floats]:
        """Where each row starts and ends along the axis, in metres."""
        first = next((n for n in ("chainage", "depth_from", "depth") if n in self.matches), "")
        last = {"chainage": "chainage_to", "depth_from": "depth_to"}.get(first, "")
        start = self._read(sheet, first)
        ends = np.array([start.low, start.high, self._read(sheet, last).high])
        ends[np.isinf(ends)] = np.nan
        return np.fmin.reduce(ends), np.fmax.reduce(ends)

    def describe(self, sheet: Sheet) -> pd.DataFrame:
        """Each row's `row` number, `id`, typed chainage (`mark`), `start`, `end`, `x` and `y`."""
        ids = as_text(sheet.frame[self.id_column]).fillna("").array if self.id_column else ""
        start, end = self.extents(sheet)
        ends = [self.matches[n].header for n in ("chainage", "chainage_to") if n in self.matches]
        typed = sheet.frame[ends].apply(as_text).to_numpy(object, na_value="")
        marks = ["–".join(filter(None, row)) for row in typed]
        x, y = (self._read(sheet, name).low for name in "xy")
        return pd.DataFrame(
            {
                "row": sheet.rows,
                "id": ids,
                "mark": marks,
                "start": start,
                "end": end,
                "x": x,
                "y": y,
            }
        )

    def _read(self, sheet: Sheet, name: str) -> Numbers:
        if not (match := self.matches.get(name)):
            return Numbers(blank := np.full(len(sheet), np.nan), blank)
        cells = sheet.frame[match.header]
        if name.startswith("chainage") and cells.astype("str").str.contains("[+＋]").any():
            return parse_cells(
                cells, lambda text: parse_chainage(text) or parse_span(text, sheet.decimal, "m")
            )
        return match.read(cells, sheet.decimal)
