"""One peer's probabilities for each fold file named, on one thread.

accuracy.py runs this in the peer's own interpreter, so it imports nothing of minehazard:

    python accuracy_peers.py PEER FOLD.npz...
"""

import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import numpy as np

LIBRARIES = {
    "forest": "sklearn.ensemble",
    "LightGBM": "lightgbm",
    "CatBoost": "catboost",
    "AutoGluon": "autogluon.tabular",
}


class AutoGluon:
    """Five-fold bagging of every default model but the neural nets.

    Its default aim, accuracy, gives much worse probabilities, so it is told to aim at log loss.
    """

    def __init__(self, library, folder):
        self.predictor = library.TabularPredictor(
            "y", eval_metric="log_loss", path=folder, verbosity=0
        )

    def fit(self, X, y):
        self.predictor.fit(
            self.frame(X).assign(y=y),
            num_bag_folds=5,
            num_cpus=1,
            excluded_model_types=["NN_TORCH", "FASTAI"],
            ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},
        )

    def predict_proba(self, X):
        return self.predictor.predict_proba(self.frame(X)).sort_index(axis=1).to_numpy()

    @staticmethod
    def frame(X):
        return import_module("pandas").DataFrame(X).add_prefix("x")


def build(peer, library, folder):
    match peer:
        case "forest":
            return library.RandomForestClassifier(500, random_state=0)
        case "LightGBM":
            return library.LGBMClassifier(n_jobs=1, random_state=0, verbose=-1)
        case "CatBoost":
            return library.CatBoostClassifier(
                500, thread_count=1, random_seed=0, verbose=0, allow_writing_files=False
            )
    return AutoGluon(library, folder)


def answer_path(fold, peer):
    return fold.with_suffix(f".{peer}.npz")


def answer(peer, fold):
    library, rows = import_module(LIBRARIES[peer]), np.load(fold)
    with tempfile.TemporaryDirectory() as folder:
        model = build(peer, library, folder)
        cpu, wall = time.process_time(), time.perf_counter()
        model.fit(rows["X"], rows["y"])
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        probabilities = model.predict_proba(rows["unseen"])
    partial = fold.with_suffix(f".{peer}.partial.npz")
    np.savez(partial, probabilities=probabilities, cpu=cpu, wall=wall)
    partial.replace(answer_path(fold, peer))


if __name__ == "__main__":
    for name in sys.argv[2:]:
        answer(sys.argv[1], Path(name))
