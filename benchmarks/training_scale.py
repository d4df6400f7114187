"""Time and memory of `check` and `train` as made-up tables grow to 100,000 cases.

python benchmarks/training_scale.py
"""

import sys
import tempfile
from pathlib import Path

from made_up import rockburst_cases
from timing import print_table, run

MINEHAZARD = Path(sys.executable).with_name("minehazard")
SIZES = 1_000, 10_000, 100_000


def measure(n, folder):
    table = rockburst_cases(n)
    table.iloc[::10] = table.iloc[0].to_list()  # copies, which a search for twins must survive
    table.to_csv(cases := folder / "cases.csv", index=False)
    task = cases, "--hazard", "rockburst"
    check = run(MINEHAZARD, "check", *task)
    train = run(MINEHAZARD, "train", *task, "-o", model := folder / "model.mhz")
    figures = (*check, *train, model.stat().st_size / 1e6)
    return [f"{n:,}", *(f"{figure:.2f}" for figure in figures)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        header = "Cases", "check, s", "check, GB", "train, s", "train, GB", "Model, MB"
        print_table(header, [measure(n, Path(folder)) for n in SIZES])
