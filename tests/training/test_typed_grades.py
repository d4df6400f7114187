import numpy as np
import pandas as pd
import pytest

import minehazard as mh
from minehazard.workflows.cases import read_cases


def table(headers, target, cells):
    values = np.random.default_rng(0).uniform(2, 6, (len(cells), 2)) * [1, 20]
    return pd.DataFrame(values, columns=headers).assign(**{target: cells})


def bursts(cells):
    return table(["Wet", "UCS (MPa)"], "岩爆等级", cells)


@pytest.mark.parametrize(("no", "yes"), [("无", "有"), ("否", "是"), ("N", "Y"), ("×", "√")])
def test_an_inrush_may_be_a_yes_or_a_no(no, yes):
    floors = table(["水压/MPa", "隔水层厚度/m"], "是否突水", [no, yes] * 6 + ["/"])
    assert read_cases(floors, hazard="water-inrush").y.tolist() == [0, 2] * 6


@pytest.mark.parametrize("cell", ["轻微~中等", "Ⅱ-Ⅲ级", "moderate to light", "无～中等", "2~3"])
def test_the_worse_of_two_grades_is_taken_and_named(cell):
    scale = ["1", "2", "3", "4"] if cell[0].isdigit() else ["无", "轻微", "中等", "强烈"]
    cases = bursts([*scale * 3, cell])
    assert read_cases(cases, hazard="rockburst").y.tolist() == [0, 1, 2, 3] * 3 + [2]
    (found,) = (f for f in mh.check(cases, hazard="rockburst").findings if f.kind == "two_grades")
    assert found.rows == (13,) and "row 13" in found.text and found.is_fault


@pytest.mark.parametrize("cell", ["轻微~很大", "I-II-III", "2024-03"])
def test_half_a_range_is_no_grade(cell):
    with pytest.raises(mh.InputError, match=r"Row 13.*must be one of"):
        read_cases(bursts(["I", "II", "III", "IV"] * 3 + [cell]), hazard="rockburst")
