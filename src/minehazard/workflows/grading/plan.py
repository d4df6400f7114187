"""What an assessment settles before it grades a row: the subject, the columns, who grades."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from minehazard import hazards
from minehazard.errors import InputError
from minehazard.files import StrPath
from minehazard.hazards.base import Criterion, Figure, Hazard
from minehazard.i18n import _, listing, sentences
from minehazard.models.model import Model, built_in, load
from minehazard.tables.binding import Binding, bind
from minehazard.tables.places import Places
from minehazard.tables.sheet import InputOptions, Sheet
from minehazard.validation.decision import check_miss_cost
from minehazard.workflows.grading.assessors import Assessor, ByFormula, ByModel

Subject = StrPath | Model
"""A hazard's name, a model, or a model's file."""


def resolve(subject: Subject, miss_cost: float | None = None) -> tuple[Hazard, Model | None]:
    """The hazard to grade, and the model to grade it by unless its formula does."""
    if isinstance(subject, Model):
        model = subject
    elif Path(subject).suffix or (not hazards.find(str(subject)) and Path(subject).exists()):
        model = load(subject)
    else:
        hazard = hazards.get(str(subject))
        if not (found := built_in(hazard.name)):
            return _with_formula(hazard, miss_cost), None
        model = found
    return model.hazard, model if miss_cost is None else _with_cost(model, miss_cost)


def _with_formula(hazard: Hazard, miss_cost: float | None) -> Hazard:
    if hazard.forecasts:
        raise InputError(
            _("Seismic hazard is learned from a record's own past. Run: minehazard forecast FILE")
        )
    if not hazard.formula:
        raise InputError(
            _(
                "No public cases exist for {hazard}, so it has no built-in model. Fill in your own "
                "from “minehazard template {name} -o cases.xlsx”, then run “minehazard train "
                "cases.xlsx --hazard {name} -o model.mhz” and assess with that model.",
                hazard=_(hazard.label),
                name=hazard.name,
            )
        )
    if miss_cost is not None:
        raise InputError(_("A formula has fixed limits, so --miss-cost does not apply to it."))
    return hazard


def _with_cost(model: Model, miss_cost: float) -> Model:
    check_miss_cost(miss_cost)
    first = model.variants[0]
    if first.predictor.verdicts(np.array([[f.typical for f in first.features]])) is not None:
        raise InputError(
            _("This model's costs are part of its rules. Give --miss-cost to train instead.")
        )
    costs = np.full(len(model.grades) - 1, float(miss_cost))
    return replace(model, variants=tuple(replace(each, costs=costs) for each in model.variants))


@dataclass(frozen=True)
class Plan:
    binding: Binding
    model: Model | None
    assessors: list[Assessor]  # A row goes to the first that can grade it.
    places: Places
    reasons: bool

    @classmethod
    def make(
        cls, hazard: Hazard, model: Model | None, sheet: Sheet, options: InputOptions, reasons: bool
    ) -> "Plan":
        binding = bind(sheet, hazard, options)
        hazard, available = binding.hazard, binding.available
        assessors: list[Assessor]
        if model:
            assessors = [ByModel.of(hazard, model, variant) for variant in model.variants]
        else:
            assert hazard.formula
            assessors = [ByFormula.of(hazard, hazard.formula)]
        lacking = [_lacking(assessor, available) for assessor in assessors]
        if all(lacking):
            raise _missing_columns(sheet, binding, lacking)
        taken = [match.header for match in binding.matches.values()]
        usable = [each for each, names in zip(assessors, lacking, strict=True) if not names]
        return cls(binding, model, usable, Places.find(sheet, hazard, taken), reasons)

    @property
    def hazard(self) -> Hazard:
        return self.binding.hazard

    @cached_property
    def _available(self) -> set[str]:
        return self.binding.available | {name for each in self.assessors for name in each.fills}

    @cached_property
    def criteria(self) -> list[Criterion]:
        """Those that the table has the inputs for."""
        return [each for each in self.hazard.criteria if self._available >= {*each.inputs}]

    @cached_property
    def figures(self) -> list[Figure]:
        return [each for each in self.hazard.figures if self._available >= {*each.inputs}]

    @cached_property
    def derived(self) -> list[str]:
        """The inputs that rest on an assumption, and so get a column of their own."""
        given = {*self.binding.matches, *self.binding.constants}
        # A ratio that is itself worked out can give nothing back.
        usable = self._available - (self.hazard.ratios.keys() - given)
        targets = (
            each.target
            for each in self.hazard.derivations
            if each.assumption and {*each.inputs} <= (given if each.target in given else usable)
        )
        return list(dict.fromkeys(targets))


def _lacking(assessor: Assessor, available: set[str]) -> list[str]:
    """A blank cell can be graded over, but a whole column can be missing only if it is a score."""
    wanted = assessor.needs if isinstance(assessor, ByFormula) else assessor.inputs
    indicators = (assessor.hazard.by_name[name] for name in wanted if name not in available)
    return [each.name for each in indicators if not each.is_score]


def _missing_columns(sheet: Sheet, binding: Binding, lacking: list[list[str]]) -> InputError:
    hazard = binding.hazard
    ratios = hazard.ratios.keys()
    names = min(lacking, key=lambda names: (bool(ratios & {*names}), len(names)))
    names = [name for name in names if name not in ratios] or names
    titles = [hazard.by_name[name].title for name in names]
    missing = [t if t == name else f"{t} [{name}]" for t, name in zip(titles, names, strict=True)]
    return InputError(
        sentences(
            [
                _(
                    "{file} has no column for: {indicators}.",
                    file=sheet.name,
                    indicators=listing(missing),
                ),
                _("Its columns are: {headers}.", headers=listing(sheet.frame, most=30)),
                _(
                    'Name the column with --column "{name}=HEADER", or give one value for every '
                    'row with --set "{name}=VALUE".',
                    name=names[0],
                ),
            ]
        )
    )
