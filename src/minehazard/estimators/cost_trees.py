"""Cost-sensitive trees: one for each column, which vote."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from minehazard.arrays import Floats, Ints, Mask
from minehazard.estimators.contrast import Contrasting
from minehazard.estimators.cost_split import best_cut
from minehazard.estimators.layout import Branch, lay_out
from minehazard.predictors.trees import Nodes
from minehazard.predictors.vote import Condition, Vote


class CostSensitiveTrees(Contrasting):
    """Li, Zhou and Li's trees for floor water inrush. The later of two classes is dangerous.

    Each column is forced at the root of one tree, and is used once on a path. A split minimises
    (2^Gini - 1) * C, where C is the cost of judging each child as its cheaper class (our reading).
    `predict` is the trees' vote, and a tie is dangerous. `predict_proba` is the mean leaf
    frequency, so a row can be judged dangerous at a probability well under a half.

    With more classes, ordered as they sort, each limit between them has its own trees (our
    reading), and the worst class that wins a vote is given.

    Parameters
    ----------
    miss_cost : the cost of a miss, C_FN, where a false alarm costs 1; or one cost for each limit.
    leaves : "cheaper" labels a leaf with the class that costs less. "majority" is the paper's
        rule, which largely undoes the costs.
    categorical_features : indices of the columns that hold codes of unordered categories.

    >>> X, y = [[1], [1], [1], [5], [5], [5]], ["dry", "dry", "dry", "dry", "dry", "wet"]
    >>> CostSensitiveTrees().fit(X, y).rules(["pressure (MPa)"])
    ['IF pressure (MPa) <= 3 THEN dry (3 of 3)', 'IF pressure (MPa) > 3 THEN wet (1 of 3)']
    """

    predictor_: Vote

    def __init__(
        self,
        miss_cost: float | Sequence[float] = 10,
        *,
        leaves: Literal["cheaper", "majority"] = "cheaper",
        categorical_features: Sequence[int] | None = None,
    ) -> None:
        self.miss_cost = miss_cost
        self.leaves = leaves
        self.categorical_features = categorical_features

    def fit(self, X: Any, y: Any) -> Self:
        if self.leaves not in ("cheaper", "majority"):
            raise ValueError(f'leaves must be "cheaper" or "majority": {self.leaves!r}')
        X, y, categorical = self._read(X, y)
        n_limits, costs = len(self.classes_) - 1, np.asarray(self.miss_cost, dtype=float)
        if costs.shape not in ((), (n_limits,)) or not ((costs > 0) & (costs < 1e100)).all():
            raise ValueError(f"miss_cost must be above 0: one number, or {n_limits} of them")
        costs = np.full(n_limits, costs)
        trees = (_grow(X, y > limit, categorical, cost) for limit, cost in enumerate(costs))
        leaf_costs = costs if self.leaves == "cheaper" else np.ones(n_limits)
        self.predictor_ = Vote(tuple(trees), leaf_costs, np.isnan(X).any(axis=0))
        return self

    def rules(self, names: Sequence[str] | None = None) -> list[str]:
        """The trees' merged rules, the best supported first. `names` are the columns'."""
        check_is_fitted(self)
        if names is None:
            numbered = [f"x{column}" for column in range(self.n_features_in_)]
            names = getattr(self, "feature_names_in_", numbered)
        texts = []
        for rule in self.predictor_.rules():
            premise = " AND ".join(_test(each, names[each.column]) for each in rule.conditions)
            side = np.split(self.classes_, [rule.limit + 1])[rule.dangerous]
            verdict = " or ".join(map(str, side))
            texts.append(f"IF {premise or 'always'} THEN {verdict} ({rule.right} of {rule.cases})")
        return texts


def _test(condition: Condition, name: str) -> str:
    if codes := condition.codes:
        members = [code for code in range(codes.bit_length()) if codes >> code & 1]
        text = f"{name} {'not in' if condition.above else 'in'} {members}"
    else:
        text = f"{name} {'>' if condition.above else '<='} {condition.threshold:.6g}"
    return f"{text} (or blank)" if condition.blank else text


class _Node(NamedTuple):
    rows: Ints
    unused: Ints  # The columns not yet on its path,
    allowed: Ints  # and those of them that may split it.


def _grow(X: Floats, dangerous: Mask, categorical: Mask, miss_cost: float) -> Nodes:
    def expand(node: _Node) -> Branch | list[float]:
        rows, allowed, labels = node.rows, node.allowed, dangerous[node.rows]
        above = int(np.count_nonzero(labels))
        cut = None
        if 0 < above < len(rows):
            cut = best_cut(X[rows][:, allowed], labels, categorical[allowed], miss_cost)
        if cut is None:
            return [len(rows) - above, above]
        column = allowed[cut.column]
        unused = node.unused[node.unused != column]
        left, right = (_Node(rows[side], unused, unused) for side in (cut.left, ~cut.left))
        return Branch(column, cut.threshold, cut.codes, cut.blank_left, left, right)

    rows, columns = np.arange(len(X)), np.arange(X.shape[1])
    varying = columns[np.fmin.reduce(X) < np.fmax.reduce(X)]
    roots = [_Node(rows, varying, np.array([column])) for column in varying]
    return lay_out(roots or [_Node(rows, varying, varying)], expand, len(columns))
