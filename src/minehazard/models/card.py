"""The validation card: what a model did on cases it had not seen, as plain data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from minehazard.predictors.base import require
from minehazard.validation.estimate import UNKNOWN, Estimate

RuleKind = Literal["majority", "cautious", "criterion", "formula", "column"]
_MOST_ITEMS = 1000


def _sound(numbers: Iterable[float]) -> bool:
    return all(0 <= number < 1e15 for number in numbers)


@dataclass(frozen=True)
class Protocol:
    """How cases were kept from the models that graded them."""

    kind: Literal["groups", "near-duplicates", "time"]
    column: str  # the header of the groups or the times
    folds: int
    repeats: int
    groups: int  # the independent units behind each interval
    tested: int


@dataclass(frozen=True)
class Baseline:
    """A simple rule, scored on the same cases.

    "majority" always gives the commonest grade and "cautious" the cheapest, and `name` is that
    grade. Otherwise it is a criterion's or a formula's untranslated label, or a column's header.
    """

    kind: RuleKind
    name: str
    cases: int  # those that it could grade
    scores: Mapping[str, Estimate]
    difference: Estimate  # the model's weighted error less this rule's, paired


@dataclass(frozen=True)
class Bin:
    """Cases given much the same chance of being dangerous, and the share that were."""

    stated: float
    observed: float
    cases: float


@dataclass(frozen=True)
class Card:
    """Scores are named as in `validation.scores`. Grades are indices, 0 the best."""

    method: str
    protocol: Protocol
    counts: tuple[int, ...]  # training cases of each grade
    left_out: int  # rows of the file that were not learned from
    costs: tuple[float, ...]  # behind the weighted error: of a miss across each limit
    dangerous_from: int
    scores: Mapping[str, Estimate]
    confusion: tuple[tuple[float, ...], ...]  # observed by assessed, as a mean over repeats
    calibration: tuple[Bin, ...]
    importance: Mapping[str, Estimate]  # by predictor: the rise in RPS when it is scrambled
    baselines: tuple[Baseline, ...]
    give_aways: tuple[str, ...]  # predictors that alone tell nearly every grade
    source: str
    fingerprint: str
    seed: int

    def __post_init__(self) -> None:
        """A card may come from a stranger's file: refuse what could not be shown."""
        k = len(self.counts)
        require(_sound(self.counts) and np.count_nonzero(self.counts) >= 2, "card.counts")
        require(len(self.costs) == k - 1 and _sound(self.costs), "card.costs")
        require(0 < self.dangerous_from < k, "card.dangerous_from")
        require([len(row) for row in self.confusion] == [k] * k, "card.confusion")
        require(all(map(_sound, self.confusion)), "card.confusion")
        for each in self.calibration:
            shares = each.stated, each.observed
            require(_sound([*shares, each.cases]) and max(shares) <= 1, "card.calibration")
        lists = self.scores, self.calibration, self.importance, self.baselines, self.give_aways
        require(max(map(len, lists)) <= _MOST_ITEMS, "card")
        estimates = [*self.scores.values(), *self.importance.values()]
        for rule in self.baselines:
            estimates += [rule.difference, *rule.scores.values()]
        for value, low, high in (each for each in estimates if each.known):
            require(low <= value <= high and abs(value) < 1e15, "card.scores")

    def score(self, name: str) -> Estimate:
        return self.scores.get(name, UNKNOWN)

    @property
    def unseen(self) -> list[int]:
        """The grades that no training case had."""
        return [grade for grade, count in enumerate(self.counts) if not count]

    @property
    def unbeaten(self) -> list[Baseline]:
        """The rules that the model is not shown to be better than."""
        return [rule for rule in self.baselines if rule.difference.sign >= 0]
