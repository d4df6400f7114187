import itertools
import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import minehazard as mh

SCORES = ["pillars", "rock_structure", "geological_structure", "layout", "groundwater"]
GRADES = ["I", "II", "III", "IV"]


def assess(rqd, height, scores, settings=(), **more):
    cells = {"rqd": rqd, "height": height, **dict(zip(SCORES, scores, strict=True)), **more}
    return mh.assess("goaf", pd.DataFrame([cells]), settings=dict(settings)).iloc[0]


def published(rqd, height, x):
    y = -0.2273 * rqd + 0.0045 * height - 4.5821
    y += 1.2932 * x[0] + 1.0073 * x[1] + 1.8736 * x[2] + 0.9134 * x[3] + 1.6021 * x[4]
    return 1 / (1 + math.exp(-y))


def test_the_papers_example():
    row = assess(36, 4.5, [3, 3, 3, 2, 2], {"order": SCORES})
    assert row.equation_value == pytest.approx(0.9919, abs=5e-5)
    assert row.assessed_grade == row.range_low == "IV"


@given(st.integers(41, 70), st.integers(1, 29), st.lists(st.integers(1, 3), min_size=5, max_size=5))
def test_the_range_spans_all_120_orders(rqd, height, scores):
    chances = [published(rqd, height, order) for order in itertools.permutations(scores)]
    low, high = (
        GRADES[sum(p >= at for at in (0.264, 0.633, 0.868))] for p in (min(chances), max(chances))
    )
    row = assess(rqd, height, scores)
    assert (row.range_low, row.assessed_grade, row.range_high) == (low, high, high)
    assert row.equation_value == pytest.approx(max(chances), abs=1e-6)
    assert ("order" in row.notes) == (low != high)


@pytest.mark.parametrize(
    ("pillars", "more", "named"),
    [("badly damaged", {}, "pillars"), (1, {"span": 120}, "span"), (1, {"面积": 3000}, "area")],
)
def test_level_4_is_at_least_iii_whatever_the_rqd(pillars, more, named):
    row = assess(75, 5, [pillars, 1, 1, 1, 1], **more)
    assert (row.assessed_grade, row.likely_grade) == ("III", "I")
    assert named in row.notes


def test_a_missing_score_is_graded_over_all_four_values():
    each = [assess(47, 10, [2, 2, 3, 2, score]) for score in (1, 2, 3, 4)]
    blank = assess(47, 10, [2, 2, 3, 2, None])
    table = pd.DataFrame([blank[["rqd", "height", *SCORES[:4]]].to_dict()])
    for row in (blank, mh.assess("goaf", table).iloc[0]):
        assert (row.range_low, row.assessed_grade) == (each[0].range_low, each[3].assessed_grade)
        assert "No groundwater" in row.notes
