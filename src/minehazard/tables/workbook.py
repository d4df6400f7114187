"""Workbooks: xlsx, xls and ods, whatever their names end in."""

import html
import io
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import numpy as np
import pandas as pd
import python_calamine as calamine

from minehazard.errors import InputError
from minehazard.i18n import _, listing
from minehazard.tables import limits
from minehazard.tables.body import find_body
from minehazard.tables.layout import Header, Knows, distinct_names, find_header
from minehazard.tables.numbers import decimal_mark_of
from minehazard.tables.opendocument import Merged, merged_cells
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import fold

_FAR_CELL = re.compile(rb'r="([A-Z]{2,3})\d+"[^>/]*>')
_UNWORKED = re.compile(rb'<c r="([A-Z]+)(\d+)"(?: s="\d+")?><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')
_FAR_ROW = re.compile(rb'r="[A-Z]+(\d{5,})"[^>/]*>')

_Formula = tuple[bytes, bytes, bytes]  # Its column's letters, its row's number, and its text.
_Merges = Mapping[str, Sequence[Merged]] | None  # By sheet, or None where calamine knows them.


@dataclass(frozen=True)
class _Found:
    title: str
    grid: list[list[Any]]
    header: Header
    merged: Sequence[Merged]

    @property
    def merit(self) -> tuple[bool, int, int]:
        """Filled sheets with known headers come first, and otherwise the largest."""
        cells = (len(self.grid) - self.header.last - 1) * sum(map(bool, self.header.names))
        return (
            cells > 0 and self.header.known > 1,
            self.header.known,
            0 if self.header.known else cells,
        )

    def rivals(self, best: "_Found") -> bool:
        """Whether it could as well be the table. One column more or less decides nothing."""
        filled = self.merit[0] and 3 * self.header.known >= 2 * best.header.known
        return filled or self.merit == best.merit


def read_workbook(path: Path, wanted: str | None, knows: Knows) -> Sheet | None:
    limits.enforce(path.name, path.stat().st_size / 1e6, limits.WORKBOOK_MB, _("MB for a workbook"))
    content = io.BytesIO(path.read_bytes())
    try:
        merged, unworked = _inspect(content, path.name)
        content.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(content)
        titles = _titles(book, wanted, path.name)
        tables = [_find(book, title, merged, knows, path.name) for title in titles]
        for table in filter(None, tables):
            _restore_formulas(unworked.get(book.sheet_names.index(table.title), []), table.grid)
    except calamine.PasswordError as error:
        raise InputError(
            _("{file} is protected by a password. Save a copy without one.", file=path.name)
        ) from error
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ExpatError) as error:
        raise InputError(
            _("{file} is damaged, or is not a workbook. Open it and save it again.", file=path.name)
        ) from error
    found = sorted(filter(None, tables), key=lambda table: table.merit, reverse=True)
    if not found or len(found[0].grid) == found[0].header.last + 1:
        return None
    if len(rivals := [table.title for table in found if table.rivals(found[0])]) > 1:
        raise InputError(
            _(
                "{file} has such a table on more than one sheet: {sheets}. Choose with --sheet.",
                file=path.name,
                sheets=listing(rivals),
            )
        )
    others = [table.title for table in found[1:] if table.merit[0]]
    skipped = (
        [_("Only this sheet was read, not {sheets}.", sheets=listing(others))] if others else []
    )
    name = f"{path.name} [{found[0].title}]" if len(book.sheet_names) > 1 else path.name
    return _sheet(found[0], name, skipped, knows)


def _inspect(content: io.BytesIO, name: str) -> tuple[_Merges, dict[int, list[_Formula]]]:
    """Refuse a zipped workbook that would fill the memory.

    Returns what calamine leaves out: merged cells, and the formulas that nothing has worked out.
    """
    if not zipfile.is_zipfile(content):
        return None, {}
    unworked = {}
    with zipfile.ZipFile(content) as archive:
        expanded = sum(member.file_size for member in archive.infolist())
        limits.enforce(name, expanded / 1e6, limits.EXPANDED_MB, _("MB once unpacked"))
        if "content.xml" in archive.namelist():
            return merged_cells(archive.read("content.xml")), {}
        for member in archive.namelist():
            if found := re.fullmatch(r"xl/worksheets/(?:sheet(\d{1,9})|[^/]+)\.xml", member):
                _check_extent(xml := archive.read(member), name)
                if found[1] and b"<f>" in xml:
                    unworked[int(found[1]) - 1] = _UNWORKED.findall(xml)
    return None, unworked


