"""What to learn from a table: its grades, and the columns that hold, group and order them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from minehazard import hazards
from minehazard.errors import InputError
from minehazard.hazards.base import Grade, Hazard
from minehazard.i18n import N_, _, listing
from minehazard.tables.headers import Matcher
from minehazard.tables.levels import category, read_grades
from minehazard.tables.sheet import InputOptions, Sheet
from minehazard.tables.spelling import fold, is_blank, key
from minehazard.tables.times import check_order
from minehazard.validation.decision import check_miss_cost

MOST_GRADES = 12
GRADE_HEADERS = (
    "grade|class|level|label|observed|actual|target|outcome|result|risk|hazard|"
    "等级|级别|类别|分级|实际|实测|观测|结果|情况|危险性|危险度"
)
_NO_AND_YES = ("0", "1"), ("false", "true"), ("n", "y"), ("无", "有"), ("没有", "有"), ("×", "√")


@dataclass(frozen=True)
class Task:
    """The keywords that `check`, `train`, `compare` and `select` share."""

    hazard: str | None = None
    target: str | None = None
    grades: Sequence[object] = ()  # best to worst
    group: str | None = None
    time: str | None = None
    dates: str | None = None  # the order of year, month and day, where the times do not show it
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()  # columns to learn from that would be left out
    categorical: Sequence[str] = ()
    seed: int = 0
    dangerous_from: object = None
    miss_cost: float | None = None
    baseline: str | None = None

    def __post_init__(self) -> None:
        for name in ("grades", "ignore", "keep", "categorical"):
            object.__setattr__(self, name, items(getattr(self, name)))
        if not self.hazard and not (self.target is not None and self.grades):
            raise InputError(
                _(
                    "Say what the cases are: --hazard NAME, or --target COLUMN with "
                    "--grades BEST,...,WORST."
                )
            )
        distinct = len(set(map(category, self.grades)))
        if self.grades and not 2 <= distinct == len(self.grades) <= MOST_GRADES:
            raise InputError(
                _("--grades must list 2 to {most} different grades.", most=MOST_GRADES)
            )
        check_miss_cost(self.miss_cost)
        check_order(self.dates)
        if not (isinstance(self.seed, Integral) and 0 <= self.seed < 2**32):
            raise InputError(_("--seed must be a whole number from 0 to {most}.", most=2**32 - 1))

    @property
    def base(self) -> Hazard:
        """The hazard named, or one with no indicators for a table of the user's own."""
        return hazards.get(self.hazard) if self.hazard else Hazard("", N_("hazard"), (), ())


def items(given: object) -> tuple[str, ...]:
    """A list, a text such as "A,B", or a lone number, as its items."""
    if given is None:
        return ()
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = re.split("[,，]", str(given))
    return tuple(filter(None, (str(item).strip() for item in given)))


def split_keywords(keywords: dict[str, Any]) -> tuple[Task, InputOptions]:
    """Sort a public function's keywords. None stands for the default."""
    reading = {field.name for field in fields(InputOptions)}
    given = {name: value for name, value in keywords.items() if value is not None}
    options = InputOptions(**{name: given.pop(name) for name in reading & given.keys()})
    return Task(**given), options


def find_target(sheet: Sheet, task: Task, others: Iterable[str]) -> str:
    """The column of observed grades: the one named, or else the one whose header says so."""
    if task.target is not None:
        return sheet.column(str(task.target))
    base = task.base
    words = f"{GRADE_HEADERS}|{base.grade_headers}|{base.name}|{base.label}|{_(base.label)}"
    pattern = re.compile(f"(?:{'|'.join(filter(None, map(key, words.split('|'))))}){{1,3}}")
    measured = Matcher(base.indicators).read
    found = [
        header
        for header in sheet.frame.columns.difference(list(others), sort=False)
        if pattern.fullmatch(key(re.sub(r"\(.*\)", "", fold(header[:100]))))
        and not measured(header)
    ]
    if len(found) == 1:
        return found[0]
    raise InputError(
        _(
            "{file}: which column holds the observed grades? Name one of these with --target: "
            "{headers}.",
            file=sheet.name,
            headers=listing(found or sheet.frame, most=30),
        )
    )


def scales(task: Task) -> tuple[tuple[Grade, ...], tuple[Grade, ...]]:
    """The grades as the table spells them, and the same grades as the model will name them.

    Two grades on a scale of three are its ends: a floor let water in, or it did not.
    """
    own = task.base.grades
    typed = tuple(Grade(str(code)) for code in task.grades)
    places = [find_grade(grade.code, own) for grade in typed if not grade.code.isdigit()]
    if len(places) == len(typed) and -1 not in places and places == sorted(set(places)):
        return own, own
    if (len(typed), len(own)) == (2, 3):
        return (typed[0], own[1], typed[1]), own
    return typed, own if len(own) == len(typed) else typed


def with_yes_or_no(task: Task, cells: pd.Series) -> Task:
    """`task`, with the two grades of a column that only says whether the worst happened."""
    if task.grades or len(task.base.grades) != 3:
        return task
    seen = set(map(category, cells.dropna().unique()))
    filled = {text for text in seen if not is_blank(text)}  # Beside 有, 无 is no blank.
    pair = next((pair for pair in _NO_AND_YES if filled <= set(pair) <= seen), ())
    return replace(task, grades=pair)


def find_grade(text: object, grades: Sequence[Grade]) -> int:
    """The place of the grade that `text` names, or -1."""
    cell = Sheet("", pd.DataFrame({"": [str(text)]}), np.zeros(1, dtype=int))
    try:
        return int(read_grades(cell, "", grades)[0])
    except InputError:
        return -1


def first_dangerous(task: Task) -> int:
    typed, named = scales(task)
    if task.dangerous_from is None:
        return len(named) // 2
    place = find_grade(task.dangerous_from, typed)
    place = find_grade(task.dangerous_from, named) if place < 0 else place
    if place < 1:
        choices = listing(grade.code for grade in typed[1:])
        raise InputError(_("--dangerous-from must be one of: {choices}.", choices=choices))
    return place
