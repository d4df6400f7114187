"""The columns that an assessment adds, and how they join the user's own."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from minehazard.arrays import Floats, Ints
from minehazard.hazards.base import Hazard
from minehazard.i18n import LANGUAGES, N_, _, capital, language, translations
from minehazard.tables.layout import distinct_names
from minehazard.tables.sheet import Sheet

GRADE_COLUMNS = ("assessed_grade", "likely_grade", "range_low", "range_high")
STATUSES = {"ok": N_("ok"), "caution": N_("caution"), "not_graded": N_("not graded")}
OK, CAUTION, NOT_GRADED = range(3)

_HEADINGS = {
    "assessed_grade": N_("Assessed grade"),
    "likely_grade": N_("Likely grade"),
    "range_low": N_("Range from"),
    "range_high": N_("Range to"),
    "status": N_("Status"),
    "notes": N_("Notes"),
    "drivers": N_("What drives it"),
    "to_lower": N_("What would lower it"),
    "basis": N_("Graded by"),
}
_WHOLE = r"^(0|-?[1-9]\d{0,14})$"
_DECIMAL = r"^-?(0|[1-9]\d{0,14})(\.\d+)?$"


def headings(hazard: Hazard) -> dict[str, str]:
    """The translated heading of every column that an assessment of `hazard` can add."""
    names = {name: _(heading) for name, heading in _HEADINGS.items()}
    for grade in hazard.grades:
        names[f"p_{grade.code}"] = _("Chance of {grade}", grade=grade.short)
    for criterion in hazard.criteria:
        label = capital(_(criterion.label))
        names[f"{criterion.name}_value"] = _("{a}: {b}", a=label, b=criterion.symbol)
        names[f"{criterion.name}_grade"] = _("{a}: {b}", a=label, b=_("grade"))
    for indicator in hazard.indicators:
        names[f"{indicator.name}_used"] = _("{indicator}, as used", indicator=indicator.title)
    for figure in hazard.figures:
        names[figure.name] = f"{capital(_(figure.label))} ({figure.unit})"
    return names


def earlier_results(headers: Collection[str], hazard: Hazard) -> list[str]:
    """The columns that `assess` added, in whatever language. They are not measurements."""
    if {"assessed_grade", *translations(_HEADINGS["assessed_grade"])}.isdisjoint(headers):
        return []
    added: set[str] = set()
    for code in LANGUAGES:
        with language(code):
            added.update(*headings(hazard).items())
    return [header for header in headers if header in added]


def grade_columns(hazard: Hazard) -> list[str]:
    """The columns that hold grade codes."""
    return [*GRADE_COLUMNS, *(f"{criterion.name}_grade" for criterion in hazard.criteria)]


def text_column(texts: Sequence[str], codes: Ints) -> pd.api.extensions.ExtensionArray:
    """The text that each code stands for. A negative code is a blank."""
    chosen = pa.array(texts, pa.large_string()).take(pa.array(codes, mask=codes < 0))
    return pd.array(chosen, "str")


def probability_columns(codes: Sequence[str], probabilities: Floats) -> dict[str, Floats]:
    """One column a grade, to six decimals that still sum to 1."""
    columns, total, below = {}, 0.0, 0.0
    for code, column in zip(codes, probabilities.T, strict=True):
        total = total + column
        millionths = np.rint(total * 1e6)
        columns[f"p_{code}"], below = (millionths - below) / 1e6, millionths
    return columns


def attach(inputs: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """`inputs`, then `results`. An input column with a result's name gets "_input" added to it."""
    if clashes := [name for name in inputs if name in results]:
        free = distinct_names([*inputs, *(f"{name}_input" for name in clashes)])[inputs.shape[1] :]
        inputs = inputs.rename(columns=dict(zip(clashes, free, strict=True)))
    return pd.concat([inputs, results.set_axis(inputs.index)], axis=1)


def number_types(sheets: Iterable[Sheet], measured: Collection[str]) -> dict[str, pa.DataType]:
    """The columns of a text file that can become numbers, for outputs that have types.

    One that is not `measured` must read the same afterwards: 007 and 1.10 may be ids.
    """
    types: dict[str, pa.DataType] | None = None
    for sheet in sheets:
        if types is None:
            types = dict.fromkeys(sheet.frame if sheet.is_text else (), pa.int64())
        for name in list(types):
            texts = pa.array(sheet.frame[name])
            if _all(pc.match_substring_regex(texts, _WHOLE)):
                continue
            types[name] = pa.float64()
            plain = sheet.decimal != "," and _all(pc.match_substring_regex(texts, _DECIMAL))
            if not (plain and (name in measured or _reads_the_same(texts))):
                del types[name]
    return types or {}


def _all(flags: pa.Array) -> bool:
    return pc.all(flags).as_py() is not False


def _reads_the_same(texts: pa.Array) -> bool:
    written = pc.replace_substring_regex(texts, r"\.0$", "")
    return _all(pc.equal(texts.cast(pa.float64()).cast(texts.type), written))


def with_numbers(frame: pd.DataFrame, types: Mapping[str, pa.DataType]) -> pd.DataFrame:
    """`frame` with the columns that `number_types` found as numbers."""
    frame = frame.copy(deep=False)
    for name, kind in types.items():
        numbers = pa.array(frame[name]).cast(kind)
        blanks = {pa.int64(): pd.Int64Dtype()} if numbers.null_count else {}
        frame[name] = numbers.to_pandas(types_mapper=blanks.get).array
    return frame
