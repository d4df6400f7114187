import numpy as np
import pytest

from minehazard.validation.audit import counts_rows, gives_away, other_unit

Y = np.arange(90) % 3
NOISE = np.random.default_rng(0).normal(size=90)


@pytest.mark.parametrize(
    "column",
    [
        Y + NOISE / 10,
        -np.exp(Y + NOISE / 10),
        np.array([7.0, 2.0, 5.0])[Y],
        (Y >= 2).astype(float),
        np.where(Y > 0, NOISE, np.nan),
        np.where(Y > 0, np.exp(NOISE), 0),
        np.where(np.arange(90) == 4, 9.0, Y),
    ],
    ids=["limits", "falling", "code", "yes-no", "filled", "zero", "one-typo"],
)
def test_give_aways(column):
    assert gives_away(column, Y)


@pytest.mark.parametrize("column", [NOISE, Y + NOISE / 3, np.arange(90.0), np.full(90, np.nan)])
def test_honest_columns_even_strong_ones(column):
    assert not gives_away(column, Y)


def test_luck_on_a_few_cases_is_no_give_away():
    assert not gives_away(np.arange(12.0), np.repeat([0, 1], 6))


def test_a_column_that_misses_a_rare_grade_is_no_give_away():
    assert not gives_away(np.arange(1000.0) % 50, (np.arange(1000) % 97 == 0).astype(int))


def test_running_numbers():
    random = np.random.default_rng(0)
    assert counts_rows(random.permutation(np.delete(np.arange(101.0, 160), [7, 30])))
    assert not counts_rows(random.integers(100, 900, 60).astype(float))
    assert not counts_rows(random.integers(1, 30, 60).astype(float))


def test_values_that_span_powers_of_ten_by_nature_are_one_unit():
    assert not other_unit(10 ** (3 + 1.5 * NOISE)).any()
