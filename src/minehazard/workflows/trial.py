"""A fair trial on some cases: the folds, the simple rules to beat, and the card that results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import PurePath

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.errors import InputError
from minehazard.i18n import _
from minehazard.models.card import Baseline, Bin, Card, Protocol, RuleKind
from minehazard.validation.crossval import Fold, HeldOut, run_fold
from minehazard.validation.decision import Grading, least_cost, most_probable
from minehazard.validation.estimate import Estimate
from minehazard.validation.fitting import Recipe
from minehazard.validation.scores import RANGE_SCORES, Scorer, graded
from minehazard.validation.splitters import ForwardFolds, GroupedFolds, Split, codes
from minehazard.workflows.cases import FEWEST_CASES, Cases


@dataclass(frozen=True)
class Rule:
    """A simple rule's grades for the tested cases. `kind` and `name` are as in `Baseline`."""

    kind: RuleKind
    name: str
    given: Grading | Ints


class Trial:
    """Time runs forward if the cases have one. Otherwise groups, or near-duplicates, stay whole.

    The folds depend on the cases and the seed alone, so `train` and `compare` agree.
    """

    def __init__(self, cases: Cases, splits: Sequence[Split] | None = None) -> None:
        self.cases = cases
        timed = cases.times is not None
        self.groups = cases.groups if cases.groups is not None or timed else cases.twins
        self.splits = self._splits() if splits is None else splits
        self.rows = np.unique(np.concatenate([test for _train, test in self.splits]))
        self.units = self._units()
        self.scorer = Scorer(
            cases.y[self.rows],
            cases.n_grades,
            self.units,
            dangerous_from=cases.dangerous_from,
            costs=cases.costs(cases.y),
        )

    def _splits(self) -> list[Split]:
        cases, splits = self.cases, []
        if cases.times is not None:
            splits = list(ForwardFolds(times=cases.times).split(cases.X, cases.y, self.groups))
        elif self.groups is not None and (n_groups := self.groups.max() + 1) > 1:
            # The luck of the deal matters most, and a fit costs least, where cases are few.
            n_fits = 20 if len(cases.y) <= 150 else 10 if len(cases.y) <= 5000 else 5
            n_splits = min(5 if cases.groups is None else 10, n_fits)
            n_repeats = n_fits // n_splits if n_groups > n_splits else 1
            folds = GroupedFolds(n_splits, n_repeats, cases.task.seed)
            splits = list(folds.split(cases.X, cases.y, self.groups))
        if splits:
            return splits
        if cases.times is not None and cases.groups is not None:
            problem = _(
                "{file}: no case has earlier ones, from another group, to learn from. Give only "
                "--time to test on later cases, or only --group to test on unseen sites."
            )
        elif cases.times is not None:
            problem = _("{file}: all the cases have the same time, so none is later.")
        elif cases.groups is not None:
            problem = _("{file}: all the cases are in one group, which leaves none to test on.")
        else:
            problem = _("{file}: all the cases are within 2% of each other, so none is unseen.")
        raise InputError(problem.format(file=cases.sheet.name))

    def _units(self) -> Ints:
        """What errs independently: a group, or in time order a run of √n cases."""
        if self.groups is not None:
            return codes(self.groups[self.rows])
        assert self.cases.times is not None
        times = self.cases.times[self.rows]
        return codes(np.searchsorted(times, times) // int(np.sqrt(len(times))))

    @property
    def protocol(self) -> Protocol:
        roles, tested = self.cases.roles, len(self.rows)
        repeats = sum(len(test) for _train, test in self.splits) // tested
        timed = self.cases.times is not None
        return Protocol(
            "time" if timed else "groups" if "group" in roles else "near-duplicates",
            roles.get("time", roles.get("group", "")),
            len(self.splits) // repeats,
            repeats,
            int(self.units.max()) + 1,
            tested,
        )

    def jobs(self, recipe: Recipe, importance: bool = False) -> list[partial[Fold]]:
        """One job a fold, for `spread`. `crossval.gather` takes their results."""
        X, y, costs = self.cases.X, self.cases.y, self.cases.costs
        return [
            partial(run_fold, recipe, X, y, self.groups, split, costs(y[split[0]]), importance)
            for split in self.splits
        ]

    @cached_property
    def rules(self) -> list[Rule]:
        """What a model has to beat. Each grades enough of the cases to be scored."""
        found = [*self._constant_rules(), *self._published_rules()]
        if self.cases.baseline is not None:
            found.append(
                Rule("column", self.cases.roles["baseline"], self.cases.baseline[self.rows])
            )
        least = min(FEWEST_CASES, len(self.rows))
        return [rule for rule in found if graded(rule.given).sum() >= least]

    def _constant_rules(self) -> Iterator[Rule]:
        """Where misses cost more, mere caution beats the commonest grade, and is the harder test.

        Both are chosen knowing the tested cases, which can only count against the model.
        """
        truth, names = self.scorer.truth, self.cases.hazard.codes
        shares = np.bincount(truth, minlength=len(names)) / len(truth)
        chances = np.tile(shares, (len(truth), 1))
        commonest, cheapest = most_probable(chances), least_cost(chances, self.scorer.costs)
        always = Grading(commonest, commonest, commonest, commonest, chances)
        yield Rule("majority", names[commonest[0]], always)
        if cheapest[0] != commonest[0]:
            yield Rule("cautious", names[cheapest[0]], cheapest)

    def _published_rules(self) -> Iterator[Rule]:
        hazard = self.cases.hazard
        values = {name: column[self.rows] for name, column in self.cases.values.items()}
        criteria = {
            criterion.label: criterion.apply(values)[1]
            for criterion in hazard.criteria
            if values.keys() >= set(criterion.inputs)
        }
        yield from (Rule("criterion", label, grades) for label, grades in criteria.items())
        if (formula := hazard.formula) and values.keys() >= set(formula.needs):
            grades = formula.where_known(values)
            if not np.array_equal(grades, criteria.get(formula.label, ())):
                yield Rule("formula", formula.label, grades)

    def rule_scores(self, rule: Rule) -> dict[str, Estimate]:
        scores = self.scorer.scores(rule.given)
        return {name: score for name, score in scores.items() if name not in RANGE_SCORES}

    def baselines(self, grading: Grading) -> tuple[Baseline, ...]:
        return tuple(
            Baseline(
                rule.kind,
                rule.name,
                int(graded(rule.given).sum()),
                self.rule_scores(rule),
                self.scorer.differences(grading, rule.given)["weighted_error"],
            )
            for rule in self.rules
        )

    def card(self, method: str, held_out: HeldOut) -> Card:
        cases, scorer, grading = self.cases, self.scorer, held_out.grading
        assert grading.probabilities is not None
        harm = () if held_out.harm is None else held_out.harm.T
        headers = {match.header: name for name, match in cases.binding.matches.items()}
        telling = (found.column for found in cases.findings if found.kind == "gives_away")
        names = [each.name for each in cases.predictors]
        return Card(
            method=method,
            protocol=self.protocol,
            counts=tuple(cases.counts.tolist()),
            left_out=len(cases.sheet) - len(cases.y),
            costs=tuple(scorer.costs.tolist()),
            dangerous_from=cases.dangerous_from,
            scores=scorer.scores(grading),
            confusion=tuple(map(tuple, scorer.confusion(grading).tolist())),
            calibration=self._calibration(grading.probabilities),
            importance=dict(zip(names, map(scorer.mean, harm), strict=False)),
            baselines=self.baselines(grading),
            give_aways=tuple(name for name in map(headers.get, telling) if name in names),
            source=PurePath(cases.sheet.name).name,
            fingerprint=cases.fingerprint,
            seed=int(cases.task.seed),
        )

    def _calibration(self, probabilities: Floats) -> tuple[Bin, ...]:
        """Bins of about equal size, of some 30 cases or more where there are enough."""
        first = self.cases.dangerous_from
        stated = probabilities[..., first:].sum(axis=-1).clip(0, 1)
        observed = np.broadcast_to(self.scorer.truth >= first, stated.shape)
        n_bins = int(np.clip(len(self.rows) // 30, 2, 10))
        place = np.searchsorted(np.quantile(stated, np.arange(1, n_bins) / n_bins), stated)
        bins = (place == each for each in np.unique(place))
        return tuple(
            Bin(float(stated[at].mean()), float(observed[at].mean()), float(at.sum() / len(stated)))
            for at in bins
        )
