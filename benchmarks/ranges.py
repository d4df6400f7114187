"""The search over a row's ranges beside a dense sweep, for models trained on rockburst_246.csv."""

import argparse
import warnings

import numpy as np
import pandas as pd
from timing import SHARED, print_table

import minehazard as mh

ROCK = {"sigma_theta": (5, 110), "sigma_c": (40, 250), "sigma_t": (2, 15), "wet": (0.8, 7)}
POINTS = 100_000


def worst(model, table):
    grades = mh.assess(model, table, reasons=False)["assessed_grade"].dropna()
    return max(map(model.grades.index, grades.unique()))


def swept(model, ends, points):
    count = round(points ** (1 / sum(low < high for low, high in ends)))
    axes = [np.unique(np.linspace(low, high, count)) for low, high in ends]
    return worst(model, pd.MultiIndex.from_product(axes, names=ROCK).to_frame(index=False))


def differences(model, random):
    """Made-up rows with one to four ranges of up to ±50%, less those plainly of the worst grade."""
    while True:
        middles = random.uniform(*zip(*ROCK.values(), strict=True))
        widths = random.uniform(0.05, 0.5, 4) * (random.permutation(4) < random.integers(1, 5))
        ends = (middles[:, None] * (1 + np.outer(widths, [-1, 1]))).round(2)
        if swept(model, ends, 81) < len(model.grades) - 1:
            row = pd.DataFrame([[f"{low}~{high}" for low, high in ends]], columns=list(ROCK))
            yield worst(model, row) - swept(model, ends, POINTS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100, help="for each method")
    count, rows = parser.parse_args().rows, []
    warnings.simplefilter("ignore", UserWarning)
    for method in ("auto", "forest", "lightgbm", "cost-trees"):
        model = mh.train(SHARED / "rockburst_246.csv", hazard="rockburst", method=method)
        found = np.fromiter(differences(model, np.random.default_rng(0)), int, count)
        rows.append([method, *map(str, np.bincount(np.sign(found) + 1, minlength=3))])
    print_table(["Method", "Below the sweep", "The same", "Above it"], rows)
