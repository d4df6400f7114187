"""Why a row has its grade, and the least change that would lower it."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from minehazard.arrays import Floats, Ints
from minehazard.hazards.base import Verdict
from minehazard.hazards.indicator import Derivation, Indicator, Values
from minehazard.i18n import _, capital, current_language, listing, sentences
from minehazard.tables.numbers import Span
from minehazard.workflows.grading.assessors import Assessor
from minehazard.workflows.grading.boxes import take

MOST_DRIVERS = 3
LEAST_SHARE = 0.25  # of the strongest driver's effect
SCANS = 8  # places tried before bisecting, where a model is not monotone


def drivers(assessor: Assessor, values: Values, verdict: Verdict) -> tuple[Ints, list[str]]:
    """The inputs that move each row's risk most, against an unremarkable value of each.

    Returns a code for each row, and the text of each code.
    """
    names = [name for name in assessor.typical if name in values]
    effects = np.empty((len(names), len(verdict.risk)))
    for effect, name in zip(effects, names, strict=True):
        usual = np.where(np.isnan(values[name]), np.nan, assessor.typical[name])
        effect[:] = verdict.risk - assessor.risk({**values, name: usual})
    sizes, rows = np.abs(effects).round(9), np.arange(effects.shape[1])
    least = np.maximum(LEAST_SHARE * sizes.max(axis=0), 1e-3)
    high = np.array([values[name] > assessor.typical[name] for name in names])
    # Each driver is one digit of a row's key: 0 for none, or 1 + its place, effect and side.
    base, keys = 4 * len(names) + 1, np.zeros(len(rows), np.int64)
    for _rank in range(min(MOST_DRIVERS, len(names))):
        top = sizes.argmax(axis=0)
        digits = 1 + 4 * top + 2 * (effects[top, rows] > 0) + high[top, rows]
        keys = keys * base + (sizes[top, rows] >= least) * digits
        sizes[top, rows] = -1

    def describe(key: int) -> str:
        lowering: list[str] = []
        raising: list[str] = []
        while key:
            key, digit = divmod(key, base)
            if digit:
                place, raises, is_high = np.unravel_index(digit - 1, (len(names), 2, 2))
                indicator = assessor.hazard.by_name[names[place]]
                side = _("high {indicator}") if is_high else _("low {indicator}")
                words = (
                    indicator.words if indicator.scored else side.format(indicator=indicator.words)
                )
                (raising if raises else lowering).insert(0, words)
        raised = _("Raised by {indicators}.", indicators=listing(raising)) if raising else ""
        lowered = _("Lowered by {indicators}.", indicators=listing(lowering)) if lowering else ""
        return sentences([raised, lowered]) or _("No indicator stands out.")

    codes, distinct = pd.factorize(keys)
    return codes, [describe(key) for key in distinct.tolist()]


def remedies(assessor: Assessor, values: Values, verdict: Verdict) -> tuple[Ints, list[str]]:
    """The smallest change in one controllable input that lowers each row's grade.

    An input only ever moves the way that physics calls safer, and never beyond a model's cases.
    """
    levers = _levers(assessor, values)
    texts = ["", _("No change in one controllable indicator lowers it.") if levers else ""]
    codes, smallest = (verdict.assessed > 0).astype(np.intp), np.full(len(verdict.risk), np.inf)
    needed = {*assessor.inputs, *(name for ratio in _ratios(assessor) for name in ratio.inputs)}
    inputs = {name: values[name] for name in needed & values.keys()}
    short = [grade.short for grade in assessor.hazard.grades]
    for lever in levers:
        ladder = _ladder(lever, assessor.bounds[lever.name])
        rows, rungs, grades = _descend(assessor, inputs, verdict.assessed, lever, ladder)
        now = values[lever.name][rows]
        change = np.abs(now - ladder[rungs]) / np.maximum(now, ladder[rungs])
        better = change < smallest[rows]
        rows, keys = rows[better], (rungs * len(short) + grades)[better]
        smallest[rows] = change[better]
        own, distinct = pd.factorize(keys)
        codes[rows] = own + len(texts)
        rungs, grades = divmod(distinct, len(short))
        write = _advice(lever, current_language())
        texts += map(write, ladder[rungs].tolist(), np.take(short, grades).tolist())
    return codes, texts


@lru_cache(maxsize=32)
def _advice(lever: Indicator, language: str) -> Callable[[float, str], str]:
    """Writes the sentence for a value and a grade. A long file asks for the same ones often."""
    if lever.scored:
        template = _("{indicator} at “{value}” gives {grade}.")
    elif lever.danger > 0:
        template = _("{indicator} down to {value} gives {grade}.")
    else:
        template = _("{indicator} up to {value} gives {grade}.")
    name = capital(lever.words)
    return cache(
        lambda value, grade: template.format(indicator=name, value=lever.show(value), grade=grade)
    )


def _ratios(assessor: Assessor) -> list[Derivation]:
    """The inputs that other indicators define."""
    return [ratio for name, ratio in assessor.hazard.ratios.items() if name in assessor.inputs]


def _levers(assessor: Assessor, values: Values) -> list[Indicator]:
    """A ratio is no lever where what it is made of is one."""
    hazard = assessor.hazard
    names = [n for n in assessor.inputs if n in values and hazard.by_name[n].controllable]
    made = {ratio.target for ratio in _ratios(assessor) if {*ratio.inputs} & {*names}}
    return [hazard.by_name[name] for name in names if name not in made]


@cache
def _ladder(lever: Indicator, bounds: Span) -> Floats:
    """The values that advice may name, safest first: levels, or three significant digits."""
    if lever.scored:
        rungs = np.array([level.value for level in lever.levels], float)
    else:
        rungs = np.concatenate([np.arange(100, 1000) / 10.0**places for places in range(4, -6, -1)])
    return rungs[(rungs >= bounds[0]) & (rungs <= bounds[1])][:: lever.danger]


def _descend(
    assessor: Assessor, values: Values, grades: Ints, lever: Indicator, ladder: Floats
) -> tuple[Ints, Ints, Ints]:
    """The rows that `lever` can lower, the nearest rung that does it, and the grade there."""
    ratios = [ratio for ratio in _ratios(assessor) if lever.name in ratio.inputs]

    def grade_at(point: Values, rungs: Ints) -> Ints:
        moved = {**point, lever.name: ladder[rungs]}
        for ratio in ratios:
            moved[ratio.target] = np.asarray(ratio.formula(*(moved[name] for name in ratio.inputs)))
        return assessor.assessed(moved)

    here = (ladder * lever.danger).searchsorted(values[lever.name] * lever.danger)
    waiting = np.flatnonzero((grades > 0) & (here > 0) & ~np.isnan(values[lever.name]))
    works, fails, reached = np.full(len(grades), -1), here.copy(), grades.copy()
    scans = 1 if assessor.monotone else SCANS
    for scan in reversed(range(scans)):
        if len(waiting):
            rungs = _part_way(ladder, here[waiting], scan / scans)
            lower = (found := grade_at(take(values, waiting), rungs)) < grades[waiting]
            works[waiting[lower]], reached[waiting[lower]] = rungs[lower], found[lower]
            waiting = waiting[~lower]
            fails[waiting] = rungs[~lower]
    rows = np.flatnonzero(works >= 0)
    point, works, fails, reached, grades = (
        take(values, rows),
        works[rows],
        fails[rows],
        reached[rows],
        grades[rows],
    )
    while (fails - works > 1).any():
        middle = (works + fails) >> 1
        lower = (found := grade_at(point, middle)) < grades
        works, fails = np.where(lower, middle, works), np.where(lower, fails, middle)
        reached = np.where(lower, found, reached)
    return rows, works, reached


def _part_way(ladder: Floats, here: Ints, share: float) -> Ints:
    """The rung that is `share` of the way, by value, from the safest to just short of `here`."""
    distances = np.abs(ladder - ladder[0])
    return distances.searchsorted(share * distances[here - 1])
