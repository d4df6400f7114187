import base64
import io
import re
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from uuid import UUID

import docx
import matplotlib
import pytest
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html
from PIL import Image
from rich.cells import cell_len
from rich.console import Console

from minehazard.errors import InputError
from minehazard.i18n import current_language, language
from minehazard.reporting.document import (
    Bullets,
    Chart,
    Document,
    Facts,
    Graded,
    Grid,
    Paragraph,
    Section,
)
from minehazard.reporting.layout import fit, printable, shorten
from minehazard.reporting.output import report_bytes, write_charts, write_report
from minehazard.reporting.render import fonts, terminal
from minehazard.reporting.render.drawing import chart_png, chart_svg
from minehazard.reporting.render.html import body_html, page_html

AWKWARD = '<script>alert("x")</script> =1+1 $\\frac{$ [bold]{{7*7}} & --> 终南山'


def label(text):
    return Chart("a/../name", text, lambda figure: figure.text(0, 0.5, text), height=1)


def everywhere(text, *more):
    grid = Grid([text, "b"], [[text, Graded(text, 1)]], text)
    blocks = [Paragraph(text), Bullets([text]), Facts([(text, text)]), grid, *more]
    return Document(text, [Section(text, blocks)], text)


def printed(document, width=100):
    console = Console(file=io.StringIO(), width=width)
    terminal.show(document, console)
    return console.file.getvalue()


def word_part(document, name):
    return zipfile.ZipFile(io.BytesIO(report_bytes(document, ".docx"))).read(f"word/{name}")


def test_html_keeps_text_as_text_and_loads_nothing():
    source = page_html(everywhere(AWKWARD, label(AWKWARD)))
    page = html.fromstring(source)
    assert page.body.text_content().count(AWKWARD) == 12
    assert page.xpath("//img/@alt") == [f"Figure 1. {AWKWARD}"]
    assert not page.xpath("//script")
    assert all(link.startswith("data:") for *_where, link, _at in page.iterlinks())


def test_the_body_for_the_workbench_has_no_title_or_place_to_sign():
    body = html.fromstring(body_html(everywhere(AWKWARD)))
    assert body.text_content().count(AWKWARD) == 9
    assert not body.xpath("//h1 | //script | //*[@class='signatures']")


def test_word_keeps_text_as_text_in_named_styles():
    file = docx.Document(io.BytesIO(report_bytes(everywhere(AWKWARD, label("x")), ".docx")))
    styles = [line.style.name for line in file.paragraphs if line.text == AWKWARD]
    assert styles == ["Title", "Subtitle", "Heading 1", "Normal", "List Bullet"]
    _facts, grid, signatures = file.tables
    assert grid.cell(1, 1).text == AWKWARD
    assert grid.rows[0]._tr.xpath("w:trPr/w:tblHeader")
    assert signatures.cell(3, 0).text == "Approved by"
    assert file.sections[0].footer._element.xpath("//@w:instr") == ["PAGE", "NUMPAGES"]
    assert len(file.inline_shapes) == 1


def test_the_terminal_obeys_neither_markup_nor_control_codes():
    assert printed(everywhere("[red]a\x1b[2J\u202e")).count("[red]a\ufffd[2J\ufffd") == 11


def test_the_terminal_leaves_out_charts_and_report_only_sections():
    chart = Chart("never", "never", lambda _figure: pytest.fail("drawn"))
    sections = [Section("never", [chart]), Section("never", [Paragraph("never")], report_only=True)]
    assert printed(Document("Title", sections)) == "Title\n"


def test_control_codes_break_no_file():
    document = everywhere("a\x00\x07\x0b\ud800\uffffb")
    shown = "a\ufffd\ufffd\n\ufffd\ufffdb"
    assert shown in report_bytes(document, ".html").decode()
    assert shown == docx.Document(io.BytesIO(report_bytes(document, ".docx"))).paragraphs[0].text


@given(st.text(st.characters(exclude_categories=())), st.integers(3, 40))
def test_any_text_becomes_valid_xml_of_bounded_width(text, most):
    etree.Element("t").text = printable(text)
    assert cell_len(shorten(text, most)) <= most


@pytest.mark.parametrize("width", [60, 80, 120])
def test_a_wide_table_is_split_without_losing_a_cell(width):
    rows = [[f"孔{row}", *(f"{row}.{column:04}" for column in range(25))] for row in range(3)]
    grid = Grid(["Id", *(f"Column {column}" for column in range(25))], rows)
    assert all(piece.header[0] == "Id" for piece, _widths in fit(grid, width, 2))
    text = printed(Document("", [Section("", [grid])]), width)
    assert all(cell in text for row in rows for cell in row)
    assert max(map(cell_len, text.splitlines())) <= width


