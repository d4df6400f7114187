"""What would have been said after each shift, from that shift and earlier ones alone.

The model is a logistic regression on recent activity, fitted afresh as the record grows. When it
is refitted depends only on the shift's number, so adding rows changes nothing that came before.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import expit

from minehazard.arrays import Floats, Ints, Mask
from minehazard.estimators.odds import fit_odds
from minehazard.hazards.base import UNGRADED
from minehazard.hazards.indicator import Values
from minehazard.hazards.seismic import HAZARD

PREDICTORS = (
    *("nbumps", "energy", "maxenergy", "genergy", "gpuls"),
    *("shift", "seismic", "seismoacoustic", "ghazard"),
)
HALF_LIVES = (3, 21)  # shifts
SAME_SHIFT_HALF_LIFE = 7  # days
RIDGE = 30.0
FEWEST_SHIFTS, FEWEST_OF_A_KIND = 90, 5  # to learn from
MEMORY = 3000  # shifts that a fit looks back over
REFIT = 21  # shifts between fits; in a long record, a 200th of those so far

ALARM_QUANTILE, ALARM_WINDOW, FEWEST_FORECASTS = 0.8, 270, 30
_LEAST_SPREAD = 0.1  # so that a column that has barely moved is not magnified


@dataclass(frozen=True)
class History:
    """One row a shift, about the shift after it. Both numbers are NaN where nothing is said."""

    chance: Floats
    threshold: Floats
    pushes: dict[str, Floats]  # What each indicator adds to the log odds, against its average.

    @property
    def alarms(self) -> Ints:
        """1 for an alarm. One is also raised whenever a hazardous shift is as likely as not."""
        raised = (self.chance > self.threshold) | (self.chance >= 0.5)
        return np.where(np.isnan(self.chance), UNGRADED, raised)


def replay(
    values: Values,
    outcomes: Ints,
    usable: Mask,
    per_day: int,
    progress: Callable[[int, int], None] | None = None,
    refits: Ints | None = None,
) -> History:
    """Forecast after each `usable` shift. `refits` are the shifts at which to fit afresh."""
    names = [name for name in PREDICTORS if name in values]
    terms = np.stack([_terms(name, values[name], per_day) for name in names], axis=1)
    flat, n = terms.reshape(len(terms), -1), len(terms)
    chance, pushes = np.full(n, np.nan), np.zeros((n, len(names)))
    taught = usable & (outcomes != UNGRADED)
    model = None
    for start, end in pairwise([*(_refits(n) if refits is None else refits), n]):
        # The outcome of the row before `start` is the shift `start` itself, which is over.
        past = np.flatnonzero(taught[:start][-MEMORY:]) + max(start - MEMORY, 0)
        model = _Model.fit(flat[past], outcomes[past]) or model
        if model:
            pushes[start:end] = model.pushes(flat[start:end]).reshape(terms[start:end].shape).sum(2)
            chance[start:end] = expit(pushes[start:end].sum(axis=1) + model.intercept)
        if progress:
            progress(end, n)
    chance = np.where(usable, chance.round(6), np.nan)
    threshold = alarm_levels(chance)
    chance[np.isnan(threshold)] = np.nan
    return History(chance, threshold, dict(zip(names, pushes.T, strict=True)))


def alarm_levels(chance: Floats) -> Floats:
    """The 80th percentile of the 270 forecasts before each, or of 30 or more at the start."""
    made = pd.Series(chance).dropna()
    levels = made.rolling(ALARM_WINDOW, FEWEST_FORECASTS).quantile(ALARM_QUANTILE).shift()
    return levels.reindex(range(len(chance))).to_numpy().round(7)


def _refits(n: int) -> Iterator[int]:
    shift = FEWEST_SHIFTS
    while shift < n:
        yield shift
        shift += max(REFIT, shift // 200)


def _terms(name: str, values: Floats, per_day: int) -> Floats:
    """An indicator now, over the last day and week, and in the coming shift on earlier days.

    Its average over the last day stands in for a blank.
    """
    now = pd.Series(np.log1p(values - HAZARD.by_name[name].limits[0]))
    averages = [now.ewm(halflife=shifts).mean() for shifts in HALF_LIVES]
    now = now.fillna(averages[0])
    by_shift = now.groupby(now.index % per_day).ewm(halflife=SAME_SHIFT_HALF_LIFE).mean()
    coming = by_shift.droplevel(0).sort_index().shift(per_day - 1).fillna(now)
    return np.column_stack([now, *averages, coming])


@dataclass(frozen=True)
class _Model:
    centre: Floats
    weights: Floats
    intercept: float

    @classmethod
    def fit(cls, terms: Floats, outcomes: Ints) -> "_Model | None":
        """None if there is too little to learn from. No weight is negative: more is never safer."""
        if len(terms) < FEWEST_SHIFTS or np.bincount(outcomes, None, 2).min() < FEWEST_OF_A_KIND:
            return None
        known = np.maximum(np.isfinite(terms).sum(axis=0), 1)
        centre = np.nansum(terms, axis=0) / known
        centred = np.nan_to_num(terms - centre)
        spread = np.maximum(np.sqrt((centred**2).sum(axis=0) / known), _LEAST_SPREAD)
        ones = np.ones(len(centre))
        odds = fit_odds(centred / spread, outcomes, RIDGE * ones, signs=ones)
        return cls(centre, odds.weights / spread, -float(odds.cuts[0]))

    def pushes(self, terms: Floats) -> Floats:
        return np.nan_to_num(terms - self.centre) * self.weights
