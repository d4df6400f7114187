import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from minehazard import InputError, hazards
from minehazard.hazards.base import Grade
from minehazard.tables.levels import read_grades, read_levels
from minehazard.tables.numbers import Unreadable, decimal_mark, parse_numbers, parse_span
from minehazard.tables.places import parse_chainage
from minehazard.tables.reader import read_sheet

INF = math.inf
BURSTS = hazards.get("rockburst").grades


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("43.1", (43.1, 43.1)),
        ("４３．１", (43.1, 43.1)),
        ("43,1", (43.1, 43.1)),
        ("1,234.5", (1234.5, 1234.5)),
        ("1.234,5", (1234.5, 1234.5)),
        ("1 234,5", (1234.5, 1234.5)),
        ("1.2E+2", (120, 120)),
        ("1e-3", (0.001, 0.001)),
        ("−5", (-5, -5)),
        ("80~120", (80, 120)),
        ("80～120", (80, 120)),
        ("80-120", (80, 120)),
        ("80 – 120 MPa", (80, 120)),
        ("80 to 120", (80, 120)),
        ("120~80", (80, 120)),
        ("-300~-250", (-300, -250)),
        ("100±20", (80, 120)),
        ("100 +/- 20", (80, 120)),
        ("≤768", (-INF, 768)),
        (">=5", (5, INF)),
        ("约50", (50, 50)),
        ("2500 kPa", (2.5, 2.5)),
        ("2500kpa", (2.5, 2.5)),
    ],
)
def test_what_a_cell_allows(text, span):
    assert parse_span(text, ".", "MPa") == pytest.approx(span)


def test_a_strict_limit_leaves_out_its_own_value():
    assert 767.99 < parse_span("<768")[1] < 768
    assert 5 < parse_span(">5")[0] < 5.01


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-05", "2024-03", "03-05", "12-2023", "2019-2021", "5/3/2024", "ZK-12", "12-3"),
        *(
            "1-2-3",
            "-5-3",
            "abc",
            "5 m",
            "inf",
            "1e999",
            "1.2.3",
            "#DIV/0!",
            "12 34",
            "20²",
            "20①",
            "5kPa~3MPa",
        ),
    ],
)
def test_dates_ids_and_rubbish_are_no_numbers(text):
    with pytest.raises(Unreadable):
        parse_span(text, ".", "MPa")


def test_three_digits_after_a_mark_follow_the_table():
    assert decimal_mark(["1,234", "5,5"]) == ","
    assert decimal_mark(["1,234", "5.5"]) == "."
    assert decimal_mark(["1,234", "1.234", "7"]) is None
    cells = pd.Series(["1,234", "1.234"])
    assert parse_numbers(cells, ",").low.tolist() == [1.234, 1234]
    assert parse_numbers(cells, ".").low.tolist() == [1234, 1.234]
    assert list(parse_numbers(cells, None).faults) == [
        "Its comma could mark decimals or thousands."
    ]


@given(st.lists(st.text("0123456789.,-+e~ <naif", max_size=7), min_size=1), st.sampled_from(".,"))
@example(["nan", "inf", "-inf", "1.", ".5", "+3"], ".")
def test_the_bulk_path_agrees_with_the_cell_parser(texts, decimal):
    def one(text):
        try:
            return parse_span(text, decimal)
        except Unreadable:
            return math.nan, math.nan

    numbers = parse_numbers(pd.Series(texts, dtype="str"), decimal)
    np.testing.assert_array_equal(
        np.column_stack([numbers.low, numbers.high]), list(map(one, texts))
    )


@given(st.text(max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        low, high = parse_span(text, None, "m")
    except Unreadable as cause:
        assert str(cause)
    else:
        assert not low > high


def test_scores_as_numbers_words_and_ranges():
    structure = hazards.get("goaf").by_name["rock_structure"]
    cells = pd.Series(
        ["2", 2.0, "Layered.", "层状", "Ⅱ级", "2 layered", "I-II", "3~4", "", "5", "2.5"]
    )
    numbers = read_levels(cells, structure)
    assert numbers.low[:8].tolist() == [2, 2, 2, 2, 2, 2, 1, 3]
    assert numbers.high[6:8].tolist() == [2, 4]
    assert [rows.tolist() for rows in numbers.faults.values()] == [[9, 10]]


def grades_of(cells, grades=BURSTS):
    return read_grades(read_sheet(pd.DataFrame({"grade": cells})), "grade", grades).tolist()


def test_grades_as_people_write_them():
    assert grades_of(["II", "Ⅱ", "Ⅱ级", "light", "轻微", "ii (light)", "None", None]) == [1] * 6 + [
        0,
        -1,
    ]
    assert grades_of(["A+", "a", "A-"], [Grade("A+"), Grade("A"), Grade("A-")]) == [0, 1, 2]
    with pytest.raises(InputError, match="Row 2, column “grade” holds “I-II”"):
        grades_of(["I", "I-II"])


def test_a_numeric_scale_is_read_only_if_it_shows_its_start():
    assert grades_of([0, 2, 3]) == [0, 2, 3]
    assert grades_of([1, 2, 4]) == [0, 1, 3]
    for unclear, offer in [([1, 2, 3], "0,1,2,3"), ([0, 2, 4], "0,1,2,3"), ([0, 1], "0,1")]:
        with pytest.raises(InputError, match=f"--grades {offer} or --grades 1,2,3,4"):
            grades_of(unclear)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("K12+340", (12340, 12340)),
        ("ZK12＋340.5", (12340.5, 12340.5)),
        ("K12+340～K12+520", (12340, 12520)),
        ("K12+520-K12+340", (12340, 12520)),
        ("K12+340~520", (12340, 12520)),
        ("0+050", (50, 50)),
        ("ZK-12", None),
    ],
)
def test_chainage(text, span):
    assert parse_chainage(text) == span
