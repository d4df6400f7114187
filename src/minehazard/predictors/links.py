"""From scores to probabilities."""

import numpy as np

from minehazard.arrays import Floats


def logistic(score: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(score / 2)


def class_shares(above: Floats) -> Floats:
    """Each class's probability, from the probability of lying above each limit.

    >>> class_shares(np.array([[0.75, 0.25]]))
    array([[0.25, 0.5 , 0.25]])
    """
    return np.maximum(-np.diff(above, axis=1, prepend=1.0, append=0.0), 0.0)


def softmax(scores: Floats) -> Floats:
    """Probabilities from their logarithms, each row of which is known up to a constant."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
