from pathlib import Path

import pytest

import minehazard as mh

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def forest():
    """A trained rockburst model that is not monotone."""
    return mh.train(EXAMPLES / "cases.csv", hazard="rockburst", group="site", method="forest")
