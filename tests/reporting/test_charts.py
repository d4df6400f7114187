import numpy as np
import pytest
from matplotlib.colors import to_rgb

from minehazard.reporting.figures import charts
from minehazard.reporting.figures.charts import Series
from minehazard.reporting.figures.palette import BLUE, ORANGE, grade_fills

pytestmark = pytest.mark.filterwarnings("error")

# How full protanopia and deuteranopia see linear RGB (the usual approximation).
EYES = {
    "usual": np.eye(3),
    "protanopia": [[0.112, 0.888, 0], [0.112, 0.888, 0], [0.004, -0.004, 1]],
    "deuteranopia": [[0.293, 0.707, 0], [0.293, 0.707, 0], [-0.022, 0.022, 1]],
}


def lightness(colour, eye):
    luminance = [0.2126, 0.7152, 0.0722] @ (EYES[eye] @ np.array(to_rgb(colour)) ** 2.2)
    return 116 * luminance ** (1 / 3) - 16


def texts(labels):
    return [label.get_text() for label in labels]


@pytest.mark.parametrize("eye", EYES)
def test_worse_grades_are_darker_to_every_eye(eye):
    for count in (2, 3, 4):
        assert np.diff([lightness(fill, eye) for fill in grade_fills(count)]).max() < -5
    assert lightness(ORANGE, eye) - lightness(BLUE, eye) > 20


def test_confusion_puts_the_observed_grade_in_rows(drawn):
    (axes,) = drawn(charts.confusion([[5, 1], [2, 0]], ["无 $", "$ b"])).axes
    assert {text.get_position(): text.get_text() for text in axes.texts} == {
        (0, 0): "5",
        (1, 0): "1",
        (0, 1): "2",
        (1, 1): "0",
    }
    assert axes.get_ylabel() == "Grade observed"


def test_calibration_skips_empty_bins(drawn):
    (axes,) = drawn(charts.calibration([0.1, np.nan, 0.9], [0.2, np.nan, 1], [9, 0, 4])).axes
    assert axes.lines[1].get_xydata().tolist() == [[0.1, 0.2], [0.9, 1]]


def test_importance_shows_the_largest_first_and_says_what_it_left_out(drawn):
    chart = charts.importance([f"x{index}" for index in range(50)], Series("Fall", np.arange(50)))
    (axes,) = drawn(chart).axes
    assert texts(axes.get_yticklabels())[:2] == ["x49", "x48"]
    assert axes.patches[0].get_width() == 49
    assert "20 of 50" in chart.caption


def test_comparison_draws_intervals_and_sets_baselines_apart(drawn):
    score = Series("Error", [0.5, 0.8], [0.4, 0.6], [0.7, 0.9])
    (axes,) = drawn(charts.comparison(["auto", "rule"], [score], "", baselines=["rule"])).axes
    assert [line.get_xdata().tolist() for line in axes.lines] == [[0.5], [0.8]]
    assert axes.collections[0].get_segments()[1].tolist() == [[0.6, 1], [0.9, 1]]


def test_a_logarithmic_axis_reads_as_plain_numbers(drawn):
    line = Series("Rate", [0.1, 0.5], [0, 0.4], [0.2, 0.6])
    (axes,) = drawn(charts.curve("a", "", [1, 1000], [line], ("x", "y"), "log", (10, "d"))).axes
    assert {"1", "10", "100", "1,000"} <= set(texts(axes.get_xticklabels()))


def test_a_key_of_long_names_stays_on_the_page(drawn):
    lines = [Series(f"Cheaper-class leaves: true negatives {n}", [0, n]) for n in range(4)]
    figure = drawn(charts.curve("a", "", [1, 2], lines, ("x", "y")))
    assert figure.legends[0].get_window_extent().width < figure.bbox.width


def test_distributions_survive_blanks_constants_and_a_grade_with_no_case(drawn):
    columns = {"a": [1, 3, np.nan, 8], "flat": np.ones(4), "blank": np.full(4, np.nan)}
    figure = drawn(charts.distributions(columns, np.array([0, 0, 2, 2]), ["I", "II", "III"]))
    assert [axes.get_title("left") for axes in figure.axes] == list(columns)
    assert [2, 2] in [list(line.get_ydata()) for line in figure.axes[0].lines]  # the median of I
