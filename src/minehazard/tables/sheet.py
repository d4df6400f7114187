"""A user's table, as typed, and the options that say how to read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from minehazard.arrays import Ints
from minehazard.errors import InputError
from minehazard.files import StrPath
from minehazard.i18n import _, listing, sentences
from minehazard.tables.spelling import as_text, fold, key


@dataclass(frozen=True)
class InputOptions:
    """The keywords that every function takes for its input."""

    sheet: str | None = None
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # header by indicator; "" for none
    units: Mapping[str, str] = field(default_factory=dict)  # unit by indicator
    settings: Mapping[str, object] = field(default_factory=dict)  # for every row, or the hazard


@dataclass(frozen=True)
class Sheet:
    """A table, or one run of rows of a long one."""

    name: str
    frame: pd.DataFrame  # Headers are distinct strings. Cells are as the file holds them.
    rows: Ints  # The number that the user sees beside each row.
    decimal: str | None = "."
    tiers: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # of two-row headers
    titles: tuple[str, ...] = ()  # The rows above the header.
    faults: Mapping[int, str] = field(default_factory=dict)  # of whole rows, by position
    skipped: tuple[str, ...] = ()  # A sentence on each thing that is not part of the table.
    footnotes: tuple[str, ...] = ()  # The notes among and under its rows.
    share_read: float = 1.0
    digest: str = ""  # Its file's fingerprint, where the file is no longer at hand.
    is_text: bool = False  # Whether its file has no types, only text.
    in_memory: bool = False  # Whether the rest of its table is already read, too.

    def __len__(self) -> int:
        return len(self.frame)

    def column(self, header: str) -> str:
        """The column that the user means by `header`, whatever their case and spacing."""
        for form in (str, fold, key):
            wanted = form(header)
            found = [name for name in self.frame if form(name) == wanted]
            found = found or [
                name for name, (_top, own) in self.tiers.items() if form(own) == wanted
            ]
            if wanted and len(found) == 1:
                return found[0]
        raise InputError(
            _(
                "{file} has no column “{header}”. Its columns are: {headers}.",
                file=self.name,
                header=header,
                headers=listing(self.frame, most=30),
            )
        )

    def describe(self, positions: Ints, column: str, cause: str) -> list[str]:
        """Name each of these cells, quote it, and give the `cause`."""
        filled = sentences([_("Row {row}, column “{column}” holds “{text}”."), "{cause}"])
        blank = sentences([_("Row {row}, column “{column}” is blank."), "{cause}"])
        texts = as_text(self.frame[column].iloc[positions]).fillna("").str.slice(0, 40)
        return [
            (filled if text else blank)
            .format(row=row, column=column, text=text, cause=cause)
            .strip()
            for row, text in zip(self.rows[positions].tolist(), texts.tolist(), strict=True)
        ]

    def error(self, position: int, column: str, cause: str) -> InputError:
        """The error for a cell that stops the work."""
        (text,) = self.describe(np.array([position]), column, cause)
        return InputError(f"{self.name}: {text}")


Source = StrPath | pd.DataFrame | Sheet
