"""A row with ranges gets the worst grade of a dense sweep over them."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import minehazard as mh

SCORES = dict.fromkeys(
    ["pillars", "rock_structure", "geological_structure", "layout", "groundwater"], (1, 4)
)
ROCK = {"sigma_theta": (5, 150), "sigma_c": (40, 250), "sigma_t": (3, 15), "wet": (1, 9)}
SITES = {
    "rockburst": ROCK,
    "goaf": {"rqd": (30, 80), "height": (2, 35), "span": (10, 130), **SCORES},
    "water-inrush": {
        "water_level": (700, 1000),
        "aquifer_top": (650, 735),
        "seam_floor": (735, 800),
        "floor_damage_depth": (5, 25),
        "faulted": (0, 1),
    },
}


def compare_with_sweep(subject, site, data, most_ranges, points):
    ranged = data.draw(st.sets(st.sampled_from(list(site)), min_size=1, max_size=most_ranges))
    cells, axes = {}, {}
    for name, limits in site.items():
        low, high = sorted(data.draw(st.tuples(*[st.integers(*limits)] * 2)))
        high = high if name in ranged else low
        cells[name] = f"{low}~{high}"
        count = (
            high - low + 1 if name in (*SCORES, "faulted") else round(points ** (1 / len(ranged)))
        )
        axes[name] = np.unique(np.linspace(low, high, count))
    dense = pd.DataFrame(itertools.product(*axes.values()), columns=list(site))
    rows = [mh.assess(subject, table, reasons=False) for table in (pd.DataFrame([cells]), dense)]
    order = ["I", "II", "III", "IV", "safe", "critical", "inrush"].index
    one, swept = (table[["assessed_grade", "range_low", "range_high"]].map(order) for table in rows)
    assert one.assessed_grade[0] == swept.assessed_grade.max()
    return one.iloc[0], swept


@pytest.mark.parametrize("hazard", SITES)
@given(data=st.data())
@settings(max_examples=25)
def test_built_in_assessors(hazard, data):
    one, swept = compare_with_sweep(hazard, SITES[hazard], data, most_ranges=3, points=1000)
    assert (one.range_low, one.range_high) == (swept.range_low.min(), swept.range_high.max())


@given(data=st.data())
@settings(max_examples=15)
def test_a_trained_model(forest, data):
    compare_with_sweep(forest, ROCK, data, most_ranges=2, points=6000)


def test_the_row_names_the_measurement_that_would_narrow_it_most():
    sites = pd.DataFrame({"σθ": ["20~90", "50~51"], "σc": 120, "Wet": ["4~4.1", "1~8"]})
    notes = mh.assess("rockburst", sites).notes
    assert "Measuring tangential stress" in notes[0]
    assert "Measuring elastic energy index" in notes[1]


def test_a_row_is_graded_the_same_whatever_its_neighbours(forest):
    sites = pd.DataFrame(
        {
            "σθ": ["20~90", 50, 70, "abc"],
            "σc": [120, "100±30", 90, 80],
            "σt": 7,
            "Wet": [4, ">3", None, 2],
        }
    )
    for subject in ("rockburst", forest):
        together = mh.assess(subject, sites).drop(columns="notes")
        alone = pd.concat(mh.assess(subject, sites[at : at + 1]) for at in range(4))
        pd.testing.assert_frame_equal(together, alone.drop(columns="notes"))


def test_a_supplied_value_is_doubted_only_if_no_point_of_the_ranges_bears_it_out():
    rock = pd.DataFrame({"σθ": ["40~80", "40~80", "40~80", 60], "σc": 120, "Wet": "3~4"})
    notes = mh.assess("rockburst", rock.assign(stress_ratio=[0.5, 0.2, 0.8, 0.3])).notes
    assert notes.str.contains("over 5%").tolist() == [False, True, True, True]
    holes = pd.DataFrame({"H": [1.5, 2.5, 4], "M": 80, "water_level": "900~1000"})
    result = mh.assess("water-inrush", holes.assign(aquifer_top=695))
    assert result.notes.str.contains("over 5%", na=False).tolist() == [True, False, False]
    assert result.status[0] == "caution"


def test_a_narrow_peak_among_four_ranges_is_found():
    """The made-up cases are bad only within 2 of one point, in ranges 100 wide."""
    random = np.random.default_rng(0)
    tops = {"a": 17, "b": 71, "c": 38, "d": 56}
    cases = pd.DataFrame(tops, range(600)) + random.normal(0, 4, (600, 4)) * random.choice(
        [0.3, 1, 4], (600, 1)
    )
    danger = ((cases - pd.Series(tops)).abs() < 2).all(axis=1)
    cases["grade"] = np.where(danger, "bad", "good")
    model = mh.train(cases, target="grade", grades=["good", "bad"], method="forest")
    sites = pd.DataFrame([dict.fromkeys(tops, "0~100"), dict.fromkeys(tops, "80~100")])
    assert mh.assess(model, sites).assessed_grade.tolist() == ["bad", "good"]
