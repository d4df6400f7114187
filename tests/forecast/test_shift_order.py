import pandas as pd
import pytest

import minehazard as mh


@pytest.fixture
def dated(make_shifts):
    def make(header, names):
        dates = pd.date_range("2024-01-01", periods=300 // len(names)).repeat(len(names))
        return make_shifts().assign(date=dates, **{header: names * (300 // len(names))})

    return make


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("班次", ["夜班", "早班", "中班"]),
        ("班次", ["零点班", "八点班", "四点班"]),
        ("Shift", ["Morning", "Afternoon", "Night"]),
        ("shift", [1, 2, 3]),
        ("Shift no.", [1, 2]),
        ("Time", [600, 1400, 2200]),
    ],
)
def test_several_shifts_a_date_may_run_newest_first(dated, header, names):
    shifts = dated(header, names).drop(index=100)
    pd.testing.assert_frame_equal(mh.forecast(shifts[::-1]), mh.forecast(shifts)[::-1])


@pytest.mark.parametrize(
    ("header", "names"),
    [("crew", [1, 2, 3]), ("班次", ["甲", "乙", "丙"]), ("shift", ["day", "night"])],
)
def test_the_order_within_a_date_is_not_guessed(dated, header, names):
    with pytest.raises(mh.InputError, match="nothing shows the order of the shifts within a date"):
        mh.forecast(dated(header, names)[::-1])


def test_a_table_sorted_by_date_alone_is_not_turned_over(dated):
    shifts = dated("shift", [1, 2, 3]).sort_values("date", ascending=False, kind="stable")
    with pytest.raises(mh.InputError, match="shifts of each date run oldest first"):
        mh.forecast(shifts)


def test_a_mistyped_date_in_a_newest_first_table_is_named(dated):
    shifts = dated("shift", [1, 2, 3])[::-1].reset_index(drop=True)
    shifts.loc[50, "date"] = pd.Timestamp("2025-01-01")
    with pytest.raises(mh.InputError, match=r"Row 51.*later than the row above"):
        mh.forecast(shifts)
