"""Cross-validation: every case graded, with its range, by a model that never saw it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.predictors.base import Predictor
from minehazard.progress import Progress
from minehazard.validation.decision import Grading, decide, limit_costs
from minehazard.validation.fitting import Recipe, fit
from minehazard.validation.parallel import spread
from minehazard.validation.ranges import range_floors
from minehazard.validation.scores import rps
from minehazard.validation.splitters import Split

_IMPORTANCE_CELLS = 200_000  # at most this many scrambled rows are graded in one fold
_SCRAMBLES = 3


@dataclass(frozen=True)
class Fold:
    """What one model said of the rows that it was kept from."""

    train: Ints
    test: Ints
    costs: Floats
    probabilities: Floats
    verdicts: Ints | None = None
    harm: Floats | None = None

    def grading(self, floors: Floats) -> Grading:
        return decide(self.probabilities, self.costs, floors, self.verdicts)


@dataclass(frozen=True)
class HeldOut:
    """`grading` has one row a repeat and one column for each of the tested `rows`."""

    rows: Ints
    grading: Grading
    floors: Floats  # calibrated on every fold: for a model that is fitted on all the cases
    harm: Floats | None  # by case and predictor: the rise in RPS when that one is scrambled


def cross_validate(
    recipe: Recipe,
    X: Floats,
    y: Ints,
    n_grades: int,
    splits: Iterable[Split],
    *,
    groups: Ints | None = None,
    costs: Callable[[Ints], Floats] | None = None,
    importance: bool = False,
    progress: Progress | None = None,
) -> HeldOut:
    """Fit and test `recipe` on each split.

    `costs` gives the cost of each limit from a fold's training grades, by default through
    `limit_costs`. `groups` go to estimators that tune.
    """
    costs = costs or partial(limit_costs, n_grades=n_grades)
    jobs = [
        partial(run_fold, recipe, X, y, groups, split, costs(y[split[0]]), importance)
        for split in splits
    ]
    return gather(spread(jobs, progress), y)


def run_fold(
    recipe: Recipe,
    X: Floats,
    y: Ints,
    groups: Ints | None,
    split: Split,
    costs: Floats,
    importance: bool = False,
) -> Fold:
    train, test = split
    inner_groups = None if groups is None else groups[train]
    predictor = fit(recipe, X[train], y[train], len(costs) + 1, inner_groups)
    harm = _harm(predictor, X, y, split) if importance else None
    unseen = X[test]
    return Fold(
        train, test, costs, predictor.probabilities(unseen), predictor.verdicts(unseen), harm
    )


def _harm(predictor: Predictor, X: Floats, y: Ints, split: Split) -> Floats:
    """Permutation importance, case by case. Rows left out of a large fold's sample are NaN.

    The scrambled values come from the training rows: a fold of one site may hold only one value.
    """
    train, test = split
    random = np.random.default_rng(test[0])
    sample = random.permutation(len(test))[: _IMPORTANCE_CELLS // _SCRAMBLES // X.shape[1]]
    rows = np.tile(test[sample], _SCRAMBLES)
    before = rps(y[test[sample]], predictor.probabilities(X[test[sample]]))
    harm = np.full((len(test), X.shape[1]), np.nan)
    for column in range(X.shape[1]):
        scrambled = X[rows]
        scrambled[:, column] = X[random.choice(train, len(rows)), column]
        after = rps(y[rows], predictor.probabilities(scrambled))
        harm[sample, column] = after.reshape(_SCRAMBLES, -1).mean(axis=0) - before
    return harm


def gather(folds: Sequence[Fold], y: Ints) -> HeldOut:
    """Give each fold its ranges, and line the folds up by case.

    A fold's floors are calibrated on the held-out predictions for its own training rows, so no
    range is scored on a case that set it, and in time order none is set by a later case.
    """
    tested = np.concatenate([fold.test for fold in folds])
    rows = np.unique(tested)
    repeats = len(tested) // len(rows)
    n_grades = len(folds[0].costs) + 1
    bare = _join([fold.grading(np.ones(n_grades)) for fold in folds])
    ranged = []
    for fold in folds:
        known = np.isin(tested, fold.train)
        ranged.append(fold.grading(range_floors(y[tested[known]], _take(bare, known), repeats)))
    order = np.argsort(tested, kind="stable").reshape(len(rows), repeats).T
    harm = None
    if harms := [fold.harm for fold in folds if fold.harm is not None]:
        scrambled = np.concatenate([fold.test for fold in folds if fold.harm is not None])
        by_case = np.argsort(scrambled, kind="stable").reshape(len(rows), -1)
        harm = np.concatenate(harms)[by_case].mean(axis=1)
    return HeldOut(rows, _take(_join(ranged), order), range_floors(y[tested], bare, repeats), harm)


def _join(parts: Sequence[Grading]) -> Grading:
    names = (field.name for field in fields(Grading))
    return Grading(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))


def _take(grading: Grading, index: np.ndarray) -> Grading:
    return replace(grading, **{name: values[index] for name, values in vars(grading).items()})
