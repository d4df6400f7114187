import numpy as np
import pandas as pd
import pytest

from minehazard import InputError
from minehazard.workflows import cases as reading
from minehazard.workflows.cases import read_cases
from minehazard.workflows.trial import Trial


def names(cases):
    return [each.name for each in cases.predictors]


def found(cases, kind):
    return [each for each in cases.findings if each.kind == kind]


@pytest.fixture
def bursts():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "σθ/MPa": random.uniform(10, 90, 24),
            "UCS (kPa)": random.uniform(80_000, 200_000, 24),
            "Wet": random.uniform(1, 9, 24),
            "depth": random.uniform(100, 900, 24),
            "岩爆等级": ["无", "Ⅱ级", "moderate", "IV"] * 6,
        }
    )


def test_own_columns_become_numbers_and_categories_and_ids_do_not(pillars, task):
    pillars.loc[0, "rock"] = f" {pillars.rock[0].upper()}"
    pillars["remark"] = [f"seen on round {n}" for n in pillars.No]
    pillars["surveyed"] = pd.date_range("2024-01-01", periods=72)
    cases = read_cases(pillars, **task)
    assert names(cases) == ["stress (MPa)", "rock", "colour"]
    assert cases.categorical == [1] and cases.features[1].categories == ("granite", "shale")
    assert [each.column for each in found(cases, "id")] == ["No", "mine", "remark", "surveyed"]


def test_none_is_a_category_and_codes_are_on_request(pillars, task):
    pillars["support"] = ["None", "bolts", "mesh", "N/A"] * 18
    pillars["method"] = [10, 20, 20, 35] * 18
    cases = read_cases(pillars, **task, categorical="method", ignore=["colour", "ROCK"])
    assert [f.categories for f in cases.features] == [
        (),
        ("bolts", "mesh", "None"),
        ("10", "20", "35"),
    ]
    np.testing.assert_equal(cases.X[:4, 1], [2, 0, 1, np.nan])


def test_a_hazard_takes_only_its_indicators_in_its_units(bursts):
    cases = read_cases(bursts, hazard="rockburst")
    assert names(cases) == ["sigma_theta", "sigma_c", "wet", "stress_ratio"]
    assert cases.X[:, 1] == pytest.approx(bursts["UCS (kPa)"] / 1000)
    assert cases.y[:4].tolist() == [0, 1, 2, 3]
    assert "depth" in found(cases, "unused")[0].text


def test_a_hazards_columns_can_be_dropped_and_added(bursts):
    cases = read_cases(bursts, hazard="rockburst", ignore=["Wet", "stress_ratio"], keep=["depth"])
    assert names(cases) == ["sigma_theta", "sigma_c", "depth"]


@pytest.mark.parametrize(
    ("typed", "grades", "codes", "y"),
    [
        ([0, 1, 2, 1], "0,1,2,3", ["I", "II", "III", "IV"], [0, 1, 2, 1]),
        (["II", "IV", "II", "IV"], "II,IV", ["I", "II", "III", "IV"], [1, 3, 1, 3]),
        (["ok", "burst", "ok", "ok"], "ok,burst", ["ok", "burst"], [0, 1, 0, 0]),
    ],
)
def test_a_hazards_grades_may_be_spelled_or_replaced(bursts, typed, grades, codes, y):
    cases = read_cases(bursts.assign(岩爆等级=typed * 6), hazard="rockburst", grades=grades)
    assert (cases.hazard.codes, cases.y[:4].tolist()) == (codes, y)
    assert bool(cases.hazard.criteria) == (len(codes) == 4)


def test_nothing_is_dropped_in_silence(pillars, task):
    pillars = pillars.astype({"stress (MPa)": object})
    pillars.loc[2, "state"] = None
    pillars.loc[4, ["stress (MPa)", "rock", "colour"]] = None
    pillars.loc[6:8, "stress (MPa)"] = ["abc", "20~30", "3000 kPa"]
    cases = read_cases(pillars, **task)
    assert len(cases.y) == 70
    assert [each.rows for each in found(cases, "left_out")] == [(3,), (5,)]
    assert found(cases, "impossible")[0].rows == (7,) and found(cases, "ranges")[0].rows == (8,)
    np.testing.assert_allclose(cases.X[4:7, 0], [np.nan, 25, 3])


def test_a_give_away_is_left_out_unless_kept(pillars, task):
    pillars["repair cost"] = pillars.state.map({"stable": 0, "unstable": 5, "failed": 90})
    assert "repair cost" not in names(read_cases(pillars, **task))
    kept = read_cases(pillars, **task, keep=["repair cost"])
    assert "repair cost" in names(kept) and found(kept, "gives_away")


def test_group_spellings_are_merged_but_numbers_are_not(pillars, task):
    pillars["mine"] = ["Panel 1-12", "panel  1.12", "ＰＡＮＥＬ 1/12", "Panel 11-2"] * 18
    cases = read_cases(pillars, **task, group="mine")
    assert cases.groups[:4].tolist() == [0, 0, 0, 1]
    assert "“Panel 1-12” = “panel  1.12”" in found(cases, "spelling")[0].text


