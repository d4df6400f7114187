import http.client
import re
from pathlib import Path

import docx
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

import minehazard as mh
from minehazard.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    expect(page.locator(".q-tab-panel .drop")).to_be_visible()
    expect(page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")


def give(page, path):
    page.locator(".q-tab-panel input[type=file]").set_input_files(path)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, label, option, nth=0):
    page.locator(".q-field", has=page.get_by_text(label, exact=True)).nth(nth).click()
    page.get_by_role("option", name=option, exact=True).click()
    expect(page.get_by_role("option")).to_have_count(0)


def fetch(page, name, folder):
    with page.expect_download() as download:
        press(page, name)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def cell(page, row, column):
    return page.locator(f'[row-index="{row}"] [col-id="{column}"]')


def test_one_site_follows_each_change_and_survives_translation(visit):
    page = visit()
    for label, text in [("Tangential", "150"), ("Uniaxial", "100~120"), ("Elastic", "8")]:
        page.get_by_label(label).fill(text)
    row = mh.assess("rockburst", pd.DataFrame({"σθ": [150], "σc": "100~120", "Wet": 8})).iloc[0]
    expect(page.locator(".chances")).to_contain_text(f"IV strong{row.p_IV:.0%}")
    expect(page.locator(".report")).to_contain_text(row.to_lower)
    page.get_by_label("Elastic").fill("-8")
    expect(page.locator(".q-field--error")).to_contain_text("It must be from")
    expect(page.locator(".verdict")).to_contain_text("Not graded")
    press(page, "中文")
    expect(page.locator(".verdict")).to_contain_text("未评级")
    expect(page.get_by_label("单轴抗压强度")).to_have_value("100~120")


def test_every_hazard_shows_an_example_or_the_way_on(visit):
    page = visit()
    choose(page, "Hazard", "Goaf collapse")
    choose(page, "Pillars", "badly damaged")
    expect(page.locator(".report")).to_contain_text("At level 4: pillars")
    choose(page, "Hazard", "Floor water inrush")
    page.get_by_label("Aquiclude").fill("8")
    expect(page.locator(".verdict")).to_have_text("Inrush")
    open_tab(page, "A table")
    press(page, "Try a made-up example")
    expect(cell(page, 11, 0)).to_have_text("S12")
    choose(page, "Hazard", "Top-coal cavability")
    press(page, "Go there")
    expect(page.get_by_text("One row a case")).to_be_visible()


def test_command_python_and_page_agree(visit, tmp_path):
    page, source = visit(), EXAMPLES / "tunnel.csv"
    open_tab(page, "A table")
    give(page, source)
    with pytest.raises(SystemExit):
        main(["assess", "rockburst", str(source), "-o", str(tmp_path / "command.csv")])
    from_page = fetch(page, "CSV", tmp_path)
    assert from_page.read_bytes() == (tmp_path / "command.csv").read_bytes()
    assert pd.read_csv(from_page).p_IV.tolist() == mh.assess("rockburst", source).p_IV.tolist()
    expect(cell(page, 0, "assessed_grade")).to_have_text("I none")
    for _twice in range(2):
        page.locator('.ag-header-cell[col-id="assessed_grade"]').click()
    expect(cell(page, 0, "assessed_grade")).to_have_text("IV strong")
    expect(page.locator(".report img").first).to_be_visible()


def test_a_table_in_chinese_with_a_unit_to_confirm_and_a_cell_to_correct(visit, tmp_path):
    page, other = visit(), visit()
    press(page, "中文")
    choose(page, "灾害", "底板突水")
    expect(page.get_by_label("隔水层厚度")).to_be_visible()
    open_tab(page, "表格评级")
    press(page, "粘贴表格")
    page.locator("textarea").fill(f"孔号\t水压\t隔水层厚度\n{SCRIPT}\t2500\t55\n=1+1\t2500\tabc\n")
    press(page, "使用此表格")
    expect(page.get_by_role("alert").filter(has_text="不合常理")).to_be_visible()
    choose(page, "单位 (--unit)", "kPa")
    expect(cell(page, 1, "status")).to_have_text("未评级")
    cell(page, 1, 2).dblclick()
    page.keyboard.press("Control+A")
    page.keyboard.type("30\n")
    expect(cell(page, 1, "assessed_grade")).to_have_text("突水")
    expect(cell(page, 0, 0)).to_have_text(SCRIPT)
    expect(page.locator(".report").first).to_contain_text("=1+1")
    expect(page.locator(".report").last).to_contain_text("<script>")
    sheet = openpyxl.load_workbook(fetch(page, "工作簿", tmp_path)).active
    assert [(c.value, c.data_type) for c in sheet["A"][1:]] == [(SCRIPT, "s"), ("=1+1", "s")]
    assert [c.value for c in sheet["D"]] == ["评定等级", "安全", "突水"]
    report = docx.Document(fetch(page, "Word 报告", tmp_path))
    assert "已修改" in " ".join(paragraph.text for paragraph in report.paragraphs)
    open_tab(other, "A table")
    assert "=1+1" not in other.content()


