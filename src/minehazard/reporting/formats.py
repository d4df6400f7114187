"""How every document writes its numbers. A missing number is a dash."""

import math
from collections.abc import Callable, Sequence

from minehazard.i18n import _
from minehazard.reporting.document import Graded

BLANK = "–"


def number(value: float, decimals: int = 2) -> str:
    """A score, to fixed decimals.

    >>> number(0.7649), number(-0.001), number(12345, 0)
    ('0.76', '0.00', '12,345')
    """
    return BLANK if math.isnan(value) else f"{value:z,.{decimals}f}"


def measure(value: float) -> str:
    """A measurement of any size, to four significant figures and without padding.

    >>> measure(0.061234), measure(55.0), measure(123456.7)
    ('0.06123', '55', '123,457')
    """
    return f"{value:z.4g}" if abs(value) < 999.95 else number(value, 0)


def percent(share: float, decimals: int = 0) -> str:
    """A share. Rounding never turns "rarely" into "never", or "nearly always" into "always".

    >>> percent(0.114), percent(0.001), percent(0.0), percent(0.999)
    ('11%', '<1%', '0%', '>99%')
    """
    if math.isnan(share):
        return BLANK
    step = 10.0 ** -(decimals + 2)
    if 0 < share <= step / 2:
        return f"<{step:.{decimals}%}"
    if 1 - step / 2 <= share < 1:
        return f">{1 - step:.{decimals}%}"
    return f"{share:z.{decimals}%}"


def interval(value: float, low: float, high: float, write: Callable[[float], str] = number) -> str:
    """A score and its interval.

    >>> interval(0.11, 0.06, 0.18, percent)
    '11% (6% to 18%)'
    """
    if math.isnan(value) or math.isnan(low) or math.isnan(high):
        return write(value)
    return _("{value} ({low} to {high})", value=write(value), low=write(low), high=write(high))


def graded(grade: int, names: Sequence[str]) -> Graded:
    """The coloured cell for the grade at this place in `names`, which run from best to worst."""
    return Graded(names[grade], grade / max(len(names) - 1, 1))
