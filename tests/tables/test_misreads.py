"""Ways in which a dangerous floor could be read as a safe one. Each is graded or refused."""

from functools import partial

import openpyxl
import pandas as pd
import pytest

import minehazard as mh

INRUSH = {
    "the regulation's term": "孔号,水压/MPa,隔水层厚度/m,底板导水破坏带深度(m)\nZK1,2,50,32",
    "the author's own symbols": "水压p1/MPa,隔水层厚度h/m,底板破坏深度 h1(m)\n2,50,32",
    "a fault": "水压,隔水层厚度,是否存在断层\n4.2,60,√",
    "ids that look like notes": "孔号,水压,隔水层厚度,岩性,备注\n注1,4MPa,20m,,\n#3A,4MPa,20m,,",
    "words in a row of units": "id,pressure,aquiclude,a,b,c\nunit,MPa,ft,text,text,text\n1,2,60,,,",
    "names, symbols and units": "id,water pressure,aquiclude thickness\n,P,M\n,MPa,ft\n1,2,60",
    "a unit in the title": "Floor data (all lengths in ft)\nid,pressure,aquiclude\n1,2,60",
    "a unit above the table": "单位：cm\n孔号,水压,隔水层厚度\n1,0.5,900",
    "a list in another column": 'id,pressure (kPa),aquiclude,seams\n1,"4,500",30,"3,4"',
    "elevations under one word": "孔号,标高/m,,\n,水位,含水层顶板,煤层底板\n1,950,695,720",
}
REFUSED = {
    "may be floor damage depth": "水压,隔水层厚度,采后底板最大破坏深\n2,50,32",
    "more than one column": "水压,隔水层厚度,底板破坏深度/m,\n,,计算,实测\n2,50,32,12",
    "Row 4.*looks like a new unit or header": "水压,隔水层厚度\n1,60\n\n水压,隔水层厚度/ft\n2,60",
    "Row 3.*looks like a new unit or header": "水压,隔水层厚度\n1,60\n隔水层厚度,水压\n12,3",
    "Row 6.*looks like": "id,水压,隔水层厚度\nA,5,20\nB,5,20\n\nWest\nid,水压,M,埋深\nC,1,50,300",
    "the title .* may give floor damage depth": "底板破坏深度：32m\n水压,隔水层厚度\n2,50",
    "is a web page": "<html><table><tr><td>水压</td></tr></table></html>",
    "no column for: Aquiclude": "水压,M(煤厚)/m\n1,60",
}


def assess(path, text):
    path.write_text(text, "utf-8")
    return mh.assess("water-inrush", path)


@pytest.mark.parametrize("form", INRUSH)
def test_graded_as_inrush(tmp_path, form):
    table = assess(tmp_path / "in.csv", INRUSH[form])
    assert table.assessed_grade.tolist() == ["inrush"] * (2 if "ids" in form else 1)


@pytest.mark.parametrize("message", REFUSED)
def test_refused(tmp_path, message):
    with pytest.raises(mh.InputError, match=message):
        assess(tmp_path / "in.csv", REFUSED[message])


def test_workbook_cells_that_only_seem_blank(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["水压", "隔水层厚度", "底板破坏深度", "备注"],
        [2, 50, 32],
        [2, 50],
        [2, 50, "=30+2"],
    ]:
        book.active.append(row)
    book.active.merge_cells("C2:D3")
    book.save(path := tmp_path / "in.xlsx")
    table = mh.assess("water-inrush", path)
    assert table.assessed_grade.fillna("").tolist() == ["inrush", "inrush", ""]
    assert "“=30+2”" in table.notes[2]


def test_a_sheet_does_not_win_by_one_more_column(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "in.xlsx") as book:
        pd.DataFrame({"水压": [4], "隔水层厚度": 20}).to_excel(book, sheet_name="East")
        pd.DataFrame({"水压": [1], "隔水层厚度": 60, "埋深": 400}).to_excel(book, sheet_name="West")
    with pytest.raises(mh.InputError, match="--sheet"):
        mh.assess("water-inrush", path)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".parquet"])
def test_columns_of_any_type_pass_through(tmp_path, suffix):
    odd = {
        "geometry": [b"\xff\xfe"],
        "tags": [["a", "b"]],
        "kind": pd.Categorical(["=1+1"]),
        "lasted": pd.to_timedelta(["1 day"]),
        "seen": pd.to_datetime(["2024-03-01"], utc=True),
    }
    pd.DataFrame({**odd, "H": 4, "M": 20}).to_parquet(source := tmp_path / "in.parquet")
    mh.assess_file("water-inrush", source, out := tmp_path / f"out{suffix}")
    read = {
        ".csv": pd.read_csv,
        ".xlsx": partial(pd.read_excel, engine="openpyxl"),
        ".json": pd.read_json,
    }
    row = read.get(suffix, pd.read_parquet)(out).iloc[0]
    assert (row["kind"], row.iloc[7]) == ("'=1+1" if suffix == ".csv" else "=1+1", "inrush")
    assert suffix != ".parquet" or (row["geometry"], list(row["tags"])) == (b"\xff\xfe", ["a", "b"])


def test_the_encoding_shows_late(tmp_path):
    (path := tmp_path / "in.csv").write_bytes(
        ("H,M,fault\n" + "4.2,60,no\n" * 30_000 + "4.2,60,有断层").encode("gbk")
    )
    assert mh.assess("water-inrush", path).assessed_grade.tolist()[-2:] == ["critical", "inrush"]


def test_a_unit_for_no_column_is_refused():
    with pytest.raises(mh.InputError, match="no column is read as it"):
        mh.assess("water-inrush", pd.DataFrame({"H": [2], "M": 50}), units={"d": "ft"})


@pytest.mark.parametrize("before", [0, 30_000])
@pytest.mark.parametrize("rows", ['1,2,50,"\n2,5,20,"', '1,",50,a\n2,",20,b', '",2,50,a\n",5,20,b'])
def test_ditto_marks_swallow_no_row(tmp_path, before, rows):
    text = "id,H,M,note\n" + "0,2,50,x\n" * before + rows + "\n3,2,50,x\n"
    with pytest.raises(mh.InputError, match=f"row {before + 2}: a quotation mark"):
        assess(tmp_path / "in.csv", text)
