"""Fit the built-in rockburst model, and validate it leaving one source out at a time.

python scripts/fit_rockburst.py ../shared/data/rockburst_246.csv
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.base import BaseEstimator
from sklearn.model_selection import LeaveOneGroupOut

from minehazard.models import model as models
from minehazard.models.model import Model, Variant
from minehazard.predictors.burst import Burst
from minehazard.validation.crossval import cross_validate
from minehazard.validation.fitting import fit
from minehazard.workflows.cases import read_cases
from minehazard.workflows.trial import Trial

METHOD = "load-and-storage"

# Each variant's inputs, with their exponents in the load, best variant first. Wet has none: it is
# the storage. The wall's strain energy goes as σθ²/E, and E roughly as σc, which gives σθ/√σc.
# Without Wet, a high σc also hints at a rock that stores more, so it is given half the credit.
VARIANTS = (
    {"sigma_theta": 1.0, "sigma_c": -0.5, "wet": 0.0},
    {"stress_ratio": 1.0, "wet": 0.0},
    {"sigma_theta": 1.0, "sigma_c": -0.25},
)

# On sharpness, slope and storage: faint, but enough to keep any of them finite.
RIDGE = np.array([0.01, 0.05, 0.25])


class BurstFit(BaseEstimator):
    """Maximum likelihood for a `Burst` with given exponents."""

    def __init__(self, exponents):
        self.exponents = exponents

    def fit(self, X, y):
        exponents = np.array(self.exponents)
        stores = exponents == 0
        # With the load centred and the share standardised, the search takes even steps.
        load = (np.log(X) @ exponents).mean()
        shares = X / (1 + X)
        unit = stores / shares.std(axis=0)
        share = (shares @ unit).mean()

        def build(point):
            sharpness, slope, storage, onset, *gaps = point
            cuts = np.cumsum(gaps) + slope * load + storage * share
            return Burst(
                exponents, storage * unit, sharpness, onset + sharpness * load, slope, cuts
            )

        def loss(point):
            chances = build(point).probabilities(X)[np.arange(len(y)), y]
            return RIDGE @ point[:3] ** 2 - np.log(chances + 1e-12).sum()

        n_gaps = y.max() - 1
        start = [4, 1, 1, -5, -2, *[2] * n_gaps]
        bounds = [(0, 50)] * 3 + [(-50, 50)] * 2 + [(0.01, 50)] * n_gaps
        self.predictor_ = build(minimize(loss, start, bounds=bounds, method="L-BFGS-B").x.tolist())
        return self


def fit_variant(cases, exponents, splits):
    predictors = tuple(cases.hazard.by_name[name] for name in exponents)
    X = np.column_stack([cases.values[name] for name in exponents])
    # A model is set beside only those criteria that a row with its inputs would have.
    values = cases.values if exponents is VARIANTS[0] else _within(cases.values, exponents)
    cases = replace(cases, predictors=predictors, X=X, values=values)
    estimator = BurstFit(list(exponents.values()))
    held_out = cross_validate(estimator, X, cases.y, cases.n_grades, splits, importance=True)
    card = Trial(cases, splits).card(METHOD, held_out)
    predictor = fit(estimator, X, cases.y, cases.n_grades)
    return Variant(cases.features, predictor, cases.costs(cases.y), held_out.floors, card)


def _within(values, inputs):
    return {name: values[name] for name in (*inputs, "stress_ratio")}


def fit_model(source, variants=VARIANTS, splitter=None):
    """A model of the cases in a path or a DataFrame, with ranges calibrated on unseen sources."""
    cases = read_cases(source, hazard="rockburst", group="source")
    splits = list((splitter or LeaveOneGroupOut()).split(cases.X, cases.y, cases.groups))
    fitted = tuple(fit_variant(cases, exponents, splits) for exponents in variants)
    return Model("rockburst", tuple(cases.hazard.codes), METHOD, fitted, monotone=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="rockburst_246.csv")
    parser.add_argument("-o", type=Path, default=Path(models.__file__).with_name("rockburst.mhz"))
    options = parser.parse_args()
    fit_model(options.cases).save(options.o)
