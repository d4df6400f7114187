import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, roc_auc_score

import minehazard as mh
from minehazard.workflows.forecast import outlook


def results(table):
    return table.loc[:, "assessed_grade":]


def test_every_input_comes_back_and_warm_up_is_blank(make_shifts):
    shifts = make_shifts().assign(id="007").set_axis(range(1000, 1300))
    table = mh.forecast(shifts)
    pd.testing.assert_frame_equal(table[shifts.columns], shifts)
    assert results(table).head(120).isna().all(axis=None)
    made = table.iloc[120:]
    assert made["status"].isin(["ok", "caution"]).all()
    np.testing.assert_allclose(made["p_quiet"] + made["p_hazardous"], 1)
    for column in "assessed_grade", "likely_grade":
        assert (made["range_high"][made[column] == "hazardous"] == "hazardous").all()
        assert (made["range_low"][made[column] == "quiet"] == "quiet").all()


@settings(max_examples=15)
@given(cut=st.integers(150, 299), seed=st.integers(0, 99), labelled=st.booleans())
def test_later_rows_change_no_earlier_forecast(make_shifts, cut, seed, labelled):
    dropped = ["maxenergy", "energy"] if labelled else ["class"]
    shifts, other = (make_shifts(seed=each).drop(columns=dropped) for each in (seed, seed + 1))
    shifts.loc[np.random.default_rng(seed).choice(300, 9), "gpuls"] = -1
    changed = pd.concat([shifts.head(cut), other], ignore_index=True)
    if labelled:  # A row's own label is about a later shift, too.
        changed.loc[cut - 1, "class"] ^= 1
    expected = results(mh.forecast(shifts)).head(cut)
    for table in shifts.head(cut), changed:
        found = results(mh.forecast(table)).head(cut)
        pd.testing.assert_frame_equal(found, expected, check_exact=True)


def test_a_record_labels_itself_whatever_its_labels_say(make_shifts):
    shifts = make_shifts()
    expected = results(mh.forecast(shifts.drop(columns="class")))
    wrong = shifts.assign(**{"class": (shifts["maxenergy"] >= 1e4).astype(int)})
    for table in shifts, wrong:
        pd.testing.assert_frame_equal(results(mh.forecast(table)), expected)
    assert any("disagree" in line for line in outlook(wrong).assumptions)


def test_labels_serve_where_there_are_no_largest_energies(make_shifts):
    shifts = make_shifts()
    labelled = shifts.drop(columns="maxenergy").rename(columns={"class": "after"})
    with pytest.raises(mh.InputError, match="--target"):
        mh.forecast(labelled)
    found = mh.forecast(labelled, target="after")["p_hazardous"]
    np.testing.assert_allclose(found, mh.forecast(shifts)["p_hazardous"], atol=0.02)
    with pytest.raises(mh.InputError, match="own shift"):
        mh.forecast(labelled.assign(after=np.roll(labelled["after"], 1)), target="after")


def test_alarms_are_above_the_80th_percentile_of_the_previous_270(make_shifts):
    table = mh.forecast(make_shifts(600))
    chance = table["p_hazardous"].to_numpy()
    levels = [np.percentile(chance[at - 270 : at], 80) for at in range(390, 600)]
    np.testing.assert_allclose(table["alarm_level"][390:], levels, atol=1e-7)
    alarms = (table["assessed_grade"] == "hazardous")[390:]
    np.testing.assert_array_equal(alarms, chance[390:] > levels)


def test_a_likely_hazard_is_always_an_alarm(make_shifts):
    shifts = make_shifts()
    shifts["maxenergy"] = np.where(shifts["maxenergy"] < 1e4, 2e4, 0)
    assert (mh.forecast(shifts)["assessed_grade"].dropna() == "hazardous").all()


def test_more_activity_never_lowers_the_chance(make_shifts):
    shifts = make_shifts(signal=-1.5)
    busier = shifts.copy()
    busier.loc[299, "gpuls"] = 1e6
    last, usual = (mh.forecast(each).iloc[-1] for each in (busier, shifts))
    assert last["p_hazardous"] >= usual["p_hazardous"]
    assert last["status"] == "caution"
    assert "Higher than in any earlier shift: geophone pulses" in last["notes"]