def _check_extent(xml: bytes, name: str) -> None:
    """The reader holds a sheet as one rectangle, so a stray cell far away costs as much as data."""
    if letters := {*_FAR_CELL.findall(xml)}:
        height = max(map(int, _FAR_ROW.findall(xml)), default=0)
        _check_size(name, height, max(map(_column_number, letters)))


def _check_size(name: str, height: int, width: int) -> None:
    limits.enforce(name, width, limits.COLUMNS, _("columns"))
    limits.enforce(name, width * height, limits.WORKBOOK_CELLS, _("cells in a sheet"))


def _restore_formulas(formulas: list[_Formula], grid: list[list[Any]]) -> None:
    """A formula that no spreadsheet has worked out reads as a blank. Show it, as a fault."""
    for letters, number, formula in formulas:
        row, column = int(number) - 1, _column_number(letters) - 1
        if row < len(grid) and column < len(grid[row]) and grid[row][column] in (None, ""):
            grid[row][column] = "=" + html.unescape(formula.decode())


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _titles(book: calamine.CalamineWorkbook, wanted: str | None, name: str) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    if wanted is None:
        return [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]
    if titles := [each.name for each in sheets if fold(each.name) == fold(wanted)]:
        return titles[:1]
    raise InputError(
        _(
            "{file} has no sheet “{sheet}”. Its sheets are: {sheets}.",
            file=name,
            sheet=wanted,
            sheets=listing(each.name for each in sheets),
        )
    )


def _find(
    book: calamine.CalamineWorkbook, title: str, merges: _Merges, knows: Knows, name: str
) -> _Found | None:
    sheet = book.get_sheet_by_name(title, load_merged_cells=merges is None)
    _check_size(name, *(last + 1 for last in sheet.end or (0, 0)))
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    header = find_header(grid, knows)
    merged = sheet.merged_cell_ranges if merges is None else merges.get(title, ())
    return _Found(title, grid, header, merged) if header else None


def _sheet(found: _Found, name: str, skipped: list[str], knows: Knows) -> Sheet:
    grid, header = found.grid, found.header
    frame = _frame(found)
    rows = np.arange(len(frame)) + header.last + 2
    # A row is judged by its own cells. One with none is the lower half of a tall row.
    keep, notes, footnotes = find_body(frame, rows, header)
    merged_down = [
        (top, bottom, left)
        for (top, left), (bottom, _right) in found.merged
        if header.last < top < min(bottom, len(grid)) and left < len(grid[top])
    ]
    for top, bottom, left in merged_down:
        for row in grid[top + 1 : bottom + 1]:
            row[left] = grid[top][left]
    if merged_down:
        frame = _frame(found)
    frame = frame[keep].reset_index(drop=True).apply(_typed) if keep.any() else frame[keep]
    return Sheet(
        name,
        frame,
        rows[keep],
        decimal_mark_of(frame, knows),
        header.tiers,
        header.titles,
        skipped=(*skipped, *notes),
        footnotes=footnotes,
    )


def _frame(found: _Found) -> pd.DataFrame:
    """The cells under the header, less the columns that have neither a name nor a value."""
    body, titles = found.grid[found.header.last + 1 :], found.header.names
    columns = ([_plain(row[place]) for row in body] for place in range(len(titles)))
    return pd.DataFrame(
        {
            name: pd.Series(cells, dtype=object)
            for name, title, cells in zip(distinct_names(titles), titles, columns, strict=True)
            if title or any(cell is not None for cell in cells)
        }
    )


def _plain(cell: object) -> object:
    """A workbook stores 7 as 7.0, and #DIV/0! as an error."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell
    return cell.value if isinstance(cell, calamine.CellError) else None if cell == "" else cell


def _typed(column: pd.Series) -> pd.Series:
    """A column of one kind gets that kind's type. A mixed one stays as it is."""
    kind = pd.api.types.infer_dtype(column)
    types = {
        "string": "str",
        "empty": "str",
        "floating": "float64",
        "mixed-integer-float": "float64",
    }
    if kind == "integer":
        return column.astype("Int64" if column.hasnans else "int64")
    return column.astype(types.get(kind, "object"))
