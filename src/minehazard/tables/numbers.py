"""Cells to numbers: decimal commas, units in the cell, ranges and limits."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from minehazard.arrays import Floats, Ints
from minehazard.i18n import _
from minehazard.tables.spelling import RAISED, as_text, fold, is_blank
from minehazard.tables.units import factor

Span = tuple[float, float]
BLANK: Span = (math.nan, math.nan)

PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_NUMBER = r"[-+]?(?:\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?"
_UNIT = r"[^-+~±\d\s.,<>=][^-+~±\s]*?"
_ONE = re.compile(
    rf"(?P<sign>[<>]=?|~)? ?(?P<a>{_NUMBER}) ?(?P<unit>{_UNIT})?",
)
_TWO = re.compile(
    rf"(?P<a>{_NUMBER}) ?(?P<first>{_UNIT})? ?(?P<sign>[-~±]) ?(?P<b>{_NUMBER}) ?(?P<unit>{_UNIT})?"
)
_SIGNS = {
    "+/-": "±", "+-": "±", "−": "-", "–": "-", "—": "-", "〜": "~", "至": "~", " to ": "~",
    "≤": "<=", "≦": "<=", "≥": ">=", "≧": ">=", "小于": "<", "大于": ">", "≈": "~", "约": "~",
    "以下": "<=", "以上": ">=", "左右": "~",
}  # fmt: skip
_FOOTNOTE = re.compile("(?<![a-zA-Z])[²³¹⁰-₉①-⒛]")  # Folding would make 20² into 202.
_POWER = re.compile(rf"(?<=\d)\s*[×✕xX*＊·]\s*10\s*(?:[\^＾]\s*([-+−]?\d+)|({RAISED}))")
_DATE = re.compile(r"0\d.*|.*-0\d.*|\d\d?-(19|20)\d\d|(19|20)\d\d-(19|20)\d\d")
_THOUSANDS = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_DECIMALS = {
    mark: re.compile(rf"[-+]?(0\{mark}\d+|[\d., ]*\d\{mark}(\d\d?|\d{{4,}}))") for mark in ".,"
}
_LONGEST = 60


@dataclass(frozen=True)
class Numbers:
    """The least and the most that each cell allows. Both are NaN where it is blank or faulty."""

    low: Floats
    high: Floats  # The same array as `low` if no cell holds a range.
    faults: Mapping[str, Ints] = field(default_factory=dict)  # Positions, by translated cause.


def decimal_mark(cells: Iterable[object]) -> str | None:
    """The decimal mark that most of `cells` show, if any shows one."""
    texts = [text for cell in cells if len(text := str(cell).strip()) < _LONGEST]
    points, commas = (sum(map(bool, map(_DECIMALS[mark].fullmatch, texts))) for mark in ".,")
    return None if points == commas == 0 else "," if commas > points else "."


def decimal_mark_of(frame: pd.DataFrame, knows: Callable[[str], bool]) -> str | None:
    """The mark in a table's known columns, since another may hold lists such as "3,4"."""
    known = [name for name in frame if knows(name)]
    return decimal_mark(
        frame[known if len(known) > 1 else list(frame)][:1000].to_numpy(object).ravel()
    )


def _float(text: str, decimal: str | None) -> float:
    text = text.replace(" ", "").replace("'", "")
    if "," in text and "." in text:
        mark = max(",.", key=text.rindex)
        whole, _mark, part = text.rpartition(mark)
        if not _THOUSANDS["," if mark == "." else "."].fullmatch(whole):
            raise ValueError(text)
        return float(f"{re.sub('[.,]', '', whole)}.{part}")
    for mark in ",.":
        if _THOUSANDS[mark].fullmatch(text) and (text.count(mark) > 1 or mark != (decimal or ".")):
            if decimal is None and text.count(mark) == 1:
                raise Unreadable(_("Its comma could mark decimals or thousands."))
            return float(text.replace(mark, ""))
    return float(text.replace(",", "."))


class Unreadable(Exception):
    """A cell cannot be read. The message is the translated cause."""


