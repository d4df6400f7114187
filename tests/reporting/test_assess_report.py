import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lxml import html
from rich.cells import cell_len
from rich.console import Console

from minehazard.i18n import language
from minehazard.models.model import built_in
from minehazard.reporting.assess import describe
from minehazard.reporting.document import Grid
from minehazard.reporting.output import report_bytes
from minehazard.reporting.render.html import page_html
from minehazard.reporting.render.terminal import show
from minehazard.validation.estimate import Estimate
from minehazard.workflows.assess import assess_file

pytestmark = pytest.mark.filterwarnings("error")

EXAMPLES = Path(__file__).parents[2] / "examples"
FILES = {"rockburst": "tunnel.csv", "goaf": "goafs.csv", "water-inrush": "boreholes.csv"}


def boreholes(pressure, **more):
    """With 50 m of undamaged floor, 3 MPa is critical and over 5 MPa is inrush."""
    table = pd.DataFrame({**more, "water_pressure": pressure, "aquiclude_thickness": 60})
    return describe(assess_file("water-inrush", table))


def printed(document, width=400):
    console = Console(file=io.StringIO(), width=width)
    show(document, console)
    return console.file.getvalue()


def grid(document, caption):
    blocks = (block for section in document.sections for block in section.blocks)
    found = next(b for b in blocks if isinstance(b, Grid) and b.caption.startswith(caption))
    return [dict(zip(found.header, map(str, row), strict=True)) for row in found.rows]


def opening(document):
    return document.sections[0].blocks[0]


@pytest.mark.parametrize(
    ("hazard", "code", "charts"),
    [
        ("rockburst", "zh", ["profile", "grades", "criteria", "confusion"]),
        ("goaf", "en", ["plan", "grades"]),
        ("water-inrush", "zh", ["plan", "grades"]),
    ],
)
def test_each_example_gives_a_report_with_its_charts(hazard, code, charts):
    with language(code):
        document = describe(assess_file(hazard, EXAMPLES / FILES[hazard]))
    assert [chart.name for chart in document.charts] == charts
    page = html.fromstring(page_html(document))
    assert len(page.xpath("//figure")) == len(charts)
    assert page.xpath("//h2")[0].text == {"en": "Conclusion", "zh": "结论"}[code]
    assert max(map(cell_len, printed(document, 80).splitlines())) <= 80


def test_the_conclusion_names_the_worst_rows_worst_first():
    document = boreholes([1, 6, 4, 9], id=["a", "b", "c", "d"])
    assert opening(document).text == (
        "The worst grade is inrush, in 2 of 4 rows (d, b). "
        "The dangerous grades (critical, inrush) cover 3 of 4 rows."
    )


def test_metres_are_totalled_by_grade():
    document = boreholes([1, 6, 6], chainage=["K0+900~K1+000", "K1+000~K1+030", "K1+030~K1+045"])
    lengths = {row["Assessed grade"]: row["Length (m)"] for row in grid(document, "Totals")}
    assert lengths == {"inrush": "45", "critical": "0", "safe": "100"}
    assert "45 m of 145 m" in opening(document).text


def test_a_row_that_is_not_graded_is_never_shown_as_safe():
    text = printed(boreholes([1, "abc"], id=["a", "b"]))
    assert "Not graded, and not to be taken as safe: 1 of 2 rows (b)" in text
    assert "“abc”" in text
    assert "All 2 rows" not in text


def test_many_faults_do_not_crowd_out_other_notes():
    table = pd.DataFrame({"water_pressure": [-1] * 40 + [2], "aquiclude_thickness": 8})
    assert "no barrier is left" in printed(describe(assess_file("water-inrush", table)))


def test_the_appendix_has_every_row_of_a_table_too_long_to_list():
    document = boreholes(np.linspace(1, 9, 60))
    assert len(grid(document, "The 10 worst")) == 10
    assert len(grid(document, "Every row")) == 60


