"""A trained model: what it reads, how it grades, and how far it can be trusted."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from minehazard import hazards
from minehazard.arrays import Floats, Mask
from minehazard.files import StrPath, check_output
from minehazard.hazards.base import Grade, Hazard
from minehazard.hazards.indicator import Indicator, Level
from minehazard.i18n import N_
from minehazard.models.archive import read_archive, write_archive
from minehazard.models.card import Card
from minehazard.predictors.base import Predictor, require
from minehazard.tables.headers import stated_unit
from minehazard.validation.decision import Grading, decide

MARGIN = 0.10


@dataclass(frozen=True)
class Feature:
    """One input of a predictor, and what the cases showed of it."""

    name: str  # A hazard's indicator, or the header of a column of the user's own.
    low: float
    high: float
    typical: float
    blanks: bool = False  # Whether the predictor has learned what a blank means.
    categories: tuple[str, ...] = ()  # Where the values are codes: the text of each.

    def __post_init__(self) -> None:
        require(-np.inf < self.low <= self.typical <= self.high < np.inf, "feature")

    @classmethod
    def of(cls, name: str, values: Floats, categories: tuple[str, ...] = ()) -> "Feature":
        """Describe a column of cases. It has at least one value."""
        known = values[~np.isnan(values)]
        middle = np.bincount(known.astype(int)).argmax() if categories else np.median(known)
        ends = float(known.min()), float(known.max())
        return cls(name, *ends, float(middle), len(known) < len(values), categories)

    def unfamiliar(self, values: Floats) -> Mask:
        """Beyond the cases by a tenth of their spread, or under half the smallest of them."""
        margin = MARGIN * (self.high - self.low)
        least = max(self.low - margin, self.low / 2 if self.low > 0 else -np.inf)
        return (values < least) | (values > self.high + margin)

    def as_indicator(self) -> Indicator:
        name, unit = stated_unit(self.name)
        levels = tuple(Level(code, text) for code, text in enumerate(self.categories))
        return Indicator(self.name, unit=unit, headers=name, levels=levels, ordered=not levels)


@dataclass(frozen=True)
class Variant:
    """A predictor for one set of features, with one column of probability for every grade."""

    features: tuple[Feature, ...]
    predictor: Predictor
    costs: Floats  # Of grading too low across each limit.
    floors: Floats  # The probability at which each grade joins the range.
    card: Card

    def __post_init__(self) -> None:
        n_grades = self.predictor.n_classes
        names = {feature.name for feature in self.features}
        require(0 < len(names) == len(self.features) == self.predictor.n_features, "features")
        require(self.costs.shape == (n_grades - 1,), "costs")
        require(((self.costs > 0) & (self.costs < 1e9)).all(), "costs")
        require(self.floors.shape == (n_grades,) and (self.floors >= 0).all(), "floors")

    def grade(self, X: Floats) -> Grading:
        """A range that reaches a grade takes in any worse ones next to it that no case had."""
        probabilities = self.predictor.probabilities(X)
        grading = decide(probabilities, self.costs, self.floors, self.predictor.verdicts(X))
        for unseen in self.card.unseen:
            grading.high[grading.high == unseen - 1] = unseen
        return grading


@dataclass(frozen=True, repr=False)
class Model:
    """What `train` returns and `assess` takes. A row gets the first variant that it can feed."""

    hazard_name: str  # Empty for a table of the user's own.
    grades: tuple[str, ...]  # Codes, best to worst.
    method: str
    variants: tuple[Variant, ...]
    monotone: bool = False  # Whether each input only ever moves the grade one way.

    def __post_init__(self) -> None:
        require(not self.hazard_name or self.hazard_name in hazards.every(), "hazard")
        require(1 < len(set(self.grades)) == len(self.grades), "grades")
        require({v.predictor.n_classes for v in self.variants} == {len(self.grades)}, "variants")

    def __repr__(self) -> str:
        return f"<Model {self.method} for {self.hazard_name or 'grades'} {' '.join(self.grades)}>"

    @property
    def card(self) -> Card:
        """How the full model fared on cases that it had not seen."""
        return self.variants[0].card

    @cached_property
    def hazard(self) -> Hazard:
        """The hazard that it grades, with any columns and grades of the user's own."""
        base = hazards.every().get(self.hazard_name) or Hazard("", N_("hazard"), (), ())
        features = {f.name: f for variant in self.variants for f in variant.features}
        own = [f.as_indicator() for name, f in features.items() if name not in base.by_name]
        hazard = replace(base, indicators=(*base.indicators, *own))
        if list(self.grades) == base.codes:
            return hazard
        # Criteria speak in the hazard's own grades.
        named = {grade.code: grade for grade in base.grades}
        grades = tuple(named.get(code, Grade(code)) for code in self.grades)
        criteria = base.criteria if len(grades) == len(base.grades) else ()
        return replace(hazard, grades=grades, criteria=criteria)

    def save(self, path: StrPath) -> None:
        """Write a .mhz file. It holds no case rows."""
        write_archive(self, check_output(path, [".mhz"]))


def load(path: StrPath) -> Model:
    """Open a .mhz file. A stranger's is safe to open: it runs no code."""
    return read_archive(Path(path), Model)


@cache
def built_in(hazard_name: str) -> Model | None:
    """The model that comes with minehazard for a hazard, if one does."""
    path = Path(__file__).with_name(f"{hazard_name}.mhz")
    return load(path) if path.exists() else None
