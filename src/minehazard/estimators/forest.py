"""A Gini random forest with out-of-bag permutation importance."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import _check_sample_weight

from minehazard.arrays import Floats, Ints, Mask
from minehazard.estimators.bag import Table, out_of_bag
from minehazard.estimators.base import Classifier
from minehazard.estimators.gini_split import Growth
from minehazard.estimators.grower import grow
from minehazard.predictors.compiled import in_threads
from minehazard.predictors.trees import LEAF, Links, Nodes, Trees

_BATCH = 12_000  # rows times trees, for one call of the grower
_MOST_DRAWS = 100  # times the rows


class RandomForest(Classifier):
    """A random forest. With `max_features=None` it is bagging; with no bootstrap too, a tree.

    It takes blanks (NaN) and unordered categories. A seed gives the same model on any number of
    threads, and for rows in any order.

    Parameters
    ----------
    n_estimators, max_features, max_depth, bootstrap, random_state, n_jobs : as in scikit-learn.
    min_samples_leaf : the least weight of a leaf. A row drawn twice counts twice.
    oob_score : whether to set `oob_decision_function_` and `oob_score_`, the out-of-bag class
        shares (NaN for a row that every tree drew) and accuracy.
    oob_importance : whether also to set `oob_importances_`, the mean fall in a tree's out-of-bag
        accuracy when a column is permuted, and `oob_importances_error_`, its standard error.
    categorical_features : indices of the columns that hold codes of unordered categories.

    >>> X = np.column_stack([np.arange(60.0), np.arange(60) % 7])
    >>> forest = RandomForest(oob_importance=True, random_state=0).fit(X, X[:, 0] > 30)
    >>> forest.oob_importances_.round(1) + 0
    array([0.4, 0. ])
    """

    def __init__(
        self,
        n_estimators: int = 500,
        *,
        max_features: int | float | str | None = "sqrt",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        bootstrap: bool = True,
        oob_score: bool = False,
        oob_importance: bool = False,
        categorical_features: Sequence[int] | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.bootstrap = bootstrap
        self.oob_score = oob_score
        self.oob_importance = oob_importance
        self.categorical_features = categorical_features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A row is drawn in proportion to its weight. Whole weights count as repeated rows."""
        X, y, categorical = self._read(X, y)
        weights = _check_sample_weight(sample_weight, X, dtype=np.float64, ensure_non_negative=True)
        growth, tested = self._growth(X.shape[1]), self.oob_score or self.oob_importance
        order = np.lexsort([y, *X.T])
        table = _table(X[order], y[order], weights[order], categorical, self.bootstrap)
        random = check_random_state(self.random_state)
        seeds = random.randint(2**63, size=self.n_estimators, dtype=np.uint64)

        def work(batch: Ints) -> tuple[Any, Any]:
            trees = grow(table, growth, batch)
            return trees, tested and out_of_bag(table, batch, *trees, bool(self.oob_importance))

        step = max(1, _BATCH // len(y))
        batches = [seeds[start : start + step] for start in range(0, len(seeds), step)]
        grown, shares, falls = [], np.zeros((len(y), table.n_classes)), []
        for trees, test in in_threads(work, batches, effective_n_jobs(self.n_jobs)):
            grown.append(trees)
            if test:
                shares[order] += test[0]
                falls.append(test[1])
        self.predictor_ = Trees(_join(grown, X.shape[1]))
        if tested:
            self._score(shares, np.concatenate(falls), y, weights)
        return self

    def _growth(self, n_features: int) -> Growth:
        for name in ("n_estimators", "min_samples_leaf"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        depth = 2**31 if self.max_depth is None else self.max_depth
        check_scalar(depth, "max_depth", Integral, min_val=1)
        if (self.oob_score or self.oob_importance) and not self.bootstrap:
            raise ValueError("Out-of-bag scores need bootstrap=True")
        named = {"sqrt": math.sqrt(n_features), "log2": math.log2(n_features), None: n_features}
        tried: Any = self.max_features
        if tried in named:
            tried = named[tried]
        elif isinstance(tried, Integral):
            check_scalar(tried, "max_features", Integral, min_val=1)
        else:
            tried = n_features * check_scalar(
                tried, "max_features", Real, min_val=0, max_val=1, include_boundaries="right"
            )
        # With the default, even a row of small weight may have a leaf.
        least = float(self.min_samples_leaf) if self.min_samples_leaf > 1 else 1e-12
        return Growth(max(1, int(tried)), int(depth), least)

    def _score(self, shares: Floats, falls: Floats, y: Ints, weights: Floats) -> None:
        trees = shares.sum(axis=1, keepdims=True)
        self.oob_decision_function_ = shares / np.where(trees > 0, trees, np.nan)
        weights = weights * (trees[:, 0] > 0)
        right = weights @ (shares.argmax(axis=1) == y)
        self.oob_score_ = float(right / weights.sum()) if weights.any() else np.nan
        if self.oob_importance:
            falls = falls[~np.isnan(falls[:, 0])] if weights.any() else np.zeros_like(falls)
            self.oob_importances_ = falls.mean(axis=0)
            self.oob_importances_error_ = falls.std(axis=0) / math.sqrt(len(falls))


def leaf_size(rows: int) -> int:
    """Leaves grow with a large table, so that the model's size does not."""
    return rows // 5000 + 1


def _table(X: Floats, y: Ints, weights: Floats, categorical: Mask, bootstrap: bool) -> Table:
    distinct = [np.unique(column, return_inverse=True) for column in X.T]
    levels = np.full((X.shape[1], max(len(values) for values, _ranks in distinct)), np.nan)
    for row, (values, _ranks) in zip(levels, distinct, strict=True):
        row[: len(values)] = values
    if not weights.any():
        raise ValueError("Sample weights must not all be zero")
    repeats = (weights % 1 == 0).all() and weights.sum() <= _MOST_DRAWS * len(y)
    draws = int(weights.sum() if repeats else np.count_nonzero(weights))
    return Table(
        np.ascontiguousarray(X),
        y.astype(np.uint32),
        int(y.max()) + 1,
        y.argsort(kind="stable").astype(np.uint32),
        np.array([ranks for _values, ranks in distinct], np.uint32),
        levels,
        np.count_nonzero(~np.isnan(levels), axis=1),
        categorical,
        weights,
        draws if bootstrap else 0,
        np.empty(0) if (weights == 1).all() else weights.cumsum(),
    )


def _join(grown: list[tuple[Ints, Links, Floats]], n_features: int) -> Nodes:
    """Batches of trees as one set of arrays."""
    nodes = values = 0
    for roots, (feature, _threshold, child, *_rest), leaves in grown:
        roots += nodes
        child += np.where(feature == LEAF, np.int32(values), np.int32(nodes))
        nodes, values = nodes + len(feature), values + len(leaves)
    all_roots, all_links, all_leaves = zip(*grown, strict=True)
    links = map(np.concatenate, zip(*all_links, strict=True))
    return Nodes(n_features, np.concatenate(all_roots), *links, values=np.concatenate(all_leaves))  # type: ignore[misc]
