"""What would have been said after each shift, from that shift and earlier ones alone.

The model is a logistic regression on recent activity, fitted afresh as the record grows. When it
is refitted depends only on the shift's number, so adding rows changes nothing that came before.

Hazardous shifts are too few to weigh each indicator: such weights learn which months were bad, and
not which shifts. So indicators of one family count equally, and only families are weighed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import expit

from minehazard.arrays import Floats, Ints, Mask
from minehazard.estimators.odds import fit_odds
from minehazard.hazards.base import UNGRADED
from minehazard.hazards.indicator import Values
from minehazard.progress import Progress

GEOPHONE, ENERGY = ("genergy", "gpuls"), ("energy", "maxenergy")
ACTIVITY = ("nbumps", *GEOPHONE, "shift")
RATE = "rate"  # The share of hazardous shifts so far, which follows the record's drift.

HALF_LIVES = (3, 21)  # shifts
SAME_SHIFT_HALF_LIFE = 7  # days
RATE_HALF_LIFE = 810  # shifts
RIDGE = 10.0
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


def predictors(values: Values) -> list[str]:
    """The indicators to learn from. Beside a geophone's record, tremor energies add only noise."""
    first = (values[name][:FEWEST_SHIFTS] for name in GEOPHONE if name in values)
    wanted = ACTIVITY if any(np.isfinite(each).any() for each in first) else ACTIVITY + ENERGY
    return [name for name in wanted if name in values]


def replay(
    values: Values,
    outcomes: Ints,
    usable: Mask,
    per_day: int,
    progress: Progress | None = None,
    refits: Ints | None = None,
) -> History:
    """Forecast after each `usable` shift. `refits` are the shifts at which to fit afresh."""
    terms, n = _Terms.of(values, outcomes, per_day), len(outcomes)
    log_odds, pushes = np.full(n, np.nan), np.zeros_like(terms.columns)
    taught = usable & (outcomes != UNGRADED)
    model = None
    for start, end in pairwise([*(_refits(n) if refits is None else refits), n]):
        # The outcome of the row before `start` is the shift `start` itself, which is over.
        past = np.flatnonzero(taught[:start][-MEMORY:]) + max(start - MEMORY, 0)
        model = _Model.fit(terms.columns[past], terms.pools, outcomes[past]) or model
        if model:
            pushes[start:end] = model.pushes(terms.columns[start:end])
            log_odds[start:end] = pushes[start:end].sum(axis=1) + model.intercept
        if progress:
            progress(end, n)
    chance = np.where(usable, expit(log_odds).round(6), np.nan)
    threshold = alarm_levels(chance)
    chance[np.isnan(threshold)] = np.nan
    by_name = {name: pushes[:, terms.names == name].sum(axis=1) for name in terms.names.tolist()}
    return History(chance, threshold, by_name)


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


@dataclass(frozen=True)
class _Terms:
    """What is known after each shift. `pools[column, term]` says which columns make up a term."""

    columns: Floats
    names: np.ndarray  # The indicator behind each column.
    pools: Floats

    @classmethod
    def of(cls, values: Values, outcomes: Ints, per_day: int) -> "_Terms":
        over = pd.Series(outcomes).where(outcomes != UNGRADED).shift()
        found = [(RATE, RATE, np.log(over.ewm(halflife=RATE_HALF_LIFE).mean() + 0.01))]
        for name in predictors(values):
            views = _views(np.log1p(values[name]), per_day)
            found += [(name, f"{name in ENERGY} {at}", view) for at, view in enumerate(views)]
        names, terms, columns = zip(*found, strict=True)
        pools = pd.get_dummies(list(terms)).to_numpy(float)
        return cls(np.column_stack(columns), np.array(names), pools)


def _views(values: Floats, per_day: int) -> list[pd.Series]:
    """An indicator now, over the last day and week, and in the coming shift on earlier days.

    Its average over the last day stands in for a blank.
    """
    now = pd.Series(values)
    averages = [now.ewm(halflife=shifts).mean() for shifts in HALF_LIVES]
    now = now.fillna(averages[0])
    by_shift = now.groupby(now.index % per_day).ewm(halflife=SAME_SHIFT_HALF_LIFE).mean()
    return [now, *averages, by_shift.droplevel(0).sort_index().shift(per_day - 1).fillna(now)]


@dataclass(frozen=True)
class _Model:
    centre: Floats
    weights: Floats
    intercept: float

    @classmethod
    def fit(cls, columns: Floats, pools: Floats, outcomes: Ints) -> "_Model | None":
        """None if there is too little to learn from. No weight is negative: more is never safer."""
        if len(columns) < FEWEST_SHIFTS or np.bincount(outcomes, None, 2).min() < FEWEST_OF_A_KIND:
            return None
        centre = np.nansum(columns, axis=0) / np.isfinite(columns).sum(axis=0).clip(1)
        centred = np.nan_to_num(columns - centre)
        mix = pools / centred.std(axis=0).clip(_LEAST_SPREAD)[:, None]
        mix /= (centred @ mix).std(axis=0).clip(_LEAST_SPREAD)
        ones = np.ones(mix.shape[1])
        odds = fit_odds(centred @ mix, outcomes, RIDGE * ones, signs=ones)
        return cls(centre, mix @ odds.weights, -float(odds.cuts[0]))

    def pushes(self, columns: Floats) -> Floats:
        return np.nan_to_num(columns - self.centre) * self.weights