def test_a_tight_table_puts_each_interval_under_its_value():
    grid = Grid(["Rule", *"abcd"], [["forecast", *["39% (28% to 52%)"] * 4]])
    *_head, values, intervals = printed(Document("", [Section("", [grid])]), 70).splitlines()
    assert (values.count("39%"), intervals.count("(28% to 52%)")) == (4, 4)


def test_a_digest_for_the_terminal_stays_out_of_reports():
    document = Document("a", [Section("digest", [Paragraph("digest")], terminal_only=True)])
    assert "digest" in printed(document)
    assert "digest" not in page_html(document) + body_html(document)
    assert b"digest" not in word_part(document, "document.xml")


def characters(font):
    return set(map(chr, TTFont(font).getBestCmap()))


def test_the_bundled_font_has_every_chinese_character_of_the_product():
    package = Path(fonts.__file__).parents[1]
    files = [*package.rglob("*.po"), *package.glob("hazards/*.py")]
    text = "".join(file.read_text("utf-8") for file in files)
    assert set(re.findall("[\u3000-\u9fff]", text)) <= characters(fonts.FILE)


def test_html_carries_its_chinese_and_an_english_page_carries_none():
    (font,) = re.findall(r"font/ttf;base64,([^)]+)", page_html(everywhere("岩爆")))
    carried = characters(io.BytesIO(base64.b64decode(font)))
    assert {character for character in carried if not character.isascii()} == {"岩", "爆"}
    assert "@font-face" not in page_html(everywhere("rockburst"))


def test_word_carries_its_chinese_where_the_system_may_have_none(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    archive = zipfile.ZipFile(io.BytesIO(report_bytes(everywhere("岩爆"), ".docx")))
    key = UUID(re.search(r'fontKey="(.*?)"', archive.read("word/fontTable.xml").decode())[1])
    font = bytearray(archive.read("word/fonts/font1.odttf"))
    for place in range(32):
        font[place] ^= key.bytes[15 - place % 16]
    assert {"岩", "爆"} <= characters(io.BytesIO(font))
    assert f'w:eastAsia="{fonts.FAMILY}"'.encode() in archive.read("word/styles.xml")


def test_word_names_the_system_face_on_windows(monkeypatch):
    monkeypatch.setattr("minehazard.reporting.render.word._ALWAYS_HAVE_CHINESE", [sys.platform])
    assert b'w:eastAsia="Microsoft YaHei"' in word_part(everywhere("岩爆"), "styles.xml")


def test_a_chart_draws_chinese_and_dollars_as_outlines_from_the_bundled_font():
    svg = chart_svg(label(AWKWARD))
    assert etree.fromstring(svg.encode()).tag.endswith("svg")
    assert "script" not in svg
    assert "LastResort" not in svg
    assert "MinehazardSans" in svg


def test_charts_drawn_at_once_equal_charts_drawn_in_turn():
    charts = [label(f"岩爆 {number}") for number in range(6)]
    before = matplotlib.rcParams["text.parse_math"], matplotlib.rcParams["font.family"]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(chart_png, charts)) == list(map(chart_png, charts))
    assert before == (matplotlib.rcParams["text.parse_math"], matplotlib.rcParams["font.family"])


def test_a_chart_keeps_the_language_it_was_described_in():
    spoken = []
    with language("zh"):
        chart = Chart("a", "a", lambda _figure: spoken.append(current_language()))
    chart_svg(chart)
    assert spoken == ["zh"]


def test_charts_export_under_safe_distinct_names_at_300_dpi(tmp_path):
    files = write_charts(everywhere("a", label("x"), label("y")), tmp_path / "图 表")
    assert [file.name for file in files] == [
        f"0{number}-a-name.{kind}" for number in (1, 2) for kind in ("svg", "png")
    ]
    with Image.open(files[1]) as picture:
        assert picture.size == (2010, 300)
        assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)


def test_a_failed_report_leaves_the_old_one(tmp_path):
    path = tmp_path / "report.HTML"
    write_report(everywhere("old"), path)
    with pytest.raises(ZeroDivisionError):
        write_report(everywhere("new", Chart("a", "a", lambda _figure: 1 / 0)), path)
    assert list(tmp_path.iterdir()) == [path]
    assert "<h1>old</h1>" in path.read_text("utf-8")


def test_impossible_outputs_are_refused_in_words(tmp_path):
    with pytest.raises(InputError, match=r"\.html, \.docx"):
        write_report(everywhere("a"), tmp_path / "report.pdf")
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match="taken was not made"):
        write_charts(everywhere("a"), tmp_path / "taken")
