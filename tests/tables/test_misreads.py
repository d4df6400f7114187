"""Ways in which a dangerous floor could be read as a safe one. Each is graded or refused."""

from functools import partial
from pathlib import Path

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
    "a zone for a depth": "水压,隔水层厚度,导水破坏带(m)\n2,50,32",
    "a face's other name": "H,M,Longwall width (m),depth,dip\n3.5,55,200,600,10",
    "a collapse column and no fault": "水压,隔水层厚度,断层,陷落柱\n3.5,55,无,有",
    "a fault and no collapse column": "H,M,Fault,Karst collapse column\n3.5,55,yes,no",
    "a remark before the values": "备注,孔号,水压,隔水层厚度,断层,破坏深度\n注：近断层,ZK1,4,30,,",
    "a milder second aquifer": "奥灰水压,太灰水压,安全水压,隔水层厚度\n4,1,9,40",
    "a date and a gauge": "H,M,水压观测日期,水压表编号,Surface length\n4,40,20240301,12,900",
    "a year in the title": "底板破坏带观测 2024年\n水压,隔水层厚度\n4,40",
    "a face of no account": "H,M,d,Mean face width of the panel\n2,50,32,200",
    "depths with a minus sign": "Water level (m),Aquifer top (m),M\n-30,-440,40",
}
REFUSED = {
    "may be floor damage depth": "水压,隔水层厚度,采后底板最大破坏深\n2,50,32",
    "more than one column": "水压,隔水层厚度,底板破坏深度/m,\n,,计算,实测\n2,50,32,12",
    "Row 4.*looks like a new unit or header": "水压,隔水层厚度\n1,60\n\n水压,隔水层厚度/ft\n2,60",
    "Row 3.*looks like a new unit or header": "水压,隔水层厚度\n1,60\n隔水层厚度,水压\n12,3",
    "Row 6.*looks like": "id,水压,隔水层厚度\nA,5,20\nB,5,20\n\nWest\nid,水压,M,埋深\nC,1,50,300",
    "could be water pressure: “太灰水压": "太灰水压(kPa),奥灰水压(MPa),隔水层厚度\n4000,1,40",
    "Disturbed zone.* may be floor damage": "H,M,Disturbed zone (m)\n2,50,32",
    "may be face length": "H,M,Length of longwall face (m),depth,dip\n2.5,55,200,600,10",
    "as if they were depths": "Water level (m),Aquifer top (m),M\n30,440,40\n45,300,40",
    "no column for: Water pressure": "Hole,Depth (m),,M\n,Water level,Aquifer top,\na,250,380,20",
    "注.* may give floor damage depth": "孔号,水压,隔水层厚度\na,2,45\n注：底板破坏深度取25m",
    "a note speaks of ft": "Hole,H (MPa),M\na,2,70\nNote: thickness in ft",
    "the line .* may give floor damage depth": "底板破坏深度：32m\n水压,隔水层厚度\n2,50",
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


@pytest.mark.parametrize(
    "text",
    [
        "water_level,aquifer_top,M\n600,695,55",
        "水位标高,含水层顶板标高,隔水层厚度\n30,440,40",
        "water_level,aquifer_top,seam_floor\n30,440,480",
    ],
)
def test_a_drained_aquifer_is_not_asked_about(tmp_path, text):
    assert "no confined pressure" in assess(tmp_path / "in.csv", text).notes[0]


def test_no_collapse_column_does_not_make_a_floor_intact(tmp_path):
    assert assess(tmp_path / "in.csv", "H,M,陷落柱\n3.5,55,无").range_high[0] == "inrush"


def test_a_head_that_the_elevations_contradict_is_a_caution(tmp_path):
    row = assess(tmp_path / "in.csv", "M,head,water_level,aquifer_top\n45,100,1100,695").iloc[0]
    assert row.status == "caution" and "“water_level”, “aquifer_top” give water" in row.notes


@pytest.mark.parametrize("header", ["Density (g/cm3),\n,,,Natural,Wet", "Porosity,\n,,,Dry,Wet"])
def test_a_wet_sample_is_not_the_energy_index(tmp_path, header):
    (path := tmp_path / "in.csv").write_text(f"Site,σθ,UCS,{header}\na,60,120,2.3,2.4", "utf-8")
    assert "on σθ, σc alone" in mh.assess("rockburst", path).notes[0]


def test_a_tall_row_is_one_row_and_a_subtotal_is_none(tmp_path):
    book = openpyxl.Workbook()
    for row in [["采区", "孔号", "H", "M"], ["东", "a", 4, 20], [], [None, "小计", 4, 20]]:
        book.active.append(row)
    for area in ("A2:A4", "B2:B3", "C2:C3", "D2:D3"):
        book.active.merge_cells(area)
    book.save(path := tmp_path / "in.xlsx")
    assert mh.assess("water-inrush", path)["孔号"].tolist() == ["a"]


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


def test_a_trained_models_range_reaches_the_regulations_verdict():
    cases = pd.DataFrame(
        [(h, m) for h in range(1, 7) for m in range(20, 90, 10)], columns=["H", "M"]
    )
    cases["inrush"] = (cases.H / (cases.M - 10) > 0.1).map({True: "yes", False: "no"})
    model = mh.train(cases, hazard="water-inrush", method="ordinal", miss_cost=1)
    table = mh.assess(model, pd.DataFrame({"H": 4.3, "M": 70, "fault": ["yes", "no"]}))
    assert table.assessed_grade.tolist() == ["safe", "safe"]
    assert (table.range_high[0], table.status[0], table.status[1]) == ("inrush", "caution", "ok")


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize(
    ("hazard", "example"), [("water-inrush", "boreholes"), ("rockburst", "tunnel")]
)
def test_results_can_be_assessed_again_in_another_language(tmp_path, hazard, example, name):
    source = Path(__file__).parents[2] / "examples" / f"{example}.csv"
    with mh.language("zh"):
        mh.assess_file(hazard, source, tmp_path / name)
    first, again = (mh.assess(hazard, each).assessed_grade for each in (source, tmp_path / name))
    assert again.tolist() == first.tolist()
