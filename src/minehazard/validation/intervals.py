"""95% intervals from the jackknife, which leaves out one whole group at a time.

Cases from one site err together, so it is the groups that count, and Student's t widens the
interval where they are few. Nothing is random.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from minehazard.arrays import Floats
from minehazard.validation.estimate import UNKNOWN, Estimate


@dataclass(frozen=True)
class Jackknife:
    """A score on all the cases, then without each group. `sizes` counts its cases by group."""

    values: Floats
    sizes: Floats

    def __sub__(self, other: "Jackknife") -> "Jackknife":
        with np.errstate(invalid="ignore"):
            return Jackknife(self.values - other.values, self.sizes)

    @property
    def _variance(self) -> float:
        """Infinite where the score rests on one group."""
        without = self.values[1:][self.sizes > 0]
        if len(without) < 2 or not np.isfinite(without).all():
            return np.inf
        return float((len(without) - 1) * without.var())

    @property
    def _t(self) -> float:
        return float(stdtrit(max(np.count_nonzero(self.sizes) - 1, 1), 0.975))

    def bounded(self, least: float, most: float, counted: bool) -> Estimate:
        """Wilson's interval, on the number of independent cases that would vary as much.

        A score `counted` from single cases is never worth more cases than it has. Where no group
        differs, as with no errors at all, each group is worth one.
        """
        value = float(self.values[0])
        if not np.isfinite(value):
            return UNKNOWN
        share, variance = (value - least) / (most - least), self._variance / (most - least) ** 2
        spread = share * (1 - share)
        if np.isinf(variance):
            return Estimate(value, least, most)
        if min(variance, spread) > 1e-14:
            n = min(spread / variance, self.sizes.sum() if counted else np.inf)
        else:
            n = self.sizes.sum() ** 2 / (self.sizes**2).sum()
        pull = self._t**2 / n
        reach = np.sqrt(pull * max(spread, 0) + pull**2 / 4)
        ends = (share + pull / 2 + np.array([-reach, reach])) / (1 + pull)
        low, high = (least + (most - least) * ends.clip(0, 1)).tolist()
        return Estimate(value, min(low, value), max(high, value))

    def symmetric(self, counted: bool = False, least: float = -np.inf) -> Estimate:
        """Student's interval.

        A `counted` score gets one case's worth of doubt more, so that a handful of cases that all
        fall one way do not pass for certainty.
        """
        value = float(self.values[0])
        if not np.isfinite(value):
            return UNKNOWN
        reach = self._t * float(np.sqrt(self._variance + counted / self.sizes.sum() ** 2))
        return Estimate(value, max(value - reach, least), value + reach)
