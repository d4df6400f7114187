import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import minehazard as mh
from minehazard import hazards
from minehazard.tables.binding import bind
from minehazard.tables.headers import Matcher
from minehazard.tables.reader import read_sheet
from minehazard.tables.readings import read_indicators
from minehazard.tables.sheet import InputOptions

MATCHER = Matcher([*hazards.get("rockburst").indicators, *hazards.get("water-inrush").indicators])


@pytest.mark.parametrize(
    ("header", "name", "scale"),
    [
        ("σθ/MPa", "sigma_theta", 1),
        ("SIGMA_THETA", "sigma_theta", 1),
        ("围岩最大切向应力σθ（MPa）", "sigma_theta", 1),
        ("单轴抗压强度（MPa）", "sigma_c", 1),
        ("Uniaxial compressive\nstrength, σc [Mpa]", "sigma_c", 1),
        ("UCS (psi)", "sigma_c", 0.00689476),
        ("sigma_c_kpa", "sigma_c", 0.001),
        ("抗拉强度MPa", "sigma_t", 1),
        ("σθ/σc", "stress_ratio", 1),
        ("σc/σt", "brittleness", 1),
        ("Wet (-)", "wet", 1),
        ("水压/kPa", "water_pressure", 0.001),
        ("water pressure in bar", "water_pressure", 0.1),
        ("水压(m)", "water_head", 1),
        ("隔水层厚度M/m", "aquiclude_thickness", 1),
        ("aquiclude thickness (mm)", "aquiclude_thickness", 0.001),
        ("M (ft)", "aquiclude_thickness", 0.3048),
    ],
)
def test_known_headers(header, name, scale):
    reading = MATCHER.read(header)
    assert (reading.indicator.name, reading.scale) == (name, pytest.approx(scale))


@pytest.mark.parametrize(
    "header", ["H (m)", "σc/σ1", "mm", "rock", "water content", "wet_grade", ""]
)
def test_headers_that_only_look_known(header):
    assert MATCHER.read(header) is None


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("hazard", hazards.every().values(), ids=hazards.every())
def test_every_name_of_an_indicator_finds_it(hazard, language):
    matcher = Matcher(hazard.indicators)
    with mh.language(language):
        for indicator in hazard.indicators:
            for header in (indicator.name, indicator.title, indicator.words):
                reading = matcher.read(header)
                assert (reading.indicator, reading.scale) == (indicator, 1), header


@given(
    st.lists(st.sampled_from([*"σθc/() [],_-%°mMHd\n", "MPa", "rock", "水压", "ucs", " in"])).map(
        "".join
    )
    | st.text()
)
def test_any_header_is_matched_or_not(header):
    reading = MATCHER.read(header)
    assert reading is None or reading.scale is None or reading.scale > 0


def values(hazard, cells, **options):
    sheet = read_sheet(pd.DataFrame(cells))
    readings = read_indicators(sheet, bind(sheet, hazards.get(hazard), InputOptions(**options)))
    return {name: column.tolist() for name, column in readings.low.items()}


def test_two_candidates_are_asked_about():
    columns = {"UCS": [100], "σc/kPa": [120_000]}
    with pytest.raises(mh.InputError, match='--column "sigma_c=UCS"'):
        values("rockburst", columns)
    assert values("rockburst", columns, columns={"sigma_c": "σc/kpa"}) == {"sigma_c": [120]}


@pytest.mark.parametrize("header", ["rqd", "RQD (%)"])
def test_values_that_suggest_another_unit_are_asked_about(header):
    with pytest.raises(mh.InputError, match=r"0\.36 are unusual.*--unit rqd="):
        values("goaf", {header: [0.36]})
    assert values("goaf", {header: [0.36]}, units={"rqd": "fraction"}) == {"rqd": [36]}
    assert values("goaf", {header: [0.36]}, units={"rqd": "%"}) == {"rqd": [0.36]}


@pytest.mark.parametrize("header", ["σc (m)", "σc (furlongs)", "Wet (%)"])
def test_a_unit_that_does_not_fit_is_refused(header):
    with pytest.raises(mh.InputError, match="is not a unit of"):
        values("rockburst", {header: [100]})


def test_scores_from_zero_are_refused():
    with pytest.raises(mh.InputError, match="seem to start at 0"):
        values("goaf", {"pillars": [0, 3], "layout": [2, 0]})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"faulted": "perhaps"}, "0 no, 1 yes"),
        ({"floor_damage_depth": -3}, "from 0 to 200 m"),
        ({"critical_limit": 0.08}, "at most 0.06"),
        ({"colour": "red"}, "“colour” is not known"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(mh.InputError, match=message):
        values("water-inrush", {"H": [2]}, settings=settings)