def parse_span(text: str, decimal: str | None = ".", unit: str = "", scale: float = 1.0) -> Span:
    """The least and the most that a cell allows, in `unit`.

    A number with no unit of its own is multiplied by `scale`.

    >>> parse_span("80~120"), parse_span("100±20"), parse_span("≥5"), parse_span("-3,5")
    ((80.0, 120.0), (80.0, 120.0), (5.0, inf), (-3.5, -3.5))
    """
    text, powers = _POWER.subn(lambda power: "e" + fold(power[1] or power[2]), text)
    if _FOOTNOTE.search(text):
        raise Unreadable(_("It is not a number or a range."))
    text = fold(text)
    if is_blank(text):
        return BLANK
    text = re.sub(r"(.+)(以上|以下|左右)$", r"\2\1", text)
    text = re.sub(r"^±[0.]+$", "0", text)  # The datum level.
    for typed, sign in _SIGNS.items():
        text = text.replace(typed, sign)
    found = len(text) < _LONGEST and (_ONE.fullmatch(text) or _TWO.fullmatch(text))
    with suppress(ValueError):
        if found:
            parts = found.groupdict()
            if powers and "e" not in parts["a"] and "e" in parts.get("b", ""):
                raise Unreadable(_("Its power of ten could belong to one number or to both."))
            stated = {parts["unit"], parts.get("first")} - {None}
            times = factor(str(stated.pop()), unit) if stated else scale
            if times is not None and not stated:
                low, high = _span(parts, text, decimal)
                return low * times, high * times
    raise Unreadable(_("It is not a number or a range."))


def _span(parts: Mapping[str, str], text: str, decimal: str | None) -> Span:
    a, sign = _float(parts["a"], decimal), parts["sign"] or ""
    b = _float(parts.get("b", parts["a"]), decimal)
    if math.isinf(a) or math.isinf(b):
        raise ValueError(text)
    if "b" not in parts:
        # A strict limit stops just short of itself, by more than an index is rounded.
        short = 0 if "=" in sign else 1e-7 * (abs(a) or 1)
        return {"<": (-math.inf, a - short), ">": (a + short, math.inf)}.get(sign[:1], (a, a))
    if sign == "±":
        return a - abs(b), a + abs(b)
    if sign == "-" and (not 0 <= a < b or _DATE.fullmatch(text)):
        raise ValueError(text)
    return min(a, b), max(a, b)


def parse_cells(cells: pd.Series, parse: Callable[[str], Span]) -> Numbers:
    """Apply `parse` once to each distinct cell."""
    codes, distinct = pd.factorize(as_text(cells))
    spans, causes = np.full((len(distinct) + 1, 2), np.nan), defaultdict(list)
    for code, text in enumerate(distinct.tolist()):
        try:
            spans[code] = parse(text)
        except Unreadable as cause:
            causes[str(cause)].append(code)
    low = spans[codes, 0]
    high = spans[codes, 1] if (spans[:, 0] < spans[:, 1]).any() else low
    faults = {cause: np.flatnonzero(np.isin(codes, bad)) for cause, bad in causes.items()}
    return Numbers(low, high, faults)


def parse_numbers(
    cells: pd.Series, decimal: str | None = ".", unit: str = "", scale: float = 1.0
) -> Numbers:
    """Read a column as `parse_span` reads a cell, but plain numbers in bulk."""
    low, others = _plain_numbers(cells, decimal)
    low = low * scale
    if not len(others):
        return Numbers(low, low)
    rest = parse_cells(
        cells.iloc[others], partial(parse_span, decimal=decimal, unit=unit, scale=scale)
    )
    low[others] = rest.low
    high = low if rest.high is rest.low else low.copy()
    high[others] = rest.high
    return Numbers(low, high, {cause: others[rows] for cause, rows in rest.faults.items()})


def _plain_numbers(cells: pd.Series, decimal: str | None) -> tuple[Floats, Ints]:
    """The cells that are plainly numbers, and the positions of those that need a closer look."""
    # A 32-bit 1.8 is 1.79999995, which would fall short of a limit. It is read as it prints.
    if cells.dtype.kind in "iu" or (cells.dtype.kind == "f" and cells.dtype.itemsize >= 8):
        values = cells.to_numpy(float, na_value=np.nan)
        return values, np.flatnonzero(np.isinf(values))
    if (
        cells.dtype == object
    ):  # A workbook's own numbers do not follow the decimal mark of its text.
        stored = [type(cell) in (int, float) for cell in cells]
        values = cells.where(stored).to_numpy(float, na_value=np.nan)
        return values, np.flatnonzero(~np.isfinite(values) & cells.notna().to_numpy())
    narrow = cells.dtype.kind == "f"
    texts = pa.chunked_array(pa.array(cells if narrow else cells.astype("str"))).cast(
        pa.large_string()
    )
    if decimal == "," and not narrow:
        texts = pc.replace_substring(pc.replace_substring(texts, ".", "?"), ",", ".")
    try:
        numbers = texts.cast(pa.float64())
    except pa.ArrowInvalid:
        numbers = pc.if_else(pc.match_substring_regex(texts, PLAIN), texts, None).cast(pa.float64())
    values = numbers.to_numpy()
    return values, np.flatnonzero(~np.isfinite(values) & texts.is_valid().to_numpy())
