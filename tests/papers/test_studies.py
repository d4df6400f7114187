import numpy as np
import pandas as pd
import pytest

import minehazard as mh
from minehazard.cli import main
from minehazard.estimators import EntropyLightGBM
from minehazard.reporting import rules
from minehazard.reporting.render.drawing import chart_svg
from minehazard.reporting.study import describe
from minehazard.studies import bench, goaf, rockburst, water_inrush
from minehazard.workflows import methods


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(bench, "REPEATS", 1)
    monkeypatch.setattr(rockburst, "OTHER_SPLITS", 3)
    monkeypatch.setitem(EntropyLightGBM.__init__.__kwdefaults__, "n_trials", 1)


@pytest.fixture
def boreholes():
    """Made up: inrush where Ts is 0.06 or more."""
    random = np.random.default_rng(0)
    pressure, thickness = random.uniform(500, 3500, 60).round(), random.uniform(30, 90, 60).round()
    inrush = pressure / 1000 / (thickness - 10) >= 0.06
    columns = {
        "水压/kPa": pressure,
        "隔水层厚度(m)": thickness,
        "断层": random.choice(["有", "无"], 60),
    }
    return pd.DataFrame(columns | {"突水": np.where(inrush, "是", "否")})


def made_up(count, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.uniform(1, 9, (count, 3)), columns=["a, b [m]", "噪声", "$c$"])
    frame["rock"] = random.choice(["shale", "granite", "tuff"], count)
    danger = frame["a, b [m]"] + random.normal(0, 0.9, count)
    return frame.assign(grade=np.digitize(danger, [3, 5, 7]))


OWN = {"target": "grade", "grades": [0, 1, 2, 3]}


def test_the_goaf_papers_counts_give_its_scores():
    scores = goaf.reported()
    assert round(100 * scores["accuracy"], 1) == 77.4
    assert (scores["miss_rate"], scores["false_alarm_rate"]) == (1 / 16, 2 / 15)


@pytest.mark.parametrize("paper", ["rockburst", "goaf", "water-inrush", "cavability", "seismic"])
def test_every_paper_runs_on_19_awkward_rows(paper):
    frame = made_up(19).assign(constant=1.0, grade=lambda f: f["grade"].clip(upper=2))
    frame.loc[0, "grade"], frame.loc[3, "噪声"] = 3, np.nan
    study = mh.study(paper, frame, **OWN)
    assert study.table.iloc[0].notna().all()
    assert "only the method is the paper's" in " ".join(study.notes)
    own = [
        chart
        for chart in describe(study).charts
        if chart.name in ("splits", "limits", "linearity", "imbalance")
    ]
    assert all(len(chart_svg(chart)) > 1000 for chart in own)


def test_the_goaf_study_finds_the_planted_indicator_and_nothing_in_shuffled_grades():
    frame = made_up(100)
    study = mh.study("goaf", frame, **OWN)
    assert (study.selector.order_[0], study.kept_share[0], len(study.split[1])) == (0, 1, 28)
    assert study.lines[0].leak_free.low > 0.4
    frame["grade"] = np.random.default_rng(0).permutation(frame["grade"])
    lines = mh.study("goaf", frame, **OWN).lines
    assert lines[0].leak_free.low < 0.3
    assert lines[3].leak_free.low < 0.3


def test_copies_flatter_the_papers_protocol_and_not_the_leak_free_column():
    frame = made_up(30).assign(grade=np.random.default_rng(1).permutation(30) % 4)
    accuracy = mh.study("cavability", pd.concat([frame] * 3), **OWN).lines[0]
    assert accuracy.protocol > 0.9
    assert accuracy.leak_free.value < 0.45


def test_the_rockburst_study_grades_new_cases_and_says_when_xgboost_is_absent(shared, monkeypatch):
    monkeypatch.setattr(methods, "find_spec", lambda name: None)
    table, shaft = shared / "rockburst_246.csv", shared / "zhongnanshan_5.csv"
    study = mh.study("rockburst", table, group="source", new_cases=shaft)
    assert "xgboost is not installed" in study.notes[-1]
    assert list(study.given) == ["entropy-lightgbm", "lightgbm", "forest"]
    assert study.new_cases.observed.tolist() == [1, 3, 3, 2, 2]
    assert np.abs(study.new_cases.given - study.new_cases.observed).max() <= 1


def test_the_seismic_study_runs_forward_on_the_papers_columns(shared):
    record = mh.read_table(shared / "seismic-bumps.arff").iloc[:300]
    study = mh.study("seismic", record)
    labelled = record["class"].astype(int) == 1
    after = record["seismic"][labelled.shift(fill_value=False)]
    assert study.ratings["seismic"][1].tolist() == [(after == r).sum() for r in "abcd"]
    assert len(study.cases.predictors) == 9
    forest = study.results["forest"]
    assert all(fold.train.max() < fold.test.min() for fold in forest.pair.leak_free.folds)
    assert forest.training_nmse < 0.3 < 0.7 < forest.test_nmse


def test_thinning_reaches_the_imbalance_from_either_side():
    y = np.repeat([0, 1], [60, 20])
    counts = [np.bincount(y[water_inrush.thinned(np.arange(80), y, r, 0)]).tolist() for r in (2, 6)]
    assert counts == [[40, 20], [60, 10]]


def test_the_water_inrush_study_sets_the_trees_beside_ts(boreholes):
    study = mh.study("water-inrush", boreholes)
    assert ((study.coefficient.grades > 0) == study.cases.y).all()
    assert len(study.cheaper[water_inrush.CHOSEN].leak_free.grades[0]) == 60
    ts = next(rule for rule in study.card.baselines if rule.name == "inrush coefficient")
    assert ts.scores["accuracy"].value == 1


def test_a_saved_models_rules_are_in_the_users_words(boreholes, tmp_path):
    mh.train(boreholes, hazard="water-inrush", method="cost-trees").save(tmp_path / "trees.mhz")
    table = rules.table(*rules.of_model(mh.load(tmp_path / "trees.mhz")))
    assert set(table["then"]) == {"safe", "inrush"}
    assert table["if"].str.contains(r"water pressure > \d\.\d+ MPa").any()
    assert table["if"].str.contains("fault or collapse column = yes").any()
    assert (table["cases"] * table["trees"]).sum() == 3 * 60


def test_the_command_writes_the_three_columns_and_every_rule(boreholes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    boreholes.to_csv("cases.csv", index=False)
    with pytest.raises(SystemExit) as done:
        main(["study", "water-inrush", "cases.csv", "-o", "out.csv", "--rules", "rules.csv"])
    assert not done.value.code
    assert pd.read_csv("out.csv")["paper"][0] == 0.9267
    assert set(pd.read_csv("rules.csv")["then"]) == {"safe", "critical/inrush"}


@pytest.mark.parametrize(
    ("paper", "count", "keywords", "cause"),
    [
        ("goaf", 11, {}, "at least 12"),
        ("goaf", 30, {"new_cases": "faces.csv"}, "rockburst and cavability"),
        ("cavability", 30, {"new_cases": "absent.csv"}, "absent.csv"),
        ("seismic", 5001, {}, "5,000"),
    ],
)
def test_refusals(paper, count, keywords, cause):
    with pytest.raises(mh.InputError, match=cause):
        mh.study(paper, made_up(count), **OWN, **keywords)
