import contextlib
import zipfile

import odf.opendocument
import odf.table
import odf.text
import pandas as pd
import pytest
import xlsxwriter
import xlwt
from hypothesis import given
from hypothesis import strategies as st

import minehazard as mh
from minehazard import hazards
from minehazard.tables import delimited
from minehazard.tables.binding import bind
from minehazard.tables.reader import read_sheet
from minehazard.tables.readings import read_indicators

ROCKBURST = hazards.get("rockburst")
ROWS = [["id", "σθ (MPa)", "抗压强度", "Wet"], ["007", 43.5, 122, 3.25], ["甲-2", 87.5, 121, 9.05]]
CSV = "id,σθ (MPa),抗压强度,Wet\n007,43.5,122,3.25\n甲-2,87.5,121,9.05\n"
BODY = CSV.partition("\n")[2]
EXPECTED = {"sigma_theta": [43.5, 87.5], "sigma_c": [122, 121], "wet": [3.25, 9.05]}


def read(path):
    sheet = read_sheet(path, indicators=ROCKBURST.indicators)
    readings = read_indicators(sheet, bind(sheet, ROCKBURST))
    assert sheet.frame.iloc[:, 0].tolist() == ["007", "甲-2"]
    return {name: column.tolist() for name, column in readings.low.items()}


TEXTS = {
    "plain": CSV,
    "windows": CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "no last newline": CSV.strip(),
    "tabs": CSV.replace(",", "\t"),
    "semicolons": CSV.replace(",", ";").replace(".", ","),
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "spaces": CSV.replace(",", ", "),
    "trailing commas": CSV.replace("\n", ",,\n"),
    "titles": "Rockburst survey, east wing\nDepth,500\n\n" + CSV,
    "empty rows": CSV.replace("\n", "\n,,,\n  \n"),
    "notes": CSV
    + "\n注：数据来自试验室。\nTotal,131,243,12.3\nPrepared by: the lab,,Checked by: the mine\n",
    "header again": CSV + CSV.partition("\n")[0],
    "units row": "id,σθ,σc,Wet\n,kPa,MPa,-\n" + BODY.replace(".5,", "500,"),
    "no units": "id,σθ,σc,Wet\n,-,-,-\n" + BODY,
    "two tiers": "id,Stress (MPa),,Wet\n,σθ,σc,\n" + BODY,
    "tier above": ",Stress,Strength,\nid,σθ,σc,Wet\n" + BODY,
    "unit in tier": "id,Stress (kPa),,Wet\n,σθ,σc,\n007,43500,122000,3.25\n甲-2,87500,121000,9.05",
    "full width": CSV.replace("43.5", "４３．５").replace("Wet", "Ｗｅｔ"),
    "arff": "% note\n@relation r\n@attribute id string\n@attribute 'σθ (MPa)' real\n"
    "@ATTRIBUTE σc real\n@attribute Wet real\n@DATA\n% note\n" + BODY,
}


@pytest.mark.parametrize("form", TEXTS)
def test_text_as_people_save_it(tmp_path, form):
    (path := tmp_path / "in.csv").write_bytes(TEXTS[form].encode())
    assert read(path) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_encodings(tmp_path, encoding):
    (path := tmp_path / "in.csv").write_bytes(CSV.encode(encoding))
    assert read(path) == EXPECTED


def write_xlsx(path, sheets, merges=()):
    with xlsxwriter.Workbook(path) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for area in merges:
                sheet.merge_range(area, "")
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return path


def test_a_workbook_with_a_cover_titles_and_merged_headers(tmp_path):
    rows = [
        [],
        [None, "东翼岩爆调查表"],
        [None, "编号", "应力与强度/MPa", None, "Wet"],
        [None, None, "σθ", "σc", None],
        [None, "007", "43.5", 122, 3.25],
        [],
        [None, *ROWS[2]],
        [None, "注：已复核"],
    ]
    sheets = {"Cover": [["Survey"], ["Made by", "the lab"]], "Data": rows}
    path = write_xlsx(tmp_path / "in.xlsx", sheets, ["B2:E2", "B3:B4", "C3:D3", "E3:E4"])
    assert read(path) == EXPECTED
    assert read_sheet(path, indicators=ROCKBURST.indicators).rows.tolist() == [5, 7]


def test_a_cell_merged_down_holds_for_each_row(tmp_path):
    rows = [["id", "σθ", "σc"], ["a", 40, 120], ["b", 50]]
    path = write_xlsx(tmp_path / "in.xlsx", {"Data": rows}, ["C2:C3"])
    assert mh.read_table(path)["σc"].tolist() == [120, 120]


def test_so_does_one_in_ods_after_repeated_rows_and_cells(tmp_path):
    def cell(value, **more):
        return odf.table.TableCell(valuetype="string", stringvalue=value, **more)

    rows = [
        ([odf.table.TableCell()], 2),
        ([cell("id"), cell("H"), cell("M"), cell("d")], 1),
        ([cell("a"), cell("3", numbercolumnsrepeated=2), cell("25", numberrowsspanned=3)], 1),
        ([cell("b"), cell("4"), cell("60"), odf.table.CoveredTableCell()], 2),
        ([cell("c"), cell("4"), cell("60")], 1),
    ]
    document, table = odf.opendocument.OpenDocumentSpreadsheet(), odf.table.Table(name="Data")
    document.spreadsheet.addElement(table)
    for cells, repeats in rows:
        table.addElement(line := odf.table.TableRow(numberrowsrepeated=repeats))
        for each in cells:
            line.addElement(each)
    document.save(path := tmp_path / "in.ods")
    assert mh.read_table(path)["d"].fillna(0).tolist() == [25, 25, 25, 0]


