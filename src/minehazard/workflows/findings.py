"""What is found while cases are read and checked, with its rows named as the user sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from minehazard.arrays import Ints
from minehazard.hazards.positions import ID_HEADERS
from minehazard.i18n import _, listing
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import key

Kind = Literal[
    "reversed",
    "left_out",
    "gives_away",
    "impossible",
    "two_grades",
    "mixed_units",
    "contradiction",
    "twins",
    "duplicates",
    "rare_grade",
    "spelling",
    "groups",
    "ranges",
    "blanks",
    "id",
    "constant",
    "unused",
    "assumption",
]
"""The gravest first."""

MOST_NAMED = 12
_ID_KEYS = frozenset(map(key, ID_HEADERS.split("|")))


@dataclass(frozen=True)
class Finding:
    kind: Kind
    text: str  # What was found and what was done about it, in the user's language.
    rows: tuple[int, ...] = ()  # All of them, where the text names only the first few.
    column: str = ""

    @property
    def gravity(self) -> int:
        """0 for the gravest kind."""
        return get_args(Kind).index(self.kind)

    @property
    def is_fault(self) -> bool:
        """Whether the user should look into it, and not just know of it."""
        return self.gravity < get_args(Kind).index("ranges")


def names_rows(header: str) -> bool:
    """Whether `header` is one that people put over ids."""
    return key(header) in _ID_KEYS


class Log:
    """Collects the findings on one table. Positions count its rows from 0."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.findings: list[Finding] = []

    def add(self, kind: Kind, text: str, positions: Iterable[int] = (), column: str = "") -> None:
        rows = self.sheet.rows[np.fromiter(positions, dtype=np.intp)]
        self.findings.append(Finding(kind, text, tuple(rows.tolist()), column))

    @cached_property
    def _id_column(self) -> str | None:
        frame = self.sheet.frame
        return next(
            (h for h in frame if names_rows(h) and frame[h].nunique() > len(frame) / 2), None
        )

    def rows(self, positions: Ints) -> str:
        """As in "row 6 (id 5)" or "rows 6, 83 (id 5, 82)"."""
        numbers = listing(self.sheet.rows[positions[:MOST_NAMED]].tolist(), MOST_NAMED)
        if len(positions) > MOST_NAMED:
            return _(
                "rows {rows} and {count} more", rows=numbers, count=len(positions) - MOST_NAMED
            )
        text = _("rows {rows}", rows=numbers) if positions[1:].size else _("row {row}", row=numbers)
        if self._id_column is None:
            return text
        ids = self.sheet.frame[self._id_column].iloc[positions]
        shown = listing(ids.astype("str").fillna("–").str.slice(0, 20), MOST_NAMED)
        return _("{rows} ({column} {ids})", rows=text, column=self._id_column, ids=shown)

    def sets(self, sets: Sequence[Ints]) -> str:
        """Several sets of rows, the first few by name."""
        text = _("; ").join(self.rows(positions) for positions in sets[:MOST_NAMED])
        if len(sets) <= MOST_NAMED:
            return text
        return _("{sets}; and {count} more sets", sets=text, count=len(sets) - MOST_NAMED)
