"""The case tables of the accuracy benchmarks, with the columns that every contestant is given."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.io.arff import loadarff
from sklearn import datasets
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
    def columns(self):
        return [column for column in self.frame if column not in (self.target, self.group)]

    @property
    def X(self):
        return self.frame[self.columns].to_numpy(float)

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


def fresh_tables():
    """Tables that played no part in choosing the default method's configuration."""
    bumps = pd.DataFrame(loadarff(SHARED / "seismic-bumps.arff")[0])
    bumps = bumps.select_dtypes("number").assign(target=bumps["class"].astype(int))
    diabetes = datasets.load_diabetes(as_frame=True, scaled=False).frame
    frames = {
        "seismic-bumps": bumps,
        "diabetes": diabetes.assign(target=np.searchsorted([120, 200, 270], diabetes.target)),
        "breast cancer": datasets.load_breast_cancer(as_frame=True).frame,
        "iris": datasets.load_iris(as_frame=True).frame,
        "wine": datasets.load_wine(as_frame=True).frame,
    }
    return [
        Table(name, frame, "target", np.unique(frame.target).tolist())
        for name, frame in frames.items()
    ]
