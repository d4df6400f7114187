"""A paper's last step: its model grades cases from a second table."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from minehazard.arrays import Ints
from minehazard.errors import InputError
from minehazard.hazards.base import UNGRADED
from minehazard.models.card import Card
from minehazard.models.model import Model, Variant
from minehazard.predictors.base import Predictor
from minehazard.studies.bench import Bench
from minehazard.tables.levels import read_grades
from minehazard.tables.reader import read_sheet
from minehazard.tables.sheet import InputOptions
from minehazard.workflows.assess import assess
from minehazard.workflows.task import find_target, scales


@dataclass(frozen=True)
class NewCases:
    """A grade of -1 was not observed, or could not be given."""

    source: str
    rows: Ints  # As numbered in the file.
    given: Ints
    observed: Ints

    @classmethod
    def graded(cls, bench: Bench, predictor: Predictor, card: Card) -> Self | None:
        """The most probable grade of each of the bench's new cases, if it has any."""
        cases, source = bench.cases, bench.new_cases
        if source is None:
            return None
        codes, floors = cases.hazard.codes, np.ones(cases.n_grades)
        variant = Variant(cases.features, predictor, cases.costs(cases.y), floors, card)
        model = Model(cases.hazard.name, tuple(codes), card.method, (variant,))
        likely = assess(model, source, reasons=False)["likely_grade"]
        sheet = read_sheet(source, InputOptions(), model.hazard.indicators, ())
        try:
            target = find_target(sheet, cases.task, ())
        except InputError:
            observed = np.full(len(sheet), UNGRADED)
        else:
            observed = read_grades(sheet, target, scales(cases.task)[0])
        return cls(sheet.name, sheet.rows, pd.Index(codes).get_indexer(likely), observed)
