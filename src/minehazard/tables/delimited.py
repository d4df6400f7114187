"""CSV, TSV and ARFF, a block of rows at a time."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, TextIO

import chardet
import numpy as np
import pandas as pd
import pyarrow as pa

from minehazard.errors import InputError
from minehazard.i18n import _
from minehazard.tables import limits
from minehazard.tables.body import find_body
from minehazard.tables.layout import (
    SEARCHED_ROWS,
    Header,
    Knows,
    distinct_names,
    find_header,
)
from minehazard.tables.numbers import decimal_mark_of
from minehazard.tables.sheet import Sheet

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
_FIRST_BLOCK, _BLOCK, _LONGEST_ROW = 200_000, 3_000_000, 2_000_000  # characters
_ATTRIBUTE = re.compile(r"""^\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""", re.I | re.M)


def read_delimited(path: Path, encoding: str | None, knows: Knows) -> Iterator[Sheet]:
    with path.open("rb") as raw:
        encoding = encoding or _detect_encoding(raw)
        raw.seek(0)
        try:
            file = io.TextIOWrapper(raw, encoding)
            for sheet in _sheets(file, path.name, knows):
                size = path.stat().st_size
                yield replace(sheet, share_read=raw.tell() / size, in_memory=size <= _FIRST_BLOCK)
        except (UnicodeError, LookupError) as error:
            raise InputError(
                _(
                    "{file} is not a table, or is not text in {encoding}. If it is text, name its "
                    "encoding with --encoding, or save it as CSV UTF-8.",
                    file=path.name,
                    encoding=encoding,
                )
            ) from error


def _detect_encoding(raw: BinaryIO) -> str:
    """Judge by the first lines that could tell: a long file's one Chinese word may come late."""
    blocks = iter(partial(raw.read, _FIRST_BLOCK), b"")
    sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    if b"\0" not in sample:  # UTF-16 cannot be cut into lines as bytes.
        sample = b"\n".join(line for line in sample.splitlines() if not line.isascii())
    found = chardet.detect(
        sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    return found["encoding"] or "utf-8"


def _block(file: TextIO, size: int, name: str) -> str:
    """The next `size` characters, and the rest of their last row."""
    text = file.read(size)
    parts = [text, file.readline(_LONGEST_ROW + 1)]
    quotes, extra = text.count('"') + parts[1].count('"'), len(parts[1])
    limits.enforce(name, extra, _LONGEST_ROW, _("characters in a row"))
    while quotes % 2 and extra < limits.CELL_LENGTH and (line := file.readline(_LONGEST_ROW)):
        parts.append(line)
        quotes, extra = quotes + line.count('"'), extra + len(line)
    return "".join(parts)


def _sheets(file: TextIO, name: str, knows: Knows) -> Iterator[Sheet]:
    text = _block(file, _FIRST_BLOCK, name).removeprefix("\ufeff")
    if re.match(r"\s*<(\?xml|!doctype|html|table|meta)", text, re.I):
        raise InputError(_("{file} is a web page or XML. Open it and save it as .xlsx.", file=name))
    text, dialect = _from_arff(text) or (text, {"delimiter": _delimiter(text)})
    done = len(text) - len(text.lstrip("\n"))
    grid = _parse(text[done:], dialect, name, done)
    header = find_header(grid, knows)
    if header is None:
        return
    grid, done = grid[header.last + 1 :], done + header.last + 1
    # Cells to the right of the header are a column if most rows have one, and otherwise a fault.
    lengths = [len(row) for row in grid if any(row)] or [0]
    named = max(place for place, title in enumerate(header.names, 1) if title)
    names = distinct_names(header.names[: max(named, int(np.median(lengths)))])
    frame, faults = _to_frame(grid, names, dialect["delimiter"])
    decimal = decimal_mark_of(frame, knows) or ("." if dialect["delimiter"] == "," else None)
    whole = len(text) < _FIRST_BLOCK
    unnamed = zip(names, header.names, strict=False)
    idle = [own for own, title in unnamed if not title and whole and frame[own].isna().all()]
    while True:
        yield _sheet(name, frame.drop(columns=idle), faults, done, header, decimal)
        done += len(frame)
        if not (text := _block(file, _BLOCK, name)):
            return
        frame, faults = _parse_in_bulk(text, names, dialect), {}
        if frame is None:
            frame, faults = _to_frame(
                _parse(text, dialect, name, done), names, dialect["delimiter"]
            )


def _sheet(
    name: str,
    frame: pd.DataFrame,
    faults: dict[int, str],
    done: int,
    header: Header,
    decimal: str | None,
) -> Sheet:
    rows = np.arange(len(frame)) + done + 1
    keep, skipped, footnotes = find_body(frame, rows, header)
    places = keep.cumsum() - 1
    faults = {
        int(places[at]): cause.format(row=rows[at]) for at, cause in faults.items() if keep[at]
    }
    frame = frame if keep.all() else frame[keep].reset_index(drop=True)
    return Sheet(
        name,
        frame,
        rows[keep],
        decimal,
        header.tiers,
        header.titles,
        faults,
        skipped,
        footnotes,
        is_text=True,
    )


def _from_arff(text: str) -> tuple[str, dict[str, str]] | None:
    """ARFF as CSV, line for line, so that row numbers stay true."""
    start = re.search(r"^[ \t]*@data[ \t]*$", text, re.I | re.M)
    names = ["".join(forms) for forms in _ATTRIBUTE.findall(text[: start.start()])] if start else []
    if not start or not names:
        return None
    header = ",".join("'{}'".format(name.replace("'", "''")) for name in names)
    body = re.sub(r"^%.*", "", text[start.end() :], flags=re.M)
    return "\n" * text.count("\n", 0, start.start()) + header + body, {
        "delimiter": ",",
        "quotechar": "'",
    }


def _delimiter(text: str) -> str:
    """The separator that gives most lines the same number of cells. Decimal commas lose ties."""
    lines = [line for line in re.sub(r'"[^"]*"', "", text).split("\n", SEARCHED_ROWS)[:-1] if line]

    def evenness(mark: str) -> int:
        counts = Counter(line.count(mark) for line in lines or [text])
        return max((times for count, times in counts.items() if count), default=0)

    best = max("\t;|,，", key=evenness)
    return best if evenness(best) else ","


def _parse(text: str, dialect: dict[str, str], name: str, done: int) -> list[list[str]]:
    grid: list[list[str]] = []
    reader = csv.reader(io.StringIO(text), skipinitialspace=True, strict=True, **dialect)  # type: ignore[arg-type]
    try:
        for row in reader:
            limits.enforce(name, len(row), limits.COLUMNS, _("columns"))
            if any(_between_ditto_marks(cell, dialect["delimiter"]) for cell in row):
                raise csv.Error
            grid.append(row)
    except csv.Error as error:
        raise InputError(
            _(
                "{file}, row {row}: a quotation mark is out of place, or a cell is longer than "
                "{limit} characters.",
                file=name,
                row=done + len(grid) + 1,
                limit=f"{limits.CELL_LENGTH:,}",
            )
        ) from error
    longest = max((len(cell) for row in grid for cell in row), default=0)
    limits.enforce(name, longest, limits.CELL_LENGTH, _("characters in a cell"))
    return grid


def _between_ditto_marks(cell: str, delimiter: str) -> bool:
    """Two lone quotation marks make valid CSV of the rows between them, as one cell."""
    edges = (delimiter, "\n")
    return all(edge in cell for edge in edges) and cell.startswith(edges) and cell.endswith(edges)


def _to_frame(
    grid: list[list[str]], names: list[str], delimiter: str
) -> tuple[pd.DataFrame, dict[int, str]]:
    """Rows as a frame. One with too many cells keeps them all in its last, and is a fault."""
    width, faults = len(names), {}
    for at, row in enumerate(grid):
        if any(map(str.strip, row[width:])):
            row[width - 1] = delimiter.join(row[width - 1 :])
            faults[at] = _(
                "Row {row} has more cells than the header, so its values may be out of place."
            )
        row.extend([""] * (width - len(row)))
    columns = {
        name: pd.array([row[place] or None for row in grid], "str")
        for place, name in enumerate(names)
    }
    return pd.DataFrame(columns), faults


def _parse_in_bulk(text: str, names: list[str], dialect: dict[str, str]) -> pd.DataFrame | None:
    """A block of regular rows, many times faster than `_parse`. None if any row is irregular."""
    import pyarrow.compute as pc
    import pyarrow.csv

    delimiter, quote = dialect["delimiter"], dialect.get("quotechar", '"')
    quotes = text.count(quote)
    if quotes % 2 or not delimiter.isascii() or f"{delimiter} " in text[:_FIRST_BLOCK]:
        return None
    if quotes and re.search(rf"{quote}(?<![^\n{delimiter}]{quote})[\n{delimiter}]", text):
        return None  # Perhaps a ditto mark.
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=8 * _BLOCK),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                quote_char=quote,
                newlines_in_values=quotes > 0,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    longest = max(pc.max(pc.binary_length(column)).as_py() or 0 for column in table.columns)
    return table.to_pandas(use_threads=False) if longest <= limits.CELL_LENGTH else None
