"""The built-in rockburst model: its physics, and its figures on sources that it has not seen."""

import importlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import minehazard as mh
from minehazard.models.model import built_in
from minehazard.validation.splitters import GroupedFolds

MODEL = built_in("rockburst")


@pytest.fixture(scope="module")
def benchmark(shared):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
        return importlib.import_module("rockburst")


def test_the_full_model_keeps_its_figures_on_unseen_sources(benchmark):
    table, inputs = benchmark.rockburst(), benchmark.SCRIPT["VARIANTS"][0]
    # Three inner folds calibrate the ranges here, for speed; the benchmark uses one a source.
    found = benchmark.figures(table, benchmark.unseen_assessment(table, inputs, GroupedFolds(3)))
    assert found["miss_rate"].value <= 0.13
    assert found["false_alarm_rate"].value <= 0.50
    assert found["weighted_error"].value < 0.76
    assert found["coverage"].value >= 0.87
    assert found["width"].value <= 2.6
    assert found["cautions"] <= 0.15
    assert found["calm_at_I"] > 9


def test_the_saved_model_is_what_the_script_fits(benchmark, shared):
    refitted = benchmark.SCRIPT["fit_model"](shared / "rockburst_246.csv")
    cases = benchmark.rockburst().frame
    for saved, fresh in zip(MODEL.variants, refitted.variants, strict=True):
        X = cases[[feature.name for feature in saved.features]].to_numpy()
        assert saved.features == fresh.features
        assert saved.grade(X).probabilities == pytest.approx(fresh.grade(X).probabilities, abs=2e-3)
        assert saved.floors == pytest.approx(fresh.floors, abs=2e-3)
        assert fresh.card.protocol.groups == fresh.card.protocol.folds == 39
        assert fresh.card.score("miss_rate").value <= 0.15
        assert fresh.card.score("coverage").value >= 0.87


def test_the_zhongnanshan_shaft_is_never_graded_too_low(shared):
    graded = mh.assess("rockburst", shared / "zhongnanshan_5.csv")
    places = graded[["assessed_grade", "observed"]].map(MODEL.grades.index).astype(int)
    assert (places.assessed_grade - places.observed).isin([0, 1]).all()


def test_a_burst_needs_both_load_and_storage():
    sites = pd.DataFrame({"sigma_theta": [6, 70, 70], "sigma_c": 150, "wet": [25, 0.6, 8]})
    assert mh.assess("rockburst", sites).assessed_grade.tolist() == ["I", "I", "IV"]


def test_a_model_without_wet_has_wider_ranges():
    full, *_others, without_wet = (variant.card.score("width").value for variant in MODEL.variants)
    assert without_wet > full


@pytest.mark.parametrize("variant", MODEL.variants, ids=lambda each: str(len(each.features)))
@given(data=st.data())
def test_every_input_moves_danger_the_way_that_physics_says(variant, data):
    indicators = [MODEL.hazard.by_name[feature.name] for feature in variant.features]
    site = [data.draw(st.floats(*each.possible)) for each in indicators]
    for column, indicator in enumerate(indicators):
        X = np.tile(site, (200, 1))
        X[:, column] = np.geomspace(*indicator.possible, 200)[:: indicator.danger]
        grading = variant.grade(X)
        assert (np.diff(grading.probabilities.cumsum(axis=1), axis=0) <= 1e-12).all()
        for grades in (grading.assessed, grading.low, grading.high):
            assert (np.diff(grades) >= 0).all()
