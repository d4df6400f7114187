"""What every study returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan

import numpy as np
import pandas as pd

from minehazard.arrays import Floats, Ints
from minehazard.hazards.base import Hazard
from minehazard.models.card import Card
from minehazard.validation.crossval import Fold, HeldOut, gather
from minehazard.validation.decision import most_probable
from minehazard.validation.estimate import UNKNOWN, Estimate
from minehazard.workflows.cases import Cases
from minehazard.workflows.check import Check
from minehazard.workflows.trial import Trial


def answers(fold: Fold) -> Ints:
    """The grades that the papers score: a method's own, or else the most probable."""
    return most_probable(fold.probabilities) if fold.verdicts is None else fold.verdicts


def error_rate(accuracy: Estimate) -> Estimate:
    return Estimate(1 - accuracy.value, 1 - accuracy.high, 1 - accuracy.low)


@dataclass(frozen=True)
class Outcome:
    """One method's `answers` on the folds of one trial."""

    trial: Trial
    folds: Sequence[Fold]

    @cached_property
    def held_out(self) -> HeldOut:
        folds = [replace(fold, verdicts=answers(fold)) for fold in self.folds]
        return gather(folds, self.trial.cases.y)

    @cached_property
    def grades(self) -> Ints:
        """One row a repeat, and one column for each of the trial's `rows`."""
        tested = np.concatenate([fold.test for fold in self.folds])
        given = np.concatenate([answers(fold) for fold in self.folds])
        return given[np.argsort(tested, kind="stable")].reshape(len(self.trial.rows), -1).T

    @cached_property
    def scores(self) -> dict[str, Estimate]:
        return self.trial.scorer.scores(self.grades)

    @property
    def error(self) -> Estimate:
        return error_rate(self.scores["accuracy"])

    @property
    def confusion(self) -> Floats:
        return self.trial.scorer.confusion(self.grades)

    def card(self, method: str) -> Card:
        return self.trial.card(method, self.held_out)


@dataclass(frozen=True)
class Line:
    """One figure, three ways. NaN stands for a figure that is not reported or has no meaning."""

    label: str
    paper: float = nan
    protocol: float = nan
    leak_free: Estimate = UNKNOWN
    is_share: bool = True


@dataclass(frozen=True)
class Pair:
    """A method under the paper's protocol, and under leak-free validation."""

    protocol: Outcome
    leak_free: Outcome

    def line(self, label: str, score: str, paper: float = nan) -> Line:
        given, honest = self.protocol.scores[score].value, self.leak_free.scores[score]
        return Line(label, paper, given, honest, is_share=score != "kappa")


@dataclass(frozen=True, repr=False)
class Study:
    """The first of `lines` is the paper's main claim, and `card` is of the method behind it."""

    paper: Hazard
    check: Check
    cases: Cases  # As studied: a paper may use fewer columns or grades than the table has.
    lines: tuple[Line, ...]
    card: Card
    notes: tuple[str, ...]  # Where these cases are not the paper's, and what could not be run.

    @property
    def table(self) -> pd.DataFrame:
        rows = [(each.label, each.paper, each.protocol, *each.leak_free) for each in self.lines]
        honest = ["leak_free", "leak_free_low", "leak_free_high"]
        return pd.DataFrame(rows, columns=["figure", "paper", "protocol", *honest])

    def __repr__(self) -> str:
        return self.table.round(3).to_string(index=False)