def test_check_train_save_and_use_a_model(visit, tmp_path):
    page = visit()
    open_tab(page, "Learn from cases")
    give(page, EXAMPLES / "cases.csv")
    press(page, "Check the cases")
    expect(page.locator(".report")).to_contain_text("--group")
    choose(page, "Column of sites, kept whole in testing (--group)", "site")
    press(page, "Train a model")
    saved = fetch(page, "Save the model", tmp_path)
    trained = mh.train(EXAMPLES / "cases.csv", hazard="rockburst", group="site")
    assert mh.load(saved).card.score("rps") == pytest.approx(trained.card.score("rps"))
    press(page, "Grade with this model")
    expect(page.locator(".subject")).to_contain_text("Model: cases.mhz")
    expect(page.get_by_label("Tensile")).to_have_value(re.compile(r"\d"))
    other = visit()
    (broken := tmp_path / "broken.mhz").write_text("no model")
    other.locator(".drop.small input").set_input_files(broken)
    expect(other.get_by_role("alert").first).to_have_text(re.compile(r"^broken\.mhz is damaged"))
    other.locator(".drop.small input").set_input_files(saved)
    expect(other.locator(".subject")).to_contain_text("Model: cases.mhz")


def test_long_work_can_be_cancelled_and_leaves_the_page_alive(visit, tmp_path):
    page = visit()
    open_tab(page, "Learn from cases")
    pd.read_csv(EXAMPLES / "cases.csv")[:45].to_csv(few := tmp_path / "few.csv", index=False)
    give(page, few)
    choose(page, "Column of sites, kept whole in testing (--group)", "site")
    press(page, "Compare methods")
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    press(page, "Compare methods")
    page.get_by_role("tab", name="One site").click()
    page.get_by_label("Tangential").fill("abc")
    expect(page.locator(".verdict")).to_contain_text("Not graded")
    open_tab(page, "Learn from cases")
    expect(page.locator(".report")).to_contain_text("Which differences are real")
    press(page, "Rank the indicators")
    expect(page.locator(".report")).to_contain_text("RF-RFE keeps")


def test_a_forecast(visit, tmp_path):
    page = visit()
    choose(page, "Hazard", "Mining seismicity")
    expect(page.get_by_text("A catalogue of events")).to_be_visible()
    give(page, EXAMPLES / "events.csv")
    chance = mh.forecast(EXAMPLES / "events.csv").p_hazardous.iloc[-1]
    expect(page.locator(".report")).to_contain_text(f"{chance:.1%}")
    assert "<img" in fetch(page, "HTML report", tmp_path).read_text("utf-8")
    page.get_by_label("Hours in a shift").fill("eight")
    press(page, "Forecast")
    expect(page.get_by_text("“eight” is not a number.")).to_be_visible()


SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "bWluZWhhemFyZC10ZXN0IQ==",
}


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/", {}, 200),
        ("GET", "/", {"Host": "elsewhere.example"}, 403),
        ("GET", "/", {"Origin": "http://elsewhere.example"}, 403),
        ("GET", "/", {"Origin": "null"}, 403),
        ("GET", "/", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ("GET", SOCKET, {**UPGRADE, "Origin": "http://127.0.0.1:1"}, 403),
        ("GET", SOCKET, UPGRADE, 101),
        ("POST", "/", {"Content-Length": "60000000"}, 413),
        ("POST", "/", {"Transfer-Encoding": "chunked"}, 411),
    ],
)
def test_the_server_answers_only_its_own_pages(server, method, path, headers, status):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request(method, path, headers=headers)
    assert connection.getresponse().status == status
    connection.close()


def test_a_port_in_use_gets_a_message(server, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", "--port", str(server.port), "--no-browser"])
    assert "is not free" in capsys.readouterr().err
