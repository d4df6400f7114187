import pandas as pd
import pytest

from minehazard.hazards.seismic import EVENTS
from minehazard.tables.headers import Matcher
from minehazard.tables.numbers import Unreadable, parse_numbers, parse_span
from minehazard.tables.units import factor


def test_a_number_may_have_a_power_of_ten():
    cells = ["1.05×10³", "1.05×10^3", "1.05*10^3", "1.05x10^3", "1,05 X 10³", "105000×10⁻²", "1050"]
    assert parse_numbers(pd.Series(cells)).low.tolist() == [1050] * len(cells)
    assert parse_span("1×10³~2×10³ kJ", unit="J") == (1e6, 2e6)


@pytest.mark.parametrize("text", ["1.05×103", "10³", "1×10^3.5", "1×10^999", "1×10³①"])
def test_a_lost_exponent_or_a_footnote_is_no_power(text):
    with pytest.raises(Unreadable):
        parse_span(text)


@pytest.mark.parametrize("text", ["1~2×10³", "5±1×10^3"])
def test_one_power_for_two_numbers_is_not_guessed(text):
    with pytest.raises(Unreadable, match="one number or to both"):
        parse_span(text)


@pytest.mark.parametrize(
    "header",
    ["能量/10⁴J", "能量/10^4 J", "能量×10⁴J", "能量（×10⁴ J）", "Energy (1e4 J)", "E [x10^1 kJ]"],
)
def test_a_header_may_scale_its_unit(header):
    assert Matcher(EVENTS.indicators).read(header).scale == 1e4


@pytest.mark.parametrize("header", ["能量>10⁴J", "Energy ≥ 10^4 J", "Energy >= 1e4 J", "能量/104J"])
def test_a_limit_in_a_header_is_no_scale(header):
    assert Matcher(EVENTS.indicators).read(header) is None


def test_any_unit_may_be_scaled():
    assert factor("10⁴m²", "m²") == 1e4
    assert factor("×10⁻³ km", "m") == 1
    assert factor("10⁴ J", "m") is None
