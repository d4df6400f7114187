"""Files that an earlier release wrote must still load, and say what they said."""

from pathlib import Path

import pandas as pd
import pytest

import minehazard as mh
from minehazard.reporting.info import describe
from minehazard.workflows.methods import METHODS

FOLDER = Path(__file__).with_name("format-1")
SAMPLES = sorted(FOLDER.glob("*.mhz"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_format_1_model_says_what_it_said(path):
    model, expected = mh.load(path), pd.read_csv(path.with_suffix(".csv"))
    said = mh.assess(model, FOLDER / "sites.csv")[expected.columns]
    grades = dict.fromkeys(expected.select_dtypes("str"), "str")
    pd.testing.assert_frame_equal(said.astype(grades), expected, atol=2e-6)
    assert "48 cases" in describe(model).subtitle


def test_every_method_has_a_sample():
    assert {path.stem for path in SAMPLES} >= {name for name in METHODS if METHODS[name].saves}
