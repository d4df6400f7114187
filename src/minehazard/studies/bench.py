"""The cases of a study, the papers' ways of splitting them, and the running of its fits."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import numpy as np
from sklearn.model_selection import KFold

from minehazard.arrays import Floats, Ints
from minehazard.errors import InputError
from minehazard.hazards.base import UNGRADED, Criterion, Grade, Hazard
from minehazard.hazards.indicator import Values
from minehazard.i18n import _, listing
from minehazard.models.card import Card
from minehazard.progress import Progress
from minehazard.studies.results import Line, Outcome, Pair
from minehazard.tables import limits
from minehazard.tables.reader import read_sheet
from minehazard.tables.sheet import InputOptions, Source
from minehazard.validation.fitting import Unfit
from minehazard.validation.parallel import spread
from minehazard.validation.splitters import GroupedFolds, Split
from minehazard.workflows import methods
from minehazard.workflows.cases import Cases, read_cases
from minehazard.workflows.check import Check, audit
from minehazard.workflows.trial import Trial

FEWEST_CASES = 12
MOST_CASES = 5_000
MOST_PREDICTORS = 30
FOLDS, REPEATS = 5, 3

Key = TypeVar("Key", bound=Hashable)
Jobs = Sequence[Callable[[], Any]]


@dataclass(frozen=True)
class Bench:
    paper: Hazard
    check: Check
    cases: Cases
    new_cases: Source | None
    progress: Progress | None

    @classmethod
    def read(
        cls,
        paper: Hazard,
        source: Source,
        new_cases: Source | None,
        progress: Progress | None,
        keywords: Mapping[str, Any],
    ) -> Self:
        cases = read_cases(source, **keywords)
        name, count = cases.sheet.name, len(cases.y)
        limits.enforce(name, count, MOST_CASES, _("cases in a study"))
        limits.enforce(name, len(cases.predictors), MOST_PREDICTORS, _("indicators in a study"))
        if count < FEWEST_CASES:
            text = _("{file} has {count} graded cases. A study needs at least {least}.")
            raise InputError(text.format(file=name, count=count, least=FEWEST_CASES))
        if cases.hazard.name == "seismic" and cases.times is None:
            cases = replace(cases, times=np.arange(count), roles={**cases.roles, "time": _("row")})
        if new_cases is not None:
            read_sheet(new_cases, InputOptions(), cases.hazard.indicators, ())  # Fails early.
        return cls(paper, audit(cases), cases, new_cases, progress)

    @property
    def seed(self) -> int:
        return int(self.cases.task.seed)

    @property
    def on_own_hazard(self) -> bool:
        return self.cases.hazard.name == self.paper.name

    def recipe(self, method: str) -> Callable[[Ints], Any]:
        return methods.get(method).recipe(self.cases)

    def in_two_grades(self) -> Self:
        """The same cases as dangerous against the rest, and the simple rules likewise."""
        cases, first = self.cases, self.cases.dangerous_from
        if min(cases.counts[:first].sum(), cases.counts[first:].sum()) < 2:
            text = _("{file}: this study needs at least two dangerous cases and two others.")
            raise InputError(text.format(file=cases.sheet.name))
        if cases.n_grades == 2:
            return self
        sides = cases.hazard.grades[:first], cases.hazard.grades[first:]
        criteria = tuple(
            replace(each, index=partial(_grade_by, each), limits=(first,), exception=None)
            for each in cases.hazard.criteria
        )
        grades = tuple(Grade("/".join(grade.short for grade in side)) for side in sides)
        hazard = replace(cases.hazard, grades=grades, criteria=criteria, formula=None)
        two = replace(
            cases,
            binding=replace(cases.binding, hazard=hazard),
            y=halved(cases.y, first),
            baseline=None if cases.baseline is None else halved(cases.baseline, first),
            dangerous_from=1,
        )
        return replace(self, cases=two)

    @cached_property
    def leak_free(self) -> Trial:
        """Repeated folds that keep groups whole, or where there is a time, forward blocks."""
        usual = Trial(self.cases)
        if self.cases.times is not None:
            return usual
        repeats = REPEATS if usual.protocol.groups > FOLDS else 1
        folds = GroupedFolds(FOLDS, repeats, self.seed)
        return Trial(self.cases, list(folds.split(self.cases.X, self.cases.y, usual.groups)))

    def random_splits(self, train: int, test: int) -> Iterator[Split]:
        """Endless random splits in the proportions of `train` to `test`."""
        count, random = len(self.cases.y), np.random.default_rng(self.seed)
        tested = round(count * test / (train + test))
        while True:
            rows = random.permutation(count)
            yield np.sort(rows[tested:]), np.sort(rows[:tested])

    def random_folds(self, count: int = FOLDS, rows: Ints | None = None) -> Trial:
        """Plain cross-validation on `rows`, by default all. It heeds neither groups nor time."""
        rows = np.arange(len(self.cases.y)) if rows is None else rows
        folds = KFold(min(count, len(rows)), shuffle=True, random_state=self.seed).split(rows)
        return Trial(self.cases, [(rows[train], rows[test]) for train, test in folds])

    def run(self, jobs: Mapping[Key, Jobs]) -> dict[Key, list[Any]]:
        """Every job's result, under its key. One call does them all, so progress has one total."""
        try:
            done = iter(spread([job for each in jobs.values() for job in each], self.progress))
        except Unfit as error:
            text = _("The paper's method cannot learn from these cases: {cause}", cause=error)
            raise InputError(text) from error
        return {key: [next(done) for _job in each] for key, each in jobs.items()}

    def pair(self, protocol: Trial, folds: Sequence[Any]) -> Pair:
        """Score the results of `protocol`'s jobs, followed by those of `leak_free`'s."""
        first = len(protocol.splits)
        return Pair(Outcome(protocol, folds[:first]), Outcome(self.leak_free, folds[first:]))

    def available(self, names: Iterable[str]) -> tuple[list[str], list[str]]:
        """Those of the methods that can be run, and a sentence on each of the others."""
        objections = {name: methods.get(name).objection(self.cases) for name in names}
        usable = [name for name, objection in objections.items() if not objection]
        return usable, list(filter(None, objections.values()))

    def provenance(self, count: int, indicators: Sequence[str]) -> list[str]:
        """How these cases differ from the paper's `count` cases of `indicators`."""
        cases = self.cases
        notes = [
            _(
                "The paper's figures are from its own {theirs} cases, which are not public, and "
                "not from the {count} in this file.",
                count=f"{len(cases.y):,}",
                theirs=count,
            )
        ]
        return notes + self.mismatch(indicators)

    def mismatch(self, indicators: Sequence[str]) -> list[str]:
        """A sentence, if the cases are not of the paper's hazard and `indicators`."""
        if not self.on_own_hazard:
            text = _("These are not cases of {hazard}: only the method is the paper's.")
            return [text.format(hazard=_(self.paper.label))]
        present = {each.name for each in self.cases.predictors}
        lacking = [self.paper.by_name[name].words for name in indicators if name not in present]
        text = _("Of the paper's indicators, this file lacks: {names}.", names=listing(lacking))
        return [text] if lacking else []

    def common(self, lines: Iterable[Line], card: Card, notes: Iterable[str]) -> dict[str, Any]:
        """The fields that every `Study` has."""
        own = {"paper": self.paper, "check": self.check, "cases": self.cases}
        return own | {"lines": tuple(lines), "card": card, "notes": tuple(notes)}


def halved(grades: Ints, first: int) -> Ints:
    """1 for grades from `first` up, and 0 for those below. No grade stays none."""
    return np.where(grades == UNGRADED, UNGRADED, grades >= first)


def _grade_by(criterion: Criterion, values: Values) -> Floats:
    grades = criterion.apply(values)[1]
    return np.where(grades == UNGRADED, np.nan, grades)
