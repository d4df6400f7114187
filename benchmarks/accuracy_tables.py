"""The five published case tables, with the columns that every contestant is given."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from timing import SHARED

from minehazard.validation.splitters import GroupedFolds


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame
    target: str
    grades: list
    group: str | None = None

    @property
    def X(self):
        return self.frame.drop(columns=[self.target, self.group], errors="ignore").to_numpy(float)

    @property
    def y(self):
        return self.frame[self.target].map(self.grades.index).to_numpy(np.int64)

    @property
    def groups(self):
        return self.frame[self.group].to_numpy() if self.group else None

    def folds(self, repeat):
        """Ten folds of whole sources, or five that keep near-duplicates together."""
        splitter = GroupedFolds(10 if self.group else 5, random_state=repeat)
        return list(splitter.split(self.X, self.y, self.groups))


def read(name, without=()):
    frame = pd.read_csv(SHARED / f"{name}.csv", keep_default_na=False, na_values=[""])
    return frame.drop(columns=list(without))


def rockburst():
    """Ratios are computed from their columns, and one source's two spellings are merged."""
    frame = read("rockburst_246", ["id", "rock_type", "depth"])
    frame = frame.assign(
        stress_ratio=frame.sigma_theta / frame.sigma_c,
        brittleness=frame.sigma_c / frame.sigma_t,
        source=frame.source.str.rstrip("."),
    )
    return Table("rockburst", frame, "grade", ["I", "II", "III", "IV"], "source")


def tables():
    intensities = ["None", "Slight", "Moderate", "Intense"]
    return [
        rockburst(),
        Table("microseismic", read("microseismic_rockburst_91", ["id"]), "grade", intensities),
        Table("goaf", read("goaf_167"), "Hazard level", [0, 1]),
        Table("stope", read("stope_426"), "Stability", [0, 1]),
        Table("squeezing", read("squeezing_117", ["No", "ε (%)"]), "Class", [1, 2, 3]),
    ]
