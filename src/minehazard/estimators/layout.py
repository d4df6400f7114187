"""Laying out trees that were grown outside the forest's kernel as its arrays."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from minehazard.predictors.trees import LEAF, Nodes


class Branch(NamedTuple):
    """Amounts up to `threshold` go left, or where there are `codes`, those categories do."""

    feature: int
    threshold: float
    codes: Iterable[int]
    blank_left: bool
    left: Any
    right: Any


def lay_out(
    roots: Sequence[Any], expand: Callable[[Any], Branch | list[float]], n_features: int
) -> Nodes:
    """`expand` turns a root, or a side of a `Branch`, into a `Branch` or into a leaf's values."""
    waiting, nodes = list(roots), []
    values: list[list[float]] = []
    for place, item in enumerate(waiting):
        waiting[place], found = None, expand(item)
        if isinstance(found, Branch):
            bits = sum(1 << int(code) for code in found.codes)
            nodes.append((found.feature, found.threshold, len(waiting), found.blank_left, bits))
            waiting += [found.left, found.right]
        else:
            nodes.append((LEAF, 0.0, len(values), False, 0))
            values.append(found)
    kinds = np.int32, np.float64, np.int32, np.bool_, np.int64
    arrays: Iterable[Any] = map(np.array, zip(*nodes, strict=True), kinds)
    feature, threshold, child, blank_left, codes = arrays
    return Nodes(
        n_features,
        np.arange(len(roots), dtype=np.int32),
        feature,
        threshold,
        child,
        blank_left,
        codes if codes.any() else codes[:0],
        np.array(values, dtype=np.float64),
    )
