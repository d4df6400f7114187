"""Units as people spell them. Letter case is ignored: in a mine, "mpa" is never a millipascal."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from minehazard.tables.spelling import fold

# For each kind of quantity: Pint's name for a unit, and its spellings, the usual one first.
_KINDS = {
    "pressure": {
        "MPa": "MPa|兆帕|N/mm²|MN/m²",
        "kPa": "kPa|千帕|kN/m²",
        "Pa": "Pa|帕|N/m²",
        "GPa": "GPa",
        "psi": "psi|lbf/in²|lb/in²",
        "ksi": "ksi",
        "bar": "bar",
        "atm": "atm",
        "kgf/cm**2": "kgf/cm²|kg/cm²",
        "mH2O": "mH2O|m水柱|米水柱",
    },
    "length": {
        "m": "m|米|metre|metres|meter|meters|masl|mamsl",
        "cm": "cm|厘米",
        "mm": "mm|毫米",
        "km": "km|千米|公里",
        "ft": "ft|foot|feet|英尺",
    },
    "area": {
        "m**2": "m²|平方米|sqm",
        "ft**2": "ft²|sqft",
        "hectare": "ha|hm²|公顷|万m²|万平方米",
        "km**2": "km²",
    },
    "angle": {"degree": "°|º|deg|degree|degrees|度", "radian": "rad|radians"},
    "energy": {"J": "J|焦|焦耳|joules", "kJ": "kJ|千焦", "MJ": "MJ"},
    "share": {"percent": "%|percent|pct", "dimensionless": "fraction|m/m"},
    "none": {"": "-|–|—|/|1|无量纲|dimensionless|unitless|none"},
}
_SCALED = re.compile(r"[×x*]? ?(?:10 ?\^ ?|1e)([-+]?\d\d?)(?!\d) ?·?(.+)")


@dataclass(frozen=True)
class Unit:
    name: str
    kind: str
    pint: str
    power: int = 0  # of ten, as in 10⁴ J


def _squeeze(text: str) -> str:
    return fold(text).replace(" ", "").replace("^", "")


_UNITS = {
    _squeeze(spelling): Unit(spellings.split("|")[0], kind, pint)
    for kind, units in _KINDS.items()
    for pint, spellings in units.items()
    for spelling in spellings.split("|")
}


def find_unit(text: str) -> Unit | None:
    """The unit spelled `text`, if it is one. A power of ten may lead it.

    >>> find_unit("×10⁴J").name
    '10^4 J'
    """
    scaled = _SCALED.fullmatch(fold(text).replace("−", "-"))
    if scaled and (unit := _UNITS.get(_squeeze(scaled[2]))) and unit.kind != "none":
        return replace(unit, name=f"10^{scaled[1]} {unit.name}", power=int(scaled[1]))
    return _UNITS.get(_squeeze(text))


def alternatives(unit: str) -> list[str]:
    """The units that can be converted to `unit`, itself included."""
    found = find_unit(unit)
    return [names.split("|")[0] for names in _KINDS[found.kind].values()] if found else []


@cache
def factor(source: str, target: str) -> float | None:
    """What to multiply by to get from one unit to another. None if they measure different things.

    >>> factor("KPA", "MPa"), factor("m", "MPa")
    (0.001, None)
    """
    a, b = find_unit(source), find_unit(target)
    if a is None or b is None or a.kind != b.kind:
        return None
    ratio = 1.0 if a.pint == b.pint else _registry().Quantity(1, a.pint).m_as(b.pint)
    return float(f"{ratio * 10.0 ** (a.power - b.power):.12g}")


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
