import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import minehazard as mh
from minehazard.workflows.forecast import outlook

ENERGY = "Energy (J)"


@pytest.mark.parametrize(("hours", "start"), [(8, "00:00"), (6, "22:30"), (12, "7")])
def test_shifts_agree_with_pandas(events, hours, start):
    table = mh.forecast(events, shift_hours=hours, shift_start=start)
    offset = pd.Timedelta(f"{start}:00" if ":" in start else f"{start}h")
    expected = events.resample(f"{hours}h", on="Time", offset=offset)[ENERGY]
    expected = expected.agg(["size", "sum", "max"]).fillna(0)
    assert table["shift_start"].tolist() == expected.index.tolist()
    np.testing.assert_array_equal(table[["nbumps", "energy", "maxenergy"]].astype(float), expected)
    assert (table["nbumps"] == 0).any()


@pytest.mark.parametrize(
    ("header", "convert", "options"),
    [
        ("能量/kJ", lambda joules: joules / 1000, {}),
        ("E", lambda joules: joules / 1e6, {"units": {"energy": "MJ"}}),
        ("log10(E/J)", np.log10, {}),
        ("lgE", np.log10, {}),
        ("能量对数", np.log10, {}),
        ("Energy", np.log10, {"units": {"energy": "log10"}}),
        ("size", np.log10, {"units": {"energy": "log10"}, "columns": {"energy": "size"}}),
    ],
)
def test_energy_in_other_forms(events, header, convert, options):
    other = pd.DataFrame({"发生时间": events["Time"], header: convert(events[ENERGY])})
    pd.testing.assert_frame_equal(mh.forecast(other, **options), mh.forecast(events))


def test_points_between_thousands(example, tmp_path):
    events = pd.read_csv(example)
    events[ENERGY] = events[ENERGY].map("{:,}".format).str.replace(",", ".")
    events.to_csv(tmp_path / "events.csv", index=False)
    pd.testing.assert_frame_equal(mh.forecast(tmp_path / "events.csv"), mh.forecast(example))


def test_unsorted_events_in_a_workbook_with_date_and_time_apart(events, tmp_path):
    mixed = events.sample(frac=1, random_state=0)
    apart = {"日期": mixed["Time"].dt.date, "时间": mixed["Time"].dt.time, "能量": mixed[ENERGY]}
    pd.DataFrame({"班次": "早班", **apart}).to_excel(tmp_path / "微震.xlsx", index=False)
    pd.testing.assert_frame_equal(mh.forecast(tmp_path / "微震.xlsx"), mh.forecast(events))


@settings(max_examples=10)
@given(cut=st.integers(500, 1700))
def test_later_events_change_no_finished_shift(example, cut):
    events = pd.read_csv(example)
    early = mh.forecast(events.head(cut)).iloc[:-1]
    pd.testing.assert_frame_equal(early, mh.forecast(events).head(len(early)), check_exact=True)


def test_an_event_of_no_energy_carries_the_record_on(events):
    end = pd.DataFrame({"Time": [events["Time"].max() + pd.Timedelta(days=1)], ENERGY: 0})
    table = mh.forecast(pd.concat([events, end]))
    assert len(table) == len(mh.forecast(events)) + 3
    assert table["nbumps"].tail(3).tolist() == [0, 0, 0]


@pytest.mark.parametrize("cell", ["abc", -5, None])
def test_a_faulty_energy_leaves_its_shift_not_graded(events, cell):
    events = events.astype({ENERGY: object})
    events.loc[800, ENERGY] = cell
    result = outlook(events)
    (row,) = result.table[result.table["status"] == "not_graded"].itertuples()
    assert row.shift_start <= events["Time"][800] < row.shift_end
    assert "Row 801, column “Energy (J)”" in row.notes
    assert pd.isna(row.assessed_grade)
    assert result.record.outcomes[row.Index - 1] != 0  # It is not learned as a quiet shift.


def test_an_event_with_no_time_keeps_a_row_of_its_own(events):
    events = events.astype({"Time": object})
    events.loc[800, "Time"] = "yesterday"
    table = mh.forecast(events)
    assert table["status"][0] == "not_graded"
    assert "Row 801, column “Time” holds “yesterday”" in table["notes"][0]
    assert table["status"].iloc[-1] == "ok"


@pytest.mark.parametrize("year", [1924, 2025, 9024])
def test_a_mistyped_year_is_named(events, year):
    events = events.astype({"Time": "str"})
    events.loc[800, "Time"] = f"{year}-12-01 10:00"
    with pytest.raises(mh.InputError, match=rf"Row 801.*{year}.*from the rest of the record"):
        mh.forecast(events)


def test_the_number_of_shifts_is_limited(events):
    events = events.astype({"Time": "str"})
    events.loc[800:, "Time"] = "9024-04-01 10:00"
    with pytest.raises(mh.InputError, match="limit of 200,000 shifts"):
        mh.forecast(events)


def test_a_long_silence_is_stated(events):
    heard = events[~events["Time"].between("2024-03-01", "2024-03-15")]
    assert any("If the system was off" in line for line in outlook(heard).assumptions)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda e: e.head(100), "too short a record"),
        (lambda e: e.head(1), "too short a record"),
        (lambda e: e.assign(**{ENERGY: np.log10(e[ENERGY])}), "--unit energy=log10"),
        (lambda e: e.rename(columns={ENERGY: "Magnitude"}), "no column of energies"),
        (lambda e: e.drop(columns="Time"), "no column of dates"),
        (lambda e: e.assign(Time=e["Time"].dt.date), "--shift-hours 24"),
        (lambda e: e.assign(**{"Time picked": e["Time"]}), '--column "time=Time"'),
    ],
)
def test_what_cannot_be_forecast_gets_a_message(events, change, message):
    with pytest.raises(mh.InputError, match=message):
        mh.forecast(change(events))


def test_dates_alone_serve_for_whole_days(example):
    events = pd.read_csv(example, parse_dates=["Time"])
    by_date = mh.forecast(events.assign(Time=events["Time"].dt.date), shift_hours=24)
    pd.testing.assert_frame_equal(by_date, mh.forecast(events, shift_hours=24))


@pytest.mark.parametrize(
    "option",
    [{"shift_hours": 0}, {"shift_hours": np.nan}, {"shift_start": "25:00"}, {"dates": "x"}],
)
def test_bad_options_are_named(events, option):
    with pytest.raises(mh.InputError, match="--" + next(iter(option)).replace("_", "-")):
        mh.forecast(events, **option)
