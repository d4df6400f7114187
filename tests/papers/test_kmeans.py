from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minehazard.estimators.kmeans import optimal_centres


def left_over(values, centres):
    return ((values[:, None] - centres) ** 2).min(axis=1).sum()


def brute_force(values, k):
    cuts = combinations(range(1, len(values)), k - 1)
    parts = (np.split(np.sort(values), cut) for cut in cuts)
    return min(sum(part.var() * len(part) for part in split) for split in parts)


@given(st.lists(st.integers(0, 12) | st.floats(0, 12), min_size=5, max_size=14), st.integers(1, 5))
def test_no_other_clustering_is_better(values, k):
    values = np.array(values, dtype=float)
    centres = optimal_centres(values, k)
    assert left_over(values, centres) == pytest.approx(brute_force(values, k), abs=1e-9)


def test_few_distinct_values_are_their_own_centres():
    assert optimal_centres(np.array([0.9, 0.1, 0.1]), 4).tolist() == [0.1, 0.9]
