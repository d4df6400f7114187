import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minehazard.reporting.figures.plan_map import Floor, interpolate, plan_map
from minehazard.reporting.figures.site_charts import Sites, profile, worst_along, worst_in_each_cell

pytestmark = pytest.mark.filterwarnings("error")

LIMITS = (0.06, 0.10)


def sites(grades):
    grades = np.array(grades)
    names = [f"ZK{row}" for row in range(len(grades))]
    return Sites(["safe", "critical", "inrush"], names, grades, grades, grades, grades)


def floor(pressure, barrier):
    return Floor(np.array(pressure, float), np.array(barrier, float), LIMITS)


def test_pressure_and_thickness_are_interpolated_and_then_divided():
    x, y = np.array([0.0, 100, 0]), np.array([0.0, 0, 100])
    at = np.array([50.0, 90, 60]), np.array([0.0, 0, 60])
    halfway, bare, outside = interpolate(x, y, floor([1, 3, 1], [50, -10, 50]), at)
    assert halfway == pytest.approx(2 / 20)
    assert bare == np.inf
    assert np.isnan(outside)


def test_a_dipping_floor_is_recovered_from_a_turned_grid_in_survey_coordinates():
    def placed(along, across):
        return 38_512_000 + 0.8 * along - 0.6 * across, 3_912_000 + 0.6 * along + 0.8 * across

    along, across = np.mgrid[0:901:100, 0:901:100].reshape(2, -1)
    u, v = np.random.default_rng(0).uniform(0, 900, (2, 500))
    ground = floor(1 + along / 500, 60 - across / 20)
    found = interpolate(*placed(along, across), ground, placed(u, v))
    np.testing.assert_allclose(found, (1 + u / 500) / (60 - v / 20))


@pytest.mark.parametrize("twins", [[1, 5], [5, 1]])
def test_the_worse_of_two_boreholes_at_one_place_counts(twins):
    x, y = np.array([0.0, 0, 10, 0]), np.array([0.0, 0, 0, 10])
    assert interpolate(x, y, floor([*twins, 1, 1], [50] * 4), (x[:1], y[:1])) == pytest.approx(0.1)


def test_contours_stand_where_the_coefficient_reaches_each_limit(drawn):
    x, y = np.array([0.0, 100, 0, 100]), np.array([0.0, 0, 100, 100])
    figure = drawn(plan_map(sites([0, 2, 0, 2]), x, y, floor([2] * 4, [50, -50, 50, -50])))
    (lines,) = (each for each in figure.axes[0].collections if not getattr(each, "filled", True))
    assert list(lines.levels) == [0.06, 0.10]
    for path, expected in zip(lines.get_paths(), [50 - 2 / 0.06, 50 - 2 / 0.10], strict=True):
        np.testing.assert_allclose(path.vertices[:, 0], expected, atol=0.05)
    assert "no barrier left" in [text.get_text() for text in figure.legends[0].texts]


@pytest.mark.parametrize(
    ("x", "y", "grades"),
    [
        ([5], [5], [2]),
        ([0, 9], [0, 0], [0, 2]),
        ([0, 1, 2, 3], [0, 2, 4, 6], [0, 1, 2, 2]),
        ([7, 7, 7], [3, 3, 3], [0, 1, 2]),
        ([0, 9, 0], [0, 0, 9], [0, 1, -1]),
    ],
    ids=["one", "two", "on a line", "at one place", "the third not graded"],
)
def test_a_map_that_can_have_no_contours_says_why(drawn, x, y, grades):
    ground = floor([2] * len(x), [30] * len(x))
    chart = plan_map(sites(grades), np.array(x, float), np.array(y, float), ground)
    assert "Contours need three" in chart.caption
    assert sum(len(marks.get_offsets()) for marks in drawn(chart).axes[0].collections) == len(x)


def test_a_chinese_survey_has_its_northing_upward(drawn):
    chart = plan_map(sites([0, 1]), 3_912_000 + np.arange(2.0), 38_512_000 + np.arange(2.0))
    assert drawn(chart).axes[0].get_ylabel() == "x (m)"


def test_thinning_keeps_a_lone_worst_row():
    x, y = np.random.default_rng(0).random((2, 50_000))
    rows = worst_in_each_cell(x, y, (np.arange(len(x)) == 777).astype(int), 10)
    assert len(rows) == 100
    assert 777 in rows


@given(st.lists(st.tuples(st.integers(0, 15), st.integers(1, 5), st.integers(-1, 3)), min_size=1))
def test_each_metre_takes_the_worst_row_that_covers_it(rows):
    start, length, grades = np.array(rows).T
    expected = [max((g for a, n, g in rows if a <= m < a + n), default=-1) for m in range(20)]
    assert worst_along(start, start + length, grades, np.arange(21)).tolist() == expected


def test_a_long_profile_shows_a_lone_worst_row(drawn):
    places = np.arange(100_000.0)
    figure = drawn(profile(sites((places == 54_321) * 2), places, places, "m", str, False))
    tops, edges, _baseline = figure.axes[0].patches[-2].get_data()
    (step,) = np.flatnonzero(tops > 2)
    assert edges[step] <= 54_321 <= edges[step + 1]
