"""The default method beside four peers, on the same folds of the five published tables.

    python benchmarks/accuracy.py --peers PYTHON --autogluon PYTHON --cache FOLDER

minehazard is used as a user would: `train` on a fold's cases, then `assess` on the others.
AutoGluon is slow, so --cache keeps the peers' answers between runs. That folder holds
rows of the tables: keep it outside the project.
"""

import argparse
import hashlib
import os
import subprocess
import tempfile
import time
from pathlib import Path

import accuracy_peers
import joblib
import numpy as np
import pandas as pd
from accuracy_tables import fresh_tables, tables
from threadpoolctl import threadpool_limits
from timing import print_table

import minehazard as mh
from minehazard.validation.scores import rps


def fold_file(cache, table, train, test):
    """Write a fold where a peer can read it. Its name is a digest of all that the peer is given."""
    rows = {"X": table.X[train], "y": table.y[train], "unseen": table.X[test]}
    digest = hashlib.sha256(b"".join(part.tobytes() for part in rows.values())).hexdigest()
    path = cache / f"{table.name}-{digest[:16]}.npz"
    if not path.exists():
        np.savez(path, **rows)
    return path


def peer_answers(peer, python, files):
    answers = [accuracy_peers.answer_path(file, peer) for file in files]
    if missing := [
        file for file, answer in zip(files, answers, strict=True) if not answer.exists()
    ]:
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        command = [python, accuracy_peers.__file__, peer, *missing]
        subprocess.run(command, env=one_thread, check=True)
    return [dict(np.load(answer)) for answer in answers]


def our_answer(table, train, test):
    cases, unseen = table.frame.iloc[train], table.frame.iloc[test].drop(columns=table.target)
    task = {"target": table.target, "grades": table.grades, "group": table.group}
    cpu, wall = time.process_time(), time.perf_counter()
    model = mh.train(cases, **task, keep=table.columns)  # all that the peers are given
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    graded = mh.assess(model, unseen)
    ends = graded[["range_low", "range_high"]].map(model.grades.index).to_numpy(int)
    probabilities = graded[[f"p_{grade}" for grade in model.grades]].to_numpy(float)
    return {"probabilities": probabilities, "ends": ends, "cpu": cpu, "wall": wall}


def measure(table, repeats, pythons, cache):
    """A table's scores and times by contestant, and the figures of our ranges."""
    folds = [fold for repeat in range(repeats) for fold in table.folds(repeat)]
    files = [fold_file(cache, table, *fold) for fold in folds]
    answers = {peer: peer_answers(peer, python, files) for peer, python in pythons.items()}
    with threadpool_limits(1), joblib.parallel_config(backend="sequential"):
        answers["auto"] = [our_answer(table, *fold) for fold in folds]
    truth = table.y[np.concatenate([test for _train, test in folds])]
    scores = {
        name: {
            "rps": rps(truth, np.vstack([fold["probabilities"] for fold in each])).mean(),
            "cpu": np.median([fold["cpu"] for fold in each]),
            "wall": np.median([fold["wall"] for fold in each]),
        }
        for name, each in answers.items()
    }
    low, high = np.vstack([fold["ends"] for fold in answers["auto"]]).T
    held = (low <= truth) & (truth <= high)
    ranges = [
        table.name,
        f"{held.mean():.1%}",
        f"{held[truth == truth.max()].mean():.1%}",
        f"{(high - low + 1).mean():.2f} of {len(table.grades)}",
    ]
    return pd.DataFrame(scores), ranges


def report(scores, ranges):
    rps_, cpu, wall = (scores.xs(name, level=1) for name in ("rps", "cpu", "wall"))
    peers = rps_.columns.drop("auto")
    rows = [
        [name, *each.map("{:.4f}".format), f"{(rps_.auto / each).mean():.3f}"]
        for name, each in rps_.items()
    ]
    if len(peers):
        over_best = rps_.auto / rps_[peers].min(axis=1)
        rows.append(
            ["auto / best peer", *over_best.map("{:.3f}".format), f"{over_best.mean():.3f}"]
        )
    print_table(["RPS", *rps_.index, "auto / this, mean"], rows)
    print_table(["Table", "Range holds the truth", "Of the worst grade", "Mean width"], ranges)
    print_table(
        ["CPU (wall) seconds: a peer's fit, auto's whole `train`", *cpu.index],
        [[name, *map("{:.2f} ({:.2f})".format, cpu[name], wall[name])] for name in cpu],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", help="a Python with scikit-learn, LightGBM and CatBoost")
    parser.add_argument("--autogluon", help="a Python with AutoGluon")
    parser.add_argument("--cache", type=Path, help="a folder for the peers' answers")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--fresh", action="store_true", help="use five other tables")
    options = parser.parse_args()
    chosen = fresh_tables() if options.fresh else tables()
    pythons = dict.fromkeys(accuracy_peers.LIBRARIES, options.peers)
    pythons["AutoGluon"] = options.autogluon
    pythons = {peer: python for peer, python in pythons.items() if python}
    with tempfile.TemporaryDirectory() as scratch:
        cache = options.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        results = {each.name: measure(each, options.repeats, pythons, cache) for each in chosen}
    scores, ranges = zip(*results.values(), strict=True)
    report(pd.concat(scores, keys=list(results)), ranges)


if __name__ == "__main__":
    main()
