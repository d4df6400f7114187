"""Results as a workbook: translated headings, coloured grades, and a sheet of assumptions."""

import datetime
import decimal
import math
from collections.abc import Iterable
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import pandas as pd
from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from minehazard.hazards.base import Hazard
from minehazard.i18n import _
from minehazard.tables import limits
from minehazard.tables.colours import scale_colours
from minehazard.tables.output import Look, Writer
from minehazard.tables.results import STATUSES, grade_columns, headings

HEADER = {"bold": True, "text_wrap": True, "valign": "vcenter", "bottom": 1, "bg_color": "#e8ecef"}
_STATUS_STYLES: dict[str, dict[str, Any]] = {
    "ok": {},
    "caution": {"bold": True, "font_color": "#8a4b00"},
    "not_graded": {"bold": True, "font_color": "#ffffff", "bg_color": "#4d4d4d"},
}
_DATE_FORMATS = {
    pd.Timestamp: "yyyy-mm-dd hh:mm:ss",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
}
_NARROWEST, _WIDEST = 9, 60


def check_rows(name: object, count: int) -> None:
    limits.enforce(
        name, count, limits.WORKBOOK_ROWS, _("rows in a workbook (use .csv or .parquet)")
    )


def finish(book: Workbook) -> None:
    """Close `book`, letting a full disk show as the error that it is."""
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


class Excel(Writer):
    def __init__(self, file: BinaryIO, look: Look) -> None:
        super().__init__(file, look)
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        self._book = Workbook(
            file, {"constant_memory": True, "tmpdir": self._scratch.name, "remove_timezone": True}
        )
        self._sheet = self._book.add_worksheet(_("Results"))
        self._dates = {kind: self._style(num_format=form) for kind, form in _DATE_FORMATS.items()}
        self._headings = {**(headings(look.hazard) if look.hazard else {}), **look.headings}
        self._words = self._coded_columns(look.hazard) if look.hazard else {}
        self._styles: list[Any] = []  # By column.
        self._row = 0

    def _style(self, **properties: Any) -> Any:
        return self._book.add_format(properties)

    def _coded_columns(self, hazard: Hazard) -> dict[str, dict[str, tuple[str, Any]]]:
        """For each column of codes, the text and style of each code."""
        grades = {}
        for grade, (fill, ink) in zip(
            hazard.grades, scale_colours(len(hazard.grades)), strict=True
        ):
            # The cell holds III, which sorts and filters well, and shows "III moderate".
            name = grade.title.removeprefix(grade.short)
            style = self._style(
                bg_color=fill, font_color=ink, num_format=f'@"{name}"' if name else "@"
            )
            grades[grade.code] = grade.short, style
        statuses = {
            code: (_(word), self._style(**_STATUS_STYLES[code])) for code, word in STATUSES.items()
        }
        return {**dict.fromkeys(grade_columns(hazard), grades), "status": statuses}

    def _start(self, frame: pd.DataFrame) -> None:
        header = self._style(**HEADER)
        for place, (name, cells) in enumerate(frame.items()):
            title, style = self._headings.get(name, str(name)), None
            width = 13 if name in self._words else _widest(cells.head(200).dropna())
            if name in self._headings and cells.dtype.kind == "f":
                form = "0.0%" if name.startswith("p_") else "0.0###"
                width, style = _NARROWEST, self._style(num_format=form)
            self._sheet.set_column(place, place, max(width, cell_len(title) // 2 + 4), None)
            self._styles.append(style)
            self._sheet.write_string(0, place, title, header)
        self._sheet.set_row(0, 46)
        self._sheet.freeze_panes(1, 1)

    def add(self, prepared: pd.DataFrame) -> None:
        check_rows(_("the table"), self._row + len(prepared))
        if not self.started:
            self._start(prepared)
        self.started = True
        words = [self._words.get(name) for name in prepared]
        for row in prepared.to_numpy(object, na_value=None).tolist():
            self._row += 1
            for place, cell in enumerate(row):
                if (coded := words[place]) and cell in coded:
                    self._sheet.write_string(self._row, place, *coded[cell])
                elif cell is not None:
                    self._write(place, cell)

    def _write(self, place: int, cell: Any) -> None:
        """Text is always written as text, so no cell becomes a formula or a link."""
        kind = type(cell)
        if (
            kind in (float, int, decimal.Decimal)
            and math.isfinite(cell)
            and (kind is float or abs(cell) < 1e15)
        ):
            self._sheet.write_number(self._row, place, cell, self._styles[place])
        elif kind is bool:
            self._sheet.write_boolean(self._row, place, cell)
        elif kind in self._dates:
            self._sheet.write_datetime(self._row, place, cell, self._dates[kind])
        elif text := str(cell):
            self._sheet.write_string(self._row, place, text)

    def close(self) -> None:
        self._sheet.autofilter(0, 0, self._row, len(self._styles) - 1)
        if self.look.about:
            about = self._book.add_worksheet(_("About"))
            about.set_column(0, 0, 120, self._style(text_wrap=True, valign="top"))
            for row, sentence in enumerate(self.look.about):
                about.write_string(row, 0, sentence)
        finish(self._book)

    def discard(self) -> None:
        self._scratch.cleanup()


def _widest(cells: Iterable[object]) -> int:
    return min(max([_NARROWEST, *(cell_len(str(cell)) + 2 for cell in cells)]), _WIDEST)
