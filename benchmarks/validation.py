"""What the usual shortcuts claim beside honest scores.

python benchmarks/validation.py
"""

import numpy as np
from accuracy_tables import read, tables
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import ShuffleSplit, StratifiedKFold
from timing import SHARED, print_table

from minehazard.estimators import RandomForest
from minehazard.validation.crossval import cross_validate
from minehazard.validation.splitters import ForwardFolds, GroupedFolds
from minehazard.workflows.cases import read_cases

SEEDS = range(5)
FOREST = RandomForest(n_estimators=200, random_state=0)


def held_out(X, y, splits):
    result = cross_validate(FOREST, X, y, y.max() + 1, splits)
    return y[result.rows], result.grading


def accuracy(X, y, splits):
    truth, grading = held_out(X, y, splits)
    return (grading.likely == truth).mean()


def auc(X, y, splits):
    truth, grading = held_out(X, y, splits)
    return np.mean([roc_auc_score(truth, p[:, 1]) for p in grading.probabilities])


def shuffled(X, y, n_splits=5):
    return [
        split
        for seed in SEEDS
        for split in StratifiedKFold(n_splits, shuffle=True, random_state=seed).split(X, y)
    ]


def rockburst_pitfalls(table):
    X, y = table.X, table.y
    honest = f"{accuracy(X, y, GroupedFolds(10, len(SEEDS)).split(X, y, table.groups)):.0%}"
    lucky = max(
        accuracy_score(y[test], FOREST.fit(X[train], y[train]).predict(X[test]))
        for train, test in ShuffleSplit(100, test_size=29, train_size=150, random_state=0).split(X)
    )
    for pitfall, claimed in [
        ("Scoring the training rows", FOREST.fit(X, y).score(X, y)),
        ("Keeping the best of 100 splits of 150 and 29", lucky),
        ("Folds that mix sources", accuracy(X, y, shuffled(X, y, 10))),
    ]:
        yield pitfall, "rockburst, accuracy", f"{claimed:.0%}", honest


def other_pitfalls(stope, squeezing):
    def honest(X, y):
        return f"{accuracy(X, y, GroupedFolds(5, len(SEEDS)).split(X, y)):.0%}"

    X, y = stope.X, stope.y
    yield (
        "Folds that part duplicates",
        "stope, accuracy",
        f"{accuracy(X, y, shuffled(X, y)):.0%}",
        honest(X, y),
    )
    X, y = squeezing.X, squeezing.y
    with_strain = np.column_stack([X, read("squeezing_117")["ε (%)"]])
    yield (
        "A column that defines the grade",
        "squeezing, accuracy",
        honest(with_strain, y),
        honest(X, y),
    )
    cases = read_cases(SHARED / "seismic-bumps.arff", hazard="seismic")
    X, y = cases.X, cases.y
    both = auc(X, y, shuffled(X, y)[:5]), auc(X, y, ForwardFolds().split(X))
    yield "Folds that mix past and future", "seismic, AUC", *(f"{each:.2f}" for each in both)


if __name__ == "__main__":
    rockburst, *_, stope, squeezing = tables()
    pitfalls = [*rockburst_pitfalls(rockburst), *other_pitfalls(stope, squeezing)]
    print_table(["Shortcut", "Table and score", "It claims", "Honest"], pitfalls)
