"""K-means in one dimension, solved exactly, so that no seed matters."""

from collections.abc import Callable

import numpy as np

from minehazard.arrays import Floats, Ints


def optimal_centres(values: Floats, k: int) -> Floats:
    """The `k` centres, in rising order, that leave the least sum of squares. O(k n log n).

    With fewer than `k` distinct values, each of them is a centre.

    >>> optimal_centres(np.array([1.0, 2, 10, 11, 12, 30]), 3)
    array([ 1.5, 11. , 30. ])
    """
    points, counts = np.unique(values, return_counts=True)
    if len(points) <= k:
        return points
    mean = values.mean()
    size = np.append(0, np.cumsum(counts))
    total = np.append(0, np.cumsum(counts * (points - mean)))

    def explained(start: Ints, stop: Ints) -> Floats:
        """The sum of squares saved by giving points[start:stop] a centre of their own."""
        return (total[stop] - total[start]) ** 2 / (size[stop] - size[start])

    # saved[stop] is the most that the clusters so far can save on points[:stop].
    stops = np.arange(1, len(points) + 1)
    saved = np.append(-np.inf, explained(np.zeros_like(stops), stops))
    last_starts = []
    for _ in range(k - 1):
        saved, last_start = _add_cluster(saved, explained)
        last_starts.append(last_start)

    edges = [len(points)]
    for last_start in reversed(last_starts):
        edges.insert(0, int(last_start[edges[0]]))
    return mean + np.diff(total[[0, *edges]]) / np.diff(size[[0, *edges]])


def _add_cluster(saved: Floats, explained: Callable[[Ints, Ints], Floats]) -> tuple[Floats, Ints]:
    """For each stop, the best saving with one more cluster, and where that cluster starts.

    The best start never falls as the stop rises. So solve the stops from coarse to fine, and
    search for each only between the answers of its solved neighbours.
    """
    n = len(saved) - 1
    stride = 1 << n.bit_length()
    best = np.full(n + 1, -np.inf)
    best_start = np.where(np.arange(stride + 1) > n, n, 0)
    while stride := stride // 2:
        stops = np.arange(stride, n + 1, 2 * stride)
        first = best_start[stops - stride]
        tries = np.minimum(best_start[stops + stride], stops - 1) - first + 1
        offsets = np.cumsum(tries) - tries
        starts = np.arange(tries.sum()) + np.repeat(first - offsets, tries)
        savings = saved[starts] + explained(starts, np.repeat(stops, tries))
        best[stops] = np.maximum.reduceat(savings, offsets)
        winners = np.where(savings == np.repeat(best[stops], tries), starts, 0)
        best_start[stops] = np.maximum.reduceat(winners, offsets)
    return best, best_start
