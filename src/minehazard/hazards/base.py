"""What a hazard declares: grades, indicators, criteria, settings, and perhaps a formula."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from minehazard.arrays import Floats, Ints, Mask
from minehazard.hazards.indicator import Derivation, Indicator, Step, Values, derive
from minehazard.i18n import _, capital, listing

UNGRADED = -1
DEFAULT_MISS_COST = 3.0


@dataclass(frozen=True)
class Grade:
    code: str
    label: str = ""  # A grade of the user's own has none.
    words: str = ""  # Other ways to type it, split by `|`.

    @property
    def title(self) -> str:
        """As people read it: "III moderate", "critical"."""
        label = _(self.label)
        return label if self.label == self.code else f"{self.code} {label}".strip()

    @property
    def short(self) -> str:
        """Its code, translated if that is a word: "III", "critical"."""
        return _(self.label) if self.label == self.code else self.code


def just_over(limit: float) -> float:
    """A limit that a value equal to it has not passed, given nine decimals."""
    return limit + 5e-10


@dataclass(frozen=True)
class Criterion:
    """An empirical rule: an index and the limits between its grades, best to worst."""

    name: str
    label: str
    symbol: str
    inputs: tuple[str, ...]
    index: Callable[[Values], Floats]
    limits: tuple[float, ...]
    citation: str
    leading: bool = False  # Two grades worse than the assessment is a caution.
    exception: tuple[str, float, tuple[float, ...]] | None = None  # Other limits where name = value

    @property
    def danger(self) -> int:
        return 1 if self.limits[0] <= self.limits[-1] else -1

    def apply(self, values: Values) -> tuple[Floats, Ints]:
        """The index and its grade. A value on a limit takes the worse grade."""
        with np.errstate(all="ignore"):
            index = self.index(values).round(9)
        grades = self._count_passed(index, self.limits)
        if self.exception and self.exception[0] in values:
            name, value, limits = self.exception
            grades = np.where(values[name] == value, self._count_passed(index, limits), grades)
        return index, np.where(np.isnan(index), UNGRADED, grades)

    def _count_passed(self, index: Floats, limits: tuple[float, ...]) -> Ints:
        passed = (index >= limit if self.danger > 0 else index <= limit for limit in limits)
        return np.sum(list(passed), axis=0, dtype=np.int8)


@dataclass(frozen=True)
class Verdict:
    """The grades of some points. `risk` rises with danger, and ranks points within a grade."""

    assessed: Ints
    likely: Ints
    low: Ints
    high: Ints
    risk: Floats
    probabilities: Floats | None = None


@dataclass(frozen=True)
class Remark:
    """A translated note on some rows."""

    rows: Mask
    text: str
    caution: bool = False


@dataclass(frozen=True)
class Formula:
    """A published way to grade with no cases. Along any one input, its worst is at an end."""

    label: str
    needs: tuple[str, ...]
    uses: tuple[str, ...]  # Where they are known.
    grade: Callable[[Values], Verdict]
    remarks: Callable[[Values], Iterator[Remark]]
    caveats: tuple[str, ...]
    certain: Callable[[Values], Mask] | None = None  # Rows of the worst grade, by physics alone.

    @property
    def inputs(self) -> tuple[str, ...]:
        return (*self.needs, *self.uses)

    def where_known(self, values: Values) -> Ints:
        """The assessed grades, and UNGRADED for rows that lack what it needs."""
        known = ~np.isnan([values[name] for name in self.needs]).any(axis=0)
        grades = np.full(known.shape, UNGRADED)
        grades[known] = self.grade({name: each[known] for name, each in values.items()}).assessed
        return grades


@dataclass(frozen=True)
class Figure:
    """A further number for each row, such as the safe head."""

    name: str
    label: str
    unit: str
    inputs: tuple[str, ...]
    compute: Callable[[Values], Floats]


@dataclass(frozen=True)
class Suspicion:
    """Columns that are asked about if `looks_wrong` in every row, as if they held another thing."""

    inputs: tuple[str, ...]
    looks_wrong: Callable[..., Mask]
    text: str
    settled_by: str  # A pattern for a header, of any column that is read, that leaves no doubt.


@dataclass(frozen=True)
class Setting:
    """A choice for the whole file. `parse` raises ValueError on what `help` does not allow."""

    name: str
    help: str
    parse: Callable[[str], object]


@dataclass(frozen=True)
class Hazard:
    name: str  # Empty for a table of the user's own.
    label: str
    grades: tuple[Grade, ...]
    indicators: tuple[Indicator, ...]
    rank: int = 100  # Its place in lists.
    scope: str = ""
    paper: str = ""
    method: str = "forest"  # The paper's.
    miss_cost: float = DEFAULT_MISS_COST
    grade_headers: str = ""
    derivations: tuple[Derivation, ...] = ()
    suspicions: tuple[Suspicion, ...] = ()
    criteria: tuple[Criterion, ...] = ()
    figures: tuple[Figure, ...] = ()
    formula: Formula | None = None
    forecasts: bool = False  # Whether it is learned from a record's own past.
    sources: tuple[str, ...] = ()
    header_notes: Mapping[str, str] = field(default_factory=dict)  # By a word in a matched header.
    area: str = ""  # The indicator to total for each grade.
    settings: tuple[Setting, ...] = ()
    configure: Callable[..., "Hazard"] | None = None  # Takes parsed settings by name.

    @property
    def title(self) -> str:
        return capital(_(self.label))

    @property
    def codes(self) -> list[str]:
        return [grade.code for grade in self.grades]

    @cached_property
    def by_name(self) -> dict[str, Indicator]:
        return {indicator.name: indicator for indicator in self.indicators}

    @cached_property
    def ratios(self) -> dict[str, Derivation]:
        """The indicators that others define, and how."""
        return {each.target: each for each in self.derivations if each.definition}

    def costs_in_words(self, costs: Iterable[float]) -> str:
        """What a step too low costs: one figure, or one for each limit."""
        figures = [f"{cost:.3g}" for cost in costs]
        limits = zip(figures, self.grades[1:], strict=False)
        each = (_("{cost} below {grade}", cost=cost, grade=grade.short) for cost, grade in limits)
        return listing(each) if len(set(figures)) > 1 else figures[0]

    def derive(self, values: Values) -> tuple[dict[str, Floats], list[Step]]:
        """`values` with all that can be worked out from them, and how it was."""
        return derive(values, self.derivations, self.by_name)

    def available(self, names: Iterable[str]) -> set[str]:
        """`names`, and all that can be worked out from them."""
        return set(self.derive({name: np.empty(0) for name in names})[0])
