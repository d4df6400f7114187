"""A score with its interval."""

from math import isnan
from typing import NamedTuple


class Estimate(NamedTuple):
    """A value and its 95% interval. All are NaN where the cases cannot show the score."""

    value: float
    low: float
    high: float

    @property
    def known(self) -> bool:
        return not isnan(self.value)

    @property
    def sign(self) -> int:
        """Of a difference: -1 or 1 where the whole interval is on that side of zero, else 0."""
        return int(self.low > 0) - int(self.high < 0)


UNKNOWN = Estimate(float("nan"), float("nan"), float("nan"))
