"""`assess` beside the script that it replaces: pandas, and a pickled scikit-learn forest."""

import compileall
import pickle
import sys
import tempfile
from functools import partial
from pathlib import Path

import made_up
from sklearn.ensemble import RandomForestClassifier
from timing import print_table, run, side_by_side

import minehazard

INPUTS = ["sigma_theta", "sigma_c", "sigma_t", "wet"]
PEER = f"""
import pickle, sys
import pandas as pd
import sklearn
with open(sys.argv[1], "rb") as file:
    forest = pickle.load(file)
table = pd.read_csv(sys.argv[2])
p = forest.predict_proba(table[{INPUTS}])
table["grade"] = forest.classes_[p.argmax(axis=1)]
table[[f"p_{{grade}}" for grade in forest.classes_]] = p
table.to_csv(sys.argv[3], index=False)
"""


def main(folder):
    compileall.compile_dir(Path(minehazard.__file__).parent, quiet=1)  # as pip does
    cases = made_up.rockburst_cases(246)
    forest = RandomForestClassifier(100, n_jobs=-1).fit(cases[INPUTS], cases.grade)
    (folder / "forest.pickle").write_bytes(pickle.dumps(forest))
    source, out = folder / "sites.csv", folder / "out.csv"
    ours = [sys.executable, "-m", "minehazard", "assess", "rockburst", source, "-o", out]
    commands = {
        "script": [sys.executable, "-c", PEER, folder / "forest.pickle", source, out],
        "minehazard": ours,
        "without reasons": [*ours, "--no-reasons"],
    }

    def fresh(command):
        out.unlink(missing_ok=True)
        return run(*command)

    rows = []
    for size, repeats in [(5, 11), (1_000_000, 5)]:
        made_up.rockburst_sites(size).to_csv(source, index=False)
        times = side_by_side(
            {name: partial(fresh, each) for name, each in commands.items()}, repeats
        )
        rows.append(
            [f"{size:,}", *(f"{t:.2f} s ({t / times['script']:.2f})" for t in times.values())]
        )
    print_table(["Rows", *commands], rows)

    rows, million = [], source.read_text().partition("\n")[2]
    for millions in (1, 10):
        with source.open("a") as file:
            file.writelines([million] * (millions - 1))
        seconds, memory = fresh(ours)
        rows.append([f"{millions} million", f"{seconds:.1f} s", f"{memory:.2f} GB"])
    print_table(["Rows", "Time", "Peak memory"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
