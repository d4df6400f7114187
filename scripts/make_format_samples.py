"""Save a small model of each kind, trained on made-up cases, with what it says of some rows.

python scripts/make_format_samples.py tests/training/format-1

The tests prove with these that a later release still reads the format. So never remake a folder
that a release has shipped with: a new format gets a new one.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from fit_rockburst import fit_model

import minehazard as mh
from minehazard.workflows.methods import METHODS

GRADES = ["I", "II", "III", "IV"]


def made_up(n, seed):
    random = np.random.default_rng(seed)
    sites = pd.DataFrame(
        {
            "sigma_theta": random.uniform(10, 110, n).round(1),
            "sigma_c": random.uniform(80, 180, n).round(1),
            "wet": random.uniform(1, 8, n).round(1),
            "rock": random.choice(["granite", "marble", "shale"], n),
        }
    )
    load = np.log(sites.sigma_theta / sites.sigma_c * sites.wet) - (sites.rock == "shale")
    grades = pd.qcut(load + random.normal(0, 0.3, n), 4, labels=GRADES).astype(str)
    return sites.assign(grade=grades, source=np.arange(n) % 3)


def with_blanks(table):
    return table.assign(wet=table.wet.mask(table.index % 8 == 7))


def models():
    cases = made_up(48, seed=0)
    yield "built-in", fit_model(cases)
    task = {"hazard": "rockburst", "group": "source", "keep": ["rock"]}
    for name, method in METHODS.items():
        if method.saves:
            yield name, mh.train(with_blanks(cases), **task, method=name)
    own = {"target": "grade", "grades": [*GRADES, "V"], "group": "source"}
    yield "unseen-grade", mh.train(cases, **own, method="ordinal")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir()
    sites = with_blanks(made_up(8, seed=1)).drop(columns=["grade", "source"])
    sites.to_csv(folder / "sites.csv", index=False)
    for name, model in models():
        model.save(folder / f"{name}.mhz")
        said = mh.assess(model, sites).filter(regex="^(assessed_grade|likely_grade|range_|p_)")
        said.to_csv(folder / f"{name}.csv", index=False)
