import pandas as pd
import pytest

import minehazard as mh


def assess(**cells):
    site = {"sigma_theta": 50, "sigma_c": 120, "sigma_t": 7, "wet": 4, **cells}
    return mh.assess("rockburst", pd.DataFrame([site])).iloc[0]


@pytest.mark.parametrize(
    ("cells", "criterion", "grade"),
    [
        ({"sigma_theta": 4.59, "sigma_c": 23}, "russenes", "I"),
        ({"sigma_theta": 4.6, "sigma_c": 23}, "russenes", "II"),
        ({"sigma_theta": 66}, "russenes", "IV"),
        ({"sigma_theta": 66}, "hoek", "II"),
        ({"wet": 3.5}, "wet", "III"),
        ({"wet": "<2"}, "wet", "I"),
        ({"wet": "1~5"}, "wet", "IV"),
        ({"sigma_t": 2.9}, "brittleness", "I"),
        ({"sigma_t": 3}, "brittleness", "II"),
        ({"sigma_t": "3~9"}, "brittleness", "IV"),
        ({"sigma_1": 48}, "tao", "IV"),
        ({"sigma_1": 8}, "tao", "I"),
    ],
)
def test_a_value_on_a_limit_takes_the_worse_grade(cells, criterion, grade):
    assert assess(**cells)[f"{criterion}_grade"] == grade


def test_a_ratio_that_contradicts_its_columns_is_a_caution_and_is_not_used():
    assert assess(stress_ratio=0.42).status == "ok"
    for wrong in (0.1, "#DIV/0!"):
        row = assess(stress_ratio=wrong)
        assert (row.status, row.p_IV) == ("caution", assess().p_IV)
        assert "stress_ratio" in row.notes


def test_tangential_stress_from_the_in_situ_stresses():
    row = assess(sigma_theta=None, sigma_1=20, sigma_3=10)
    assert (row.sigma_theta_used, row.p_IV) == (50, assess().p_IV)
    assert "σ3 is greater than σ1" in assess(sigma_theta=None, sigma_1=10, sigma_3=20).notes


def test_swapped_strengths_are_impossible():
    row = assess(sigma_c=7, sigma_t=20)
    assert row.status == "not_graded"
    assert "“sigma_c”, “sigma_t”" in row.notes


def test_a_leading_criterion_two_grades_worse_is_a_caution():
    row = assess(sigma_theta=8, sigma_c=200, wet=5)
    two_worse = row.assessed_grade in ("I", "II")
    assert (row.wet_grade, "two grades worse" in row.notes) == ("IV", two_worse)
    low_cost = mh.assess("rockburst", row.iloc[:4].to_frame().T, miss_cost=0.2).iloc[0]
    assert low_cost.status == "caution"
    assert "elastic energy index" in low_cost.notes