def test_two_sheets_with_the_table_are_asked_about(tmp_path):
    path = write_xlsx(tmp_path / "in.xlsx", {"East": ROWS, "West": ROWS[:2]})
    with pytest.raises(mh.InputError, match=r"East, West\. Choose with --sheet"):
        mh.read_table(path)
    assert len(mh.read_table(path, sheet="west")) == 1


def test_xls_ods_and_parquet_under_any_name(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    document, table = odf.opendocument.OpenDocumentSpreadsheet(), odf.table.Table(name="Data")
    document.spreadsheet.addElement(table)
    for at, row in enumerate(ROWS):
        table.addElement(line := odf.table.TableRow())
        for place, value in enumerate(row):
            sheet.write(at, place, value)
            line.addElement(cell := odf.table.TableCell(valuetype="string"))
            cell.addElement(odf.text.P(text=str(value)))
    book.save(tmp_path / "xls.xlsx")
    document.save(tmp_path / "ods.ods")
    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_parquet(tmp_path / "parquet.csv")
    write_xlsx(tmp_path / "xlsx.xls", {"Data": ROWS})
    (tmp_path / "text.xls").write_text(TEXTS["tabs"], "utf-8")
    assert [read(path) for path in tmp_path.iterdir()] == [EXPECTED] * 5


def test_read_table_keeps_ids_and_none(tmp_path):
    (path := tmp_path / "in.csv").write_text("id;grade;q;n\n007;None;1,5;2\n010;None;n/a;3\n")
    table = mh.read_table(path)
    assert table[["id", "grade", "n"]].to_numpy().tolist() == [
        ["007", "None", 2],
        ["010", "None", 3],
    ]
    assert table["q"].fillna(-1).tolist() == [1.5, -1]


def test_a_row_with_only_its_id_is_kept(tmp_path):
    (path := tmp_path / "in.csv").write_text(CSV + "North drift 7\n#3\n", "utf-8")
    assert read_sheet(path).frame["id"].tolist()[2:] == ["North drift 7", "#3"]


def test_a_row_with_too_many_cells_is_a_fault(tmp_path):
    (path := tmp_path / "in.csv").write_text(CSV + "c,43,5,122,3.3\n", "utf-8")
    with pytest.raises(mh.InputError, match="Row 4 has more cells than the header"):
        mh.read_table(path)


def test_blocks_give_what_one_block_gives(tmp_path, monkeypatch):
    lines = [f'{n},{n}.5,"a\n""b"", {n}"' if n % 7 == 0 else f"{n},,x" for n in range(300)]
    lines[100:100] = ["", "short", "Total,3,", ",,"]
    (path := tmp_path / "in.csv").write_text("\n".join(["id,q,text", *lines]))
    whole = read_sheet(path)
    monkeypatch.setattr(delimited, "_FIRST_BLOCK", 100)
    monkeypatch.setattr(delimited, "_BLOCK", 90)
    pieces = read_sheet(path)
    pd.testing.assert_frame_equal(pieces.frame, whole.frame)
    assert (len(whole), pieces.rows.tolist()) == (301, whole.rows.tolist())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"a,b\n", "is empty"),
        (b"PK\x03\x04 cut short", "is damaged"),
        (b"PAR1 cut short", "damaged Parquet"),
        (b'a,b\n1,"never closed\n2,3\n', "row 2: a quotation mark"),
        (b"a," * 2001 + b"\n1", "limit of 2,000 columns"),
        (b"a,b\n1," + b"x" * 40_000, "32,767 characters"),
        (b"x" * 3_000_000, "characters in a row"),
    ],
    ids=range(8),
)
def test_bad_files_get_a_message(tmp_path, content, message):
    (path := tmp_path / "in.csv").write_bytes(content)
    with pytest.raises(mh.InputError, match=f"in.csv.*{message}"):
        mh.read_table(path)


def test_a_workbook_that_would_fill_the_memory_is_refused(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(path := tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("ALL1048576", 1)
    with pytest.raises(mh.InputError, match="cells in a sheet"):
        mh.read_table(path)
    monkeypatch.setattr("minehazard.tables.limits.EXPANDED_MB", 1)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(2_000_000))
    with pytest.raises(mh.InputError, match="once unpacked"):
        mh.read_table(path)


CELLS = st.sampled_from(
    ["", " ", "1", "2.5", "σθ", "σc", "MPa", "-", "id", "Note: x", "Total", '"', "---"]
)


@given(st.lists(st.lists(CELLS, max_size=5), max_size=7), st.booleans())
def test_any_grid_is_read_or_refused(tmp_path_factory, rows, workbook):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    if workbook:
        write_xlsx(path, {"Data": rows})
    else:
        path.write_text("\n".join(map(",".join, rows)), "utf-8")
    with contextlib.suppress(mh.InputError):
        sheet = read_sheet(path, indicators=ROCKBURST.indicators)
        assert sheet.frame.columns.is_unique
        assert 0 < len(sheet) == len(sheet.rows) < len(rows)
        bind(sheet, ROCKBURST)
