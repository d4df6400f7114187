"""Fit proportional odds by Newton's method, under a ridge whose strength the cases choose."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from minehazard.arrays import Floats, Ints

_CUT_RIDGE = 1e-6  # keeps the curvature invertible when every case is certain
_TOLERANCE = 1e-6
_MOST_STEPS = 100
_EVIDENCE_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class Odds:
    """A fit, with the covariance of its weights and cuts by Laplace's approximation."""

    weights: Floats
    cuts: Floats
    covariance: Floats


def fit_odds(
    terms: Floats, y: Ints, ridge: Floats, signs: Floats, start: Odds | None = None
) -> Odds:
    """Minimise the log loss plus ridge @ weights² / 2. No weight takes the sign opposite its own.

    Every class from 0 to y.max() has a case.
    """
    n_terms, n_cuts = terms.shape[1], y.max()
    if start is None:
        point = np.append(np.zeros(n_terms), logit(np.bincount(y).cumsum()[:-1] / len(y)))
    else:
        point = np.append(start.weights, start.cuts)
    loss = _Loss(terms, y, np.append(ridge, np.full(n_cuts, _CUT_RIDGE)))
    signs = np.append(signs, np.zeros(n_cuts))

    value = loss.value(point)
    for _step in range(_MOST_STEPS):
        slope, curvature = loss.derivatives(point)
        free = (point != 0) | (signs * slope <= 0)
        step = np.zeros_like(point)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        if slope @ step < _TOLERANCE:
            break
        for length in 0.5 ** np.arange(30):
            trial = point - length * step
            trial[signs * trial < 0] = 0.0
            if (lower := loss.value(trial)) < value:
                point, value = trial, lower
                break
        else:
            break
    return Odds(point[:n_terms], point[n_terms:], np.linalg.inv(curvature))


def fit_by_evidence(terms: Floats, y: Ints, blocks: Ints, signs: Floats) -> Odds:
    """Fit with the ridge, one strength a block of terms, that makes the cases most probable.

    This is MacKay's update. One imaginary weight of 1 in each block keeps the strength finite.
    """
    ridge = np.ones(terms.shape[1])
    odds = fit_odds(terms, y, ridge, signs)
    for _round in range(_EVIDENCE_ROUNDS):
        determined = np.bincount(blocks, 1 - ridge * odds.covariance.diagonal()[: len(ridge)])
        ridge = ((determined + 1) / (np.bincount(blocks, odds.weights**2) + 1))[blocks]
        odds = fit_odds(terms, y, ridge, signs, odds)
    return odds


def left_out_scores(terms: Floats, y: Ints, odds: Odds) -> Floats:
    """Each case's score had it been left out of the fit, to one Newton step."""
    scores = terms @ odds.weights
    upper, lower = _margins(scores, y, odds.cuts)
    over, under = expit(-upper), expit(lower)
    # A score counts only against the cuts beside it: the nearer, the more.
    bends = np.zeros((len(y), len(odds.cuts) + 2))
    bends[np.arange(len(y)), [y + 1, y]] = over * (1 - over), under * (1 - under)
    curvatures = bends.sum(axis=1)
    levers = np.hstack([terms, -bends[:, 1:-1] / (curvatures[:, None] + 1e-300)])
    variances = ((levers @ odds.covariance) * levers).sum(axis=1)
    return scores + (over - under) * variances / np.maximum(1 - curvatures * variances, 0.05)


def _margins(scores: Floats, y: Ints, cuts: Floats) -> tuple[Floats, Floats]:
    """The cuts above and below each case's class, less its score."""
    edges = np.concatenate([[-np.inf], cuts, [np.inf]])
    return edges[y + 1] - scores, edges[y] - scores


class _Loss:
    """The penalised log loss at a point, which is the weights and then the cuts.

    A case lies between the cuts l < u, less its score. Its probability, logistic(u) - logistic(l),
    is taken as logistic(u) * logistic(-l) * (1 - exp(l - u)), which keeps its digits in the tails.
    """

    def __init__(self, terms: Floats, y: Ints, ridge: Floats) -> None:
        self.terms, self.y, self.ridge = terms, y, ridge
        classes = np.eye(y.max() + 1)[y]
        self.upper_cut, self.lower_cut = classes[:, :-1], classes[:, 1:]
        self.between = classes.sum(axis=0)[1:-1]
        self.gaps_of_cuts = np.diff(np.eye(y.max()), axis=0)

    def _distances(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        weights, cuts = point[: self.terms.shape[1]], point[self.terms.shape[1] :]
        return *_margins(self.terms @ weights, self.y, cuts), self.gaps_of_cuts @ cuts

    def value(self, point: Floats) -> float:
        upper, lower, gaps = self._distances(point)
        if (gaps <= 0).any():
            return np.inf
        tails = np.logaddexp(0, -upper).sum() + np.logaddexp(0, lower).sum()
        return tails - self.between @ np.log(-np.expm1(-gaps)) + self.ridge @ point**2 / 2

    def derivatives(self, point: Floats) -> tuple[Floats, Floats]:
        upper, lower, gaps = self._distances(point)
        over, under = expit(-upper), expit(lower)
        squeeze = np.exp(-gaps) / -np.expm1(-gaps)
        by_cuts = under @ self.lower_cut - over @ self.upper_cut
        by_cuts -= (self.between * squeeze) @ self.gaps_of_cuts
        slope = np.append((over - under) @ self.terms, by_cuts)

        over, under = over * (1 - over), under * (1 - under)
        at_cuts = over[:, None] * self.upper_cut + under[:, None] * self.lower_cut
        rooted = self.terms * np.sqrt(over + under)[:, None]
        mixed = -self.terms.T @ at_cuts
        of_gaps = (self.gaps_of_cuts.T * self.between * squeeze * (1 + squeeze)) @ self.gaps_of_cuts
        of_cuts = np.diag(at_cuts.sum(axis=0)) + of_gaps
        curvature = np.block([[rooted.T @ rooted, mixed], [mixed.T, of_cuts]])
        return slope + self.ridge * point, curvature + np.diag(self.ridge)
