"""Any table that a user has, as a `Sheet`."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from minehazard import hazards
from minehazard.errors import InputError
from minehazard.files import explain
from minehazard.hazards.indicator import Indicator
from minehazard.i18n import _
from minehazard.tables import limits
from minehazard.tables.headers import Matcher
from minehazard.tables.layout import Knows, distinct_names
from minehazard.tables.numbers import decimal_mark_of, parse_numbers
from minehazard.tables.sheet import InputOptions, Sheet, Source
from minehazard.tables.spelling import as_text, key

BATCH_CELLS = 400_000
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class EmptyTable(InputError):
    """A file has no rows."""


def read_table(
    source: Source, *, sheet: str | None = None, encoding: str | None = None
) -> pd.DataFrame:
    """Read the table in a CSV, TSV, xlsx, xls, ods, ARFF or Parquet file.

    Titles, notes and empty rows are left out. A column becomes numbers if every cell is a number
    or a blank; otherwise it stays as typed, as do ids such as 007.
    """
    known = [each for hazard in hazards.every().values() for each in hazard.indicators]
    table = read_sheet(source, InputOptions(sheet, encoding), known)
    for cause in table.faults.values():
        raise InputError(f"{table.name}: {cause}")
    return table.frame.apply(lambda cells: as_numbers(cells, table.decimal))


def as_numbers(cells: pd.Series, decimal: str | None) -> pd.Series:
    """`cells` as numbers if that loses nothing but their spelling, and otherwise as they are."""
    if not (cells.dtype == object or isinstance(cells.dtype, pd.StringDtype)):
        return cells
    texts = as_text(cells)
    if texts.str.contains(r"^\s*0\d|\d{16}|[~≈约]|^\s*\+|^\d+[eE]\d").any():  # ids, and "about"
        return cells
    if parse_numbers(cells.iloc[:50], decimal).faults:
        return cells
    numbers = parse_numbers(cells, decimal)
    words = texts[np.isnan(numbers.low)].str.fullmatch("(?i)none|无").any()
    if numbers.faults or numbers.high is not numbers.low or words or np.isnan(numbers.low).all():
        return cells
    whole = (numbers.low % 1 == 0).all() and not texts.str.contains("[.eE]").any()
    return pd.Series(
        numbers.low.astype(int) if whole else numbers.low, cells.index, name=cells.name
    )


def read_sheet(
    source: Source,
    options: InputOptions | None = None,
    indicators: Iterable[Indicator] = (),
    headers: Iterable[str] = (),
    most_rows: int | None = None,
) -> Sheet:
    """Read a whole table, or stop once past `most_rows`.

    The `indicators` and `headers` that it should have help to find it.
    """
    parts, size = [], 0
    for part in read_sheets(source, options, indicators, headers):
        parts.append(part)
        size += part.frame.memory_usage().sum()
        limits.enforce(part.name, size / 1e6, limits.WHOLE_FILE_MB, _("MB in memory"))
        if most_rows is not None and sum(map(len, parts)) > most_rows:
            break
    starts = np.cumsum([0, *map(len, parts)]).tolist()
    return replace(
        parts[0],
        frame=pd.concat([part.frame for part in parts], ignore_index=True),
        rows=np.concatenate([part.rows for part in parts]),
        faults={
            start + at: cause
            for start, part in zip(starts, parts, strict=False)
            for at, cause in part.faults.items()
        },
        skipped=tuple(sentence for part in parts for sentence in part.skipped),
        share_read=1.0,
    )


def read_sheets(
    source: Source,
    options: InputOptions | None = None,
    indicators: Iterable[Indicator] = (),
    headers: Iterable[str] = (),
) -> Iterator[Sheet]:
    """Read a table as `read_sheet` does, in runs of rows of bounded size. None is empty."""
    options = options or InputOptions()
    matcher, named = Matcher(indicators), {*map(key, [*headers, *options.columns.values()])} - {""}
    name, empty = _("the table"), True

    def knows(header: str) -> bool:
        return bool(matcher.read(header)) or key(header) in named

    try:
        if isinstance(source, Sheet):
            parts = _slices(source)
        elif isinstance(source, pd.DataFrame):
            parts = _slices(_from_frame(source, name, knows))
        else:
            name = str(source)
            parts = _read_file(Path(source), options, knows)
        for part in filter(len, parts):
            empty = False
            yield part
    except OSError as error:
        raise InputError(
            _("{file} cannot be read: {cause}", file=name, cause=explain(error))
        ) from error
    if empty:
        raise EmptyTable(_("{file} is empty: it needs a header and at least one row.", file=name))


def _read_file(path: Path, options: InputOptions, knows: Knows) -> Iterator[Sheet]:
    """A file's first bytes say what it is. Its name may not."""
    with path.open("rb") as file:
        mark = file.read(4)
    if mark in _WORKBOOK_MARKS:
        from minehazard.tables.workbook import read_workbook

        if sheet := read_workbook(path, options.sheet, knows):
            yield from _slices(sheet)
    elif mark == b"PAR1":
        yield from _read_parquet(path, knows)
    else:
        from minehazard.tables.delimited import read_delimited

        yield from read_delimited(path, options.encoding, knows)


