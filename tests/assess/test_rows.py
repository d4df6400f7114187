import re

import numpy as np
import pandas as pd
import pytest

import minehazard as mh
from minehazard.workflows.assess import assessment

GRADES = ["I", "II", "III", "IV"]


def sites(count, seed=0):
    random = np.random.default_rng(seed)
    limits = {"sigma_theta": (8, 120), "sigma_c": (60, 220), "sigma_t": (3, 14), "wet": (1, 9)}
    return pd.DataFrame(
        {name: random.uniform(*span, count).round(1) for name, span in limits.items()}
    )


def place(grades):
    return grades.map(GRADES.index)


def test_the_columns_agree_with_the_probabilities():
    table = mh.assess("rockburst", sites(300))
    p = table[[f"p_{grade}" for grade in GRADES]].to_numpy()
    cost = [
        [3 * (true - given) if true > given else given - true for given in range(4)]
        for true in range(4)
    ]
    np.testing.assert_allclose(p.sum(axis=1), 1)
    assert (place(table.assessed_grade) == (p @ cost).argmin(axis=1)).all()
    assert (place(table.likely_grade) == p.argmax(axis=1)).all()
    for grade in (table.assessed_grade, table.likely_grade):
        assert place(grade).between(place(table.range_low), place(table.range_high)).all()


def test_a_higher_miss_cost_never_lowers_a_grade():
    usual, wary = (
        place(mh.assess("rockburst", sites(100), miss_cost=c).assessed_grade) for c in (3, 20)
    )
    assert (wary >= usual).all()
    assert (wary > usual).any()


def test_a_dataframe_comes_back_untouched():
    table = sites(3).assign(status=["open", "shut", None]).set_axis(["c", "a", "a"])
    table[7] = [1, "x", 2.5]
    before = table.copy()
    result = mh.assess("rockburst", table)
    pd.testing.assert_frame_equal(table, before)
    pd.testing.assert_frame_equal(
        result.iloc[:, :6], table.rename(columns={"status": "status_input"})
    )
    assert "too low costs 3" in " ".join(result.attrs["assumptions"])


@pytest.mark.parametrize(
    "cell", [-5, "abc", "2024-03-05", 0, np.inf, pd.Timestamp("2024-03-05"), True]
)
def test_a_faulty_cell_costs_its_row_alone(cell):
    table = sites(3).astype(object)
    table.loc[1, "sigma_c"] = cell
    result = mh.assess("rockburst", table)
    assert result.status.eq("not_graded").tolist() == [False, True, False]
    assert "Row 2, column “sigma_c”" in result.notes[1]
    assert result.loc[1, ["assessed_grade", "range_low", "p_I", "russenes_grade"]].isna().all()
    assert result.wet_grade[1] in GRADES


def test_blanks_go_to_a_reduced_model_or_are_named():
    table = sites(3)
    table.loc[1, "wet"] = table.loc[2, "sigma_theta"] = np.nan
    result = mh.assess("rockburst", table)
    assert "reduced model, on σθ, σc alone" in result.notes[1]
    assert result.p_IV[1] == mh.assess("rockburst", table[["sigma_theta", "sigma_c"]]).p_IV[1]
    assert result.notes[2].startswith("Row 3, column “sigma_theta” is blank.")
    assert result.status[2] == "not_graded"


def test_a_row_unlike_the_cases_is_a_caution():
    result = mh.assess("rockburst", sites(1).assign(sigma_c=500))
    assert (result.status[0], result.notes[0][:16]) == ("caution", "Unlike the cases")


def test_a_missing_column_is_named():
    with pytest.raises(mh.InputError, match=r"no column for: Tangential.*sigma_theta=HEADER"):
        mh.assess("rockburst", sites(2).drop(columns="sigma_theta"))


@pytest.mark.parametrize("trained", [False, True])
def test_advice_lowers_the_grade_and_one_step_less_does_not(trained, forest):
    subject = forest if trained else "rockburst"
    table = mh.assess(subject, sites(150))
    advice = table.to_lower.str.extract(
        r"Tangential stress down to ([\d.]+) MPa gives (\w+)\."
    ).dropna()
    stress, rows = advice[0].astype(float), table.loc[advice.index].iloc[:, :4]
    assert len(advice) > 50
    assert (stress < rows.sigma_theta).all()
    assert (mh.assess(subject, rows.assign(sigma_theta=stress)).assessed_grade == advice[1]).all()
    assert (place(advice[1]) < place(table.assessed_grade[advice.index])).all()
    step = 10 ** (np.floor(np.log10(stress)) - 2)
    nearly = mh.assess(
        subject, rows.assign(sigma_theta=np.minimum(stress + step, rows.sigma_theta))
    )
    assert (place(nearly.assessed_grade) >= place(table.assessed_grade[advice.index])).all()


