from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[2] / "examples" / "events.csv"


@pytest.fixture
def events(example):
    """The first months of the made-up catalogue."""
    return pd.read_csv(example, parse_dates=["Time"]).head(900)


@pytest.fixture(scope="session")
def make_shifts():
    """A made-up shift table in which geophone pulses foretell the next shift, by `signal`."""

    def make(count=300, seed=0, signal=1.5):
        random = np.random.default_rng(seed)
        pulses = random.normal(size=count)
        hazardous = np.roll(random.logistic(size=count) < signal * pulses - 2, 1)
        largest = np.where(hazardous, 2e4, random.choice([0, 500, 3000], count))
        return pd.DataFrame(
            {
                "seismic": random.choice(["a", "b"], count),
                "gpuls": np.exp(5 + pulses).round(),
                "energy": largest * 1.5,
                "maxenergy": largest,
                "class": np.roll(hazardous, -1).astype(int),
            }
        )

    return make
