from pathlib import Path

import pytest
from hypothesis import settings

from minehazard.i18n import language

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def english():
    with language("en"):
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of published case tables, which may not be redistributed."""
    if not SHARED.is_dir():
        pytest.skip("the published case tables are not in ../shared/data")
    return SHARED
