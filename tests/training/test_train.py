from functools import partial

import numpy as np
import pandas as pd
import pytest

import minehazard as mh
from minehazard.workflows.methods import METHODS

SAVED = [name for name, method in METHODS.items() if method.saves]


@pytest.mark.parametrize("method", SAVED)
def test_a_saved_model_gives_identical_results(method, pillars, task, tmp_path):
    pillars.loc[::11, "stress (MPa)"] = pillars.loc[1::11, "rock"] = None
    two_mines = pillars.assign(mine=np.arange(72) % 2)
    model = mh.train(two_mines, **task, group="mine", method=method)
    model.save(tmp_path / "a.mhz")
    loaded = mh.load(tmp_path / "a.mhz")
    before, after = (mh.assess(each, pillars) for each in (model, loaded))
    pd.testing.assert_frame_equal(before, after, check_exact=True)
    assert repr(loaded.card) == repr(model.card)
    assert (after.status != "not_graded").all()
    assert model.card.score("auc").value > 0.65


def test_the_card_tells_a_sound_model(pillars, task):
    card = mh.train(pillars, **task, group="mine", method="ordinal", seed=7).card
    assert (card.protocol.kind, card.protocol.folds, card.protocol.tested) == ("groups", 6, 72)
    assert np.sum(card.confusion, axis=1).tolist() == list(card.counts)
    assert max(card.importance, key=lambda name: card.importance[name].value) == "stress (MPa)"
    assert not card.unbeaten and card.seed == 7 and len(card.fingerprint) == 64
    assert sum(each.cases for each in card.calibration) == pytest.approx(72)


@pytest.mark.parametrize("method", ["auto", "forest"])
def test_shuffled_labels_fall_to_chance_even_with_every_case_entered_twice(method):
    random = np.random.default_rng(0)
    cases = pd.DataFrame(random.normal(size=(80, 4))).assign(grade=np.arange(80) % 2)
    card = mh.train(pd.concat([cases] * 2), target="grade", grades=[0, 1], method=method).card
    assert card.score("auc").low < 0.5 and card.score("kappa").low < 0
    assert card.unbeaten


def test_a_present_rule_that_is_better_is_said_first(pillars, task, run, tmp_path):
    pillars.assign(rule=pillars.state).to_csv(tmp_path / "a.csv", index=False)
    options = "--target state --grades stable,unstable,failed --baseline rule --method ordinal"
    status, text = run("train", tmp_path / "a.csv", *options.split(), "-o", tmp_path / "a.mhz")
    warning = "not shown to beat the simple rules. On unseen cases it is clearly worse than: your"
    assert status == 0 and 0 < text.index(warning) < text.index("missed")
    assert warning in run("info", tmp_path / "a.mhz")[1]
    assert "beat the simple rules" in run("assess", tmp_path / "a.mhz", tmp_path / "a.csv")[1]


def test_an_unseen_grade_is_stated_and_not_impossible(pillars, run, tmp_path):
    grades = ["stable", "unstable", "failed", "collapsed"]
    model = mh.train(pillars, target="state", grades=grades, method="ordinal")
    assert model.card.unseen == [3] and mh.assess(model, pillars).p_collapsed.min() > 0
    model.save(tmp_path / "a.mhz")
    assert "No training case had grade collapsed" in run("info", tmp_path / "a.mhz")[1]


def test_a_rare_worst_grade_costs_more_unless_the_cost_is_given(pillars, task):
    cases = pd.concat([pillars.query("state != 'failed'"), pillars.query("state == 'failed'")[:3]])
    default, given = (mh.train(cases, **task, method="ordinal", miss_cost=c) for c in (None, 5))
    assert default.variants[0].costs.tolist() == [3, (len(cases) - 3) / 3]
    assert given.variants[0].costs.tolist() == [5, 5]