@pytest.mark.parametrize(
    "form", ["{0.year}/{0.month}/{0.day}", "{0.year}年{0.month}月{0.day}日", "{0}"]
)
def test_cases_are_put_in_time_order(pillars, task, form):
    pillars["when"] = [form.format(day) for day in pd.date_range("2024-08-25", periods=72)[::-1]]
    assert read_cases(pillars, **task, time="when").positions.tolist() == list(range(72))[::-1]


@pytest.mark.parametrize(
    ("change", "keywords", "message"),
    [
        ({}, {"grades": None}, "--hazard NAME, or --target"),
        ({}, {"grades": ["stable", "Stable"]}, "different grades"),
        ({}, {"grades": ["stable", "failed"]}, r"Row \d+, column “state” holds “unstable”"),
        ({}, {"ignore": ["nothing"]}, "no column “nothing”"),
        ({}, {"group": "state"}, "cannot serve twice"),
        ({}, {"dangerous_from": "stable"}, "one of: unstable, failed"),
        ({}, {"miss_cost": float("nan")}, "--miss-cost"),
        ({}, {"seed": -1}, "--seed"),
        ({}, {"categorical": ["No"]}, "72 categories"),
        ({}, {"ignore": ["stress (MPa)", "rock", "colour"]}, "no column to learn from"),
        ({"state": "failed"}, {}, "same grade"),
        ({"state": ["failed", "stable"] + [None] * 70}, {}, "2 graded cases"),
        ({"when": "01/02/2024"}, {"time": "when"}, "--dates dmy"),
        ({"when": "soon"}, {"time": "when"}, "Row 1, column “when” holds “soon”"),
    ],
)
def test_refusals_name_the_cause(pillars, task, change, keywords, message):
    with pytest.raises(InputError, match=message):
        read_cases(pillars.assign(**change), **task | keywords)


def test_two_columns_that_could_hold_the_grades_are_asked_about(bursts):
    with pytest.raises(InputError, match="--target: 岩爆等级, grade"):
        read_cases(bursts.assign(grade="I"), hazard="rockburst")


def test_too_many_cases_are_refused(task):
    n = reading.MOST_CASES + 1
    with pytest.raises(InputError, match="limit of 200,000 cases"):
        read_cases(pd.DataFrame({"a": np.arange(n), "state": "stable"}), **task)


@pytest.mark.parametrize(
    ("pair", "grades"),
    [((0, 1), None), ((False, True), None), (("否", "是"), None), ((1, 2), "1,2")],
)
def test_an_inrush_or_none_keeps_the_hazards_scale_and_its_rules(pair, grades):
    pressure = np.linspace(0.5, 5, 20)
    floors = pd.DataFrame({"水压/MPa": pressure, "隔水层厚度/m": 40, "是否突水": pair * 10})
    cases = read_cases(floors, hazard="water-inrush", grades=grades)
    assert cases.counts.tolist() == [10, 0, 10] and cases.y[:2].tolist() == [0, 2]
    assert [rule.name for rule in Trial(cases).rules].count("inrush coefficient") == 1


def test_a_scale_that_loses_the_criteria_says_so(bursts):
    cases = read_cases(bursts.assign(岩爆等级=[0, 1] * 12), hazard="rockburst", grades="0,1")
    assert "not compared with its criteria" in found(cases, "assumption")[0].text


def test_the_present_rule_may_use_the_hazards_spelling_and_is_never_dropped(bursts):
    bursts = bursts.assign(岩爆等级=list("abcd") * 6, rule=["II", "IV"] * 12)
    task = {"hazard": "rockburst", "grades": "a,b,c,d", "baseline": "rule"}
    assert read_cases(bursts, **task).baseline[:2].tolist() == [1, 3]
    with pytest.raises(InputError, match="too few to compare"):
        read_cases(bursts.assign(rule=bursts.rule.head(3)), **task)


def test_levels_above_and_below_the_datum_are_two_groups(pillars, task):
    cases = read_cases(pillars.assign(mine=["-100 m", "100 m", "-100m"] * 24), **task, group="mine")
    assert cases.groups[:3].tolist() == [0, 1, 0]


def test_columns_may_be_numbered(pillars, task):
    numbered = pillars.set_axis(range(6), axis=1)
    assert names(read_cases(numbered, target=5, grades=task["grades"], ignore=1)) == ["2", "3", "4"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"seed": 1.5}, "whole number"),
        ({"time": "year"}, "the same time"),
        ({"time": "No", "group": "mine"}, "Give only --time"),
    ],
)
def test_a_trial_that_cannot_be_held_says_why(pillars, task, keywords, message):
    with pytest.raises(InputError, match=message):
        Trial(read_cases(pillars.assign(year=2024), **task, **keywords))
