"""Words to scores and grades: 2, II, Ⅱ级, layered, 轻微."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from minehazard.arrays import Ints
from minehazard.errors import InputError
from minehazard.hazards.base import UNGRADED, Grade
from minehazard.hazards.indicator import Indicator
from minehazard.i18n import _, listing, translations
from minehazard.tables.numbers import BLANK, Numbers, Span, Unreadable, parse_cells, parse_span
from minehazard.tables.sheet import Sheet
from minehazard.tables.spelling import fold, is_blank

_ROMAN = {1: "i|一", 2: "ii|二", 3: "iii|三", 4: "iv|四"}
_FILLER = re.compile(r"\b(class|grade|level|rockburst)\b|[级类]")
_TOKEN = re.compile(r"-?\d+(?:\.\d+)?|[a-z]+|[^\W\da-z_]+")
_RANGE = re.compile(r" to |[-~–—/至]")


def category(cell: object) -> str:
    """What makes two cells the same category: "Granite " is "granite", and 2.0 is 2."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", fold(cell))


def _loose(text: str) -> str:
    return " ".join(_TOKEN.findall(_FILLER.sub(" ", category(text))))


class _Vocabulary:
    """Finds the value that a cell names, by a code, by a word, or by both."""

    def __init__(self, spellings: Mapping[int, tuple[Iterable[str], Iterable[str]]]) -> None:
        self._exact: dict[str, int] = {}
        loose: dict[str, set[int]] = {}
        for value, (codes, words) in spellings.items():
            codes, words = list(codes), list(filter(None, words))
            both = [f"{code} {word}" for code in codes for word in words]
            both += [f"{word} {code}" for code in codes for word in words]
            for spelling in [*codes, *words, *both]:
                self._exact.setdefault(category(spelling), value)
                loose.setdefault(_loose(spelling), set()).add(value)
        self._loose = {text: min(values) for text, values in loose.items() if len(values) == 1}

    def find(self, text: str) -> int | None:
        loose = _loose(text)
        return self._exact.get(category(text), self._loose.get(loose) if loose else None)


def read_levels(cells: pd.Series, indicator: Indicator, decimal: str | None = ".") -> Numbers:
    """Read scores or categories. Two scores, as in "2~3" or "II-III", are a range."""
    if not indicator.ordered:
        return _read_categories(cells, indicator)
    counts_from_one = indicator.levels[0].value == 1
    vocabulary = _Vocabulary(
        {
            level.value: (
                [str(level.value), *(_ROMAN[level.value].split("|") if counts_from_one else ())],
                [*translations(level.label), *level.words.split("|")],
            )
            for level in indicator.levels
        }
    )

    def parse(text: str) -> Span:
        if (value := vocabulary.find(text)) is not None:
            return value, value
        if is_blank(fold(text)):
            return BLANK
        ends = [vocabulary.find(part) for part in _RANGE.split(fold(text))]
        if len(ends) == 2 and ends[0] is not None and ends[1] is not None:
            return min(ends[0], ends[1]), max(ends[0], ends[1])
        if indicator.or_number:
            with suppress(Unreadable):
                return parse_span(text, decimal)
        choices = (f"{level.value} {_(level.label)}" for level in indicator.levels)
        raise Unreadable(_("It must be one of: {choices}.", choices=listing(choices)))

    return parse_cells(cells, parse)


def _read_categories(cells: pd.Series, indicator: Indicator) -> Numbers:
    """A category that is not among the levels could be any of them."""
    codes = {category(level.label): level.value for level in indicator.levels}

    def parse(text: str) -> Span:
        if (code := codes.get(category(text))) is not None:
            return code, code
        return BLANK if is_blank(fold(text)) else indicator.limits

    return parse_cells(cells, parse)


def read_grades(sheet: Sheet, column: str, grades: Sequence[Grade]) -> Ints:
    """The place of each row's grade in `grades`, or UNGRADED where its cell is blank.

    Numbers stand for grades in order, if the column shows whether they start at 0 or at 1.
    """
    better, worse = read_grade_ranges(sheet, column, grades)
    if (better < worse).any():
        raise _not_a_grade(sheet, int(np.argmax(better < worse)), column, grades)
    return worse


def read_grade_ranges(sheet: Sheet, column: str, grades: Sequence[Grade]) -> tuple[Ints, Ints]:
    """As `read_grades`, but the better and the worse end, since a cell may hold "II~III"."""
    vocabulary = _Vocabulary(
        {
            place: ([grade.code], [*translations(grade.label), *grade.words.split("|")])
            for place, grade in enumerate(grades)
        }
    )
    codes, distinct = pd.factorize(sheet.frame[column].astype("str"))
    ends = [_ends(text, vocabulary) for text in distinct]
    places = {end: vocabulary.find(end) for pair in ends for end in pair}
    numbers = {
        end: int(_loose(end)) for end, place in places.items() if place is None and _is_number(end)
    }
    if numbers and all(grade.label for grade in grades):
        start = _first_number(set(numbers.values()), len(grades), f"{sheet.name}, “{column}”")
        for end, number in numbers.items():
            places[end] = number - start if 0 <= number - start < len(grades) else None
    spans = np.full((len(distinct) + 1, 2), UNGRADED)
    for code, text in enumerate(distinct):
        found = [place for end in ends[code] if (place := places[end]) is not None]
        if len(found) == len(ends[code]):
            spans[code] = min(found), max(found)
        elif not is_blank(fold(text)):
            raise _not_a_grade(sheet, int(np.argmax(codes == code)), column, grades)
    return spans[codes, 0], spans[codes, 1]


def _ends(text: str, vocabulary: _Vocabulary) -> list[str]:
    """The two grades of a range, or else the cell itself."""
    ends = [end.strip() for end in _RANGE.split(fold(text))]
    if len(ends) != 2 or vocabulary.find(text) is not None:
        return [text]
    named = all(vocabulary.find(end) is not None for end in ends)
    return ends if named or all(map(_is_number, ends)) else [text]


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\d{1,3}", _loose(text)))


def _not_a_grade(sheet: Sheet, position: int, column: str, grades: Sequence[Grade]) -> InputError:
    cause = _("It must be one of: {choices}.", choices=listing(grade.title for grade in grades))
    return sheet.error(position, column, cause)


def _first_number(seen: set[int], n_grades: int, where: str) -> int:
    """Whether a numeric scale starts at 0 or at 1. Only 0 and 1 may just mean no and yes."""
    from_zero = 0 in seen and (n_grades == 2 or max(seen) > 1)
    if from_zero != (n_grades in seen):
        return 0 if from_zero else 1
    raise InputError(
        _(
            "{where}: the grades are the numbers {seen}, which does not show where the scale "
            "starts and ends. List it from best to worst, as in --grades {zero} or --grades {one}",
            where=where,
            seen=listing(sorted(seen)),
            zero=",".join(map(str, sorted(seen) if len(seen) == 2 else range(n_grades))),
            one=",".join(map(str, range(1, n_grades + 1))),
        )
    )
