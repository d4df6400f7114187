import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import minehazard as mh

ELEVATIONS = {"water_level": 950, "aquifer_top": 695, "seam_floor": 750}


def assess(cells, **options):
    return mh.assess("water-inrush", pd.DataFrame([cells]), **options).iloc[0]


@pytest.mark.parametrize(
    ("pressure", "thickness", "grade"),
    [
        (1.79, 40, "safe"),
        (1.8, 40, "critical"),
        (2.3, 33, "critical"),
        (2.31, 33, "inrush"),
        (0.1, 8, "inrush"),
        (0.1, 10, "inrush"),
    ],
)
def test_the_limits_of_ts(pressure, thickness, grade):
    row = assess({"H": pressure, "M": thickness})
    assert row.assessed_grade == grade
    assert not row.ts_value < 0


@pytest.mark.parametrize(
    ("faulted", "expected"),
    [
        ("no", ("critical", "critical", "safe")),
        ("yes", ("inrush", "inrush", "inrush")),
        (None, ("critical", "inrush", "inrush")),
    ],
)
def test_the_regulation_and_the_structure(faulted, expected):
    row = assess({"H": 4.2, "M": 60, "faulted": faulted})
    assert (row.ts_value, row.regulation_value) == (0.084, 0.07)
    assert (row.assessed_grade, row.range_high, row.regulation_grade) == expected
    assert (row.regulation_intact_grade == "safe") == (faulted is None)


def test_elevations_give_pressure_and_thickness():
    row = assess(ELEVATIONS)
    assert (round(row.water_pressure_used, 2), row.aquiclude_thickness_used) == (2.5, 55)
    assert row.assessed_grade == "safe"
    row = assess({**ELEVATIONS, "face_length": 200, "depth": 600, "dip": 10})
    assert (round(row.floor_damage_depth_used, 1), row.assessed_grade) == (24.0, "critical")
    assert assess({"水头/m": 255, "M": 55}).ts_value == assess(ELEVATIONS).ts_value


def test_an_aquifer_above_the_seam_is_not_graded():
    row = assess({**ELEVATIONS, "aquifer_top": 760})
    assert row.status == "not_graded"
    assert "aquifer top is above the seam floor" in row.notes
    assert row[["assessed_grade", "ts_grade", "regulation_grade"]].isna().all()


def test_a_range_that_crosses_the_seam_floor_leaves_no_barrier():
    row = assess({**ELEVATIONS, "aquifer_top": "690~760"})
    assert (row.status, row.range_low, row.assessed_grade) == ("ok", "safe", "inrush")


def test_a_water_level_below_the_aquifer_top_is_no_pressure():
    row = assess({**ELEVATIONS, "water_level": 600})
    assert (row.status, row.assessed_grade, row.ts_value) == ("ok", "safe", 0)


def test_an_effective_thickness_loses_d_unless_stated_net():
    cells = {"水压": 2, "有效隔水层厚度": 40}
    row = assess(cells)
    assert row.ts_value == pytest.approx(2 / 30, abs=1e-6)
    assert "--column net_thickness=有效隔水层厚度" in row.notes
    assert assess(cells, columns={"net_thickness": "有效隔水层厚度"}).ts_value == 0.05


def test_a_faulty_d_does_not_fall_back_on_the_default():
    row = assess({"H": 1, "M": 60, "d": "deep"})
    assert row.status == "not_graded"
    assert pd.isna(row.ts_grade)
    assert row.regulation_grade == "safe"


def test_settings():
    cells = {"H": 2.5, "M": 55}
    assert assess(cells, settings={"floor_damage_depth": 18}).assessed_grade == "critical"
    assert assess(cells, settings={"critical_limit": 0.05}).assessed_grade == "critical"
    assert (
        assess(cells, settings={"critical_limit": 0.04, "faulted": True}).assessed_grade == "inrush"
    )


@given(st.floats(0.5, 10), st.floats(11, 90))
def test_the_drawdown_just_reaches_safe(pressure, thickness):
    row = assess({"H": pressure, "M": thickness})
    head = pressure / 0.00980665
    grades = [
        assess({"water_head": max(head - drawdown, 0), "M": thickness}).assessed_grade
        for drawdown in (row.drawdown, row.drawdown - 0.21)
    ]
    assert grades[0] == "safe"
    assert row.drawdown == 0 or grades[1] != "safe"


def test_a_missing_dip_does_not_bring_d_back_to_10():
    row = assess({"H": 2.5, "M": 55, "face_length": 250, "depth": 600, "dip": None})
    assert (round(row.floor_damage_depth_used, 1), row.assessed_grade) == (27.7, "critical")


def test_a_gap_in_a_column_of_d_is_a_caution():
    table = mh.assess("water-inrush", pd.DataFrame({"H": 2, "M": 50, "d": [32, None]}))
    assert table.status.tolist() == ["ok", "caution"]
    assert table.notes[1].startswith("Row 2, column “d” is blank. d is taken as 10 m")


def test_a_value_safer_than_the_elevations_give_is_a_caution():
    assert [assess({**ELEVATIONS, "H": h}).status for h in (1, 2.5, 3)] == ["caution", "ok", "ok"]


def test_32_bit_numbers_stay_on_their_limit():
    table = pd.DataFrame({"H": [2.1, 1.8, 3.3], "M": [45, 40, 65]}, dtype="float32")
    assert set(mh.assess("water-inrush", table).assessed_grade) == {"critical"}


def test_a_gap_is_noted_once_in_a_table_with_ranges():
    table = mh.assess("water-inrush", pd.DataFrame({"H": ["1~2", 2], "M": 50, "d": [32, None]}))
    assert table.notes[1].count("is blank") == 1
