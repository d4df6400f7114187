"""Each row's notes and status. Rows with the same notes share one text."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from minehazard.arrays import Ints
from minehazard.i18n import sentences
from minehazard.tables.results import OK, text_column


class Notes:
    def __init__(self, size: int) -> None:
        self.status = np.full(size, OK, np.int8)
        self._codes = np.zeros(size, np.intp)
        self._texts = [""]

    def add(self, rows: Ints, text: str, status: int = OK) -> None:
        """Add one note to each of `rows`, and raise their status to at least `status`."""
        if not len(rows):
            return
        codes, earlier = pd.factorize(self._codes[rows])
        self._extend(
            rows, codes, [sentences([self._texts[code], text]) for code in earlier], status
        )

    def add_each(self, rows: Ints, texts: Sequence[str], status: int) -> None:
        """Add a note of its own to each of `rows`."""
        earlier = (self._texts[code] for code in self._codes[rows].tolist())
        joined = [sentences(pair) for pair in zip(earlier, texts, strict=True)]
        self._extend(rows, np.arange(len(rows)), joined, status)

    def _extend(self, rows: Ints, codes: Ints, texts: list[str], status: int) -> None:
        self._codes[rows] = codes + len(self._texts)
        self._texts += texts
        self.status[rows] = np.maximum(self.status[rows], status)

    def column(self) -> pd.api.extensions.ExtensionArray:
        return text_column(self._texts, self._codes)
