"""Fit a Gaussian process for ordered classes: a straight trend, bent where the cases demand it."""

from dataclasses import replace

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from minehazard.arrays import Floats, Ints
from minehazard.estimators.odds import fit_by_evidence, left_out_scores
from minehazard.predictors.ordinal import Ordinal
from minehazard.predictors.surface import Surface, coarse, nearness, squared_distances

MOST_FOR_STRETCHES = 400  # cases: the work grows with the cube of this
MOST_FOR_HEIGHTS = 10_000
MOST_ANCHORS = 96
CASES_AN_ANCHOR = 5

_STEPS = 12
_VARIANCES = (0.5, 0.3, 0.3)  # expected of the bends, the trend and the noise
_LEAST_NOISE = 0.01
_DOUBT = 1.5  # the standard deviation of the prior on each setting's logarithm
_LOGIT_SCALE = 3.0  # the log odds expected of one standard deviation of the classes


def fit_surface(
    trend: Ordinal, X: Floats, y: Ints, directions: Floats, random: np.random.RandomState
) -> tuple[Surface, Floats]:
    """Fit on the terms of `trend`. The known `directions` of columns bind the trend alone.

    Also gives each case's probabilities as if it had been left out.
    """
    rows = _sample(y, MOST_FOR_HEIGHTS, random)
    terms, y = coarse(trend.terms(X[rows])), y[rows]
    few = _sample(y, MOST_FOR_STRETCHES, random)
    stretches, bend, slope = _settings(terms[few], y[few], trend.columns)
    points = terms * stretches
    anchors = _anchors(points, random)

    # In this basis a plain ridge on the weights is the process's prior on the bumps.
    strengths, shapes = np.linalg.eigh(nearness(anchors, anchors))
    kept = strengths > 1e-6 * strengths[-1]
    basis = bend * shapes[:, kept] / np.sqrt(strengths[kept])
    design = np.hstack([slope * terms, nearness(points, anchors) @ basis])
    bends = np.arange(design.shape[1]) >= terms.shape[1]
    signs = np.append(directions[trend.columns], np.zeros(kept.sum()))
    odds = fit_by_evidence(design, y, bends.astype(int), signs)

    trend = replace(trend, weights=slope * odds.weights[~bends], cuts=odds.cuts)
    surface = Surface(trend, stretches, anchors, basis @ odds.weights[bends])
    left_out = surface.probabilities(X)
    left_out[rows] = trend.shares(left_out_scores(design, y, odds))
    return surface, left_out


def _sample(y: Ints, most: int, random: np.random.RandomState) -> Ints:
    """About `most` rows, with each class in its own proportion and none left out."""
    if len(y) <= most:
        return np.arange(len(y))
    classes = [random.permutation(np.flatnonzero(y == each)) for each in np.unique(y)]
    return np.concatenate([rows[: -(-len(rows) * most // len(y))] for rows in classes])


def _anchors(points: Floats, random: np.random.RandomState) -> Floats:
    """Means of neighbouring cases, too few for any case to be worked out from them."""
    points = np.unique(points, axis=0)
    seeds = random.permutation(points)[: np.clip(len(points) // 2, 1, MOST_ANCHORS)]
    neighbours = np.argsort(squared_distances(seeds, points), axis=1, kind="stable")
    return points[neighbours[:, :CASES_AN_ANCHOR]].mean(axis=1)


def _settings(terms: Floats, y: Ints, columns: Ints) -> tuple[Floats, float, float]:
    """How much each term matters to distance, and how large bends and slopes tend to be.

    They are the most probable settings of a Gaussian process regression on the class numbers, whose
    evidence has a closed form. The terms of one column share a stretch.
    """
    n_terms = max(terms.shape[1], 1)
    used, owner = np.unique(columns, return_inverse=True)
    target = (y - y.mean()) / (y.std() or 1.0)
    straight = terms @ terms.T / n_terms
    expected = np.log(np.append(np.full(len(used), 1.5 / max(len(used), 1)), _VARIANCES))

    def surprise(logarithms: Floats) -> tuple[float, Floats]:
        squares, (bend, slope, noise) = np.exp(logarithms[owner]), np.exp(logarithms[-3:])
        points = terms * np.sqrt(squares)
        distances = np.sqrt(squared_distances(points, points))
        decay = bend * np.exp(-distances)
        bent = (1 + distances) * decay
        covariance = bent + slope * straight
        covariance[np.diag_indices(len(y))] += noise + _LEAST_NOISE
        inverse, half_log_determinant = _invert(covariance)
        pull = inverse @ target
        excess = (inverse - np.outer(pull, pull)) / 2  # the derivative by the covariance
        links = excess * decay
        by_terms = ((links @ points) * points).sum(axis=0) - links.sum(axis=0) @ points**2
        by_variances = (
            np.vdot(excess, bent),
            slope * np.vdot(excess, straight),
            noise * excess.trace(),
        )
        gradient = np.append(np.bincount(owner, by_terms), by_variances)
        doubt = (logarithms - expected) / _DOUBT
        value = target @ pull / 2 + half_log_determinant + doubt @ doubt / 2
        return value, gradient + doubt / _DOUBT

    bounds = np.column_stack([expected - 8, expected + 8])
    best = minimize(
        surprise, expected, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": _STEPS}
    )
    roots = np.exp(best.x / 2)
    return roots[owner], _LOGIT_SCALE * roots[-3], _LOGIT_SCALE * roots[-2] / np.sqrt(n_terms)


def _invert(covariance: Floats) -> tuple[Floats, float]:
    """The inverse and half the log determinant, in a third of the work of a general inverse."""
    factor = lapack.dpotrf(covariance, lower=True)[0]
    triangle = lapack.dpotri(factor, lower=True)[0]
    return triangle + np.tril(triangle, -1).T, np.log(np.diag(factor)).sum()