def test_in_time_order_the_earliest_cases_are_not_tested(pillars, task):
    protocol = mh.train(pillars, **task, time="No", method="ordinal").card.protocol
    assert (protocol.kind, protocol.folds, protocol.tested) == ("time", 6, 44)


def test_nineteen_cases_with_a_grade_of_one(pillars, task):
    cases = pd.concat(
        [pillars.query("state != 'failed'")[:18], pillars.query("state == 'failed'")[:1]]
    )
    card = mh.train(cases, **task).card
    assert card.counts[2] == 1 and card.score("recall_2")[1:] == (0, 1)


def test_python_callers_hear_of_rows_left_out(pillars, task):
    pillars.loc[3, "state"] = None
    with pytest.warns(UserWarning, match="grade is blank: row 4"):
        assert mh.train(pillars, **task, method="ordinal").card.left_out == 1
    for function in (mh.select, partial(mh.study, "cavability")):
        with pytest.warns(UserWarning, match="grade is blank: row 4") as heard:
            function(pillars[:24], **task)
        assert heard[0].filename == __file__


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"method": "svm"}, "comparison only"),
        ({"method": "magic"}, "no method “magic”"),
        ({"group": "one"}, "all the cases are in one group"),
    ],
)
def test_refusals(pillars, task, keywords, message):
    with pytest.raises(mh.InputError, match=message):
        mh.train(pillars.assign(one="a"), **task, **keywords)


def test_the_report_keeps_the_users_text_as_text(pillars, run, tmp_path):
    header = "<script>$x_, [bold]"
    pillars.rename(columns={"colour": header}).to_csv(tmp_path / "a.csv", index=False)
    options = "--target state --grades stable,unstable,failed --method ordinal --lang zh"
    outputs = "-o", tmp_path / "a.mhz", "--report", tmp_path / "a.html"
    status, text = run("train", tmp_path / "a.csv", *options.split(), *outputs)
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert status == 0 and header in text and "漏报率" in text
    assert "<script>" not in page and "&lt;script&gt;" in page


def test_cost_trees_show_and_save_their_rules(pillars, task, run, tmp_path):
    mh.train(pillars, **task, method="cost-trees").save(tmp_path / "a.mhz")
    status, text = run("info", tmp_path / "a.mhz", "--rules", tmp_path / "rules.csv")
    assert status == 0 and pd.read_csv(tmp_path / "rules.csv")["if"][0] in text


@pytest.mark.parametrize("method", ["auto", "cost-trees", "logistic-kmeans"])
def test_a_higher_miss_cost_misses_less(pillars, task, method):
    low, high = (mh.train(pillars, **task, method=method, miss_cost=c).card for c in (0.2, 30))
    assert high.score("miss_rate").value < low.score("miss_rate").value


def test_a_seismic_record_is_validated_forward_unasked():
    random = np.random.default_rng(0)
    record = pd.DataFrame({"gpuls": random.integers(5, 900, 60), "class": np.arange(60) % 2})
    assert mh.train(record, hazard="seismic", method="ordinal").card.protocol.kind == "time"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_assessment_is_not_learned_from(pillars, task, run, tmp_path, suffix):
    mh.train(pillars, **task, method="ordinal").save(tmp_path / "first.mhz")
    pillars.to_csv(tmp_path / "pillars.csv", index=False)
    graded = tmp_path / f"graded{suffix}"
    run("assess", tmp_path / "first.mhz", tmp_path / "pillars.csv", "-o", graded)
    again = mh.check(graded, **task)
    assert [each.name for each in again.cases.predictors] == ["stress (MPa)", "rock", "colour"]
    assert "results of an assessment" in repr(again)


def test_a_range_takes_in_a_worse_grade_that_no_case_had(pillars, task):
    model = mh.train(pillars.query("state != 'failed'"), **task, method="ordinal")
    sites = pillars[:2].assign(**{"stress (MPa)": [10, 50], "rock": "granite"})
    assert mh.assess(model, sites).range_high.tolist() == ["stable", "failed"]
