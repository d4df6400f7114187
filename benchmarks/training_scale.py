"""Time and memory of `check` and `train` as made-up tables grow to 100,000 cases.

python benchmarks/training_scale.py
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import print_table, run

MINEHAZARD = Path(sys.executable).with_name("minehazard")
SIZES = 1_000, 10_000, 100_000


def made_up(n):
    """Rockburst cases, a tenth of them copies of one row."""
    random = np.random.default_rng(n)
    X = np.exp(random.normal(np.log([50, 120, 7, 4]), [0.5, 0.3, 0.4, 0.4], (n, 4))).round(2)
    X[::10] = X[0]
    burst = np.log(X[:, 0] / X[:, 1] * X[:, 3]) + random.normal(0, 0.4, n)
    grades = np.array(["I", "II", "III", "IV"])[np.digitize(burst, [-0.2, 0.5, 1.2])]
    return pd.DataFrame(X, columns=["sigma_theta", "sigma_c", "sigma_t", "wet"]).assign(
        grade=grades
    )


def measure(n, folder):
    made_up(n).to_csv(cases := folder / "cases.csv", index=False)
    task = cases, "--hazard", "rockburst"
    check = run(MINEHAZARD, "check", *task)
    train = run(MINEHAZARD, "train", *task, "-o", model := folder / "model.mhz")
    figures = (*check, *train, model.stat().st_size / 1e6)
    return [f"{n:,}", *(f"{figure:.2f}" for figure in figures)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        header = "Cases", "check, s", "check, GB", "train, s", "train, GB", "Model, MB"
        print_table(header, [measure(n, Path(folder)) for n in SIZES])
