"""One face for the two things that grade points: a published formula, and a model's variant."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from minehazard.arrays import Floats, Ints
from minehazard.hazards.base import Formula, Hazard, Remark, Verdict
from minehazard.hazards.indicator import Values
from minehazard.i18n import _, capital, listing, sentences
from minehazard.models.model import Model, Variant
from minehazard.tables.numbers import Span
from minehazard.validation.decision import least_cost


@dataclass(frozen=True)
class Assessor(ABC):
    hazard: Hazard
    basis: str  # What it is and what it costs, for each row that it grades.
    inputs: tuple[str, ...]
    needs: tuple[str, ...]  # Inputs without which it cannot grade a row.
    fills: Mapping[str, Span]  # Inputs that, where blank, it grades over all of these values.
    typical: Mapping[str, float]
    bounds: Mapping[str, Span]  # How far advice may move each input.
    monotone: bool  # Whether the worst over a range is always at one of its ends.

    @abstractmethod
    def grade(self, values: Values) -> Verdict: ...

    @abstractmethod
    def remarks(self, values: Values) -> Iterator[Remark]: ...

    def assessed(self, values: Values) -> Ints:
        return self.grade(values).assessed

    def risk(self, values: Values) -> Floats:
        return self.grade(values).risk

    def steps(self, name: str) -> Floats:
        """The values of an input at which the grade can jump."""
        return np.empty(0)

    def nearness(self, verdict: Verdict) -> Floats:
        """Each point's chance of a worse grade, as a share of the chance that would give it."""
        return np.zeros(len(verdict.assessed))


def _all_levels(hazard: Hazard, names: tuple[str, ...]) -> dict[str, Span]:
    """A hazard's score that is missing could be any of its levels."""
    indicators = (hazard.by_name[name] for name in names)
    return {each.name: each.limits for each in indicators if each.is_score}


@dataclass(frozen=True)
class ByFormula(Assessor):
    formula: Formula

    @classmethod
    def of(cls, hazard: Hazard, formula: Formula) -> "ByFormula":
        inputs, fills = formula.inputs, _all_levels(hazard, formula.needs)
        indicators = [hazard.by_name[name] for name in inputs]
        return cls(
            hazard,
            capital(_(formula.label)),
            inputs,
            needs=tuple(name for name in formula.needs if name not in fills),
            fills=fills,
            typical={each.name: each.example for each in indicators if each.example is not None},
            bounds={each.name: each.limits for each in indicators},
            monotone=True,
            formula=formula,
        )

    def grade(self, values: Values) -> Verdict:
        return self.formula.grade(values)

    def remarks(self, values: Values) -> Iterator[Remark]:
        return self.formula.remarks(values)


@dataclass(frozen=True)
class ByModel(Assessor):
    variant: Variant
    note: str  # For every row.

    @classmethod
    def of(cls, hazard: Hazard, model: Model, variant: Variant) -> "ByModel":
        """A model with reduced variants passes a row with a blank to them. Any other tries all
        that its cases showed, unless they taught it what a blank means."""
        bounds = {feature.name: (feature.low, feature.high) for feature in variant.features}
        inputs, has_reduced = tuple(bounds), len(model.variants) > 1
        fills = {f.name: bounds[f.name] for f in variant.features if not f.blanks}
        names = listing(hazard.by_name[name].brief for name in inputs)
        costs = "/".join(dict.fromkeys(f"{cost:.3g}" for cost in variant.costs))
        basis = (
            _("Model on {inputs}; miss cost {costs}.", inputs=names, costs=costs)
            if has_reduced
            else _("Model ({method}); miss cost {costs}.", method=model.method, costs=costs)
        )
        doubt = _("Not shown to beat the simple rules.") if variant.card.unbeaten else ""
        reduced = _("Graded by a reduced model, on {inputs} alone.", inputs=names)
        return cls(
            hazard,
            sentences([basis, doubt]),
            inputs,
            needs=inputs if has_reduced else (),
            fills={} if has_reduced else fills | _all_levels(hazard, inputs),
            typical={feature.name: feature.typical for feature in variant.features},
            bounds=bounds,
            monotone=model.monotone,
            variant=variant,
            note="" if variant is model.variants[0] else reduced,
        )

    def _matrix(self, values: Values) -> Floats:
        return np.array([values[name] for name in self.inputs]).T

    def grade(self, values: Values) -> Verdict:
        grading = self.variant.grade(self._matrix(values))
        assert grading.probabilities is not None
        risk = _expected_grade(grading.probabilities)
        return Verdict(
            grading.assessed, grading.likely, grading.low, grading.high, risk, grading.probabilities
        )

    def assessed(self, values: Values) -> Ints:
        predictor, X = self.variant.predictor, self._matrix(values)
        own = predictor.verdicts(X)
        return least_cost(predictor.probabilities(X), self.variant.costs) if own is None else own

    def risk(self, values: Values) -> Floats:
        return _expected_grade(self.variant.predictor.probabilities(self._matrix(values)))

    def remarks(self, values: Values) -> Iterator[Remark]:
        for feature in self.variant.features:
            indicator, column = self.hazard.by_name[feature.name], values[feature.name]
            text = _(
                "Unlike the cases behind the model, whose {indicator} ran from {low} to {high}.",
                indicator=indicator.words,
                low=indicator.show(float(f"{feature.low:.4g}")),
                high=indicator.show(float(f"{feature.high:.4g}")),
            )
            yield Remark(feature.unfamiliar(column), text, caution=True)
            text = _(
                "No {indicator}: graded as the cases without it were.", indicator=indicator.words
            )
            yield Remark(np.isnan(column), text)
        if self.note:
            yield Remark(np.ones(len(column), bool), self.note)

    def steps(self, name: str) -> Floats:
        if name not in self.inputs:
            return np.empty(0)
        return self.variant.predictor.steps(self.inputs.index(name))

    def nearness(self, verdict: Verdict) -> Floats:
        assert verdict.probabilities is not None
        worse = np.arange(len(self.hazard.grades)) > verdict.assessed[:, None]
        cost = np.append(self.variant.costs, 0)[verdict.assessed]
        return (verdict.probabilities * worse).sum(axis=1) * (1 + cost)


def _expected_grade(probabilities: Floats) -> Floats:
    return probabilities @ np.arange(probabilities.shape[1], dtype=float)