def _slices(sheet: Sheet) -> Iterator[Sheet]:
    step = BATCH_CELLS // max(sheet.frame.shape[1], 1)
    for start in range(0, len(sheet), step):
        rows = slice(start, start + step)
        yield replace(
            sheet,
            frame=sheet.frame.iloc[rows].reset_index(drop=True),
            rows=sheet.rows[rows],
            faults={
                at - start: cause for at, cause in sheet.faults.items() if 0 <= at - start < step
            },
            skipped=() if start else sheet.skipped,
            share_read=min((start + step) / len(sheet), 1),
            in_memory=True,
        )


def _from_frame(frame: pd.DataFrame, name: str, knows: Knows, done: int = 0) -> Sheet:
    limits.enforce(name, frame.shape[1], limits.COLUMNS, _("columns"))
    titles = [" ".join(map(str, title)) if isinstance(title, tuple) else title for title in frame]
    frame = frame.set_axis(distinct_names(titles), axis=1).reset_index(drop=True)
    decimal = decimal_mark_of(frame, knows)
    return Sheet(name, frame, np.arange(len(frame)) + done + 1, decimal)


def _read_parquet(path: Path, knows: Knows) -> Iterator[Sheet]:
    import pyarrow.parquet

    def nullable(kind: pa.DataType) -> Any:
        """Whole numbers stay whole, and each batch gets the same types, blanks or not."""
        return (
            pd.ArrowDtype(kind) if pa.types.is_integer(kind) or pa.types.is_boolean(kind) else None
        )

    try:
        with pyarrow.parquet.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
            width, total, done = len(file.schema_arrow), file.metadata.num_rows, 0
            limits.enforce(path.name, width, limits.COLUMNS, _("columns"))
            for batch in file.iter_batches(BATCH_CELLS // max(width, 1)):
                frame = batch.to_pandas(ignore_metadata=True, types_mapper=nullable)
                sheet = _from_frame(frame, path.name, knows, done)
                done += len(sheet)
                yield replace(sheet, share_read=done / max(total, 1))
    except pa.ArrowException as error:
        raise InputError(_("{file} is a damaged Parquet file.", file=path.name)) from error


def fingerprint(source: Source) -> str:
    """The SHA-256 of a file, or of a DataFrame's headers and cells."""
    if isinstance(source, Sheet):
        return source.digest or fingerprint(source.frame)
    if isinstance(source, pd.DataFrame):
        cells = source.apply(lambda column: as_text(column) if column.dtype == object else column)
        rows = pd.util.hash_pandas_object(cells, index=False).to_numpy()
        return hashlib.sha256(repr(list(source)).encode() + rows.tobytes()).hexdigest()
    with Path(source).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
