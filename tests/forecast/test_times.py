import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minehazard.errors import InputError
from minehazard.tables.reader import read_sheet
from minehazard.tables.times import find_time_columns, read_times


def read(*cells, clocks=None, order=None):
    sheet = read_sheet(pd.DataFrame({"when": cells, "clock": clocks}))
    return read_times(sheet, "when", clocks and "clock", order)


def seconds(*texts):
    return [pd.Timestamp(text).timestamp() for text in texts]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25 14:05",
        "2024-03-25T14:05:00.000Z",
        "2024-03-25 14:05:00+08:00",
        "2024/3/25 14:05:00",
        "2024.03.25 14.05.00",
        "２０２４／３／２５　１４：０５",
        "2024年3月25日 14时05分",
        "2024年3月25日14点5分0秒",
        "2024/3/25 星期一 下午 2:05",
        "25/03/2024 14:05",
        "25.3.2024, 14:05",
        "3/25/2024 2:05:00 PM",
        "3/25/24 2:05 pm",
        "25-Mar-24 14:05",
        "25th March 2024 at 14h05",
        "Monday, March 25, 2024 2:05 p.m.",
        "20240325 140500",
        20240325140500,
        45376 + 845 / 1440,
        "45376,586805556",
        1711375500,
        1711375500000,
        datetime.datetime(2024, 3, 25, 14, 5),
        pd.Timestamp("2024-03-25 14:05", tz="Asia/Shanghai"),
    ],
)
def test_spellings_of_one_moment(cell):
    assert read(cell).seconds.tolist() == seconds("2024-03-25 14:05")


@pytest.mark.parametrize(
    ("clock", "expected"),
    [
        ("8:00", "2024-03-25 08:00"),
        (0.33333333333, "2024-03-25 08:00"),
        (datetime.time(8), "2024-03-25 08:00"),
        (pd.Timedelta(hours=8), "2024-03-25 08:00"),
        (datetime.datetime(1899, 12, 30, 8), "2024-03-25 08:00"),
        ("12:10 AM", "2024-03-25 00:10"),
        ("12:10 PM", "2024-03-25 12:10"),
        ("24:00", "2024-03-26 00:00"),
    ],
)
def test_the_time_of_day_may_stand_apart(clock, expected):
    assert read(20240325, clocks=[clock]).seconds.tolist() == seconds(expected)


@given(
    st.lists(
        st.datetimes(datetime.datetime(1971, 1, 1), datetime.datetime(2068, 1, 1)), min_size=1
    ),
    st.sampled_from(
        [("%d/%m/%y", "dmy"), ("%m-%d-%Y", "mdy"), ("%y.%m.%d", "ymd"), ("%b %d %Y", None)]
    ),
)
def test_agrees_with_strftime(moments, form):
    cells = [moment.strftime(f"{form[0]} %I:%M:%S %p") for moment in moments]
    expected = seconds(*(moment.replace(microsecond=0) for moment in moments))
    assert read(*cells, order=form[1]).seconds.tolist() == expected


def test_the_column_settles_day_and_month():
    assert read("01/02/2024", "13/02/2024").seconds[0] == seconds("2024-02-01")[0]
    assert read("01/02/2024", "01/13/2024").seconds[0] == seconds("2024-01-02")[0]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "03/02/2024"], r"Row 1.*01/02/2024.*--dates dmy, --dates mdy"),
        (["13/02/24", "14/02/24"], r"--dates ymd, --dates dmy"),
        (["01/02/2024"] * 300 + ["13/02/2024"], r"--dates dmy, --dates mdy"),
        (["13/02/2024"] * 9 + ["02/14/2024"] * 3, r"Row 10.*mix"),
        ([datetime.datetime(2024, 12, 2), "13/02/2024"], r"mix"),
        (["2024-03-01 10:00Z", "2024-03-01 18:00+08:00"], r"time zones"),
    ],
)
def test_doubtful_dates_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        read(*cells)


@pytest.mark.parametrize(
    "cell", ["2023-02-29", "2024-03-01 25:00", "2024-03-01 1:60", "7", "", None]
)
def test_an_impossible_time_is_a_named_fault(cell):
    times = read("2024-02-29", cell)
    assert np.isnan(times.seconds).tolist() == [False, True]
    assert "Row 2, column “when”" in times.faults[0].texts[0]


def test_numbers_are_dates_only_under_such_a_header():
    table = {
        "x": [45376.5],
        "日期": [45376],
        "发震时刻": [0.5],
        "magnitude": [0.5],
        "rise time": [0.1],
    }
    assert find_time_columns(read_sheet(pd.DataFrame(table)), {}) == (["日期"], ["发震时刻"])