def test_drivers_name_what_sets_a_row_apart():
    table = pd.DataFrame({"σθ": [150, 50], "σc": 120, "Wet": [4.4, 1]})
    first, second = mh.assess("rockburst", table).drivers
    assert re.match("Raised by high tangential stress", first)
    assert "Lowered by low elastic energy index" in second


def test_a_model_of_the_users_own_table():
    random = np.random.default_rng(1)
    cases = pd.DataFrame(
        {"width (m)": random.uniform(2, 12, 90), "rock": ["Shale", "granite"] * 45}
    )
    cases["state"] = np.where(
        cases["width (m)"] + 4 * (cases.rock == "granite") > 9, "stood", "fell"
    )
    model = mh.train(cases, target="state", grades=["stood", "fell"], method="forest")
    new = pd.DataFrame(
        {"Width (cm)": [700, 700, 700, 700], "ROCK": ["GRANITE ", "shale", "chalk", None]}
    )
    result = mh.assess(model, new)
    assert result.assessed_grade.tolist() == ["stood", "fell", "fell", "fell"]
    assert result.status.tolist() == ["ok", "ok", "caution", "ok"]
    assert (result.to_lower == "").all()


def test_metres_and_area_by_grade():
    chainage = ["K1+000～K1+100", "K1+100～K1+350", "K1+350～K1+400"]
    log = pd.DataFrame({"里程": chainage, "σθ": [5, 200, "?"], "σc": 120, "Wet": [1, 9, 4]})
    assert assessment("rockburst", log).summary.metres.tolist() == [100, 0, 0, 250, 50]
    log["里程"] = ["K1+000", "K1+100", "K1+400"]
    assert assessment("rockburst", log).summary.metres.tolist() == [50, 0, 0, 200, 150]
    scores = dict.fromkeys(["pillars", "岩体结构", "地质构造", "layout", "groundwater"], (1, 4, 4))
    goafs = pd.DataFrame({"rqd": 45, "height": 5, "area": [500, 700, 900], **scores})
    assert assessment("goaf", goafs).summary.area.tolist() == [500, 0, 0, 1600, 0]


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
def test_a_streamed_file_gives_what_one_run_gives(tmp_path, monkeypatch, suffix):
    table = sites(3000).assign(n=pd.array([1] * 2999 + [None], "Int64"))
    table.loc[2900, "sigma_c"] = -1
    source = tmp_path / f"in{suffix}"
    getattr(table, f"to_{suffix[1:]}")(source, index=False)
    whole = mh.assess("rockburst", source)
    monkeypatch.setattr("minehazard.tables.delimited._FIRST_BLOCK", 5000)
    monkeypatch.setattr("minehazard.tables.delimited._BLOCK", 9000)
    monkeypatch.setattr("minehazard.tables.reader.BATCH_CELLS", 2000)
    monkeypatch.setattr("minehazard.workflows.summary.SAMPLE", 100)
    steps = []
    summary = mh.assess_file(
        "rockburst", source, out := tmp_path / "out.parquet", progress=lambda *s: steps.append(s)
    )
    pd.testing.assert_frame_equal(pd.read_parquet(out), whole, check_dtype=False)
    assert len(steps) > 5
    assert steps[-1][0] == steps[-1][1]
    assert summary.counts.tolist() == [*whole.assessed_grade.value_counts()[GRADES], 1]
    assert len(summary.rows) < 400
    assert {2900, whole.p_IV.idxmax()} <= {*summary.rows.index}


def test_the_formula_watches_over_a_trained_model():
    random = np.random.default_rng(0)
    cases = pd.DataFrame({"H": random.uniform(0.5, 5, 80), "M": random.uniform(25, 70, 80)})
    cases["inrush"] = np.where(cases.H / cases.M > 0.07, "inrush", "safe")
    model = mh.train(cases, hazard="water-inrush", method="ordinal")
    table = mh.assess(model, pd.DataFrame({"H": 1, "M": 50, "d": [10, 45, 55]}))
    assert table.status.tolist() == ["ok", "caution", "caution"]
    assert table.assessed_grade.tolist() == ["safe", "safe", "inrush"]
    assert "inrush coefficient gives inrush" in table.notes[1]
    assert "no barrier is left" in table.notes[2]
