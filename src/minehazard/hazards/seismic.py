"""Mining seismicity: will the next shift have a tremor of 10⁴ J or more?"""

from dataclasses import replace
from operator import itemgetter

from minehazard.hazards.base import Criterion, Grade, Hazard
from minehazard.hazards.indicator import Indicator, Level, scale
from minehazard.i18n import N_

HAZARDOUS_ENERGY = 1e4  # J

_RATING = scale(
    (N_("no hazard"), "a"),
    (N_("low hazard"), "b"),
    (N_("high hazard"), "c"),
    (N_("state of danger"), "d"),
)


def _rating(name: str, label: str, headers: str = "") -> Indicator:
    return Indicator(name, label, danger=1, headers=headers, levels=_RATING, example=1)


def _amount(name: str, label: str, unit: str = "", headers: str = "", least: int = 0) -> Indicator:
    return Indicator(name, label, "", unit, (least, 1e14), danger=1, headers=headers)


INDICATORS = (
    _rating("seismic", N_("seismic rating"), "微震评价|地震法评价"),
    _rating("seismoacoustic", N_("seismoacoustic rating"), "地音评价"),
    Indicator(
        "shift",
        N_("kind of shift"),
        danger=1,
        headers="shift type|班次类型",
        levels=(
            Level(0, N_("preparation"), "n|检修|准备"),
            Level(1, N_("coal-getting"), "w|生产|采煤"),
        ),
        example=1,
    ),
    _amount("genergy", N_("geophone energy"), "J", "地音能量"),
    _amount("gpuls", N_("geophone pulses"), headers="地音脉冲数|脉冲数"),
    _amount("gdenergy", N_("deviation of geophone energy"), "%", least=-100),
    _amount("gdpuls", N_("deviation of geophone pulses"), "%", least=-100),
    _rating("ghazard", N_("geophone rating")),
    _amount("nbumps", N_("tremors"), headers="number of tremors|events|微震次数|频次"),
    _amount("nbumps2", N_("tremors of 1e2 to 1e3 J")),
    _amount("nbumps3", N_("tremors of 1e3 to 1e4 J")),
    _amount("nbumps4", N_("tremors of 1e4 to 1e5 J")),
    _amount("nbumps5", N_("tremors of 1e5 to 1e6 J")),
    _amount("nbumps6", N_("tremors of 1e6 to 1e7 J")),
    _amount("nbumps7", N_("tremors of 1e7 to 1e8 J")),
    _amount("nbumps89", N_("tremors of 1e8 to 1e10 J")),
    _amount("energy", N_("total energy"), "J", "能量|微震总能量"),
    _amount("maxenergy", N_("largest energy"), "J", "maximum energy|单次最大能量"),
)


def _rule(
    name: str, label: str, symbol: str, indicator: str, limit: float, basis: str
) -> Criterion:
    return Criterion(name, label, symbol, (indicator,), itemgetter(indicator), (limit,), basis)


_RATED = N_("The mine's own rating, with b or worse taken as hazardous (our reading)")
LAST_SHIFT = _rule(
    "last_shift",
    N_("same as last shift"),
    "Emax",
    "maxenergy",
    HAZARDOUS_ENERGY,
    N_("Persistence: a hazardous shift is taken to be followed by another"),
)
CRITERIA = (
    LAST_SHIFT,
    _rule("seismic_rating", N_("the mine's seismic rating"), "1-4", "seismic", 2, _RATED),
    _rule(
        "seismoacoustic_rating",
        N_("the mine's seismoacoustic rating"),
        "1-4",
        "seismoacoustic",
        2,
        _RATED,
    ),
)

HAZARD = Hazard(
    "seismic",
    N_("mining seismicity"),
    (
        Grade("quiet", N_("quiet"), "no|false|non-hazardous|无危险|安全|否"),
        Grade("hazardous", N_("hazardous"), "yes|true|有危险|危险|是"),
    ),
    INDICATORS,
    rank=5,
    forecasts=True,
    scope=N_("A shift is hazardous if it has a tremor of 10⁴ J or more."),
    paper=N_("Li Sheng, Guo Minzhi and Kang Wenqian, on random forests for mining seismicity"),
    grade_headers="hazard|危险",
    criteria=CRITERIA,
    sources=(N_("Columns: Sikora and Wróbel 2010, UCI seismic-bumps, doi 10.24432/C5W902"),),
)

_EVENT_ENERGY = (
    "e|energy|event energy|tremor energy|seismic energy|radiated energy|"
    "能量|微震能量|矿震能量|震动能量|事件能量|释放能量|辐射能量|震源能量"
)
EVENTS = replace(
    HAZARD,
    indicators=(
        _amount("energy", N_("energy"), "J", _EVENT_ENERGY),
        Indicator(
            "log_energy",
            N_("log10 of energy in J"),
            possible=(-6, 14),
            headers="|".join(
                form.format(log=log, energy=energy) + unit
                for form in ("{log} {energy}", "{energy} {log}")
                for log in ("log", "log10", "lg", "对数")
                for energy in _EVENT_ENERGY.split("|")
                for unit in ("", " j")
            ),
        ),
    ),
    criteria=(),
)
"""The columns of a catalogue, which has one row an event."""
