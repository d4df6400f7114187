"""Tables out, a run of rows at a time: CSV, JSON, Parquet and workbooks."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from minehazard.files import StrPath, atomic_write, check_output
from minehazard.tables.output import Look, Writer
from minehazard.tables.spelling import as_text

# What a spreadsheet would run. A signed number, a range such as -5~-3 or a lone dash is harmless.
_FORMULA = r"^\s*(?:[=@]|[-+].*[^-+\d\s.,~±%eE])"
_ODD_START = np.isin(np.arange(256), list(b"=@+- \t\n\r\f"))


def _to_arrow(frame: pd.DataFrame, keeps: Callable[[pd.Series], bool]) -> pa.Table:
    """Columns become text unless the format `keeps` their type."""
    columns = (cells if keeps(cells) else as_text(cells) for _name, cells in frame.items())
    return pa.table([pa.array(cells) for cells in columns], list(map(str, frame)))


def _is_number(cells: pd.Series) -> bool:
    return cells.dtype.kind in "iufb"


def _has_one_type(cells: pd.Series) -> bool:
    """Objects have one only where a typed file gave them: a workbook's column can mix any."""
    if cells.dtype != object:
        return True
    kind = pd.api.types.infer_dtype(cells)
    return kind in ("bytes", "date", "time", "decimal") or {type(c) for c in cells.dropna()} in (
        {dict},
        {np.ndarray},
    )


def _defused(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    if cells.type == pa.large_string() and any(map(_starts_oddly, cells.chunks)):
        return pc.replace_substring_regex(cells, f"(?s){_FORMULA}", r"'\0", max_replacements=1)
    return cells


def _starts_oddly(texts: pa.LargeStringArray) -> bool:
    """A look at first bytes alone, many times faster than the pattern."""
    _valid, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts)]
    return bool(data and _ODD_START[np.frombuffer(data, np.uint8).take(starts, mode="clip")].any())


class _Csv(Writer):
    """UTF-8 with a byte order mark, without which Excel garbles Chinese."""

    def prepare(self, frame: pd.DataFrame) -> tuple[pa.Buffer, pa.Buffer]:
        table = _to_arrow(frame, _is_number)
        names = _defused(pa.chunked_array([table.column_names], pa.large_string()))
        table = pa.table(list(map(_defused, table.columns)), names.to_pylist())
        return self._encode(table.slice(0, 0), header=True), self._encode(table, header=False)

    def _encode(self, table: pa.Table, header: bool) -> pa.Buffer:
        import pyarrow.csv

        stream = pa.BufferOutputStream()
        pyarrow.csv.write_csv(table, stream, pyarrow.csv.WriteOptions(include_header=header))
        return stream.getvalue()

    def add(self, prepared: tuple[pa.Buffer, pa.Buffer]) -> None:
        header, rows = prepared
        if not self.started:
            self.file.write("\ufeff".encode() + header.to_pybytes())
        self.file.write(rows)
        self.started = True


def _for_json(cell: object) -> object:
    if isinstance(cell, np.ndarray | np.generic):
        return cell.tolist()
    return cell.hex() if isinstance(cell, bytes) else str(cell)


class _Json(Writer):
    """A list of row objects, one a line."""

    def prepare(self, frame: pd.DataFrame) -> bytes:
        known = frame.apply(
            lambda cells: cells.mask(np.isinf(cells)) if cells.dtype.kind == "f" else cells
        )
        encode = json.JSONEncoder(ensure_ascii=False, default=_for_json).encode
        names, rows = list(map(str, frame)), known.to_numpy(object, na_value=None).tolist()
        return ",\n".join(encode(dict(zip(names, row, strict=True))) for row in rows).encode()

    def add(self, prepared: bytes) -> None:
        self.file.write((b",\n" if self.started else b"[\n") + prepared)
        self.started = True

    def close(self) -> None:
        self.file.write(b"\n]\n")


class _Parquet(Writer):
    """Costs and assumptions go in the file's metadata, under "minehazard"."""

    def prepare(self, frame: pd.DataFrame) -> pa.Table:
        return _to_arrow(frame, _has_one_type)

    def add(self, prepared: pa.Table) -> None:
        import pyarrow.parquet

        if not self.started:
            self._parquet = pyarrow.parquet.ParquetWriter(self.file, prepared.schema)
        self.started = True
        self._parquet.write_table(prepared.cast(self._parquet.schema))

    def close(self) -> None:
        self._parquet.add_key_value_metadata({"minehazard": "\n".join(self.look.about)})
        self._parquet.close()

    def discard(self) -> None:
        if self.started:
            self._parquet.close()


def _excel(file: BinaryIO, look: Look) -> Writer:
    from minehazard.tables.excel import Excel

    return Excel(file, look)


_WRITERS: dict[str, Callable[[BinaryIO, Look], Writer]] = {
    ".csv": _Csv,
    ".xlsx": _excel,
    ".json": _Json,
    ".parquet": _Parquet,
}
TABLE_SUFFIXES = tuple(_WRITERS)


@contextmanager
def open_table(path: Path, look: Look) -> Iterator[Writer]:
    """A writer for the format that `path` ends in. The file appears only if the block succeeds."""
    with atomic_write(path) as scratch, scratch.open("wb") as file:
        writer = _WRITERS[path.suffix.lower()](file, look)
        try:
            yield writer
            writer.close()
        finally:
            writer.discard()


def write_table(frame: pd.DataFrame, path: StrPath, look: Look | None = None) -> None:
    with open_table(check_output(path, TABLE_SUFFIXES), look or Look()) as writer:
        writer.add(writer.prepare(frame))
