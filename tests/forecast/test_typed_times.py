import pandas as pd
import pytest

import minehazard as mh


def apart(events, clock):
    return events.assign(Date=events["Time"].dt.date, Time=clock)


@pytest.mark.parametrize("form", ["%H%M", "%H%M%S", "%H.%M"])
@pytest.mark.parametrize("kind", [str, float])
def test_times_of_day_may_lack_colons(events, form, kind):
    typed = apart(events, events["Time"].dt.strftime(form).astype(kind))
    pd.testing.assert_frame_equal(mh.forecast(typed), mh.forecast(events))


def test_an_impossible_one_among_them_is_named(events):
    typed = apart(events, events["Time"].dt.strftime("%H%M"))
    typed.loc[5, "Time"] = "1475"
    assert "Row 6, column “Time” holds “1475”" in mh.forecast(typed)["notes"].iloc[0]


@pytest.mark.parametrize(
    "count",
    [
        lambda minutes: (minutes / 60).round(2),
        lambda minutes: minutes // 30 / 2,
        lambda minutes: minutes // 60,
        lambda minutes: minutes,
    ],
    ids=["decimal hours", "half hours", "hours", "minutes"],
)
def test_other_numbers_are_not_taken_for_hours_and_minutes(events, count):
    typed = apart(events, count(events["Time"].dt.hour * 60 + events["Time"].dt.minute))
    with pytest.raises(mh.InputError, match=r"column “Time”.*which times of day"):
        mh.forecast(typed)
