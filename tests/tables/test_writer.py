import errno
import json

import openpyxl
import pandas as pd
import pyarrow.parquet
import pytest

import minehazard as mh
from minehazard import hazards
from minehazard.tables.writer import write_table

CSV = (
    "id,code,=SUM(1),notes,水压,隔水层厚度,level\n"
    "007,1.10,=1+1,东翼,2.50,55,-3\n"
    "010,1.1,@cmd,-2+3+cmd|x,2.50,abc,-4.5\n"
)


@pytest.fixture
def written(tmp_path):
    def write(suffix):
        (source := tmp_path / "in.csv").write_text(CSV, "utf-8")
        mh.assess_file("water-inrush", source, out := tmp_path / f"out{suffix}")
        return out

    return write


def test_csv_opens_in_excel_and_runs_nothing(written):
    path = written(".csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    table = pd.read_csv(path, dtype=str)
    assert list(table)[:8] == [
        *("id", "code", "'=SUM(1)", "notes_input", "水压", "隔水层厚度", "level", "assessed_grade")
    ]
    assert table.iloc[0, :8].tolist() == [
        "007",
        "1.10",
        "'=1+1",
        "东翼",
        "2.50",
        "55",
        "-3",
        "safe",
    ]
    assert table.iloc[1, 2:4].tolist() == ["'@cmd", "'-2+3+cmd|x"]


def test_json_and_parquet_agree_and_keep_ids(written):
    rows = json.loads(written(".json").read_text("utf-8"))
    assert rows == pyarrow.parquet.read_table(path := written(".parquet")).to_pylist()
    assert list(rows[0].values())[:7] == ["007", "1.10", "=1+1", "东翼", 2.5, "55", -3]
    assert (rows[1]["assessed_grade"], rows[1]["status"]) == (None, "not_graded")
    assert b"10 m" in pyarrow.parquet.read_metadata(path).metadata[b"minehazard"]


def test_a_workbook_is_translated_and_coloured_and_holds_no_formula(written):
    with mh.language("zh"):
        results, about = openpyxl.load_workbook(written(".xlsx"))
    assert [cell.value for cell in results["H"]] == ["评定等级", "安全", None]
    assert results["H2"].fill.fgColor.rgb == "FFDEF0F7"
    assert (results["C2"].value, results["C2"].data_type, results["A2"].value) == (
        "=1+1",
        "s",
        "007",
    )
    assert any("10 m" in cell.value for cell in about["A"])


def test_an_input_is_never_overwritten(tmp_path):
    (source := tmp_path / "in.csv").write_text(CSV, "utf-8")
    with pytest.raises(mh.InputError, match="is an input"):
        mh.assess_file("water-inrush", source, tmp_path / "." / "in.csv")
    assert source.read_text("utf-8") == CSV


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".parquet"])
@pytest.mark.parametrize(
    ("call", "error", "raised", "message"),
    [
        ("os.fsync", OSError(errno.ENOSPC, "full"), mh.InputError, "the disk is full"),
        ("pathlib.Path.replace", PermissionError(), mh.InputError, "open in Excel"),
        ("os.fsync", KeyboardInterrupt(), KeyboardInterrupt, None),
    ],
)
def test_a_failed_write_leaves_the_old_file(
    tmp_path, monkeypatch, suffix, call, error, raised, message
):
    def fail(*arguments):
        raise error

    (out := tmp_path / f"out{suffix}").write_text("old")
    monkeypatch.setattr(call, fail)
    with pytest.raises(raised, match=message):
        write_table(pd.DataFrame({"a": [1]}), out)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_too_many_rows_for_a_workbook_are_refused_before_grading(written, monkeypatch):
    monkeypatch.setattr("minehazard.tables.limits.WORKBOOK_ROWS", 1)
    monkeypatch.delattr("minehazard.workflows.assess.grade_rows")
    with pytest.raises(mh.InputError, match="rows in a workbook"):
        written(".xlsx")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", ["rockburst", "goaf", "water-inrush"])
def test_a_filled_template_is_read_back(tmp_path, name, language):
    path, indicators = tmp_path / "sites.xlsx", hazards.get(name).indicators
    with mh.language(language):
        mh.template(name, path)
        with pytest.raises(mh.InputError, match=r"is empty|是空的"):
            mh.assess(name, path)
        examples = {each.title: each for each in indicators if each.example and each.predictor}
        book = openpyxl.load_workbook(path)
        filled = [(cell, examples[cell.value]) for cell in book.active[1] if cell.value in examples]
        for cell, indicator in filled:
            word = f" {indicator.show(indicator.example)}" if indicator.scored else ""
            cell.offset(1, 0).value = f"{indicator.example}{word}"
        book.save(path)
    direct = pd.DataFrame({indicator.name: [indicator.example] for _cell, indicator in filled})
    columns = ["assessed_grade", "range_low", "range_high", "status", "drivers"]
    assert mh.assess(name, path)[columns].equals(mh.assess(name, direct)[columns])
    with pytest.raises(mh.InputError, match="already has rows"):
        mh.template(name, path)
