"""The forest beside ranger, scikit-learn-intelex and scikit-learn, and `select` beside its twin.

Every forest grows 1,000 full-depth Gini trees on bootstrap samples, trying √p columns a node.
Each is timed inside its own process, after a warm-up.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import SHARED, print_table, seconds

RANGER = """
arguments <- commandArgs(TRUE); cases <- read.csv(arguments[1]); n <- as.integer(arguments[2:5])
fit <- function(trees) ranger::ranger(x = cases[-1], y = factor(cases[[1]]), num.trees = trees,
  min.node.size = 1, num.threads = n[2], oob.error = n[3] > 0, verbose = FALSE,
  importance = if (n[3]) "permutation" else "none")
invisible(fit(2)); cat(median(replicate(n[4], system.time(fit(n[1]))[["elapsed"]])))
"""


def permutation_importance(forest, X, y):
    """What scikit-learn lacks, in one call of each tree."""
    random, falls, p = np.random.default_rng(0), np.zeros(X.shape[1]), X.shape[1]
    X = X.astype(np.float32)
    for tree, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        out = np.bincount(drawn, minlength=len(y)) == 0
        copies = np.tile(X[out], (p + 1, 1, 1))
        for column in range(p):
            random.shuffle(copies[column, :, column])
        given = tree.predict(copies.reshape(-1, p), check_input=False).reshape(p + 1, -1)
        accuracy = (given == y[out]).mean(axis=1)
        falls += accuracy[-1] - accuracy[:-1]
    return falls / len(forest.estimators_)


def fitter(name, X, y, threads, importance):
    if name == "minehazard":
        from minehazard.estimators import RandomForest

        return lambda trees: RandomForest(trees, oob_importance=importance, n_jobs=threads).fit(
            X, y
        )
    if name == "intelex":
        import daal4py

        daal4py.daalinit(threads)
        return lambda trees: daal4py.decision_forest_classification_training(
            nClasses=int(y.max()) + 1,
            nTrees=trees,
            bootstrap=True,
            method="hist",  # as scikit-learn-intelex uses: faster, and not exact past 256 values
            featuresPerNode=int(np.sqrt(X.shape[1])),
            minObservationsInLeafNode=1,
            minBinSize=1,
            varImportance="MDA_Raw" if importance else "none",
        ).compute(X, y[:, None].astype(float))
    from sklearn.ensemble import RandomForestClassifier

    def fit(trees):
        forest = RandomForestClassifier(trees, n_jobs=threads).fit(X, y)
        return importance and permutation_importance(forest, X, y)

    return fit


def worker(name, path, trees, threads, importance, repeats):
    table = pd.read_csv(path).to_numpy(float)
    fit = fitter(name, table[:, 1:].copy(), table[:, 0].astype(int), threads, bool(importance))
    fit(2)
    print(np.median([seconds(lambda: fit(trees)) for _ in range(repeats)]))


def made_up(rows, columns):
    random = np.random.default_rng()
    X = random.normal(size=(rows, columns)).round(3)
    signal = X[:, 0] + X[:, 1] * X[:, 2] + random.normal(0, 0.5, rows)
    return pd.DataFrame(X).add_prefix("x"), np.digitize(signal, [-1, 0, 1])


def tables():
    import minehazard as mh

    def coded(table, target):
        numbers = table.apply(lambda c: pd.factorize(c, sort=True)[0] if c.dtype == "str" else c)
        return numbers.drop(columns=target), numbers[target]

    yield "made up, 110 × 12", *made_up(110, 12)
    yield (
        "rockburst, 246 × 6",
        *coded(mh.read_table(SHARED / "rockburst_246.csv").iloc[:, 3:10], "grade"),
    )
    yield "stope, 426 × 8", *coded(mh.read_table(SHARED / "stope_426.csv"), "Stability")
    yield "seismic-bumps, 2,584 × 18", *coded(mh.read_table(SHARED / "seismic-bumps.arff"), "class")
    yield "made up, 100,000 × 10", *made_up(100_000, 10)


def forests(options, path):
    rows = []
    for title, X, y in tables():
        X.assign(grade=y)[["grade", *X]].to_csv(path, index=False)
        trees, repeats = (options.large_trees, 1) if len(y) > 10_000 else (1000, 3)
        for importance in (0, 1):
            numbers = [trees, options.threads, importance, repeats]

            def python(interpreter, name, numbers=numbers):
                return [interpreter, __file__, "--worker", json.dumps([name, str(path), *numbers])]

            commands = [
                python(sys.executable, "minehazard"),
                ["Rscript", "-e", RANGER, path, *map(str, numbers)],
                python(options.intelex, "intelex"),
                python(sys.executable, "scikit-learn"),
            ]
            times = [float(subprocess.check_output(command)) for command in commands]
            label = title if trees == 1000 else f"{title} ({trees} trees)"
            cells = (f"{1000 * each:,.0f}" for each in times)
            rows.append(
                [label, "yes" if importance else "no", *cells, f"{min(times[1:]) / times[0]:.1f}×"]
            )
    print_table(
        ["Table", "Importance", "minehazard, ms", "ranger", "intelex", "scikit-learn", "Lead"], rows
    )


def selection():
    """`select` runs the elimination six times and validates it. Its twin does the same."""
    from joblib import Parallel, delayed
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import StratifiedKFold

    import minehazard as mh

    table, y = made_up(110, 12)
    X = table.to_numpy()

    def twin(train, test):
        kept, subsets = list(range(12)), []
        while kept:
            forest = RandomForestClassifier(1000, oob_score=True).fit(X[train][:, kept], y[train])
            subsets.append((forest.oob_score_, -len(kept), kept.copy()))
            kept.pop(permutation_importance(forest, X[train][:, kept], y[train]).argmin())
        for columns in (max(subsets)[2], range(12)) if len(test) else ():
            forest = RandomForestClassifier(500).fit(X[train][:, columns], y[train])
            forest.predict_proba(X[test][:, columns])

    def ours():
        mh.select(table.assign(grade=y), target="grade", grades=range(4))

    ours()
    splits = [(np.arange(110), []), *StratifiedKFold(5, shuffle=True).split(X, y)]
    times = seconds(ours), seconds(lambda: Parallel(-1)(delayed(twin)(*each) for each in splits))
    row = ["110 × 12", *(f"{each:.1f} s" for each in times), f"{times[1] / times[0]:.0f}×"]
    print_table(["Table", "select", "On scikit-learn", "Lead"], [row])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--intelex", default=sys.executable, help="a Python with scikit-learn-intelex"
    )
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--large-trees", type=int, default=1000, help="trees for 100,000 rows")
    parser.add_argument("--only", choices=["forests", "select"])
    parser.add_argument("--worker", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.worker:
        sys.exit(worker(*options.worker))
    if options.only != "select":
        with tempfile.TemporaryDirectory() as folder:
            forests(options, Path(folder) / "cases.csv")
    if options.only != "forests":
        selection()