def test_a_table_with_no_gradable_row_still_gives_a_report():
    table = pd.DataFrame({"x": [0, 1], "y": [0, 1], "sigma_theta": -1, "sigma_c": 90, "wet": 3})
    document = describe(assess_file("rockburst", table))
    assert opening(document).text == "No row could be graded."
    assert report_bytes(document, ".docx").startswith(b"PK")


def test_a_safe_result_says_where_danger_cannot_be_ruled_out():
    table = pd.DataFrame(
        {"id": ["a", "b"], "sigma_theta": [34, 9], "sigma_c": 100, "wet": [2.8, 1]}
    )
    assert "III moderate or worse cannot be ruled out at a." in printed(
        describe(assess_file("rockburst", table))
    )


@pytest.mark.parametrize(("difference", "tone"), [(0.2, "warning"), (-0.2, "lead")])
def test_failing_to_beat_the_simple_rules_is_said_first(difference, tone):
    model = built_in("rockburst")
    estimate = Estimate(difference, difference - 0.1, difference + 0.1)
    rules = tuple(replace(rule, difference=estimate) for rule in model.card.baselines)
    variants = tuple(replace(v, card=replace(v.card, baselines=rules)) for v in model.variants)
    first = opening(
        describe(assess_file(replace(model, variants=variants), EXAMPLES / "tunnel.csv"))
    )
    assert first.tone == tone
    assert ("simple rules" in first.text) == (tone == "warning")


def test_a_value_is_never_shown_on_the_wrong_side_of_a_limit():
    rows = grid(boreholes([2.9999, 3, 5.0001]), "Every row")
    assert [row["Inrush coefficient Ts = H/(M−d)"] for row in rows] == [
        "safe (0.059998)",
        "critical (0.06)",
        "inrush (0.100002)",
    ]


def test_rows_with_the_same_id_or_none_can_be_told_apart():
    names = [row["Id"] for row in grid(boreholes([1] * 4, id=["a", "a", None, "b"]), "Every row")]
    assert len(set(names)) == 4
    assert names[0].startswith("a (row ")


def test_a_row_with_no_usable_position_is_left_off_the_map_and_counted():
    document = boreholes([1] * 5, x=[0, 9, 0, None, 1e300], y=[0, 0, 9, 1, 1])
    assert "It shows 3 of 5 rows" in document.charts[0].caption


def test_ids_stay_text():
    ids = ["<script>x</script>", "=1+1 🪨", "$\\frac{$", "{row}\x07"]
    document = boreholes([1, 3, 6, 9], id=ids, x=[0, 9, 0, 9], y=[0, 0, 9, 9])
    page = html.fromstring(page_html(document))
    assert not page.xpath("//script")
    assert {*ids[:3], "{row}\ufffd"} <= set(page.xpath("//td/text()"))


def test_a_long_table_gives_a_small_report_that_finds_its_one_bad_row():
    x, y = np.random.default_rng(0).uniform(0, 1000, (2, 30_000))
    pressure = np.where(np.arange(len(x)) == 12_345, 8, 1 + x / 1000)
    document = boreholes(pressure, id=[f"B{row}" for row in range(len(x))], x=x, y=y)
    assert "in 1 of 30,000 rows (B12345)" in opening(document).text
    assert "even sample" in document.charts[0].caption
    assert len(printed(document, 100).splitlines()) < 100
    assert len(page_html(document)) < 1_000_000


def test_the_terminal_needs_no_plotting_or_document_library():
    script = f"""
import sys
from minehazard.reporting import assess
from minehazard.reporting import output
from minehazard.reporting.render import terminal
from minehazard.workflows.assess import assess_file
for hazard, file in {FILES}.items():
    terminal.show(assess.describe(assess_file(hazard, file)))
heavy = "matplotlib", "jinja2", "docx", "scipy", "sklearn", "fontTools"
print([name for name in heavy if name in sys.modules])
"""
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script], cwd=EXAMPLES, capture_output=True
    )
    assert run.stdout.splitlines()[-1] == b"[]", run.stderr
