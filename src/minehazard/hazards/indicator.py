"""What can be measured at a site, and what can be worked out from it."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from minehazard.arrays import Floats, Mask
from minehazard.i18n import _, capital

Values = Mapping[str, Floats]
"""One array an indicator, in its own unit. NaN is a blank."""

CONTRADICTION = 0.05


@dataclass(frozen=True)
class Level:
    """One choice of a scored indicator. `words` are other ways to type it, split by `|`."""

    value: int
    label: str
    words: str = ""


@dataclass(frozen=True)
class Indicator:
    name: str
    label: str = ""  # A column of the user's own has none.
    symbol: str = ""
    unit: str = ""
    possible: tuple[float, float] = (-math.inf, math.inf)
    danger: int = 0  # +1 where more is worse, -1 where less is worse, 0 where neither is known
    headers: str = ""  # Besides the name, label and symbol; split by `|`.
    # A pattern for headers that may mean it. Such a column is asked about, if to pass it over
    # could quietly lower a grade.
    hint: str = ""
    not_under: str = ""  # A pattern for upper headers under which its name means something else.
    levels: tuple[Level, ...] = ()
    ordered: bool = True  # False for categories, whose values are only codes.
    or_number: bool = False  # True where a column may hold measurements instead of its levels.
    usual: tuple[float, float] | None = None  # A column outside this is likely in another unit.
    example: float | None = None  # An unremarkable value, against which reasons are measured.
    controllable: bool = False
    predictor: bool = True  # False where it only serves to derive or to place.

    @property
    def words(self) -> str:
        """Its name inside a sentence."""
        return _(self.label) or self.name

    @property
    def brief(self) -> str:
        """Its symbol, or failing that its name."""
        return self.symbol or self.words

    @property
    def title(self) -> str:
        """Its name as a heading, with symbol and unit."""
        if not self.label:
            return self.name
        name = " ".join(filter(None, [capital(self.words), self.symbol]))
        return f"{name} ({self.unit})" if self.unit else name

    @property
    def scored(self) -> bool:
        """Whether it takes only its levels."""
        return bool(self.levels) and not self.or_number

    @property
    def is_score(self) -> bool:
        """Whether it is one of a hazard's scores, and not a category of the user's own."""
        return self.scored and bool(self.label)

    @property
    def limits(self) -> tuple[float, float]:
        """The least and the most that it can be."""
        return (self.levels[0].value, self.levels[-1].value) if self.scored else self.possible

    def show(self, value: float) -> str:
        """`value` with its unit, or with the meaning of its score."""
        for level in self.levels:
            if level.value == value and self.scored:
                return _(level.label) if self.label else level.label
        gap = "" if self.unit in ("%", "°") else " "
        return f"{value:.8g}{gap}{self.unit}".strip()


def scale(*levels: tuple[str, str], start: int = 1) -> tuple[Level, ...]:
    """Number (label, words) pairs from `start`."""
    return tuple(Level(value, *level) for value, level in enumerate(levels, start))


@dataclass(frozen=True)
class Derivation:
    """A way to work out `target` where its cell is blank or its column is absent."""

    target: str
    inputs: tuple[str, ...]
    formula: Callable[..., Floats | float]
    assumption: str = ""  # Printed wherever it is used.
    fault: str = ""  # The cause, where the result is impossible or `holds` is false.
    holds: Callable[..., Mask] | None = None
    definition: bool = False  # True for a ratio: it overrules a supplied value, which it checks.
    checks: bool = False  # True where a supplied value stands, but should be no safer than this.
    prevails: bool = False  # True where it replaces a supplied value that is safer.


@dataclass(frozen=True)
class Step:
    """What one derivation did to some rows."""

    derivation: Derivation
    used: Mask
    impossible: Mask
    discord: Floats  # 0 unless it contradicts a supplied value; then the sign says which way.


def derive(
    values: Values, derivations: Iterable[Derivation], indicators: Mapping[str, Indicator]
) -> tuple[dict[str, Floats], list[Step]]:
    """Apply, in order, each derivation whose inputs `values` has.

    An impossible result is marked and moved to the nearest possible value.
    """
    result, steps = dict(values), []
    blank = np.full(len(next(iter(values.values()), ())), np.nan)
    for derivation in derivations:
        if not all(name in result for name in derivation.inputs):
            continue
        inputs = [result[name] for name in derivation.inputs]
        target, given = indicators[derivation.target], result.get(derivation.target, blank)
        with np.errstate(all="ignore"):
            exact = np.broadcast_to(derivation.formula(*inputs), blank.shape)
            excess = exact - given
            gap = np.abs(excess) if derivation.definition else target.danger * excess
            overrules = gap > 0 if derivation.prevails else derivation.definition
            used = ~np.isnan(exact) & (overrules | np.isnan(given))
            checked = derivation.definition or derivation.checks
            contradicted = checked & (gap > CONTRADICTION * np.abs(exact))
        possible = exact.clip(*target.possible)
        impossible = possible != exact
        if derivation.holds:
            impossible |= ~derivation.holds(*inputs)
        result[derivation.target] = np.where(used, possible, given)
        discord = np.sign(excess, where=contradicted, out=np.zeros(blank.shape))
        steps.append(Step(derivation, used, used & impossible, discord))
    return result, steps
