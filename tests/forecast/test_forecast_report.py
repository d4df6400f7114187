import json

import openpyxl
import pandas as pd
import pytest
from matplotlib.figure import Figure

import minehazard as mh
from minehazard.cli import main
from minehazard.reporting.forecast import describe
from minehazard.workflows.forecast import outlook


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["forecast", *map(str, arguments)])
    return stop.value.code


def opening(shifts):
    return describe(outlook(shifts)).sections[0].blocks[0]


def test_doubt_comes_first(make_shifts):
    assert "not been shown to beat" in opening(make_shifts(signal=0)).text
    assert "untested" in opening(make_shifts(121)).text
    assert opening(make_shifts(1200)).tone == "lead"


def test_a_faulty_last_row_is_never_shown_as_quiet(make_shifts):
    shifts = make_shifts(1200)
    shifts.loc[1199, "gpuls"] = -1
    assert "Do not take it to be quiet. Row 1200, column “gpuls”" in opening(shifts).text


@pytest.mark.parametrize("dropped", [[], ["maxenergy"]])
def test_the_timeline_marks_each_hit_and_miss_at_its_own_shift(make_shifts, dropped):
    shifts = make_shifts(280)
    result, figure = outlook(shifts.drop(columns=dropped)), Figure()
    describe(result).charts[0].draw(figure)
    marks = {line.get_label(): line.get_xdata() for line in figure.axes[1].lines}
    caught, missed = marks["Hazardous, caught"], marks["Hazardous, missed"]
    assert (len(caught), len(missed)) == (result.skill.forecast.hits, result.skill.forecast.misses)
    assert (shifts["maxenergy"][caught[caught <= 280] - 1] >= 1e4).all()


def test_command_and_python_agree(example, tmp_path):
    out, report = tmp_path / "shifts.json", tmp_path / "report.html"
    assert run(example, "--shift-start", "06:00", "-o", out, "--report", report) == 0
    written = pd.DataFrame(json.loads(out.read_text(encoding="utf-8")))
    expected = mh.forecast(example, shift_start="06:00")
    pd.testing.assert_series_equal(written["p_hazardous"], expected["p_hazardous"])
    assert report.read_text(encoding="utf-8").count("<img") == 3


def test_exit_status(make_shifts, tmp_path, capsys):
    shifts, file, out = make_shifts().astype(object), tmp_path / "s.csv", tmp_path / "o.csv"
    shifts.head(50).to_csv(file, index=False)
    assert run(file, "-o", out) == 2
    assert not out.exists()
    shifts.loc[200, "gpuls"] = "abc"
    shifts.to_csv(file, index=False)
    assert run(file, "-o", out) == 1
    assert "Row 202, column “gpuls”" in capsys.readouterr().out
    assert len(pd.read_csv(out)) == 300


def test_a_workbook_in_chinese(example, tmp_path):
    assert run(example, "--lang", "zh", "-o", tmp_path / "o.xlsx") == 0
    header = next(openpyxl.load_workbook(tmp_path / "o.xlsx").active.values)
    assert not any(heading.isascii() for heading in header)