def test_a_planted_signal_is_found_and_scored_as_scikit_learn_does(make_shifts):
    result = outlook(make_shifts(1200))
    past = result.table.iloc[:-1].dropna(subset="p_hazardous")
    score = result.skill.forecast
    counts = confusion_matrix(past["class"], past["assessed_grade"] == "hazardous").ravel()
    assert [score.quiet, score.false_alarms, score.misses, score.hits] == counts.tolist()
    assert score.auc.value == pytest.approx(roc_auc_score(past["class"], past["p_hazardous"]))
    assert score.skill.value == pytest.approx(score.caught.value - score.false_alarm_rate.value)
    rating = result.skill.rules["seismic_rating"]
    assert rating.hits == ((past["seismic"] == "b") & (past["class"] == 1)).sum()
    lead = result.skill.leads["seismic_rating"].value
    assert lead == pytest.approx(score.skill.value - rating.skill.value)
    assert score.auc.low > 0.75
    assert not result.skill.unbeaten
    assert past["p_hazardous"].mean() == pytest.approx(past["class"].mean(), abs=0.03)
    assert past["drivers"].dropna().str.startswith("geophone pulses").all()


def test_noise_shows_no_skill(make_shifts):
    skill = outlook(make_shifts(1200, signal=0)).skill
    assert skill.forecast.auc.low < 0.5 < skill.forecast.auc.high + 0.02
    assert "always_quiet" in skill.unbeaten


@pytest.mark.parametrize("at", [5, 200])
@pytest.mark.parametrize(
    ("column", "cell"), [("gpuls", "abc"), ("maxenergy", -1), ("seismic", "z")]
)
def test_a_faulty_cell_leaves_only_its_row_not_graded(make_shifts, at, column, cell):
    shifts = make_shifts().astype(object)
    shifts.loc[at, column] = cell
    table = mh.forecast(shifts)
    assert table.index[table["status"] == "not_graded"].tolist() == [at]
    assert f"Row {at + 1}, column “{column}” holds “{cell}”" in table["notes"][at]
    assert table.loc[at, "assessed_grade":"p_hazardous"].isna().all()
    assert table["p_hazardous"].tail(99).notna().all()


def test_blanks_are_cautioned_or_refused(make_shifts):
    shifts = make_shifts().assign(nbumps=1.0)
    shifts.loc[200, "gpuls"] = shifts.loc[210, ["gpuls", "nbumps"]] = np.nan
    assert mh.forecast(shifts)["status"][[200, 210]].tolist() == ["caution", "not_graded"]


def test_empty_geophone_columns_change_nothing(make_shifts):
    shifts = make_shifts()
    empty, absent = shifts.assign(gpuls=np.nan), shifts.drop(columns="gpuls")
    pd.testing.assert_frame_equal(results(mh.forecast(empty)), results(mh.forecast(absent)))


def test_dated_shifts_may_run_newest_first_but_not_out_of_order(make_shifts):
    shifts = make_shifts().assign(date=pd.date_range("2024-01-01", periods=300, freq="8h"))
    pd.testing.assert_frame_equal(mh.forecast(shifts[::-1]), mh.forecast(shifts)[::-1])
    with pytest.raises(mh.InputError, match="oldest first"):
        mh.forecast(shifts.sample(frac=1, random_state=0))


def test_a_column_that_numbers_the_shifts_is_left_alone(make_shifts):
    numbered = make_shifts().assign(shift=[1, 2, 3] * 100)
    pd.testing.assert_frame_equal(
        results(mh.forecast(numbered)), results(mh.forecast(make_shifts()))
    )


def test_too_short_a_record_gets_a_message(make_shifts):
    with pytest.raises(mh.InputError, match=r"too short a record.*Shifts: 120"):
        mh.forecast(make_shifts(120))


def test_seismic_bumps_forward_in_time(shared):
    table = mh.forecast(shared / "seismic-bumps.arff").tail(1551)
    alarms, hazardous = table["assessed_grade"] == "hazardous", table["class"] == 1
    assert roc_auc_score(hazardous, table["p_hazardous"]) == pytest.approx(0.66, abs=0.005)
    assert hazardous.sum() == 52
    assert (alarms & hazardous).sum() >= 18
    assert alarms.mean() <= 0.30
    assert (table["status"] == "caution").mean() <= 0.15


def test_a_repeated_shift_is_refused_and_a_repeated_date_is_not(make_shifts):
    shifts = make_shifts().assign(time=pd.date_range("2024-01-01", periods=300, freq="8h"))
    with pytest.raises(mh.InputError, match=r"Row 2.*same time"):
        mh.forecast(pd.concat([shifts, shifts]).sort_values("time"))
    assert len(mh.forecast(shifts.assign(time=shifts.time.dt.normalize()), columns=None)) == 300
